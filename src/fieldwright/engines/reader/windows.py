"""The stretches of a document that the reader is shown, and which of them promise most for a field."""

import math
import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property

from fieldwright.engines.candidate import Slot
from fieldwright.engines.layout.terms import name_terms, terms, weight
from fieldwright.models.reader.prompts import MOST_PASSAGE_TOKENS
from fieldwright.models.reader.tokens import Pieces, Splitter

_SHORTEST, _LONGEST, _OVERLAP = 170, 290, 30
"""In tokens."""
_BREAKS = tuple(map(re.compile, (r"\n\s*\n", r"(?<=[a-z)”\"]{2}[.!?;])\s", r"\n(?![a-z])", r"\s")))
_SENTENCE_BREAKS = _BREAKS[:2]
_STEM = 5
_OPENING_PROMISE = 0.25
_WORDING_PROMISE = 0.4


class Windows:
    """Covers the whole text. Windows overlap where no sentence ends between them, so that no value is cut in two."""

    def __init__(self, text: str, splitter: Splitter) -> None:
        self._text = text
        self.parts = list(_cut(text, splitter.split(text)))
        self._starts = [int(part.starts[0]) for part in self.parts]

    @cached_property
    def _holding(self) -> dict[str, list[int]]:
        holding = defaultdict(list)
        for number, part in enumerate(self.parts):
            for stem in {term[:_STEM] for term in terms(self._text[part.starts[0] : part.ends[-1]])}:
                holding[stem].append(number)
        return holding

    def ranked(self, slot: Slot) -> list[int]:
        """Every window's number, those first that hold the field's likely candidates, its wording or the opening."""
        if len(self.parts) == 1:
            return [0]
        promise = [0.0] * len(self.parts)
        for candidate in slot.candidates:
            if candidate.spans:
                promise[bisect_right(self._starts, candidate.spans[0].start) - 1] += candidate.probability
        most = max(*promise, 0.1)
        wording = self._wording(slot)
        promise = [mass / most + _WORDING_PROMISE * overlap for mass, overlap in zip(promise, wording, strict=True)]
        promise[0] += _OPENING_PROMISE
        return sorted(range(len(promise)), key=lambda number: -promise[number])

    def _wording(self, slot: Slot) -> list[float]:
        """How much of the field's wording each window holds, rare words counting most, from 0 to 1."""
        field, scores = slot.field, [0.0] * len(self.parts)
        described = terms(" ".join([field.description, *field.labels, *map(str, field.choices)]))
        for term, trust in (dict.fromkeys(described, 0.5) | dict.fromkeys(name_terms(field.name), 1.0)).items():
            holders = self._holding.get(term[:_STEM], ()) if weight(term) >= 0.5 else ()
            for number in holders:
                scores[number] += trust * weight(term) * math.log(1 + len(scores) / len(holders))
        best = max(*scores, 1.0)
        return [score / best for score in scores]


def _cut(text: str, pieces: Pieces) -> Iterator[Pieces]:
    def last_break(shortest: int, longest: int) -> tuple[int, bool]:
        """The piece after the last of the strongest breaks between these tokens, and whether a sentence ends there."""
        low, high = pieces.first.searchsorted([shortest, longest]).tolist()
        for pattern in _BREAKS:
            if ends := [found.end() for found in pattern.finditer(text, pieces.starts[low], pieces.starts[high])]:
                return int(pieces.starts.searchsorted(ends[-1])), pattern in _SENTENCE_BREAKS
        return high, False

    first = 0
    while pieces.ids and len(pieces.ids) - (token := pieces.first[first]) > MOST_PASSAGE_TOKENS:
        stop, clean = last_break(token + _SHORTEST, token + _LONGEST)
        yield pieces.part(first, stop)
        first = stop if clean else last_break(pieces.first[stop] - 2 * _OVERLAP, pieces.first[stop] - _OVERLAP // 2)[0]
    if pieces.ids:
        yield pieces.part(first, len(pieces.first))
