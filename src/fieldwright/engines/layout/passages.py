"""The parts of a long document in which each field is looked for."""

from bisect import bisect_right
from collections import defaultdict
from heapq import nlargest

from fieldwright.documents import Document
from fieldwright.engines.layout.captions import Captions
from fieldwright.engines.layout.pools import Passage
from fieldwright.engines.layout.roles import Roles
from fieldwright.engines.layout.terms import TermIndex
from fieldwright.schemas import Field

_WHOLE = 9_000
"""Up to this many characters, every field is looked for everywhere."""
_PASSAGE, _BEFORE_ROLE = 600, 150
_OPENING, _CLOSING, _BEST = 5, 3, 8


class Passages:
    """Every line is searched for a field's wording; the best passages, the opening and the close yield candidates."""

    def __init__(self, document: Document, index: TermIndex, captions: Captions, roles: Roles) -> None:
        self.whole: Passage = (0, len(document.lines))
        self.is_long = len(document.text) > _WHOLE
        self.all = _split(document) if self.is_long else [self.whole]
        self._scores: dict[Field, dict[int, float]] = defaultdict(lambda: defaultdict(float))
        for number, (first, last) in enumerate(self.all if self.is_long else ()):
            for cell in (cell for line in document.lines[first:last] for cell in line.cells):
                found = index.between(cell.start, cell.end)
                for start in range(0, max(len(found) - 3, 1), 9):
                    for field, match in captions.match(found[start : start + 12]).items():
                        scores = self._scores[field]
                        scores[number] = max(scores[number], match.score + 0.15 * match.about)
        starts = [document.lines[first].start for first, _ in self.all]
        # The place that introduces a role counts for more than the many that use it.
        for role in roles.following + roles.leading if self.is_long else ():
            for field, match in captions.match(role.terms).items():
                for offset in (max(role.start - _BEFORE_ROLE, 0), role.start):
                    scores, number = self._scores[field], max(bisect_right(starts, offset) - 1, 0)
                    scores[number] = max(scores[number], 2 * match.score * (1 - number / len(starts) / 4))

    def of(self, field: Field) -> list[Passage]:
        """The field's passages in reading order."""
        scores, count = self._scores[field], len(self.all)
        best = nlargest(_BEST, scores, key=scores.__getitem__)
        ends = [*range(min(_OPENING, count)), *range(max(count - _CLOSING, 0), count)]
        # A caption that closes one passage has its value in the next.
        following = [number + 1 for number in best[:3] if number + 1 < count]
        return [self.all[number] for number in sorted({*best, *ends, *following})]


def _split(document: Document) -> list[Passage]:
    """Runs of lines that end, where one comes soon enough, with a paragraph or a sentence."""
    passages, first = [], 0
    lines, text = document.lines, document.text
    for index, line in enumerate(lines):
        size = line.end - lines[first].start
        at_break = text[line.end - 1] == "." or text[line.end : line.end + 2] in ("\n\n", "\n\f")
        if size > (_PASSAGE if at_break else 2 * _PASSAGE) or index == len(lines) - 1:
            passages.append((first, index + 1))
            first = index + 1
    return passages
