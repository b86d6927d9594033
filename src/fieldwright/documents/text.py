"""Plain text and Markdown, set on a grid."""

import re
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from fieldwright.documents.document import Cell, Document, Line, Word
from fieldwright.documents.normalise import normalise, source_offsets
from fieldwright.errors import DocumentError
from fieldwright.limits import DEFAULT_LIMITS, Limits

COLUMN_WIDTH = 6.0
LINE_HEIGHT = 12.0
_GUTTER = 3

_LINE = re.compile(r"([^\n\f]*)([\n\f]|\Z)")
_WORD = re.compile(r"[^\s|│┃║\0]+")
_DELIMITER = re.compile(r"[\t|│┃║]")
_TABLE_RULE = re.compile(r"[\s|:+=\-─-╿]+")
_LINE_MARKER = re.compile(r" {0,3}(?:> ?)+| {0,3}#{1,6} (?=[^\W\d]|\*)(?!.*(?:  |\t)\S)")
_EMPHASIS = re.compile(r"(?<![\w*`])(\*{1,3}|_{1,3}|`)(?=[^\s*_`])[^*`\n]{1,200}?(?<![\s_])(\1)(?![\w*`])")


class _Row(NamedTuple):
    start: int
    text: str
    """With NUL in the place of Markdown's markers."""
    page: int
    number: int


def read_text(text: str, limits: Limits = DEFAULT_LIMITS) -> Document:
    """Read text, in which wide gaps, tabs and bars part cells and a form feed starts a page."""
    limits.enforce("max_characters", len(text), "The number of characters")
    clean = normalise(text)
    lines: list[Line] = []
    for _, group in groupby(_rows(clean), key=lambda row: _DELIMITER.search(row.text) is not None):
        rows = list(group)
        stops = _column_stops(rows)
        lines.extend(line for row in rows if (line := _line(row, stops)))
    if not lines:
        raise DocumentError("The document has no text. Give one that is not empty.", "empty_document")
    return Document(clean, tuple(lines), text, source_offsets(text))


def _rows(text: str) -> Iterator[_Row]:
    page, number = 1, 0
    for match in _LINE.finditer(text):
        content = match[1]
        if _TABLE_RULE.fullmatch(content) and content.strip("\t ") and _DELIMITER.search(content):
            continue
        yield _Row(match.start(), _without_markers(content), page, number)
        page, number = (page + 1, 0) if match[2] == "\f" else (page, number + 1)


def _without_markers(line: str) -> str:
    if marker := _LINE_MARKER.match(line):
        line = "\0" * marker.end() + line[marker.end() :]
    return _EMPHASIS.sub(lambda m: "\0" * len(m[1]) + m[0][len(m[1]) : -len(m[1])] + "\0" * len(m[1]), line)


def _column_stops(rows: list[_Row]) -> list[int]:
    """Where each column of neighbouring rows starts, so that cells parted by tabs or bars stand under each other."""
    widths: list[int] = []
    for row in rows:
        for index, part in enumerate(_DELIMITER.split(row.text)[:-1]):
            if index == len(widths):
                widths.append(0)
            widths[index] = max(widths[index], len(part.strip()))
    stops = [0]
    for width in widths:
        stops.append(stops[-1] + (width + _GUTTER if width else 0))
    return stops


def _line(row: _Row, stops: list[int]) -> Line | None:
    top = row.number * LINE_HEIGHT
    bottom = top + LINE_HEIGHT
    cells: list[Cell] = []
    offset = row.start
    for stop, part in zip(stops, _DELIMITER.split(row.text), strict=False):
        shift = stop - (len(part) - len(part.lstrip()) if len(stops) > 1 else 0)
        for matches in _cells(part):
            words = tuple(
                Word(
                    offset + start,
                    offset + end,
                    (shift + start) * COLUMN_WIDTH,
                    top,
                    (shift + end) * COLUMN_WIDTH,
                    bottom,
                )
                for start, end in matches
            )
            cells.append(Cell.of(words))
        offset += len(part) + 1
    return Line(cells[0].start, cells[-1].end, row.page, top, bottom, tuple(cells)) if cells else None


def _cells(part: str) -> Iterator[list[tuple[int, int]]]:
    words: list[tuple[int, int]] = []
    for match in _WORD.finditer(part):
        start = match.start()
        if words and start - words[-1][1] > 1 and part.count(" ", words[-1][1], start) > 1:
            yield words
            words = []
        words.append(match.span())
    if words:
        yield words
