"""Stretches of a document that fit into one request."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from itertools import pairwise

from fieldwright.documents import Document, Span
from fieldwright.engines.llm.leftovers import shape
from fieldwright.models.llm.tokens import estimate_tokens

SHORT = 2_500
"""The characters of about a page."""

_OVERLAP_SHARE = 0.1
_OVERLAP_PIECES = 3
_PIECE = re.compile(r"\S[^\n]{0,199}(?=\s|$)|\S{1,200}")
_DIGIT = re.compile(r"\d")
_MIN_COLUMNS = 3
_WRAPPED_LINES = 3
_SAMPLE_LINES = 30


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


def context(document: Document, passage: Span, opening_tokens: int) -> list[Span]:
    """What the model must see besides the passage: the column headings, if it starts in the middle of a table.

    In a long document it is also the table's title, and the opening, which names the parties, year and currency.
    """
    if not (document.lines and passage.start):
        return []
    is_long = len(document.text) > SHORT
    spans = _headings(document, document.line_at(passage.start), is_long=is_long)
    if is_long and (end := min(_opening_end(document, passage, opening_tokens), (spans or [passage])[0].start)):
        spans.insert(0, Span(0, end))
    return spans


def wording(document: Document, passage: Span, before: Sequence[Span], shown: Callable[[Span], str]) -> str:
    """The passage's text under its context."""
    text = document.text
    parts = []
    for span, following in pairwise([*before, passage]):
        is_gap = len(text) > SHORT and text[span.end : following.start].strip()
        parts += [shown(span).rstrip(), *(["[…]"] if is_gap else [])]
    return "\n".join([*parts, shown(passage)])


def _headings(document: Document, first: int, *, is_long: bool) -> list[Span]:
    lines = document.lines
    if not any(len(line.cells) >= _MIN_COLUMNS for line in lines[first : first + (_WRAPPED_LINES if is_long else 1)]):
        return []
    for at in range(first - 1, -1, -1):
        if len(lines[at].cells) >= _MIN_COLUMNS and not _DIGIT.search(document.text, lines[at].start, lines[at].end):
            has_title = is_long and at > 0 and len(lines[at - 1].cells) < _MIN_COLUMNS
            return [Span(lines[at - has_title].start, lines[at].end)]
    return []


def _opening_end(document: Document, passage: Span, tokens: int) -> int:
    """The opening stops before any line that is like the passage's rows, or the model would list it again."""
    first = document.line_at(passage.start)
    shapes = Counter(shape(document, at) for at in range(first, min(first + _SAMPLE_LINES, len(document.lines))))
    of_rows = {each for each, lines in shapes.items() if lines > 1 and ("." in each or each.count("9") > 1)}
    end = 0
    for piece in _PIECE.finditer(document.text):
        tokens -= estimate_tokens(document.text[end : piece.end()])
        if tokens < 0 or shape(document, document.line_at(piece.start())) in of_rows:
            break
        end = piece.end()
    return end
