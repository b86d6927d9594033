"""Fits a user's profile, and measures what it gains."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from fieldwright.errors import FieldwrightError, ModelError, UsageError
from fieldwright.evaluation.cases import Case, not_a_file, read_cases
from fieldwright.evaluation.matching import f1
from fieldwright.extraction.confidence import BY_LLM, Calibration, Fit, calibrate
from fieldwright.extraction.credit import is_negated
from fieldwright.extraction.pipeline import Pipeline
from fieldwright.extraction.profile import Profile
from fieldwright.extraction.sources import open_source
from fieldwright.extraction.weights import GENERAL, mark, shipped_weights, weights_for
from fieldwright.learning import stored_cases
from fieldwright.learning.adapting import Adapter
from fieldwright.learning.examples import Example
from fieldwright.learning.logistic import fit_logistic
from fieldwright.learning.threshold import Threshold, find_threshold
from fieldwright.learning.validation import Prediction, fit_calibration, folds, predict
from fieldwright.limits import DEFAULT_LIMITS, Limits
from fieldwright.schemas import Schema, SchemaSpec, load_schema
from fieldwright.schemas.field import write_path

if TYPE_CHECKING:
    from fieldwright.models.llm import LLM

_FOLDS = 5
_MOST_OF_A_GROUP = 3


class Unfound(NamedTuple):
    """A label that is not in its document, or of no field of the schema, and so taught nothing."""

    case: str
    field: str
    label: Any


@dataclass(frozen=True, kw_only=True)
class Learned:
    """A profile, with the strict F1 of the cases under the profile in use and, cross-validated, under this one."""

    profile: Profile
    cases: int
    f1_before: float
    f1_after: float
    is_better: bool
    """Whether it mends values that the profile in use gets wrong, and does no worse on cases left out of its fit."""
    unfound: list[Unfound]
    threshold: Threshold | None


def learn(
    cases: str | Path | Sequence[Case] = (),
    *,
    profile: Profile | str | Path | None = None,
    in_use: Profile | str | Path | None = None,
    schema: SchemaSpec | None = None,
    max_error: float | None = None,
    model: str | LLM | None = None,
    locale: str | None = None,
    password: str | None = None,
    reader: bool | str | Path = True,
    limits: Limits = DEFAULT_LIMITS,
) -> Learned:
    """Fit a profile to the labelled cases of a ground-truth file.

    The cases that an earlier `profile` holds are learned again beside them. The result is measured against that
    profile, or against `in_use`, or else the shipped weights; if it does worse, it keeps their weights.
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
    profile, in_use = (Profile.load(each) if isinstance(each, str | Path) else each for each in (profile, in_use))
    if profile is not None:
        earlier = stored_cases.unpack(profile.cases, limits)
        cases, schema = [*cases, *earlier], schema or earlier[0].schema
    target, chosen = _select(cases, schema, limits)
    base = weights_for(target)
    pipeline = Pipeline(target, base, locale=locale, reader=base.uses_reader and reader)
    examples = [_prepare(case, pipeline, password, limits) for case in chosen]
    if profile is not None:
        # A document that is given again counts once, with its new labels.
        examples = list({each.proposals.document.text: each for each in reversed(examples)}.values())[::-1]
    if not any(example.queries or example.proposals.tables for example in examples):
        names = ", ".join(field.name for field in target.fields)
        raise UsageError(
            f"No label was found in its document. Check that `expected` uses the schema's fields: {names}."
        )

    adapter = Adapter(examples, base.ranker)
    blank = Profile(target.name, target.fingerprint, examples[0].proposals.used_reader)
    learned = replace(adapter.fit(examples, blank), seen=frozenset(mark(each.proposals.document) for each in examples))
    current = in_use or profile or blank
    current.require(target)
    mends = _f1(_answers(pipeline, learned, examples)) > _f1(_answers(pipeline, current, examples))
    # Shipped weights that were fitted on these very documents would flatter every figure below.
    if base.have_seen(example.proposals.document for example in examples):
        pipeline = pipeline.using(ranker=shipped_weights(GENERAL).ranker)
        adapter = Adapter(examples, pipeline.weights.ranker)
    splits = folds(examples, {example: example.group for example in examples}, _FOLDS)
    unseen = {example: fitted for rest, held in splits for fitted in [adapter.fit(rest, blank)] for example in held}
    # The profile in use knows the answers to its own cases, so only the others can tell the two apart.
    is_comparable = current is blank or bool(current.seen)
    fresh = [example for example in examples if is_comparable and mark(example.proposals.document) not in current.seen]
    after = [each for example in fresh for each in _answers(pipeline, unseen[example], [example])]
    is_worse = _f1(after) < _f1(_answers(pipeline, current, fresh))
    if is_worse:
        learned = replace(blank, everywhere=current.everywhere, layouts=current.layouts, seen=current.seen)
        unseen |= dict.fromkeys(fresh, learned)
    predictions, calibration = _cross_validate(pipeline, unseen, model)
    compared = dict.fromkeys(fresh or examples)
    return Learned(
        profile=replace(learned, calibration=calibration, cases=stored_cases.pack(examples, target)),
        cases=len(examples),
        f1_before=_f1(_answers(pipeline, current, [*compared])),
        f1_after=_f1([prediction for prediction in predictions if prediction.example in compared]),
        is_better=not is_worse and (mends or _tables(learned) != _tables(current)),
        unfound=[Unfound(example.case.id, *label) for example in examples for label in _untaught(example, target)],
        threshold=None if max_error is None else find_threshold(_scored(_few_of_each_group(predictions)), max_error),
    )


