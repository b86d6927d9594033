"""Collect each contestant's response to each task, keeping them on disk so that a run can resume."""

import hashlib
import json
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Literal

from fieldwright import generation
from fieldwright.errors import FieldwrightError
from fieldwright.evaluation.leaderboard.tasks import Task
from fieldwright.models.llm import LLM, RequestError

Mode = Literal["raw", "guided", "offline"]

# These failures are the model's answer to one task. Any other says nothing about the model, and stops the run.
_TASK_FAILURES = {"context_exceeded", "request_rejected"}


@dataclass(frozen=True, slots=True)
class Contestant:
    """A model in one mode, or the offline engine."""

    mode: Mode
    llm: LLM | None = None

    @property
    def name(self) -> str:
        return f"{self.llm.name} {self.mode}" if self.llm else "offline engine"

    def key(self, task: Task) -> str:
        """Changes with anything that bears on the response, but not with the grader's paths."""
        llm = replace(self.llm, mode="auto") if self.llm and self.mode == "raw" else self.llm
        asked = [self.mode, llm and llm.identity, task.id, task.format, task.prompt]
        return hashlib.sha256(json.dumps(asked).encode()).hexdigest()[:16]


@dataclass(frozen=True, slots=True)
class Response:
    """What one contestant wrote for one task."""

    key: str
    contestant: str
    task: str
    text: str
    note: str | None
    """Why the text is missing, cut short or not all the model's own."""
    output_tokens: int


def contestants(llms: Sequence[LLM]) -> list[Contestant]:
    """The offline engine, then each model raw and guided."""
    modes: tuple[Mode, ...] = ("raw", "guided")
    return [Contestant("offline"), *(Contestant(mode, llm) for llm in llms for mode in modes)]


def collect(
    contestant: Contestant, tasks: Sequence[Task], log: Path, on_response: Callable[[], None] = lambda: None
) -> list[Response]:
    """The responses in task order. Only those not yet in the log are asked for, and each is added as it arrives."""
    known = _saved(log)
    todo = [task for task in tasks if contestant.key(task) not in known]
    for _ in range(len(tasks) - len(todo)):
        on_response()
    pool = ThreadPoolExecutor(contestant.llm.concurrency if contestant.llm else 1)
    try:
        for future in as_completed([pool.submit(_respond, contestant, task) for task in todo]):
            response = future.result()
            with log.open("a", encoding="utf-8") as out:
                out.write(json.dumps(asdict(response)) + "\n")
            known[response.key] = response
            on_response()
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
    return [known[contestant.key(task)] for task in tasks]


def _saved(log: Path) -> dict[str, Response]:
    lines = log.read_bytes().splitlines(keepends=True) if log.exists() else []
    if lines and not lines[-1].endswith(b"\n"):
        with log.open("ab") as out:
            out.write(b"\n")
    saved = {}
    for line in lines:
        with suppress(ValueError, TypeError):  # A line torn by a killed run is asked for again.
            response = Response(**json.loads(line))
            saved[response.key] = response
    return saved


def _respond(contestant: Contestant, task: Task) -> Response:
    try:
        text, note, tokens = _answer(contestant, task.prompt, task.format)
    except FieldwrightError as error:
        if isinstance(error, RequestError) and error.code not in _TASK_FAILURES:
            raise
        if error.code in ("bad_key", "missing_extra"):
            raise
        text, note, tokens = "", str(error), 0
    return Response(contestant.key(task), contestant.name, task.id, text, note, tokens)


def _answer(contestant: Contestant, prompt: str, format: str) -> tuple[str, str | None, int]:
    if contestant.llm and contestant.mode == "raw":
        reply = contestant.llm.complete(prompt, instructions=f"Answer with one {format.upper()} document.")
        notes = {"length": "The answer was cut off at the token limit.", "refusal": "The model refused."}
        return reply.text, notes.get(reply.stop), reply.usage.output_tokens
    made = generation.generate(prompt, format, model=contestant.llm, reader=False)
    note = next((warning.message for warning in made.warnings if warning.code == "sample_values"), None)
    return made.text, note, made.usage.output_tokens
