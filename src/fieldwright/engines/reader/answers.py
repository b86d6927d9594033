"""What the span model made of one window, in offsets of the whole document."""

import math

import numpy as np
from numpy.typing import NDArray

from fieldwright.documents import Span
from fieldwright.engines.candidate import Slot
from fieldwright.models.reader.spans import Reading

_LONGEST_ANSWER = 45
"""In pieces."""
_FAINTEST = 0.03


class Answer:
    """The chance of each span. A single value's spans compete with each other; a list's items do not."""

    def __init__(self, reading: Reading, window: Span, preamble: int, *, is_list: bool) -> None:
        self.window, self._pieces = window, reading.pieces
        self._shift = window.start - preamble
        self._opens, self._closes = reading.opens.astype(np.float64), reading.closes.astype(np.float64)
        self.inside = _sigmoid(reading.inside)
        if is_list:
            self.opens, self.closes = _sigmoid(self._opens), _sigmoid(self._closes)
            self.null = 1 - float(self.opens.max(initial=0.0))
            self._chances = np.sqrt(_band(self.opens, self.closes) * _unbroken(self.inside, self.opens))
            self.cover = self.inside
        else:
            self.opens, self.closes = _against_null(self._opens), _against_null(self._closes)
            odds = _band(np.exp(self._opens), np.exp(self._closes))
            # Both ends are scored against null, so their product would count the evidence for an answer twice.
            total = float(odds.sum()) + 1e-300
            self.null = 1 / (1 + total**0.5)
            self._chances = odds * ((1 - self.null) / total)
            self.cover = np.cumsum(self._chances.sum(1) - np.r_[0, self._chances.sum(0)[:-1]][: len(odds)]).clip(0)

    def place(self, span: Span) -> tuple[int, int] | None:
        """The first and last piece of a span of the document, if it was read."""
        inside = self.window.start <= span.start and span.end <= self.window.end
        return self._pieces.covering(span.start - self._shift, span.end - self._shift) if inside else None

    def option(self, span: Span) -> tuple[int, int] | None:
        """The first and last piece of a span of the preamble."""
        return self._pieces.covering(*span)

    def chance(self, first: int, last: int) -> float:
        return float(self._chances[first, last])

    def strength(self, first: int, last: int) -> float:
        """The span's log-odds against null, which other fields' answers can be compared by."""
        return float(self._opens[first] + self._closes[last]) / 2

    def best(self, most: int) -> list[Span]:
        """The likeliest spans of the document."""
        firsts, lasts = np.nonzero(self._chances > _FAINTEST)
        order = np.argsort(-self._chances[firsts, lasts], kind="stable")[:most]
        starts, ends = self._pieces.starts[firsts[order]] + self._shift, self._pieces.ends[lasts[order]] + self._shift
        return [
            Span(start, end)
            for start, end in zip(starts.tolist(), ends.tolist(), strict=True)
            if start >= self.window.start
        ]


Answers = dict[Slot, list[Answer]]


def scale(probability: float) -> float:
    """A probability's logarithm, from 0 for hopeless to 2 for certain."""
    return max(2 + math.log(probability + 1e-9) / 4, 0.0)


def _against_null(log_odds: NDArray[np.float64]) -> NDArray[np.float64]:
    shares: NDArray[np.float64] = np.exp(log_odds - np.logaddexp.reduce(log_odds, initial=0.0))
    return shares


def _sigmoid(log_odds: NDArray[np.floating]) -> NDArray[np.float64]:
    return np.asarray(np.exp(-np.logaddexp(0, -log_odds)), np.float64)


def _band(opens: NDArray[np.float64], closes: NDArray[np.float64]) -> NDArray[np.float64]:
    """The product for each span that is neither backwards nor too long."""
    return np.tril(np.triu(np.outer(opens, closes)), _LONGEST_ANSWER)


def _unbroken(inside: NDArray[np.float64], opens: NDArray[np.float64]) -> NDArray[np.float64]:
    """For each span, how well its weakest piece after the first goes on with the same item."""
    goes_on = np.minimum(2 * inside, 1) * (1 - opens / 2)
    later = np.triu(np.ones((len(inside),) * 2, bool), 1)
    return np.minimum.accumulate(np.where(later, goes_on, 1.0), axis=1) ** 2
