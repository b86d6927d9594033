"""Fits the logistic models behind confidence."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from fieldwright.extraction.confidence import MISSED, ONLY_LOWERING, PRIOR, Fit

_PULL, _FIELD_PULL, _PINNED = 2.0, 6.0, 1e9
_LOWERING = tuple(f":{name}" for name in ONLY_LOWERING)
_STEPS = 25


class Outcome(NamedTuple):
    """What was known about one value or null, and whether it came true."""

    features: Mapping[str, float]
    happened: bool
    weight: float = 1.0


def fit_logistic(outcomes: Sequence[Outcome], start: Fit) -> dict[str, float]:
    """The likeliest weights near `start`, so that a handful of outcomes cannot move them far."""
    names = sorted({name for outcome in outcomes for name in outcome.features} - {PRIOR})
    if not names:
        return dict(start)
    column = {name: at for at, name in enumerate([*names, PRIOR])}
    table = np.zeros((len(outcomes), len(column)))
    for row, outcome in zip(table, outcomes, strict=True):
        row[[column[name] for name in outcome.features]] = list(outcome.features.values())
    features, prior = table[:, :-1], table[:, -1]
    happened, weight = (np.array(each, float) for each in list(zip(*outcomes, strict=True))[1:])
    anchor = np.array([start.get(name, 0.0) for name in names])
    pull = np.array([_FIELD_PULL if ":field=" in name else _PULL for name in names])
    is_lowering = np.array([name.endswith(_LOWERING) and not name.startswith(MISSED) for name in names])
    weights = anchor.copy()
    for step in range(_STEPS):
        if step > _STEPS // 3:
            raising = is_lowering & (weights > 0)
            anchor[raising], pull[raising] = 0.0, _PINNED
        belief = 0.5 + 0.5 * np.tanh((prior + features @ weights) / 2)
        gradient = features.T @ (weight * (belief - happened)) + pull * (weights - anchor)
        # The floor on the curvature keeps Newton's steps short where the prior is sure and wrong.
        curvature = (features.T * (weight * np.maximum(belief * (1 - belief), 0.02))) @ features + np.diag(pull)
        weights -= np.linalg.solve(curvature, gradient)
    return {**start, **{name: round(float(value), 4) for name, value in zip(names, weights, strict=True)}}
