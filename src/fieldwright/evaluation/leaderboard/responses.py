"""Collect each contestant's response to each task."""

import re
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from fieldwright import generation
from fieldwright.errors import FieldwrightError
from fieldwright.evaluation.leaderboard.contestants import Contestant
from fieldwright.evaluation.leaderboard.log import append, key_of, logged
from fieldwright.evaluation.leaderboard.tasks import Task
from fieldwright.models.llm import RequestError

_SET_UP_FAULTS = {"bad_key", "missing_extra", "context_exceeded"}
_STORED_FAULT = re.compile(r"The (?:model|server of) .* (?:rejected the request|got too long a prompt|dropped part of)")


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
    is_unaided: bool = False
    """Whether the text needed no request, as a conversion does not."""


def collect(
    contestant: Contestant, tasks: Sequence[Task], log: Path, on_response: Callable[[], None] = lambda: None
) -> list[Response]:
    """The responses in task order. A model is asked only for those not yet in the log. The offline engine is free."""
    saved = _saved(log)
    known = dict(saved) if contestant.llm else {}
    todo = [task for task in tasks if _key(contestant, task) not in known]
    for _ in range(len(tasks) - len(todo)):
        on_response()
    pool = ThreadPoolExecutor(contestant.llm.concurrency if contestant.llm else 1)
    try:
        for future in as_completed([pool.submit(_respond, contestant, task) for task in todo]):
            response = future.result()
            if saved.get(response.key) != response:
                append(log, asdict(response))
            known[response.key] = response
            on_response()
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
    return [known[_key(contestant, task)] for task in tasks]


def _key(contestant: Contestant, task: Task) -> str:
    """Changes with anything that bears on the response, but not with the grader's paths."""
    llm = replace(contestant.llm, mode="auto") if contestant.llm and contestant.mode == "raw" else contestant.llm
    return key_of(contestant.mode, llm and llm.identity, task.id, task.format, task.prompt)


def _saved(log: Path) -> dict[str, Response]:
    """The logged responses, less the faults of the set-up that an earlier release logged as answers."""
    saved = {}
    for entry in logged(log):
        with suppress(TypeError):
            response = Response(**entry)
            if response.text or not _STORED_FAULT.match(response.note or ""):
                saved[response.key] = response
    return saved


def _respond(contestant: Contestant, task: Task) -> Response:
    blank = Response(_key(contestant, task), contestant.name, task.id, "", None, 0)
    try:
        if contestant.llm and contestant.mode == "raw":
            reply = contestant.llm.complete(
                task.prompt, instructions=f"Answer with one {task.format.upper()} document."
            )
            notes = {"length": "The answer was cut off at the token limit.", "refusal": "The model refused."}
            return replace(blank, text=reply.text, note=notes.get(reply.stop), output_tokens=reply.usage.output_tokens)
        made = generation.generate(task.prompt, task.format, model=contestant.llm, reader=False)
    except FieldwrightError as error:
        if isinstance(error, RequestError) or error.code in _SET_UP_FAULTS:
            raise  # The model gave no answer, so this says nothing about it.
        return replace(blank, note=str(error))
    note = next((warning.message for warning in made.warnings if warning.code == "sample_values"), None)
    usage = made.usage
    return replace(blank, text=made.text, note=note, output_tokens=usage.output_tokens, is_unaided=not usage.requests)
