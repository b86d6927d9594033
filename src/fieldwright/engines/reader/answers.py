"""What the reader made of one field in one window, in offsets of the whole document."""

from collections import defaultdict
from collections.abc import Iterable

import numpy as np

from fieldwright.documents import Span
from fieldwright.engines.candidate import Slot
from fieldwright.models.reader.chances import opening_chances, span_chances
from fieldwright.models.reader.encoder import Reading
from fieldwright.models.reader.tokens import Pieces

_FAINTEST = 0.02


class Answer:
    """The probability of each choice or, for a field without choices, of each span."""

    def __init__(self, reading: Reading, window: Pieces, *, is_list: bool, has_choices: bool) -> None:
        self.window = window
        self.opens = opening_chances(reading.opens, is_list)
        self.null = max(1 - float(self.opens.max() if is_list else self.opens.sum()), 0.0)
        self.spans: dict[Span, float] = {}
        """Those that are not hopeless."""
        if not has_choices:
            self._reading = reading
            chances = span_chances(reading.opens, reading.closes, is_list)
            self.closes = chances.sum(axis=0)
            self.cover = np.cumsum(chances.sum(axis=1) - np.r_[0, self.closes[:-1]]).clip(0, 1)
            """The probability that each piece is part of a value."""
            for first, last in zip(*np.nonzero(chances > _FAINTEST), strict=True):
                self.spans[Span(int(window.starts[first]), int(window.ends[last]))] = float(chances[first, last])

    def place(self, span: Span) -> tuple[int, int] | None:
        """The first and last piece of a span of the document, if it was read."""
        inside = self.window.starts[0] <= span.start and span.end <= self.window.ends[-1]
        return self.window.covering(*span) if inside else None

    def chance(self, first: int, last: int) -> float:
        closes = self._reading.closes[first : last + 1]
        return float(self.opens[first] * np.exp(closes[-1] - np.logaddexp(0, closes).sum()))


Answers = dict[Slot, list[Answer]]


class Rivals:
    """The answers that different fields got from the same windows."""

    def __init__(self, answers: Iterable[Answer]) -> None:
        by_window: dict[int, list[Answer]] = defaultdict(list)
        for answer in answers:
            by_window[id(answer.window)].append(answer)
        self._covers = {
            answer: (covers, row)
            for alike in by_window.values()
            for covers in [np.array([each.cover for each in alike])]
            for row, answer in enumerate(alike)
        }

    def claim(self, answer: Answer, pieces: slice) -> float:
        """How surely some other field covers all of these pieces."""
        covers, own = self._covers[answer]
        return float(np.delete(covers[:, pieces].min(axis=1), own).max(initial=0.0))
