"""Fits a user's profile, and measures what it gains."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from fieldwright.errors import FieldwrightError, ModelError, UsageError
from fieldwright.evaluation.cases import Case, not_a_file, read_cases
from fieldwright.evaluation.matching import f1
from fieldwright.extraction.confidence import BY_LLM, Calibration, calibrate
from fieldwright.extraction.pipeline import Pipeline
from fieldwright.extraction.profile import GENERAL, Profile, default_profile, shipped_profile
from fieldwright.extraction.sources import open_source
from fieldwright.learning.descent import Hyperparameters
from fieldwright.learning.logistic import fit_logistic
from fieldwright.learning.threshold import Threshold, find_threshold
from fieldwright.learning.trainer import Example, Prediction, Trainer, fit_calibration, predict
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
    pipeline = Pipeline(target, base, locale=locale, reader=base.uses_reader and reader)
    trainer = Trainer(base.ranker)
    examples = [_prepare(trainer, case, pipeline, password, limits) for case in chosen]
    if not any(example.encoded.fields or example.proposals.tables for example in examples):
        names = ", ".join(field.name for field in target.fields)
        raise UsageError(
            f"No label was found in its document. Check that `expected` uses the schema's fields: {names}."
        )

    settings = Hyperparameters()
    ranker = trainer.fit([example.encoded for example in examples], settings)
    # A shipped ranker that was fitted on these very documents would flatter every figure below.
    if base.has_seen(example.proposals.document for example in examples):
        trainer.base = shipped_profile(GENERAL).ranker
    before = predict(examples, trainer.base or ranker)
    predictions = trainer.cross_validate(examples, settings)
    calibration = fit_calibration(predictions, base.calibration)
    for prediction in predictions:
        calibrate(calibration, prediction.draft, target, prediction.example.proposals.used_reader, None)
    if model is not None:
        predictions, calibration = _with_model(predictions, pipeline.using(calibration=calibration), model)
    return Learned(
        profile=Profile(target.name, target.fingerprint, examples[0].proposals.used_reader, ranker, calibration),
        cases=len(examples),
        f1_before=_f1(before),
        f1_after=_f1(predictions),
        unfound=[Unfound(example.case.id, *label) for example in examples for label in _untaught(example, target)],
        threshold=None if max_error is None else find_threshold(_scored(_few_of_each_group(predictions)), max_error),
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


def _prepare(trainer: Trainer, case: Case, pipeline: Pipeline, password: str | None, limits: Limits) -> Example:
    try:
        example = trainer.prepare(case, open_source(case.source, password, limits), pipeline)
    except FieldwrightError as error:
        raise type(error)(f"Case {case.id}: {error}", error.code) from error
    for warning in (each for each in example.proposals.warnings if each.code == "reader_unavailable"):
        raise ModelError(f"{warning.message} To learn without the reader, set FIELDWRIGHT_READER=off.")
    return example


def _untaught(example: Example, schema: Schema) -> list[tuple[str, Any]]:
    names = {field.name for field in schema.fields}
    strays = [(name, label) for name, label in example.case.expected.items() if name not in names and label is not None]
    return [*example.encoded.unfound, *strays]


def _with_model(
    offline: list[Prediction], pipeline: Pipeline, model: str | LLM
) -> tuple[list[Prediction], Calibration]:
    """The predictions as the model answers them, and the calibration with a fit for that model."""
    from fieldwright.engines.llm.engine import LlmEngine
    from fieldwright.models.llm import as_llm

    llm, asked = as_llm(model), []
    for example, _, ranker in offline:
        example.proposals.decide = pipeline.using(ranker=ranker).decide
        LlmEngine(llm, None).propose(example.proposals)
        asked += predict([example], ranker)
    fit = fit_logistic([outcome for each in asked for outcome in each.value_outcomes(feature=BY_LLM)], {})
    calibration = Calibration({**pipeline.profile.calibration.fits, llm.name: fit})
    for example, draft, _ in asked:
        calibrate(calibration, draft, pipeline.schema, example.proposals.used_reader, llm.name)
    return asked, calibration


def _f1(predictions: Sequence[Prediction]) -> float:
    return f1(verdict for prediction in predictions for verdict in prediction.verdicts if not verdict.in_table) or 0.0


def _few_of_each_group(predictions: Sequence[Prediction]) -> Sequence[Prediction]:
    """Errors repeat within a layout, so its further cases would make a bound look firmer than it is."""
    by_group: dict[str, list[Prediction]] = defaultdict(list)
    for prediction in predictions:
        by_group[prediction.example.encoded.group].append(prediction)
    return (
        predictions
        if len(by_group) == 1
        else [prediction for group in by_group.values() for prediction in group[:_MOST_OF_A_GROUP]]
    )


def _scored(predictions: Sequence[Prediction]) -> list[tuple[float, bool]]:
    """The confidence of each labelled value outside tables, as results round it, and whether the value was right."""
    scored = []
    for prediction in predictions:
        right = {verdict.path: verdict.right for verdict in prediction.verdicts if not verdict.in_table}
        values = ((write_path(keys), chosen) for keys, chosen in prediction.draft.values.items())
        scored += [(round(chosen.probability, 4), right[path]) for path, chosen in values if path in right]
    return scored
