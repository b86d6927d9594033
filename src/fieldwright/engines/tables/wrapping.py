"""Tell the rest of a wrapped text from a note that is printed under it."""

import re
from itertools import count, takewhile

from fieldwright.engines.layout.terms import FUNCTION_TERMS, terms
from fieldwright.engines.tables.columns import Column
from fieldwright.engines.tables.entries import Entry, Row
from fieldwright.engines.tables.tokens import Sheet

_CAPTIONED = re.compile(r"[^:]{1,30}:(\s|$)")
# Leading is in units of the type's height.
_TIGHT_LEADING = 0.45
_WIDEST_LEADING = 0.75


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
