"""The labelled documents. A fifth of the kinds is held out, for measuring and for fitting the pooling."""

from __future__ import annotations

import argparse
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
        return _is_held_out(self.kind)


def _is_held_out(kind: str) -> bool:
    """The reader is not trained on these kinds either."""
    return zlib.crc32(kind.encode()) % 100 < 20


def folders(description: str | None) -> tuple[Path, Path]:
    """The command line of a step that fits on these examples."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("corpus", type=Path, help="what `python -m training.corpus FOLDER --per-kind 8` wrote")
    parser.add_argument("shared", type=Path, help="the folder that holds data/SET/train.jsonl")
    given = parser.parse_args()
    return given.corpus, given.shared


def rough(numbers: range) -> Iterator[Example]:
    kinds = [kind for kind in library().kinds.values() if sum(len(b.fields) for b in kind.blocks if not b.is_table) > 4]
    for number in numbers:
        kind = kinds[number % len(kinds)]
        document, structure, cases = rough_form(kind, f"rough/{number}")
        yield Example(f"rough-{number}", kind.name, document, cases, structure)


def corpus(folder: Path, numbers: range, held_out: bool | None = None) -> Iterator[Example]:
    """These documents of each kind, each under the two schemas that ask for most single values."""
    by_file = defaultdict(list)
    for case in map(json.loads, (folder / "cases.jsonl").read_text(encoding="utf-8").splitlines()):
        is_wanted = held_out in (None, _is_held_out(case["group"]))
        if is_wanted and int(Path(case["file"]).stem.rpartition("-")[2]) in numbers:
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


def bills(shared: Path) -> Iterator[Example]:
    """Bills under a user's field names, none of which the binder has seen."""
    for name in ("invoices", "receipts-sroie"):
        cases = read_cases(shared / "data" / name / "train.jsonl")
        seen = {example.id for example in _sample(shared, name)}
        yield from _of_cases([case for case in cases if case.id not in seen][:30])


def _sample(shared: Path, name: str) -> list[Case]:
    cases = read_cases(shared / "data" / name / "train.jsonl")
    return random.Random(0).sample(cases, min(_PUBLIC[name], len(cases)))


def public(shared: Path) -> Iterator[Example]:
    for name in _PUBLIC:
        yield from _of_cases(_sample(shared, name))


def _of_cases(cases: Iterable[Case]) -> Iterator[Example]:
    for case in cases:
        case = disguised(case) if case.schema in ("invoice", "receipt") else case
        document = read_text(case.source) if isinstance(case.source, str) else read_file(Path(case.source).read_bytes())
        yield Example(case.id, case.id, document, [(case.schema, case.expected)])
