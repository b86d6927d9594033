"""95% intervals from resampling whole documents, since the errors within one document go together."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

Interval = tuple[float, float]
Share = tuple[float, float]
"""What one document adds to the numerator and to the denominator of a score."""

_RESAMPLES = 2000


def interval(shares: Sequence[Share]) -> Interval | None:
    """The interval of a score, or None where fewer than two documents bear on it."""
    if sum(denominator > 0 for _, denominator in shares) < 2:
        return None
    totals = _resampled_totals(shares)
    totals = totals[totals[:, 1] > 0]
    return _middle(totals[:, 0] / totals[:, 1])


def change_interval(before: Sequence[Share], after: Sequence[Share]) -> Interval | None:
    """The interval of a score's change between two runs over the same documents."""
    if sum(old[1] > 0 and new[1] > 0 for old, new in zip(before, after, strict=True)) < 2:
        return None
    totals = _resampled_totals([old + new for old, new in zip(before, after, strict=True)])
    totals = totals[(totals[:, 1] > 0) & (totals[:, 3] > 0)]
    return _middle(totals[:, 2] / totals[:, 3] - totals[:, 0] / totals[:, 1])


def _resampled_totals(rows: Sequence[tuple[float, ...]]) -> NDArray[np.float64]:
    # Documents with equal counts are interchangeable, so the cost follows the distinct rows, which are few.
    distinct, counts = zip(*sorted(Counter(rows).items()), strict=True)
    draws = np.random.default_rng(0).multinomial(len(rows), np.array(counts) / len(rows), size=_RESAMPLES)
    return np.asarray(draws @ np.array(distinct), dtype=np.float64)


def _middle(scores: NDArray[np.float64]) -> Interval:
    low, high = np.quantile(scores, [0.025, 0.975])
    return float(low), float(high)
