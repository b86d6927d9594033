"""Read what a list says between its rows: a title over several, and details under one."""

from functools import reduce
from itertools import pairwise, takewhile

from fieldwright.engines.tables.columns import Column
from fieldwright.engines.tables.entries import Entry, Row, read_entry, text_entry
from fieldwright.engines.tables.tokens import Sheet

_MOST_TITLE_WORDS = 4
_MOST_DETAIL_LINES = 3


def mark_titles(sheet: Sheet, rows: list[Row]) -> None:
    """A title is a few words that are set off from the row above, over a row that has a name of its own."""
    for row, below in pairwise(rows):
        tokens, text = sheet.tokens(row.line), sheet.text(sheet.lines[row.line])
        is_short = 0 < len(tokens) <= _MOST_TITLE_WORDS and tokens[-1].cell == 0 and not any(map(str.isdigit, text))
        if (
            is_short
            and not (row.bulleted or row.summary)
            and below.anchored
            and below.labels
            and tokens[0].sort == "word"
        ):
            is_louder = text.isupper() and not sheet.text(sheet.lines[below.line]).isupper()
            row.is_title = not row.anchored and (is_louder or text.endswith(":") or sheet.gap_above(row.line) > 0.9)
            row.entries = {} if row.is_title else row.entries


def has_groups(rows: list[Row]) -> bool:
    return sum(row.is_title for row in rows) > 1


def fill_groups(sheet: Sheet, column: Column, rows: list[Row]) -> None:
    """Give each row the last title above it, in place of any guess. A lone title is that of the whole list."""
    title = None
    for row in rows if has_groups(rows) else ():
        if row.is_title:
            title = read_entry(sheet, column, sheet.tokens(row.line))
        elif row.anchored and title:
            row.entries[column] = title


def fill_details(sheet: Sheet, column: Column, rows: list[Row]) -> None:
    """Give a row that has no details the lines that hang under it."""
    for at, row in enumerate(rows):
        if row.anchored and not row.summary and column not in row.entries:
            below = takewhile(lambda other: _hangs(sheet, other), rows[at + 1 : at + 1 + _MOST_DETAIL_LINES])
            if lines := [entry for other in below if (entry := text_entry(sheet, sheet.tokens(other.line)))]:
                row.entries[column] = reduce(Entry.joined, lines)


def _hangs(sheet: Sheet, row: Row) -> bool:
    is_free = not (row.anchored or row.summary or row.is_title)
    return is_free and len(sheet.lines[row.line].cells) == 1 and sheet.gap_above(row.line) < 0.9
