"""Tell the rest of a wrapped text from a note that is printed under it."""

import re
from functools import reduce
from itertools import count, takewhile

from fieldwright.engines.layout.terms import FUNCTION_TERMS, terms
from fieldwright.engines.tables.columns import Column, Columns
from fieldwright.engines.tables.entries import Entry, Row
from fieldwright.engines.tables.tokens import Sheet

_CAPTIONED = re.compile(r"[^:]{1,30}:(\s|$)")
# Leading is in units of the type's height.
_TIGHT_LEADING = 0.45
_WIDEST_LEADING = 0.75
_MOST_BAND_LINES = 12


def join_wrapped(sheet: Sheet, column: Column, rows: list[Row], *, is_headed: bool) -> None:
    """Extend each row's text over the lines that continue it."""
    margin = _margin(sheet, column, rows)
    by_line = {row.line: row for row in rows}
    for record in rows:
        if not record.anchored or column not in record.entries:
            continue
        for line in count(sheet.document.line_at(record.entries[column].spans[-1].start) + 1):
            if line == record.line:
                continue
            row = by_line.get(line)
            below = row.entries.get(column) if row and _may_continue(sheet, row, is_headed) else None
            if below is None or not _continues(sheet, record.entries[column], below, line, margin):
                break
            record.entries[column] = record.entries[column].joined(below)


def _may_continue(sheet: Sheet, row: Row, is_headed: bool) -> bool:
    return not (row.anchored or row.bulleted or row.summary) and (is_headed or len(sheet.lines[row.line].cells) == 1)


def join_bands(sheet: Sheet, columns: Columns, rows: list[Row]) -> None:
    """On a page whose rows are spaced wider than the lines in a cell, make one row of each band of close lines."""
    bands: list[list[Row]] = []
    for row in rows:
        if not bands or row.line > bands[-1][-1].line + 1 or sheet.gap_above(row.line) > _TIGHT_LEADING:
            bands.append([])
        bands[-1].append(row)
    if sum(any(row.anchored for row in band) for band in bands) < 2:
        return
    for band in bands:
        keyed = [row for row in band if _is_keyed(columns, row)]
        is_printed = sheet.lines[band[0].line].cells[0].words[0].box is not None
        # A line above the figures with none below them is a title, and not the top of a centred cell.
        if not is_printed or len(keyed) != 1 or keyed[0] is band[-1] or len(band) > _MOST_BAND_LINES:
            continue
        # Under a row's only text, notes are too common to take every line for its rest.
        if len(columns.holding("text")) > 1 or not any(column.holds == "text" for column in keyed[0].entries):
            _merge(columns, keyed[0], [row for row in band if row is keyed[0] or not _is_note(row)])


def _is_note(row: Row) -> bool:
    return row.summary == "total" or any(_CAPTIONED.match(str(entry.value)) for entry in row.entries.values())


def _is_keyed(columns: Columns, row: Row) -> bool:
    """Whether the line has what a row has only once: a value that is no text, or a text for every column."""
    return any(column.holds != "text" for column in row.entries) or len(row.entries) == len(columns.all)


def _merge(columns: Columns, record: Row, band: list[Row]) -> None:
    for column in columns.holding("text"):
        if parts := [row.entries.pop(column) for row in band if column in row.entries]:
            record.entries[column] = reduce(Entry.joined, parts)
    is_record = any(row.anchored for row in band) or (columns.money is None and len(record.entries) > 1)
    for row in band:
        row.anchored = is_record and row is record


def start_centred_text(sheet: Sheet, column: Column, rows: list[Row]) -> None:
    """Where figures stand midway down a cell of several lines, its text starts above them."""
    for at, row in enumerate(rows):
        text = row.entries.get(column)
        if not row.anchored or text is None or sheet.document.words(text.spans[0])[0].box is None:
            continue
        above = list(
            takewhile(
                lambda other: _is_more_text(sheet, other, column, other.line + 1), rows[max(at - 4, 0) : at][::-1]
            )
        )
        below = list(takewhile(lambda other: _is_more_text(sheet, other, column, other.line), rows[at + 1 : at + 5]))
        is_set_off = bool(above) and sheet.gap_above(above[-1].line) > sheet.gap_above(above[-1].line + 1) + 0.2
        if is_set_off and len(above) == len(below) and abs(above[-1].entries[column].left - text.left) < 2:
            # The figures move up to the cell's first line, so that the rest is joined like any wrapped text.
            first = above[-1]
            first.entries, row.entries = row.entries | first.entries, {column: text}
            first.anchored, first.multiplies, first.bare, first.summary = True, row.multiplies, row.bare, row.summary
            row.anchored = row.multiplies = False


def _is_more_text(sheet: Sheet, row: Row, column: Column, lower_line: int) -> bool:
    return not row.anchored and column in row.entries and sheet.gap_above(lower_line) < _TIGHT_LEADING


def _margin(sheet: Sheet, column: Column, rows: list[Row]) -> tuple[float, float]:
    """How far right the column's text ever reaches, and where the next column starts."""
    records = [row for row in rows if row.anchored and not row.summary and column in row.entries]
    beside = [
        cell.left for row in records for cell in sheet.lines[row.line].cells if cell.left > row.entries[column].right
    ]
    reach = max((row.entries[column].right for row in records), default=0.0)
    wall = min(beside, default=reach)
    inside = [
        row for row in rows if records and records[0].line < row.line <= records[-1].line + 2 and column in row.entries
    ]
    return max([reach, *(right for row in inside if (right := row.entries[column].right) < wall)]), wall


def _continues(sheet: Sheet, text: Entry, below: Entry, line: int, margin: tuple[float, float]) -> bool:
    """Whether the line below is the rest of the text, and not a note on it. Text wraps only when it has to."""
    first, rest = str(text.value), str(below.value)
    height = sheet.lines[line].bottom - sheet.lines[line].top
    above = sheet.document.words(text.spans[-1])[-1]
    word = sheet.document.words(below.spans[0])[0]
    if sheet.gap_above(line) > _WIDEST_LEADING or not -0.5 * height < below.left - text.left < 2.1 * height:
        return False
    is_same_type = word.quality < 1 or abs((word.bottom - word.top) / ((above.bottom - above.top) or 1) - 1) < 0.05
    if _CAPTIONED.match(rest) or sheet.tokens(line)[0].sort == "date" or not is_same_type:
        return False
    ending = terms(first)[-1:]
    if (
        first[-1] in ",-&+/"
        or first.count("(") > first.count(")")
        or (first[-1].islower() and FUNCTION_TERMS.issuperset(ending))
    ):
        return True
    reach, wall = margin
    needed = text.right + 0.3 * height + (word.right - word.left)
    if needed <= reach or below.left - text.left > 0.5 * height:
        return False
    fullness = (needed - text.left) / max(wall - text.left, 1.0)
    return fullness > (0.6 if rest[0].islower() else 0.75 if len(rest) < 0.7 * len(first) else 0.9)
