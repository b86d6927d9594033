"""The labelled documents. A fifth of the kinds is held out, for measuring and for fitting the pooling."""

from __future__ import annotations

import json
import random
import zlib
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from fieldwright.documents import Document, read_file, read_text
from fieldwright.evaluation.cases import Case, read_cases
from training.corpus.kinds import library
from training.disguise import disguised
from training.forms.typist import rough_form
from training.generator import generate_cases
from training.written import written_cases

_GENERATED = {"form": 220, "prose": 50, "invoice": 40, "receipt": 20, "ticket": 15, "job": 15}
_WRITTEN = ("forms", "statements", "records", "letters", "reports", "messages", "notes")
_PUBLIC = {"invoices": 40, "receipts-sroie": 25, "zero-shot-sgd": 80, "zero-shot-bfcl": 100, "zero-shot-redocred": 15}


class Example(NamedTuple):
    name: str
    kind: str
    document: Document
    cases: list[tuple[Any, dict[str, Any]]]
    """Schemas with their labels."""
    structure: dict[str, Any] | None = None

    @property
    def is_held_out(self) -> bool:
        return zlib.crc32(self.kind.encode()) % 5 == 0


def rough(numbers: range) -> Iterator[Example]:
    kinds = [kind for kind in library().kinds.values() if sum(len(b.fields) for b in kind.blocks if not b.is_table) > 4]
    for number in numbers:
        kind = kinds[number % len(kinds)]
        document, structure, cases = rough_form(kind, f"rough/{number}")
        yield Example(f"rough-{number}", kind.name, document, cases, structure)


def corpus(folder: Path, numbers: range) -> Iterator[Example]:
    """These documents of each kind, each under the two schemas that ask for most single values."""
    by_file = defaultdict(list)
    for case in map(json.loads, (folder / "cases.jsonl").read_text(encoding="utf-8").splitlines()):
        if int(Path(case["file"]).stem.rpartition("-")[2]) in numbers:
            by_file[folder / case["file"]].append(case)
    for path, cases in by_file.items():
        cases.sort(key=lambda case: -sum(not isinstance(label, list) for label in case["expected"].values()))
        structure = json.loads((folder / cases[0]["structure"]).read_bytes()) if path.suffix == ".pdf" else None
        labelled = [(case["schema"], case["expected"]) for case in cases[:2]]
        yield Example(path.name, cases[0]["group"], read_file(path.read_bytes()), labelled, structure)


def written() -> Iterator[Example]:
    return _of_cases(written_cases(*_WRITTEN))


def generated() -> Iterator[Example]:
    for family, count in _GENERATED.items():
        cases = generate_cases(family, count, 7)
        yield from _of_cases(Case(case["id"], case["input"], case["schema"], case["expected"]) for case in cases)


def public(shared: Path) -> Iterator[Example]:
    for name, count in _PUBLIC.items():
        cases = read_cases(shared / "data" / name / "train.jsonl")
        yield from _of_cases(random.Random(0).sample(cases, min(count, len(cases))))


def _of_cases(cases: Iterable[Case]) -> Iterator[Example]:
    for case in cases:
        case = disguised(case) if case.schema in ("invoice", "receipt") else case
        document = read_text(case.source) if isinstance(case.source, str) else read_file(Path(case.source).read_bytes())
        yield Example(case.id, case.id, document, [(case.schema, case.expected)])