def _answers(pipeline: Pipeline, profile: Profile, examples: Sequence[Example]) -> list[Prediction]:
    adapted = ((example, pipeline.adapted(profile, example.proposals.document)) for example in examples)
    return [predict(example, own.weights.ranker, own.adaptation) for example, own in adapted]


def _tables(profile: Profile) -> list[object]:
    return [layout.tables for layout in profile.layouts if layout.tables]


def _cross_validate(
    pipeline: Pipeline, profiles: Mapping[Example, Profile], model: str | LLM | None
) -> tuple[list[Prediction], dict[str, Fit]]:
    """Each example as a profile that never saw it answers, and the calibration that this gives."""

    def adapted(example: Example) -> Pipeline:
        return pipeline.adapted(replace(profiles[example], calibration=fits), example.proposals.document)

    def answered(example: Example) -> Prediction:
        return _answers(pipeline, profiles[example], [example])[0]

    fits: dict[str, Fit] = {}
    predictions = list(map(answered, profiles))
    fits |= fit_calibration(predictions, pipeline.weights.calibration).fits
    name = None
    if model is not None:
        from fieldwright.engines.llm.engine import LlmEngine
        from fieldwright.models.llm import as_llm

        llm = as_llm(model)
        for example in profiles:
            example.proposals.decide = adapted(example).decide
            LlmEngine(llm, None).propose(example.proposals)
        predictions, name = list(map(answered, profiles)), llm.name
        fits[name] = fit_logistic([outcome for each in predictions for outcome in each.value_outcomes(BY_LLM)], {})
    for example, draft in predictions:
        calibration = Calibration({**adapted(example).weights.calibration.fits, **({name: fits[name]} if name else {})})
        calibrate(calibration, draft, pipeline.schema, example.proposals.used_reader, name)
    return predictions, fits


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


def _prepare(case: Case, pipeline: Pipeline, password: str | None, limits: Limits) -> Example:
    try:
        document = open_source(case.source, password, limits)
        example = Example(case, pipeline.propose(document, is_credit=is_negated(document, pipeline.schema)))
    except FieldwrightError as error:
        raise type(error)(f"Case {case.id}: {error}", error.code) from error
    for warning in (each for each in example.proposals.warnings if each.code == "reader_unavailable"):
        raise ModelError(f"{warning.message} To learn without the reader, set FIELDWRIGHT_READER=off.")
    return example


def _untaught(example: Example, schema: Schema) -> list[tuple[str, Any]]:
    names = {field.name for field in schema.fields}
    strays = [(name, label) for name, label in example.case.expected.items() if name not in names and label is not None]
    return [*example.unfound, *strays]


def _f1(predictions: Sequence[Prediction]) -> float:
    return f1(verdict for prediction in predictions for verdict in prediction.verdicts if not verdict.in_table) or 0.0


def _few_of_each_group(predictions: Sequence[Prediction]) -> Sequence[Prediction]:
    """Errors repeat within a layout, so its further cases would make a bound look firmer than it is."""
    by_group: dict[str, list[Prediction]] = defaultdict(list)
    for prediction in predictions:
        by_group[prediction.example.group].append(prediction)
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
