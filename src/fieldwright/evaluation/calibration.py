"""How well confidences tell right values from wrong ones."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from operator import itemgetter
from statistics import fmean

Scored = Sequence[tuple[float, bool]]
"""Each value's confidence, and whether it was right."""

HIGH_CONFIDENCE = 0.8
_BINS = 10


@dataclass(frozen=True, slots=True)
class Bin:
    """The values whose confidence lies in one tenth of the scale."""

    confidence: float
    accuracy: float
    values: int


@dataclass(frozen=True, slots=True)
class Cut:
    """What accepting every value at or above a threshold gives."""

    threshold: float
    coverage: float
    accuracy: float


def reliability(scored: Scored) -> list[Bin]:
    """The bins that hold any values, least confident first."""
    bins = defaultdict(list)
    for confidence, right in scored:
        bins[min(int(confidence * _BINS), _BINS - 1)].append((confidence, right))
    return [
        Bin(fmean(confidence for confidence, _ in pairs), fmean(right for _, right in pairs), len(pairs))
        for _, pairs in sorted(bins.items())
    ]


def calibration_error(scored: Scored) -> float | None:
    """The expected calibration error: how far a bin's confidence is from its accuracy, averaged over values."""
    if not scored:
        return None
    return sum(abs(tenth.confidence - tenth.accuracy) * tenth.values for tenth in reliability(scored)) / len(scored)


def auroc(scored: Scored) -> float | None:
    """The chance that a right value is more confident than a wrong one, with ties as half."""
    rights = wrongs = 0
    wins = 0.0
    for _, right, wrong in _levels(scored):
        wins += wrong * (rights + right / 2)
        rights, wrongs = rights + right, wrongs + wrong
    return wins / (rights * wrongs) if rights and wrongs else None


def coverage_curve(scored: Scored) -> list[Cut]:
    """A cut at each distinct confidence, strictest first."""
    cuts = []
    rights = accepted = 0
    for threshold, right, wrong in _levels(scored):
        rights, accepted = rights + right, accepted + right + wrong
        cuts.append(Cut(threshold, accepted / len(scored), rights / accepted))
    return cuts


def accepted_at(scored: Scored, accuracy: float) -> float | None:
    """The largest share of values that one threshold accepts with this accuracy."""
    if not scored:
        return None
    return max((cut.coverage for cut in coverage_curve(scored) if cut.accuracy >= accuracy), default=0.0)


def calibration_gap(records: Sequence[tuple[float, float]]) -> float | None:
    """From each record's confidence and F1: the mean F1 of the confident records less that of the rest."""
    high = [f1 for confidence, f1 in records if confidence >= HIGH_CONFIDENCE]
    low = [f1 for confidence, f1 in records if confidence < HIGH_CONFIDENCE]
    return fmean(high) - fmean(low) if high and low else None


def _levels(scored: Scored) -> Iterator[tuple[float, int, int]]:
    """Each distinct confidence, highest first, with its numbers of right and of wrong values."""
    for confidence, pairs in groupby(sorted(scored, reverse=True), key=itemgetter(0)):
        rights = [right for _, right in pairs]
        yield confidence, sum(rights), len(rights) - sum(rights)
