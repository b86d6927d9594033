"""Extract a set of the data folder, and score it with that folder's own scorer."""

import importlib.util
import json
import sys
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import Any

from fieldwright import Extractor, FieldwrightError
from fieldwright.evaluation.cases import Case, read_cases

Record = dict[str, Any]


@cache
def scorer(shared: Path) -> ModuleType:
    spec = importlib.util.spec_from_file_location("score", shared / "score.py")
    if spec is None or spec.loader is None:
        raise SystemExit(f"{shared} holds no score.py.")
    module = sys.modules["score"] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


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


def judge(shared: Path, cases: Sequence[Case], found: list[Record], keep: Any = lambda field: True) -> list[Any]:
    """The scorer's verdicts on the fields for which `keep` holds."""
    labels = [
        {"id": case.id, "spans": case.spans, "expected": {name: v for name, v in case.expected.items() if keep(name)}}
        for case in cases
    ]
    return list(scorer(shared).judge_all(labels, found))


def summary(shared: Path, judged: list[Any]) -> Record:
    return dict(scorer(shared).summarise(judged))


def print_row(*cells: object) -> None:
    """A row of a Markdown table."""
    written = ("" if cell is None else f"{cell:.3f}" if isinstance(cell, float) else str(cell) for cell in cells)
    print(f"| {' | '.join(written)} |", flush=True)


def print_header(*names: str) -> None:
    print_row(*names)
    print("|---" * len(names) + "|")
