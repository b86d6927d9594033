"""Invoices and receipts: many generated documents first, then the few real ones among fresh generated ones."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path

from fieldwright.evaluation.cases import Case, read_cases
from fieldwright.extraction.confidence import Calibration
from fieldwright.extraction.offline import Offline
from fieldwright.extraction.profile import Profile, mark
from fieldwright.learning.course import Course, fit_calibration
from fieldwright.learning.descent import Plan
from fieldwright.schemas import load_schema
from fieldwright.values import join_address
from training.recipes.steps import generated, prepare, report

_FRESH_SHARE = 0.08
_FRESH_WEIGHT = 0.3
_MOST_OF_A_LAYOUT = 5


def invoice(shared: Path, seed: int) -> Profile:
    return _fit("invoice", {"invoice": 1300, "invoice_prose": 1300}, {"invoices": 1, "invoice-scans": 1}, shared, seed)


def receipt(shared: Path, seed: int) -> Profile:
    return _fit("receipt", {"receipt": 1500}, {"receipts-sroie": 1, "receipts-world": 2}, shared, seed)


def _fit(name: str, families: Mapping[str, int], sets: Mapping[str, float], shared: Path, seed: int) -> Profile:
    """`families` has the number of documents to generate, and `sets` the weight of each public train split."""
    schema = load_schema(name)
    offline, course = Offline(schema, None, False), Course(None)
    exercises = [
        lesson.exercise
        for family, count in families.items()
        for lesson in prepare(course, (replace(case, group=None) for case in generated(family, count, seed)), offline)
    ]
    course.base = course.fit(
        exercises, Plan(hidden_features=2000, least_groups=5, hidden_pull=8, direct_pull=1.5, seed=seed)
    )

    real = [
        lesson
        for folder, weight in sets.items()
        for lesson in prepare(course, _public_cases(shared, folder), offline, weight)
    ]
    lessons = real + [
        lesson
        for family, count in families.items()
        for lesson in prepare(course, generated(family, int(count * _FRESH_SHARE), seed + 1), offline, _FRESH_WEIGHT)
    ]
    plan = Plan(least_groups=2, seed=seed)
    trials = course.cross_validate(lessons, plan, folds=4)
    seen = frozenset(mark(lesson.survey.document) for lesson in real)
    report(f"{name}, real", [trial for trial in trials if mark(trial.lesson.survey.document) in seen])
    ranker = course.fit([lesson.exercise for lesson in lessons], plan)
    return Profile(name, schema.fingerprint, False, ranker, fit_calibration(trials, Calibration()), seen)


def _public_cases(shared: Path, folder: str) -> Iterator[Case]:
    """A train split with a few cases of each layout, and its addresses written as ours are: without the country."""
    taken: Counter[str | None] = Counter()
    for case in read_cases(shared / "data" / folder / "train.jsonl"):
        taken[case.group] += 1
        if taken[case.group] > _MOST_OF_A_LAYOUT:
            continue
        addresses = {
            name: join_address([label]) for name, label in case.expected.items() if label and "address" in name
        }
        yield replace(case, expected=case.expected | addresses)
