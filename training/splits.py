"""The labelled cases, divided between the reader and the rankers.

A ranker must see the reader as users will, on schemas and texts that it was not trained on.
"""

import zlib
from dataclasses import replace
from pathlib import Path

from fieldwright.evaluation.cases import Case, read_cases
from training.scenarios import scenarios
from training.scenarios.variants import cases_of
from training.written import written_cases

SGD, BFCL, CROSSNER, REDOCRED = (f"zero-shot-{name}" for name in ("sgd", "bfcl", "crossner", "redocred"))
WRITTEN, FORMS, LETTERS = "written notes", "written forms", "written letters"

SCENARIOS, CORPUS = "scenarios", "corpus"

_RANKER_FILE = "judgements"
_WRITTEN_FILES = {
    WRITTEN: ("messages", "records", "articles", "entities", "notes", _RANKER_FILE),
    FORMS: ("forms", "statements"),
    LETTERS: ("letters", "reports"),
}
_RANKER_SERVICES = ("Buses", "Movies", "Travel")
_RANKER_SHARES = {BFCL: 0.45, REDOCRED: 0.3, WRITTEN: 0.33, FORMS: 0.45, LETTERS: 0.35, "jobs": 0.5, "tickets": 1.0}
SCENARIOS_KEPT = 12


def is_kept_from_reader(group: str, percent: int = 30) -> bool:
    """For the kinds of the rendered corpus, and with a smaller share for the scenarios."""
    return zlib.crc32(group.encode()) % 100 < percent


def reader_cases(data: Path, name: str) -> list[Case]:
    return [case for case in _cases(data, name) if not _is_for_ranker(name, case)]


def ranker_cases(data: Path, name: str) -> list[Case]:
    return [case for case in _cases(data, name) if _is_for_ranker(name, case)]


def _cases(data: Path, name: str) -> list[Case]:
    if name == SCENARIOS:
        return [case for scenario in scenarios() for case in cases_of(scenario)]
    if name == CORPUS:
        return read_cases(data / CORPUS / "cases.jsonl")
    if name in _WRITTEN_FILES:
        return written_cases(*_WRITTEN_FILES[name])
    return [replace(case, group=_group(name, case)) for case in read_cases(data / "data" / name / "train.jsonl")]


def _group(name: str, case: Case) -> str:
    """The schema, in sets that have many, so that cross-validation leaves whole schemas out."""
    return case.schema.name if name == SGD else case.schema["title"] if name == BFCL else case.id


def _is_for_ranker(name: str, case: Case) -> bool:
    if name in (SCENARIOS, CORPUS):
        return is_kept_from_reader(case.group, SCENARIOS_KEPT) if name == SCENARIOS else is_kept_from_reader(case.group)
    if name == SGD:
        return case.group.startswith(_RANKER_SERVICES)
    if name == CROSSNER:
        return case.schema.name.startswith("politics")
    return case.id.startswith(_RANKER_FILE) or zlib.crc32(case.group.encode()) % 100 < 100 * _RANKER_SHARES[name]
