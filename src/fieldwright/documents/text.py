"""Plain text, Markdown and XML, set on a grid."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from fieldwright.documents.attachments import Opened
from fieldwright.documents.delimited import blocks_of_csv, with_tabs_for_delimiters
from fieldwright.documents.document import Cell, Document, Line, Word
from fieldwright.documents.encoding import decode
from fieldwright.documents.grid import COLUMN_WIDTH, GUTTER, LINE_HEIGHT, typeset
from fieldwright.documents.markup import is_einvoice, readable_einvoice
from fieldwright.documents.normalise import normalise_with_offsets
from fieldwright.errors import DocumentError
from fieldwright.limits import DEFAULT_LIMITS, Limits

_TAB_STOP = 8
_LINE = re.compile(r"([^\n\f]*)([\n\f]|\Z)")
_WORD = re.compile(r"\S+")
_CELL = re.compile(r"\S+(?: \S+)*")
_DELIMITER = re.compile(r"[\t|│┃║]")
_TABLE_RULE = re.compile(r"[\s|:+=\-─-╿]+")
_QUOTE_OR_HEADING_MARK = re.compile(r" {0,3}(?:>+ )+| {0,3}#{1,6} (?=[^\W\d])(?!.*(?:  |\t)\S)")


class _Entry(NamedTuple):
    """A cell that is not empty, measured in characters."""

    column: int
    width: int


class _Row(NamedTuple):
    start: int
    parts: list[str]
    """The line, split at tabs and bars."""
    page: int
    number: int


def read(data: bytes, limits: Limits) -> Opened:
    """A file of text, CSV or XML."""
    text = decode(data)
    if is_einvoice(text):
        return Opened(read_text(readable_einvoice(text), limits))
    limits.enforce("max_characters", len(text), "The number of characters")
    rows = blocks_of_csv(text)
    return Opened(read_text(text, limits) if rows is None else typeset(rows))


def read_text(text: str, limits: Limits = DEFAULT_LIMITS) -> Document:
    """Read text, in which wide gaps, tabs and bars part cells and a form feed starts a page."""
    limits.enforce("max_characters", len(text), "The number of characters")
    limits.enforce("max_pages", text.rstrip().count("\f") + 1, "The number of pages")
    clean, offsets, erasures = normalise_with_offsets(text)
    lines: list[Line] = []
    for _, group in groupby(_rows(with_tabs_for_delimiters(clean)), key=lambda row: len(row.parts) > 1):
        rows = list(group)
        lines.extend(line for row, shifts in zip(rows, _shifts(rows), strict=True) if (line := _line(row, shifts)))
    if not lines:
        raise DocumentError("The document has no text. Give one that is not empty.", "empty_document")
    return Document(
        clean, tuple(lines), text, offsets, xml=text if is_einvoice(clean) else None, erasures=tuple(erasures)
    )


def _rows(text: str) -> Iterator[_Row]:
    page, number = 1, 0
    for match in _LINE.finditer(text):
        line = match[1]
        if mark := _QUOTE_OR_HEADING_MARK.match(line):
            line = " " * mark.end() + line[mark.end() :]
        parts = _DELIMITER.split(line)
        if not (len(parts) > 1 and line.strip() and _TABLE_RULE.fullmatch(line)):
            yield _Row(match.start(), parts, page, number)
            number += 1
        if match[2] == "\f":
            page, number = page + 1, 0


def _shifts(rows: list[_Row]) -> list[list[int]]:
    """The grid column of each part. Delimiters count a table's columns, unless typed tab stops align them better."""
    at_tab_stops = [_tab_stops(row.parts) for row in rows]
    if len(rows[0].parts) == 1:
        return at_tab_stops
    starts = _column_starts(
        [_Entry(index, len(part.strip())) for index, part in enumerate(row.parts) if part.strip()] for row in rows
    )
    in_columns = [[starts.get(index, 0) - _indent(part) for index, part in enumerate(row.parts)] for row in rows]
    return min(in_columns, at_tab_stops, key=lambda shifts: _count_left_edges(rows, shifts))


def _column_starts(rows: Iterable[list[_Entry]]) -> dict[int, int]:
    """Where each column starts. As in a spreadsheet, a long text runs on into the empty cells beside it."""
    neighbours: dict[int, list[_Entry]] = defaultdict(list)
    narrowest: dict[int, int] = {}
    for row in rows:
        for entry in row:
            narrowest[entry.column] = min(entry.width, narrowest.get(entry.column, entry.width))
        for before, entry in pairwise(row):
            neighbours[entry.column].append(before)
    starts: dict[int, int] = {}
    earliest = 0
    for column in sorted(narrowest):
        starts[column] = max([earliest, *(starts[left.column] + left.width + GUTTER for left in neighbours[column])])
        earliest = starts[column] + narrowest[column] + GUTTER
    return starts


def _tab_stops(parts: list[str]) -> list[int]:
    stops = [0]
    for part in parts[:-1]:
        stops.append(((stops[-1] + len(part)) // _TAB_STOP + 1) * _TAB_STOP)
    return stops


def _indent(part: str) -> int:
    return len(part) - len(part.lstrip())


def _count_left_edges(rows: list[_Row], shifts: list[list[int]]) -> int:
    return len(
        {
            shift + cell.start()
            for row, row_shifts in zip(rows, shifts, strict=True)
            for part, shift in zip(row.parts, row_shifts, strict=True)
            for cell in _CELL.finditer(part)
        }
    )


def _line(row: _Row, shifts: Sequence[int]) -> Line | None:
    top = row.number * LINE_HEIGHT
    bottom = top + LINE_HEIGHT
    cells: list[Cell] = []
    offset = row.start
    for part, shift in zip(row.parts, shifts, strict=True):
        for cell in _CELL.finditer(part):
            spans = (word.span() for word in _WORD.finditer(part, *cell.span()))
            words = [
                Word(offset + a, offset + b, (shift + a) * COLUMN_WIDTH, top, (shift + b) * COLUMN_WIDTH, bottom)
                for a, b in spans
            ]
            cells.append(Cell.of(words))
        offset += len(part) + 1
    return Line(cells[0].start, cells[-1].end, row.page, top, bottom, tuple(cells)) if cells else None
