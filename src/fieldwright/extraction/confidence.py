"""From the pipeline's raw beliefs to probabilities that hold up against ground truth."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field

from fieldwright.engines.candidate import Candidate, Keys
from fieldwright.extraction.draft import Draft
from fieldwright.schemas import Field, Schema

Fit = Mapping[str, float]
"""Weights of a logistic model that corrects a prior: an empty fit leaves it as it is."""

PRIOR = "prior"
CONSULTED = "consulted"
"""The signal of values that an LLM had a say in. They have a fit of their own, under the model's name."""
_UNFITTED = {
    f"{role}:{signal}": weight
    for role in ("value", "item", "cell")
    for signal, weight in (("ocr", -0.3), ("ocr_doubt", -0.6), ("check_failed", -1.0))
}
"""Where every fit starts, so that these signals count even if the labelled cases never show them."""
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
        return self.fits.get(offline_key(with_reader)) or self.fits.get(offline_key(not with_reader), _UNFITTED)


def offline_key(with_reader: bool) -> str:
    return "layout+reader" if with_reader else "layout"


def logit(probability: float) -> float:
    bounded = min(max(probability, 1e-4), 1 - 1e-4)
    return math.log(bounded / (1 - bounded))


def value_features(keys: Keys, leaf: Field, chosen: Candidate) -> dict[str, float]:
    """What confidence in a value is worked out from. Cells, list items and single values have separate weights."""
    role = "cell" if None in leaf.keys[:-1] else "item" if isinstance(keys[-1], int) else "value"
    prior = chosen.signals.get(PRIOR, logit(chosen.probability))
    named = {**chosen.signals, "bias": 1.0, "slope": prior / 4, f"field={leaf.path}": 1.0}
    return {f"{role}:{name}": value for name, value in named.items() if name != PRIOR} | {PRIOR: prior}


def missed_features(absent: Field, probability: float) -> dict[str, float]:
    """What the chance that a null hides a value is worked out from."""
    prior = logit(probability)
    return {PRIOR: prior, "missed:bias": 1.0, "missed:slope": prior / 4, f"missed:field={absent.path}": 1.0}


def predict(fit: Fit, features: Mapping[str, float]) -> float:
    score = features[PRIOR] + sum(fit.get(name, 0.0) * value for name, value in features.items())
    return min(1 / (1 + math.exp(-max(score, -30))), _SUREST)


def _calibrate_value(fit: Fit, keys: Keys, leaf: Field, chosen: Candidate) -> None:
    """Replace the value's probability with its confidence."""
    features = value_features(keys, leaf, chosen)
    chosen.signals[PRIOR] = features[PRIOR]
    chosen.probability = predict(fit, features) * (_DOUBT_CEILING if chosen.doubt else 1.0)


def calibrate(fit: Fit, draft: Draft, schema: Schema) -> None:
    """Calibrate every value and every null of an offline draft."""
    for keys, chosen in draft.values.items():
        _calibrate_value(fit, keys, schema.field_at(keys), chosen)
    for keys, probability in draft.missed.items():
        draft.missed[keys] = predict(fit, missed_features(schema.field_at(keys), probability))


def calibrate_consulted(fit: Fit, draft: Draft, schema: Schema) -> None:
    """Calibrate the values that an LLM had a say in."""
    for keys, chosen in draft.values.items():
        if CONSULTED in chosen.signals:
            _calibrate_value(fit, keys, schema.field_at(keys), chosen)


def allow_for_unread(draft: Draft) -> None:
    """The part of a file that was not read may hold any null's value, or a better one than was taken from the rest."""
    for chosen in draft.values.values():
        if chosen.engine != "einvoice":
            chosen.probability *= _DOUBT_CEILING
    draft.missed = {keys: max(probability, _NOTHING_IS_THERE) for keys, probability in draft.missed.items()}
    draft.missed[()] = _NOTHING_IS_THERE


def record_confidence(draft: Draft) -> float:
    """The record's expected F1, missed fields included. A list counts as one field however long it is."""
    by_field: dict[Keys, list[float]] = defaultdict(list)
    for keys, chosen in draft.values.items():
        length = next((at for at, key in enumerate(keys) if isinstance(key, int)), len(keys))
        by_field[keys[:length]].append(chosen.probability)
    if not by_field:
        return _NOTHING_IS_THERE * math.prod(1 - probability for probability in draft.missed.values())
    right = sum(sum(probabilities) / len(probabilities) for probabilities in by_field.values())
    present = right + _WRONG_VALUE_HIDES_ONE * (len(by_field) - right) + sum(draft.missed.values())
    return 2 * right / (len(by_field) + present)
