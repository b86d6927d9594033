"""How much of a table was probably left on the page."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from fieldwright.documents import Document
from fieldwright.documents.document import Cell, Line
from fieldwright.engines.candidate import Row, position, rows_of
from fieldwright.engines.draft import Draft, outer_keys
from fieldwright.schemas import Schema

_FEWEST_CELLS = 3
_COLUMN_IS_THERE = 0.7
"""The chance that an empty column belongs to a cell of the row's line that no value cites."""
_ROW_IS_THERE = 0.5
"""The chance that a line is a row, if it is built like those of the rows and no value cites it."""


def completeness(draft: Draft, document: Document, schema: Schema) -> float:
    """The share of the record's table cells that were probably taken."""
    cited = bytearray(len(document.text))
    for start, end in (span for chosen in draft.values.values() for span in chosen.spans):
        cited[start:end] = b"\1" * (end - start)
    taken = left = 0.0
    for keys in {outer_keys(keys) for keys in draft.values} - draft.values.keys():
        item, rows = schema.field_at(keys).item, rows_of(keys, draft.values)
        if item and item.children:
            taken += sum(map(len, rows))
            empty = {child.name for child in item.children} - {at[0] for row in rows for at in row}
            left += _left(rows, len(empty), document, cited)
    return taken / (taken + left) if taken else 1.0


def _left(rows: Sequence[Row], empty_columns: int, document: Document, cited: bytearray) -> float:
    def unused(line: Line) -> int:
        return sum(1 not in cited[cell.start : cell.end] for cell in line.cells)

    lines = {document.lines[at].start: document.lines[at] for at in (document.line_at(position(row)) for row in rows)}
    builds = Counter(_build(line, document.text) for line in lines.values() if len(line.cells) >= _FEWEST_CELLS)
    skipped = sum(
        builds[build := _build(line, document.text)] > 1 and any(build) and unused(line) == len(line.cells)
        for line in (document.lines if builds else ())
    )
    in_columns = sum(min(unused(line), empty_columns) for line in lines.values())
    return _COLUMN_IS_THERE * in_columns + _ROW_IS_THERE * skipped * sum(map(len, rows)) / len(rows)


def _build(line: Line, text: str) -> tuple[bool, ...]:
    """For each cell, whether it is a figure."""

    def is_figure(cell: Cell) -> bool:
        return 2 * sum(map(str.isdigit, text[cell.start : cell.end])) >= cell.end - cell.start

    return tuple(map(is_figure, line.cells))
