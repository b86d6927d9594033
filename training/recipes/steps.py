"""The steps that recipes share."""

import sys
from collections.abc import Iterable, Iterator, Sequence

from fieldwright.evaluation.cases import Case
from fieldwright.evaluation.matching import f1
from fieldwright.extraction.offline import Offline
from fieldwright.extraction.sources import open_source
from fieldwright.learning.course import Course, Lesson, Trial
from fieldwright.limits import DEFAULT_LIMITS
from training.generator import generate_cases


def generated(family: str, count: int, seed: int) -> Iterator[Case]:
    for case in generate_cases(family, count, seed):
        yield Case(case["id"], case["input"], case["schema"], case["expected"], case["group"])


def prepare(course: Course, cases: Iterable[Case], offline: Offline, weight: float = 1.0) -> Iterator[Lesson]:
    for case in cases:
        yield course.prepare(case, open_source(case.source, None, DEFAULT_LIMITS), offline, weight)


def report(title: str, trials: Sequence[Trial]) -> None:
    score = f1(verdict for trial in trials for verdict in trial.verdicts if not verdict.in_table)
    print(f"{title}: f1 {score or 0:.3f} on {len(trials)} cases left out of the fit", file=sys.stderr)
