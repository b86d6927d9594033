"""From the pipeline's raw beliefs to probabilities that hold up against ground truth."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field

from fieldwright.engines.candidate import EXACT, Keys
from fieldwright.engines.draft import Draft, outer_keys
from fieldwright.schemas import Field, Schema

Fit = Mapping[str, float]
"""Weights of a logistic model that corrects a prior: an empty fit leaves it as it is."""

PRIOR, MISSED = "prior", "missed"
BY_LLM = "llm"
"""The feature of values that an LLM had a say in. They have a fit of their own, under the model's name."""
POOLED = "pooled"
"""The feature of values whose probability was fitted on the forms engine's and the ranker's together."""
TAUGHT = "taught"
"""The feature of values in a field that a profile has mended for this very layout.

How new layouts fared says little about them.
"""
ONLY_LOWERING = ("unfamiliar_document", "unfamiliar_schema", "unfamiliar_slope", "long", "scanned")
"""These never raise a value's confidence, however easy such documents were among the labelled cases."""
_UNFITTED = {
    f"{role}:{feature}": weight
    for role in ("value", "item", "cell", POOLED, TAUGHT)
    for feature, weight in (("ocr", -0.3), ("ocr_doubt", -0.6), ("check_failed", -1.0))
}
"""Where every fit starts, so that these features count even if the labelled cases never show them."""
_SUREST = 0.999
_DOUBT_CEILING = 0.79
"""An ambiguous date or number stays below the usual bar for passing unread."""
_WRONG_VALUE_HIDES_ONE = 0.7
"""How often a wrong value stands in the place of a right one, and not of null."""
_NOTHING_IS_THERE = 0.5
"""Where no engine finds anything at all, the document may as well be of a kind that none can read."""


@dataclass(frozen=True)
class Calibration:
    """A fit for each way of running that labelled cases were seen for."""

    fits: Mapping[str, Fit] = field(default_factory=dict)

    def offline(self, with_reader: bool) -> Fit:
        """The fit for the offline engines, or the nearest to it."""
        return {
            **_UNFITTED,
            **(self.fits.get(offline_key(with_reader)) or self.fits.get(offline_key(not with_reader), {})),
        }


def offline_key(with_reader: bool) -> str:
    return "layout+reader" if with_reader else "layout"


def logit(probability: float) -> float:
    bounded = min(max(probability, 1e-4), 1 - 1e-4)
    return math.log(bounded / (1 - bounded))


def value_features(keys: Keys, leaf: Field, draft: Draft) -> dict[str, float]:
    """What confidence in a value is worked out from. Cells, list items and single values have separate weights."""
    chosen = draft.values[keys]
    role = "cell" if None in leaf.keys[:-1] else "item" if isinstance(keys[-1], int) else "value"
    role = next((mark for mark in (TAUGHT, POOLED) if mark in chosen.features), role)
    prior = logit(chosen.probability)
    overconfidence = max(prior, 0.0) / 4 * draft.circumstances.get("unfamiliar_document", 0.0)
    return _features(role, leaf, prior, {**chosen.features, **draft.circumstances, "unfamiliar_slope": overconfidence})


def missed_features(keys: Keys, absent: Field, draft: Draft) -> dict[str, float]:
    """What the chance that a null hides a value is worked out from."""
    return _features(MISSED, absent, logit(draft.missed[keys]), draft.circumstances)


def _features(role: str, leaf: Field, prior: float, known: Mapping[str, float]) -> dict[str, float]:
    named = {**known, "bias": 1.0, "slope": prior / 4, f"field={leaf.path}": 1.0}
    return {f"{role}:{name}": value for name, value in named.items()} | {PRIOR: prior}


def predict(fit: Fit, features: Mapping[str, float]) -> float:
    score = features[PRIOR] + sum(fit.get(name, 0.0) * value for name, value in features.items())
    return min(1 / (1 + math.exp(-max(score, -30))), _SUREST)


def calibrate(calibration: Calibration, draft: Draft, schema: Schema, with_reader: bool, model: str | None) -> None:
    """Replace the probability of every value and null with its confidence."""
    offline, of_model = calibration.offline(with_reader), calibration.fits.get(model or "", {})
    for keys, chosen in draft.values.items():
        if EXACT in chosen.features:
            chosen.probability = chosen.features[EXACT]
        else:
            features = value_features(keys, schema.field_at(keys), draft)
            confidence = predict(of_model if BY_LLM in chosen.features else offline, features)
            chosen.probability = confidence * (_DOUBT_CEILING if chosen.doubt else 1.0)
    for keys in draft.missed.keys() - draft.voted:
        draft.missed[keys] = predict(offline, missed_features(keys, schema.field_at(keys), draft))


def is_calibrated(calibration: Calibration, draft: Draft, with_reader: bool, model: str | None) -> bool:
    """Whether a fit exists for every engine that had a say."""
    if any(EXACT in chosen.features for chosen in draft.values.values()):
        return False
    asked = any(BY_LLM in chosen.features for chosen in draft.values.values()) or (model and not draft.values)
    return (model if asked else offline_key(with_reader)) in calibration.fits


def allow_for_unread(draft: Draft) -> None:
    """The part of a file that was not read may hold any null's value, or a better one than was taken from the rest."""
    for chosen in draft.values.values():
        if EXACT not in chosen.features:
            chosen.probability *= _DOUBT_CEILING
    draft.missed = {keys: max(probability, _NOTHING_IS_THERE) for keys, probability in draft.missed.items()}
    draft.missed[()] = _NOTHING_IS_THERE


def record_confidence(draft: Draft) -> float:
    """The record's expected F1, missed fields included. A list counts as one field however long it is."""
    by_field: dict[Keys, list[float]] = defaultdict(list)
    for keys, chosen in draft.values.items():
        by_field[outer_keys(keys)].append(chosen.probability)
    if not by_field:
        return _NOTHING_IS_THERE * math.prod(1 - probability for probability in draft.missed.values())
    right = sum(sum(probabilities) / len(probabilities) for probabilities in by_field.values())
    present = right + _WRONG_VALUE_HIDES_ONE * (len(by_field) - right) + sum(draft.missed.values())
    return 2 * right / (len(by_field) + present)
