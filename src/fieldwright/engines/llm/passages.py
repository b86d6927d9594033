"""Stretches of a document that fit into one request."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from fieldwright.documents import Document, Span
from fieldwright.documents.document import Line
from fieldwright.models.llm.tokens import estimate_tokens

_OVERLAP_SHARE = 0.1
_OVERLAP_PIECES = 3
_PIECE = re.compile(r"\S[^\n]{0,199}(?=\s|$)|\S{1,200}")
_MIN_COLUMNS = 3
_MIN_ROWS = 3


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


def lines_like(document: Document, passage: Span, rows: Sequence[Sequence[Span]]) -> list[Line]:
    """The passage's lines that have figures in the same pattern as the rows, and that no row was taken from."""
    taken = {document.line_at(span.start) for row in rows for span in row}
    if min(len(rows), len(taken)) < _MIN_ROWS:
        return []
    shapes = {shape for index in taken if "9" in (shape := _shape(document, document.lines[index]))}
    return [
        line for index, line in _lines_in(document, passage) if index not in taken and _shape(document, line) in shapes
    ]


def _lines_in(document: Document, passage: Span) -> Iterator[tuple[int, Line]]:
    for index in range(document.line_at(passage.start), document.line_at(passage.end - 1) + 1):
        yield index, document.lines[index]


def _shape(document: Document, line: Line) -> str:
    """The line as `9` for each word with a digit and `a` for each run of other words."""
    marks = ("9" if any(map(str.isdigit, word)) else "a" for word in document.text[line.start : line.end].split())
    return "".join("a" if mark == "a" else "".join(run) for mark, run in groupby(marks))
