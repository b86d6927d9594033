"""From labelled cases to a profile: fit, cross-validate, calibrate."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from fieldwright.documents import Document
from fieldwright.evaluation.cases import Case
from fieldwright.evaluation.matching import Verdict, judge
from fieldwright.extraction.assemble import assemble
from fieldwright.extraction.confidence import Calibration, missed_features, offline_key, value_features
from fieldwright.extraction.draft import Draft
from fieldwright.extraction.offline import Offline, Survey
from fieldwright.extraction.ranker import Ranker
from fieldwright.learning.descent import Plan, fit_ranker
from fieldwright.learning.exercises import Exercise, Vocabulary, exercise, is_labelled
from fieldwright.learning.logistic import Outcome, fit_logistic
from fieldwright.schemas.field import write_path

_CELLS_PER_TABLE = 8


@dataclass(frozen=True, slots=True)
class Lesson:
    """A case with everything that the engines proposed for it."""

    case: Case
    offline: Offline
    survey: Survey
    exercise: Exercise
    weight: float


class Trial(NamedTuple):
    """A lesson answered by a ranker that never saw its group."""

    lesson: Lesson
    draft: Draft

    @property
    def verdicts(self) -> list[Verdict]:
        return judge(self.lesson.case.expected, assemble(self.lesson.offline.schema, self.draft.values))

    def value_outcomes(self, signal: str | None = None) -> Iterator[Outcome]:
        """Whether each labelled value was right; with `signal`, only the values that carry it."""
        schema = self.lesson.offline.schema
        verdicts = {verdict.path: verdict for verdict in self.verdicts}
        cells = sum(verdict.in_table for verdict in verdicts.values())
        for keys, chosen in self.draft.values.items():
            if (verdict := verdicts.get(write_path(keys))) and signal in (None, *chosen.signals):
                # The cells of a table stand or fall together, so a long one must not count as many outcomes.
                weight = self.lesson.weight * (min(1.0, _CELLS_PER_TABLE / cells) if verdict.in_table else 1.0)
                yield Outcome(value_features(keys, schema.field_at(keys), chosen), verdict.right, weight)

    def null_outcomes(self) -> Iterator[Outcome]:
        """Whether each labelled field that was left null had a value."""
        wanted = {verdict.field.partition("[")[0] for verdict in self.verdicts if verdict.expected is not None}
        for keys, probability in self.draft.missed.items():
            if is_labelled(self.lesson.case.expected, absent := self.lesson.offline.schema.field_at(keys)):
                yield Outcome(missed_features(absent, probability), write_path(keys) in wanted, self.lesson.weight)


class Course:
    """Lessons that share one numbering of features, and a ranker to start from."""

    def __init__(self, base: Ranker | None) -> None:
        self.base = base
        self.vocabulary = Vocabulary()

    def prepare(self, case: Case, document: Document, offline: Offline, weight: float = 1.0) -> Lesson:
        """Run the engines on a case once, for every fit and trial to come."""
        survey = offline.survey(document, self.base)
        found = exercise(survey.contests, case.expected, self.vocabulary, case.group or case.id, weight)
        return Lesson(case, offline, survey, found, weight)

    def fit(self, exercises: Sequence[Exercise], plan: Plan) -> Ranker:
        return fit_ranker(exercises, self.vocabulary, self.base, plan)

    def cross_validate(self, lessons: Sequence[Lesson], plan: Plan, folds: int = 5) -> list[Trial]:
        """Answer each lesson with a ranker fitted on the other folds."""
        trials = []
        for held_out in _folds(lessons, folds):
            ranker = self.fit([lesson.exercise for at, lesson in enumerate(lessons) if at not in held_out], plan)
            trials += attempt([lessons[at] for at in sorted(held_out)], ranker)
        return trials


def attempt(lessons: Sequence[Lesson], ranker: Ranker) -> list[Trial]:
    """Answer the lessons with this ranker. The probabilities are not calibrated."""
    return [Trial(lesson, lesson.offline.choose(lesson.survey, ranker)) for lesson in lessons]


def fit_calibration(trials: Sequence[Trial], start: Calibration, *, per_field: bool = True) -> Calibration:
    """A fit for each way of running that the trials show: with the reader, without, or both."""
    fits = {}
    for read in sorted({trial.lesson.survey.read for trial in trials}):
        alike = [trial for trial in trials if trial.lesson.survey.read == read]
        outcomes = [outcome for trial in alike for outcome in (*trial.value_outcomes(), *trial.null_outcomes())]
        if not per_field:
            outcomes = [
                outcome._replace(
                    features={name: value for name, value in outcome.features.items() if ":field=" not in name}
                )
                for outcome in outcomes
            ]
        fits[offline_key(read)] = fit_logistic(outcomes, start.offline(read))
    return Calibration(fits)


def _folds(lessons: Sequence[Lesson], count: int) -> list[set[int]]:
    """Whole groups, dealt out largest first. Where all cases are of one group, each case counts as its own."""
    groups = [lesson.exercise.group for lesson in lessons]
    if len(set(groups)) == 1:
        groups = [lesson.case.id for lesson in lessons]
    sizes = [0] * count
    fold_of = {}
    for group, size in Counter(groups).most_common():
        fold_of[group] = sizes.index(min(sizes))
        sizes[fold_of[group]] += size
    return [{at for at, group in enumerate(groups) if fold_of[group] == fold} for fold in range(count) if sizes[fold]]
