"""Fits a user's profile, and measures what it gains."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from fieldwright.errors import FieldwrightError, ModelError, UsageError
from fieldwright.evaluation.cases import Case, not_a_file, read_cases
from fieldwright.evaluation.matching import f1
from fieldwright.extraction.confidence import CONSULTED, Calibration, calibrate, calibrate_consulted
from fieldwright.extraction.offline import Offline
from fieldwright.extraction.profile import GENERAL, Profile, default_profile, shipped_profile
from fieldwright.extraction.sources import open_source
from fieldwright.learning.course import Course, Lesson, Trial, attempt, fit_calibration
from fieldwright.learning.descent import Plan
from fieldwright.learning.logistic import fit_logistic
from fieldwright.learning.threshold import Threshold, find_threshold
from fieldwright.limits import DEFAULT_LIMITS, Limits
from fieldwright.schemas import Schema, SchemaSpec, load_schema
from fieldwright.schemas.field import write_path

if TYPE_CHECKING:
    from fieldwright.models.llm import LLM

_MOST_OF_A_GROUP = 3


class Unfound(NamedTuple):
    """A label that is not in its document, or of no field of the schema, and so taught nothing."""

    case: str
    field: str
    label: Any


@dataclass(frozen=True, kw_only=True)
class Learned:
    """A profile, with the strict F1 of the cases before learning and, cross-validated, after."""

    profile: Profile
    cases: int
    f1_before: float
    f1_after: float
    unfound: list[Unfound]
    threshold: Threshold | None


def learn(
    cases: str | Path | Sequence[Case],
    *,
    schema: SchemaSpec | None = None,
    max_error: float | None = None,
    model: str | LLM | None = None,
    locale: str | None = None,
    password: str | None = None,
    reader: bool | str | Path = True,
    limits: Limits = DEFAULT_LIMITS,
) -> Learned:
    """Fit a profile to the labelled cases of a ground-truth file.

    `schema` serves cases that name none, and picks its own from a file with several. With `max_error`, also find the
    confidence above which at most that share of values is wrong. With `model`, also calibrate that model's answers;
    the figures and the threshold are then the model's.
    """
    if max_error is not None and not 0 < max_error < 1:
        raise UsageError(f"The error bound {max_error} is not between 0 and 1. Write 2% as 0.02.")
    if isinstance(cases, str | Path):
        cases = read_cases(cases, schema)
    elif not all(isinstance(case, Case) for case in cases):
        raise not_a_file(cases)
    target, chosen = _select(cases, schema, limits)
    base = default_profile(target)
    offline = Offline(target, locale, base.uses_reader and reader)
    course = Course(base.ranker)
    lessons = [_prepare(course, case, offline, password, limits) for case in chosen]
    if not any(lesson.exercise.fields or lesson.survey.tables for lesson in lessons):
        names = ", ".join(field.name for field in target.fields)
        raise UsageError(
            f"No label was found in its document. Check that `expected` uses the schema's fields: {names}."
        )

    plan = Plan()
    ranker = course.fit([lesson.exercise for lesson in lessons], plan)
    # A shipped ranker that was fitted on these very documents would flatter every figure below.
    if base.has_seen(lesson.survey.document for lesson in lessons):
        course.base = shipped_profile(GENERAL).ranker
    before = attempt(lessons, course.base or ranker)
    trials = course.cross_validate(lessons, plan)
    calibration = fit_calibration(trials, base.calibration)
    for trial in trials:
        calibrate(calibration.offline(trial.lesson.survey.read), trial.draft, target)
    if model is not None:
        trials, calibration = _with_model(trials, calibration, model)
    return Learned(
        profile=Profile(target.name, target.fingerprint, lessons[0].survey.read, ranker, calibration),
        cases=len(lessons),
        f1_before=_f1(before),
        f1_after=_f1(trials),
        unfound=[Unfound(lesson.case.id, *label) for lesson in lessons for label in _untaught(lesson, target)],
        threshold=None if max_error is None else find_threshold(_scored(_few_of_each_group(trials)), max_error),
    )


def _select(cases: Sequence[Case], wanted: SchemaSpec | None, limits: Limits) -> tuple[Schema, list[Case]]:
    schemas = [load_schema(case.schema, limits=limits) for case in cases]
    if wanted is None and len(names := {each.fingerprint: each.name for each in schemas}) > 1:
        listed = ", ".join(sorted(set(names.values()))[:6])
        raise UsageError(
            f"The cases have {len(names)} schemas ({listed}), and a profile serves one. "
            "Pick it with --schema: a built-in name, or the schema's file or shorthand."
        )
    target = schemas[0] if wanted is None and schemas else load_schema(wanted or "", limits=limits)
    chosen = [case for case, own in zip(cases, schemas, strict=True) if own.fingerprint == target.fingerprint]
    if len(chosen) < 2:
        raise UsageError(
            f"Learning needs at least 2 cases of the schema {target.name!r} and got {len(chosen)}. Label more."
        )
    return target, chosen


def _prepare(course: Course, case: Case, offline: Offline, password: str | None, limits: Limits) -> Lesson:
    try:
        lesson = course.prepare(case, open_source(case.source, password, limits), offline)
    except FieldwrightError as error:
        raise type(error)(f"Case {case.id}: {error}", error.code) from error
    if lesson.survey.warnings:
        raise ModelError(
            f"{lesson.survey.warnings[0].message} To learn without the reader, set FIELDWRIGHT_READER=off."
        )
    return lesson


def _untaught(lesson: Lesson, schema: Schema) -> list[tuple[str, Any]]:
    names = {field.name for field in schema.fields}
    strays = [(name, label) for name, label in lesson.case.expected.items() if name not in names and label is not None]
    return [*lesson.exercise.unfound, *strays]


def _with_model(trials: list[Trial], calibration: Calibration, model: str | LLM) -> tuple[list[Trial], Calibration]:
    """The trials as the model answers them, and the calibration with a fit for that model."""
    from fieldwright.extraction.consult import consult
    from fieldwright.models.llm import as_llm

    llm, asked = as_llm(model), []
    for lesson, draft in trials:
        survey, schema = lesson.survey, lesson.offline.schema
        asked.append(
            Trial(lesson, consult(draft, survey.contests, survey.document, schema, survey.conventions, llm, None))
        )
    fit = fit_logistic([outcome for trial in asked for outcome in trial.value_outcomes(signal=CONSULTED)], {})
    for lesson, draft in asked:
        calibrate_consulted(fit, draft, lesson.offline.schema)
    return asked, replace(calibration, fits={**calibration.fits, llm.name: fit})


def _f1(trials: Sequence[Trial]) -> float:
    return f1(verdict for trial in trials for verdict in trial.verdicts if not verdict.in_table) or 0.0


def _few_of_each_group(trials: Sequence[Trial]) -> Sequence[Trial]:
    """Errors repeat within a layout, so its further cases would make a bound look firmer than it is."""
    by_group: dict[str, list[Trial]] = defaultdict(list)
    for trial in trials:
        by_group[trial.lesson.exercise.group].append(trial)
    return (
        trials if len(by_group) == 1 else [trial for group in by_group.values() for trial in group[:_MOST_OF_A_GROUP]]
    )


def _scored(trials: Sequence[Trial]) -> list[tuple[float, bool]]:
    """The confidence of each labelled value outside tables, as results round it, and whether the value was right."""
    scored = []
    for trial in trials:
        right = {verdict.path: verdict.right for verdict in trial.verdicts if not verdict.in_table}
        values = ((write_path(keys), chosen) for keys, chosen in trial.draft.values.items())
        scored += [(round(chosen.probability, 4), right[path]) for path, chosen in values if path in right]
    return scored
