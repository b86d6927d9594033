"""Rank models at extraction: alone, through the pipeline and in the cascade, beside the offline engine."""

import json
import time
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, replace
from functools import cache
from pathlib import Path
from statistics import median_low
from typing import Any

from fieldwright.errors import FieldwrightError, ModelError, fails_every_document
from fieldwright.evaluation.cases import Case
from fieldwright.evaluation.leaderboard.contestants import Contestant, Mode, contestants
from fieldwright.evaluation.leaderboard.log import append, key_of, logged
from fieldwright.evaluation.leaderboard.page import publish
from fieldwright.evaluation.outcomes import outcomes_of
from fieldwright.evaluation.outputs import Output
from fieldwright.evaluation.provenance import digest
from fieldwright.evaluation.summary import summarise
from fieldwright.extraction.extractor import Extractor
from fieldwright.extraction.sources import open_source
from fieldwright.models.llm import LLM
from fieldwright.models.usage import Usage
from fieldwright.settings import Settings

_ESCALATE_BELOW = 0.9
_INSTRUCTIONS = "Give the values that the document states. Leave out any that it does not."
_NO_ANSWER = {"request_rejected", "context_exceeded", "model_timeout", "model_unreachable", "model_unavailable"}


@dataclass(frozen=True, slots=True)
class ExtractionStanding:
    """One contestant's results. None stands for a figure that cannot be measured."""

    name: str
    mode: Mode
    f1: float | None
    f1_interval: Sequence[float] | None
    table_f1: float | None
    ece: float | None
    accepted_at_98: float | None
    seconds: float
    """The median for one document."""
    requests: int
    tokens: int
    cost: float | None
    """In US dollars for 1,000 such documents."""
    failed: int


def bench_extraction(
    cases: Sequence[Case],
    llms: Sequence[LLM],
    folder: Path,
    settings: Settings,
    on_result: Callable[[], None] = lambda: None,
) -> list[ExtractionStanding]:
    """Run what the folder has no result for yet, write the ranking there, and return it, best first."""
    folder.mkdir(parents=True, exist_ok=True)
    log = folder / "extractions.jsonl"
    saved = {entry["key"]: entry for entry in logged(log) if isinstance(entry, dict) and "answer" in entry}
    standings = []
    for contestant in contestants(llms, "raw", "pipeline", "cascade"):
        runner, entries = _Runner(contestant, cases, settings), []
        for case in cases:
            if (key := runner.key(case)) not in saved:
                saved[key] = {"key": key, "contestant": contestant.name, "case": case.id, **runner.run(case)}
                if "error" not in saved[key]["answer"]:
                    append(log, saved[key])
            entries.append(saved[key])
            on_result()
        standings.append(_standing(contestant, cases, entries))
    standings.sort(key=lambda one: (-(one.f1 or 0), -(one.table_f1 or 0), one.tokens))
    below = _ESCALATE_BELOW if settings.escalate_below is None else settings.escalate_below
    board = {"standings": [asdict(one) for one in standings], "cases": len(cases), "escalate_below": below}
    publish(board, "extraction.html", folder / "extraction.html", folder / "extraction.json")
    return standings


class _Runner:
    """One contestant at work, one document at a time so that each is timed alone."""

    def __init__(self, contestant: Contestant, cases: Sequence[Case], settings: Settings) -> None:
        self._contestant, self._settings = contestant, settings
        self._schemas = {repr(case.schema): case.schema for case in cases}
        self._extractor = cache(self._build)

    def key(self, case: Case) -> str:
        extractor, llm = self._extractor(repr(case.schema)), self._contestant.llm
        is_raw = llm and self._contestant.mode == "raw"
        asked = [llm.identity, extractor.schema.json] if llm and is_raw else extractor.fingerprint
        document = self._settings.limits.read(case.source) if isinstance(case.source, Path) else case.source
        return key_of(self._contestant.mode, asked, digest(document))

    def run(self, case: Case) -> dict[str, Any]:
        start = time.perf_counter()
        try:
            answer, usage = self._answer(case, self._extractor(repr(case.schema)))
        except FieldwrightError as error:
            if isinstance(error, ModelError) or fails_every_document(error):
                raise
            answer, usage = {"error": {"message": str(error)}}, Usage()
        return {"answer": answer, "usage": asdict(usage), "seconds": time.perf_counter() - start}

    def _build(self, schema: str) -> Extractor:
        settings, is_cascade = self._settings, self._contestant.mode == "cascade"
        below = _ESCALATE_BELOW if settings.escalate_below is None else settings.escalate_below
        return Extractor(
            self._schemas[schema],
            model=self._contestant.llm,
            profile=settings.profiles(),
            locale=settings.locale,
            escalate_below=below if is_cascade else None,
            reader=settings.reader,
            limits=settings.limits,
        )

    def _answer(self, case: Case, extractor: Extractor) -> tuple[dict[str, Any], Usage]:
        llm, settings = self._contestant.llm, self._settings
        if llm and self._contestant.mode == "raw":
            text = open_source(case.source, settings.password, settings.limits).text
            reply = llm.call(_INSTRUCTIONS, text, {**extractor.schema.json, "type": "object"}, name="extract")
            if reply.prompt_cut:
                raise ModelError(f"The server of {llm.name} dropped part of {case.id}. Give it a longer context.")
            return {"data": json.loads(json.dumps(reply.data or {}), parse_constant=lambda _: None)}, reply.usage
        result = extractor.extract(case.source, password=settings.password)
        # The pipeline goes on without a model that fails, which would rank the offline engine under the model's name.
        if fault := next((problem for problem in result.validation_errors if problem.code in _NO_ANSWER), None):
            raise ModelError(fault.message, fault.code)
        return result.to_dict(), result.usage


def _standing(contestant: Contestant, cases: Sequence[Case], entries: Sequence[dict[str, Any]]) -> ExtractionStanding:
    is_raw = contestant.mode == "raw"  # It cites nothing and states no confidence.
    judged = [replace(case, spans={}) for case in cases]
    summary = summarise(outcomes_of(judged, [Output.parse(entry["answer"]) for entry in entries]))
    usage = sum((Usage(**entry["usage"]) for entry in entries), Usage())
    cost = usage.cost if usage.requests else 0.0
    return ExtractionStanding(
        name=contestant.name,
        mode=contestant.mode,
        f1=summary.f1,
        f1_interval=summary.intervals["f1"],
        table_f1=summary.table_f1,
        ece=None if is_raw else summary.ece,
        accepted_at_98=None if is_raw else summary.accepted_at_98,
        seconds=median_low(entry["seconds"] for entry in entries),
        requests=usage.requests,
        tokens=usage.input_tokens + usage.output_tokens,
        cost=None if cost is None else 1000 * cost / len(cases),
        failed=summary.failed,
    )
