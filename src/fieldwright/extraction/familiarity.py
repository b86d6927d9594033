"""What the document and the record as a whole say about confidence in any one value."""

from __future__ import annotations

import math
from collections.abc import Sequence
from statistics import fmean

from fieldwright.documents import Document
from fieldwright.engines.layout.terms import Terms, name_terms, terms
from fieldwright.extraction.options import Ranking
from fieldwright.extraction.ranker import Ranker

_SAMPLE = 3_000
_SHORT = 4_000


def circumstances(document: Document, rankings: Sequence[Ranking], ranker: Ranker) -> dict[str, float]:
    """A ranker that has no weight for a document's words was fitted on nothing like it."""
    names = tuple(term for ranking in rankings for term in name_terms(ranking.field.name))
    doubts = [1 - float(ranking.prior.max()) for ranking in rankings] or [0.0]
    return {
        "unfamiliar_document": 2 * _unknown(terms(document.text[:_SAMPLE]), ranker),
        "unfamiliar_schema": 2 * _unknown(names, ranker),
        "record_doubt": 4 * fmean(doubts),
        "record_empty": fmean([ranking.null > 0.5 for ranking in rankings] or [0.0]),
        "long": min(math.log(max(len(document.text) / _SHORT, 1.0)) / 2, 1.5),
        "scanned": float(bool(document.scanned)),
        "laid_out": fmean([len(line.cells) > 1 for line in document.lines] or [0.0]),
    }


def _unknown(found: Terms, ranker: Ranker) -> float:
    return fmean([term not in ranker.words for term in set(found) if term.isalpha()] or [0.0])
