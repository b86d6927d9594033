"""Invoices and receipts: many generated documents first, then the few real and written ones."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from fieldwright.evaluation.cases import Case, read_cases
from fieldwright.extraction.confidence import Calibration
from fieldwright.extraction.offline import Offline
from fieldwright.extraction.profile import Profile, mark
from fieldwright.extraction.ranker import Ranker
from fieldwright.learning.course import Course, Lesson, fit_calibration
from fieldwright.learning.descent import Plan
from fieldwright.schemas import load_schema
from fieldwright.values import join_address
from training.recipes.steps import generated, prepare, report
from training.written import written_cases

_FIRST = Plan(hidden_features=2000, least_groups=5, hidden_pull=8, direct_pull=1.5)
_THEN = Plan(least_groups=2, hidden_features=1500, hidden_pull=30, direct_pull=2, epochs=10, rate=0.02)
_FRESH_SHARE = 0.08
_FRESH_WEIGHT, _WRITTEN_WEIGHT = 0.3, 0.7
_MOST_OF_A_LAYOUT = 5


@dataclass(frozen=True)
class Recipe:
    name: str
    families: Mapping[str, int]
    """How many documents of each family to generate."""
    written: tuple[str, ...]
    public: Mapping[str, float]
    """The weight of each public train split."""

    def __call__(self, shared: Path, seed: int) -> Profile:
        return self.refine(self.start(seed), shared, seed)

    def start(self, seed: int) -> Ranker:
        """A ranker that has seen generated documents only."""
        offline, course = Offline(load_schema(self.name), None, False), Course(None)
        cases = (
            replace(case, group=None)
            for family, count in self.families.items()
            for case in generated(family, count, seed)
        )
        return course.fit([lesson.exercise for lesson in prepare(course, cases, offline)], replace(_FIRST, seed=seed))

    def lessons(self, course: Course, shared: Path, seed: int) -> dict[str, list[Lesson]]:
        """Real and written cases, with some fresh generated ones so that nothing is forgotten."""
        offline = Offline(load_schema(self.name), None, False)
        fresh = (
            case
            for family, count in self.families.items()
            for case in generated(family, int(count * _FRESH_SHARE), seed + 1)
        )
        return {
            "real": [
                lesson
                for folder, weight in self.public.items()
                for lesson in prepare(course, _public_cases(shared, folder), offline, weight)
            ],
            "written": list(prepare(course, written_cases(*self.written), offline, _WRITTEN_WEIGHT)),
            "generated": list(prepare(course, fresh, offline, _FRESH_WEIGHT)),
        }

    def refine(self, start: Ranker, shared: Path, seed: int) -> Profile:
        course, plan = Course(start), replace(_THEN, seed=seed)
        sources = self.lessons(course, shared, seed)
        lessons = [lesson for source in sources.values() for lesson in source]
        trials = course.cross_validate(lessons, plan, folds=4)
        for title, source in sources.items():
            ids = {lesson.case.id for lesson in source}
            report(f"{self.name}, {title}", [trial for trial in trials if trial.lesson.case.id in ids])
        ranker = course.fit([lesson.exercise for lesson in lessons], plan)
        seen = frozenset(mark(lesson.survey.document) for lesson in sources["real"])
        fingerprint = lessons[0].offline.schema.fingerprint
        return Profile(self.name, fingerprint, False, ranker, fit_calibration(trials, Calibration()), seen)


invoice = Recipe(
    "invoice",
    {"invoice": 1200, "invoice_prose": 1300},
    ("invoices_english", "invoices_european"),
    {"invoices": 1, "invoice-scans": 1},
)
receipt = Recipe(
    "receipt", {"receipt": 2000}, ("receipts_english", "receipts_european"), {"receipts-sroie": 1, "receipts-world": 2}
)


def _public_cases(shared: Path, folder: str) -> Iterator[Case]:
    """A train split with a few cases of each layout, and its addresses written as ours are: without the country."""
    taken: Counter[str | None] = Counter()
    for case in read_cases(shared / "data" / folder / "train.jsonl"):
        taken[case.group] += 1
        if taken[case.group] <= _MOST_OF_A_LAYOUT:
            labels = {name: label for name, label in case.expected.items() if label and "address" in name}
            yield replace(
                case, expected=case.expected | {name: join_address([label]) for name, label in labels.items()}
            )
