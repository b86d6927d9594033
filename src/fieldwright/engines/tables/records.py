"""Join the lines of a stretch into records: a name above its figures, a wrapped description, a price below."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise, takewhile

from fieldwright.engines.layout.terms import FUNCTION_TERMS, terms
from fieldwright.engines.tables.columns import Column, Columns, multiplies
from fieldwright.engines.tables.entries import Entry, Row
from fieldwright.engines.tables.tokens import Sheet
from fieldwright.values.mention import Scalar

_CAPTIONED = re.compile(r"[^:]{1,30}:(\s|$)")
_TIGHT_LEADING = 0.45
_WIDEST_LEADING = 0.75


@dataclass
class Stretch:
    """Consecutive lines that may hold a table, each read as a row."""

    rows: list[Row]
    start: int
    """The first line, which is the header's if there is one."""
    named: dict[Column, float] = field(default_factory=dict)
    """How well a heading names each column that has one."""
    is_prose: bool = False

    @cached_property
    def proved(self) -> set[tuple[Scalar, ...]]:
        return proved_rows(self.rows)


def proved_rows(rows: Iterable[Row]) -> set[tuple[Scalar, ...]]:
    """The distinct rows whose arithmetic holds."""
    return {tuple(entry.value for entry in row.entries.values()) for row in rows if row.multiplies}


def join_lines(sheet: Sheet, columns: Columns, stretch: Stretch) -> None:
    """Complete each anchored row from the lines around it."""
    rows = stretch.rows
    _join_factors(columns, rows)
    texts = [column for column in columns.holding("text") if not stretch.named or column in stretch.named]
    if texts:
        _join_staggered(sheet, columns, texts[0], rows)
        _borrow_text(texts[0], rows)
        if stretch.named:
            _start_centred_text(sheet, texts[0], rows)
    for column in texts:
        _join_wrapped(sheet, column, rows, is_headed=bool(stretch.named))


def _join_factors(columns: Columns, rows: list[Row]) -> None:
    """Give a line such as "2 x 1.50" to the row above or below whose total it explains."""
    for at, row in enumerate(rows):
        count, price = row.number(columns.count), row.number(columns.price)
        if count is None or price is None or columns.total is None or columns.total in row.entries:
            continue
        for other in (*rows[max(at - 1, 0) : at], *rows[at + 1 : at + 2]):
            total = other.number(columns.total)
            if total is not None and not other.multiplies and not other.summary and multiplies(count, price, total):
                other.entries = (
                    row.entries | other.entries | {c: e for c, e in row.entries.items() if c.holds == "number"}
                )
                other.multiplies, row.anchored, row.entries = True, False, {}
                break


def _join_staggered(sheet: Sheet, columns: Columns, column: Column, rows: list[Row]) -> None:
    """Join a name and a count to an amount that is set a line lower."""
    for above, row in pairwise(rows):
        is_opening = not above.anchored and not above.summary and {column, columns.count} <= above.entries.keys()
        if is_opening and row.anchored and columns.count not in row.entries and sheet.gap_above(row.line) < 0.3:
            row.entries, above.entries = row.entries | above.entries, {}
            row.multiplies = row.has_product(columns)


def _start_centred_text(sheet: Sheet, column: Column, rows: list[Row]) -> None:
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


def _borrow_text(column: Column, rows: list[Row]) -> None:
    """Name the rows that have only figures, all from the line above or all from the line below."""
    nameless = [at for at, row in enumerate(rows) if row.anchored and not row.summary and not _has_name(row, column)]

    def lends(at: int) -> bool:
        return 0 <= at < len(rows) and not rows[at].anchored and not rows[at].summary and _has_name(rows[at], column)

    above, below = (sum(lends(at + step) for at in nameless) for step in (-1, 1))
    step = -1 if above >= below else 1
    for at in nameless:
        if lends(at + step):
            lender = rows[at + step]
            rows[at].entries = lender.entries | rows[at].entries | {column: lender.entries[column]}
            lender.entries = {}


def _has_name(row: Row, column: Column) -> bool:
    text = str(row.entries[column].value) if column in row.entries else ""
    has_word = any(len(word) > 2 and not any(map(str.isdigit, word)) for word in text.split())
    return has_word or any(unicodedata.east_asian_width(letter) == "W" for letter in text)


def _join_wrapped(sheet: Sheet, column: Column, rows: list[Row], *, is_headed: bool) -> None:
    margin = _margin(sheet, column, rows)
    record: Row | None = None
    for before, row in pairwise(rows):
        record = before if before.anchored and not before.summary else record
        if record is None or column not in record.entries or row.anchored:
            record = None
            continue
        text, below = record.entries[column], row.entries.get(column)
        if not row.entries and sheet.document.line_at(text.spans[-1].start) == row.line:
            continue
        is_sum = row.summary is not None and any(token.sort == "number" for token in sheet.tokens(row.line))
        is_alone = is_headed or len(sheet.lines[row.line].cells) == 1
        if below and is_alone and not (row.bulleted or is_sum) and _continues(sheet, text, below, row.line, margin):
            record.entries[column] = text.joined(below)
        else:
            record = None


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
