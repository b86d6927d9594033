"""Extract a set of the data folder, and score it as `fieldwright eval` does."""

import json
from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path
from statistics import fmean
from typing import Any

from fieldwright import Extractor, FieldwrightError
from fieldwright.evaluation.cases import Case, read_cases
from fieldwright.evaluation.outcomes import Outcome, outcomes_of
from fieldwright.evaluation.outputs import Output
from fieldwright.evaluation.summary import summarise

Record = dict[str, Any]
SURE = 0.9


def split(shared: Path, name: str, part: str = "dev") -> list[Case]:
    return read_cases(shared / "data" / name / f"{part}.jsonl")


def results(cases: Sequence[Case], **options: Any) -> list[Record]:
    """What `batch` would write for the cases."""
    extractors: dict[str, Extractor] = {}
    found = []
    for case in cases:
        key = json.dumps(case.schema, default=str)
        try:
            extractor = extractors[key] = extractors.get(key) or Extractor(case.schema, **options)
            found.append({"id": case.id, **extractor.extract(case.source).to_dict()})
        except FieldwrightError as error:
            found.append({"id": case.id, "error": {"code": error.code, "message": str(error)}})
    return found


def judge(cases: Sequence[Case], found: list[Record], keep: Any = lambda field: True) -> list[Outcome]:
    """The verdicts on the fields for which `keep` holds."""
    kept = (replace(case, expected={name: v for name, v in case.expected.items() if keep(name)}) for case in cases)
    return outcomes_of(kept, map(Output.parse, found))


def summary(outcomes: Sequence[Outcome]) -> Record:
    """What `eval` reports, and how the values at 0.9 confidence or more fare, cells included."""
    verdicts = [(verdict, each.confidence(verdict) >= SURE) for each in outcomes for verdict in each.verdicts]
    shares = {
        "sure_precision": [verdict.right for verdict, sure in verdicts if sure and verdict.predicted is not None],
        "sure_recall": [verdict.right and sure for verdict, sure in verdicts if verdict.expected is not None],
    }
    return asdict(summarise(outcomes)) | {name: fmean(flags) if flags else None for name, flags in shares.items()}


def print_row(*cells: object) -> None:
    """A row of a Markdown table."""
    written = ("" if cell is None else f"{cell:.3f}" if isinstance(cell, float) else str(cell) for cell in cells)
    print(f"| {' | '.join(written)} |", flush=True)


def print_header(*names: str) -> None:
    print_row(*names)
    print("|---" * len(names) + "|")
