"""The confidence above which values can pass unread, with a guaranteed bound on their error rate."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

_RISK = 0.05
"""The chance that the bound does not hold."""
_SHARES = (0.2, 0.4, 0.5, 0.6, 0.7, 0.75, 0.8, 0.85, 0.9, 0.95, 1.0)


@dataclass(frozen=True, slots=True)
class Threshold:
    """The outcome of asking for an error rate of at most `max_error`."""

    max_error: float
    confidence: float | None
    """Accept values at or above this. None if no threshold can be vouched for."""
    accepted: float
    """The share of the values seen that it accepts."""
    values: int
    """How many values it was worked out from."""
    values_needed: int
    """The fewest values that can show the bound, and only if none of them is wrong."""


def find_threshold(scored: Sequence[tuple[float, bool]], max_error: float) -> Threshold:
    """Test a few thresholds, strictest first, each with an exact binomial test.

    They share the risk equally, and one that passes hands its share on to the next (Wiens' fallback procedure).
    Which are tested depends on the confidences alone, never on which values are right.
    """
    needed = _fewest(max_error, _RISK)
    confidences, right = np.array(scored, float).reshape(-1, 2).T
    ranked = np.sort(confidences)[::-1]
    counts = [math.ceil(share * len(ranked)) for share in _SHARES]
    # A test on too few values could never pass, and would only waste its share.
    while len(counts) > 1 and counts[0] < _fewest(max_error, _RISK / len(counts)):
        counts.pop(0)
    best, risk = Threshold(max_error, None, 0.0, len(ranked), needed), 0.0
    for count in counts if len(ranked) else ():
        accepted = right[confidences >= ranked[count - 1]]
        risk += _RISK / len(counts)
        if _at_most(int((1 - accepted).sum()), len(accepted), max_error) <= risk:
            best = Threshold(max_error, float(ranked[count - 1]), len(accepted) / len(ranked), len(ranked), needed)
        else:
            risk = 0.0
    return best


def _at_most(errors: int, trials: int, rate: float) -> float:
    """The binomial distribution function. It is summed from logarithms, since its first terms underflow."""
    ways = np.log((trials - np.arange(errors)) / np.arange(1, errors + 1) * rate / (1 - rate))
    return float(np.exp(trials * math.log1p(-rate) + np.cumsum([0, *ways])).sum())


def _fewest(max_error: float, risk: float) -> int:
    return math.ceil(math.log(risk) / math.log1p(-max_error))
