"""Tells whether documents are of one sender or layout, by the words that they share."""

from collections import Counter
from collections.abc import Mapping, Sequence

from fieldwright.documents import Document
from fieldwright.engines.layout.phrases import is_common_caption
from fieldwright.engines.layout.terms import terms, weight

Wording = Mapping[str, float]
"""Words, each with how much it tells."""

_OPENING, _ENDING = 2_500, 800
"""In characters. The letterhead, the captions and the small print at the foot are what stays the same."""
_COMMON = 0.2
_ALIKE = 0.6


def wording_of(document: Document) -> Wording:
    found = terms(f"{document.text[:_OPENING]}\n{document.text[_OPENING:][-_ENDING:]}")
    return {term: _COMMON if is_common_caption((term,)) else weight(term) for term in found if term.isalpha()}


def shared_wording(wordings: Sequence[Wording]) -> Wording:
    """The words that most of these have."""
    counts = Counter(term for wording in wordings for term in wording)
    return {term: tells for each in wordings for term, tells in each.items() if 2 * counts[term] > len(wordings)}


def most_alike(wording: Wording, layouts: Sequence[Wording]) -> int | None:
    """The layout whose words this document has most of, if it has enough."""
    shares = [sum(each[term] for term in each.keys() & wording.keys()) / (sum(each.values()) or 1) for each in layouts]
    best = max(range(len(shares)), key=shares.__getitem__, default=None)
    return best if best is not None and shares[best] >= _ALIKE else None
