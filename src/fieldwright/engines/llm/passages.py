"""Stretches of a document that fit into one request."""

import re

from fieldwright.documents import Document, Span
from fieldwright.models.llm.tokens import estimate_tokens

_OVERLAP_SHARE = 0.1
_OVERLAP_PIECES = 3
_PIECE = re.compile(r"\S[^\n]{0,199}(?=\s|$)|\S{1,200}")
_MIN_COLUMNS = 3


def split(document: Document, span: Span, tokens: int) -> list[Span]:
    """Passages of at most about this many tokens. They overlap, so that no caption loses its value."""
    pieces = [Span(*piece.span()) for piece in _PIECE.finditer(document.text, *span)]
    ends = [span.start, *(piece.end for piece in pieces)]
    sizes = [estimate_tokens(document.text[before : piece.end]) for before, piece in zip(ends, pieces, strict=False)]
    passages, first, used = [], 0, 0
    for index, size in enumerate(sizes):
        if used + size > tokens and index > first:
            passages.append(Span(pieces[first].start, pieces[index - 1].end))
            starts = range(max(first + 1, index - _OVERLAP_PIECES), index + 1)
            first = next(start for start in starts if sum(sizes[start:index]) <= tokens * _OVERLAP_SHARE)
            used = sum(sizes[first:index])
        used += size
    return [*passages, Span(pieces[first].start if passages else span.start, span.end)]


def halve(document: Document, span: Span) -> list[Span]:
    """The passage in about two parts, or whole if it is a single short line."""
    return split(document, span, int(estimate_tokens(document.text[slice(*span)]) * (0.5 + _OVERLAP_SHARE)))


def wording(document: Document, passage: Span) -> str:
    """The passage's text, under the column headings if it starts in the middle of a table."""
    text = document.text[slice(*passage)]
    first = document.line_at(passage.start)
    if document.lines and len(document.lines[first].cells) >= _MIN_COLUMNS:
        for line in map(document.lines.__getitem__, range(first - 1, -1, -1)):
            heading = document.text[line.start : line.end]
            if len(line.cells) >= _MIN_COLUMNS and not any(map(str.isdigit, heading)):
                return f"{heading}\n{text}"
    return text
