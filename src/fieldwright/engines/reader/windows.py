"""The stretches of a document that the reader is shown, and which of them promise most for a field."""

import math
import re
from bisect import bisect_right
from collections import defaultdict
from functools import cached_property

from fieldwright.documents import Span
from fieldwright.engines.candidate import Slot
from fieldwright.engines.layout.terms import name_terms, terms, weight

_WHOLE = 800
"""A text of up to this many characters is read in one piece."""
_SHORTEST, _LONGEST = 330, 620
_OVERLAP = 80
_BREAKS = tuple(map(re.compile, (r"\n\s*\n", r"(?<=[a-z)”\"]{2}[.!?;])\s", r"\n(?![a-z])", r"\s")))
_SENTENCE_BREAKS = _BREAKS[:2]
_STEM = 5
_OPENING_PROMISE = 0.25
_WORDING_PROMISE = 0.4


class Windows:
    """Covers the whole text. Windows overlap where no sentence ends between them, so that no value is cut in two."""

    def __init__(self, text: str) -> None:
        self._text = text
        self.spans = _cut(text)
        self._starts = [span.start for span in self.spans]

    @cached_property
    def _holding(self) -> dict[str, list[int]]:
        holding = defaultdict(list)
        for number, (start, end) in enumerate(self.spans):
            for stem in {term[:_STEM] for term in terms(self._text[start:end])}:
                holding[stem].append(number)
        return holding

    def ranked(self, slot: Slot) -> list[Span]:
        """Every window, those first that hold the field's likely candidates, its wording or the opening."""
        if len(self.spans) == 1:
            return self.spans
        promise = [0.0] * len(self.spans)
        for candidate in slot.candidates:
            if candidate.spans:
                promise[bisect_right(self._starts, candidate.spans[0].start) - 1] += candidate.probability
        most = max(*promise, 0.1)
        wording = self._wording(slot)
        promise = [mass / most + _WORDING_PROMISE * overlap for mass, overlap in zip(promise, wording, strict=True)]
        promise[0] += _OPENING_PROMISE
        return [self.spans[number] for number in sorted(range(len(promise)), key=lambda number: -promise[number])]

    def _wording(self, slot: Slot) -> list[float]:
        """How much of the field's wording each window holds, rare words counting most, from 0 to 1."""
        field, scores = slot.field, [0.0] * len(self.spans)
        described = terms(" ".join([field.description, *field.labels, *map(str, field.choices)]))
        for term, trust in (dict.fromkeys(described, 0.5) | dict.fromkeys(name_terms(field.name), 1.0)).items():
            holders = self._holding.get(term[:_STEM], ()) if weight(term) >= 0.5 else ()
            for number in holders:
                scores[number] += trust * weight(term) * math.log(1 + len(scores) / len(holders))
        best = max(*scores, 1.0)
        return [score / best for score in scores]


def _cut(text: str) -> list[Span]:
    spans, start = [], 0
    while len(text) - start > _WHOLE:
        end, clean = _last_break(text, start + _SHORTEST, start + _LONGEST)
        spans.append(Span(start, end))
        start = end if clean else _last_break(text, end - 2 * _OVERLAP, end - _OVERLAP // 2)[0]
    return [*spans, Span(start, len(text))]


def _last_break(text: str, start: int, end: int) -> tuple[int, bool]:
    """The last of the strongest breaks in the range, and whether it ends a sentence."""
    for pattern in _BREAKS:
        if ends := [found.end() for found in pattern.finditer(text, start, end)]:
            return ends[-1], pattern in _SENTENCE_BREAKS
    return end, False
