"""Join the lines of a stretch into records: a name above its figures, a wrapped description, a price below."""

from __future__ import annotations

import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise, takewhile

from fieldwright.engines.tables.columns import Column, Columns
from fieldwright.engines.tables.entries import Entry, Row
from fieldwright.engines.tables.groups import fill_details, mark_titles
from fieldwright.engines.tables.texts import name_on
from fieldwright.engines.tables.tokens import Sheet
from fieldwright.engines.tables.wrapping import join_bands, join_wrapped, start_centred_text
from fieldwright.structure.tables.pieces import multiplies
from fieldwright.values.mention import Scalar

_Names = list[tuple[int, Entry]]

_MOST_NAME_LINES = 4


@dataclass
class Stretch:
    """Consecutive lines that may hold a table, each read as a row."""

    rows: list[Row]
    start: int
    """The first line, which is the header's if there is one."""
    named: dict[Column, float] = field(default_factory=dict)
    """How well a heading names each column that has one."""
    is_prose: bool = False
    is_flat: bool = False
    """Whether it is from a grid, and needs nothing but the text under each of one line of headings."""
    signals: dict[str, float] = field(default_factory=dict)
    chances: dict[Column, float] = field(default_factory=dict)
    """That each column is read from the right place."""
    history: tuple[float, float] = 0, 0
    """How often users took such a table for this list, and how often they saw one."""

    @cached_property
    def proved(self) -> set[tuple[Scalar, ...]]:
        return proved_rows(self.rows)


def proved_rows(rows: Iterable[Row]) -> set[tuple[Scalar, ...]]:
    """The distinct rows whose arithmetic holds."""
    return {tuple(entry.value for entry in row.entries.values()) for row in rows if row.multiplies}


def join_lines(sheet: Sheet, columns: Columns, stretch: Stretch) -> None:
    """Complete each anchored row from the lines around it."""
    rows = stretch.rows
    if not columns.is_bill:
        mark_titles(sheet, rows)
    if stretch.named and not columns.is_bill:
        join_bands(sheet, columns, rows)
    _join_factors(columns, rows)
    if columns.count not in stretch.named and columns.money:
        drop_positions(columns, rows)
    texts = columns.holding("text")
    if texts and columns.money:
        _join_staggered(sheet, columns, texts[0], rows)
        _borrow_names(sheet, texts[0], rows)
    if texts and stretch.named:
        start_centred_text(sheet, texts[0], rows)
    for column in texts if stretch.named or len(texts) == 1 else ():
        join_wrapped(sheet, column, rows, is_headed=bool(stretch.named))
    if columns.details and columns.details not in stretch.named:
        fill_details(sheet, columns.details, rows)


def _join_factors(columns: Columns, rows: list[Row]) -> None:
    """Give a line such as "2 x 1.50" to the row above or below whose total it explains."""
    for at, row in enumerate(rows):
        count, price = row.number(columns.count), row.number(columns.price)
        if count is None or price is None or columns.total is None or columns.total in row.entries or row.is_plain:
            continue
        for other in (*rows[max(at - 1, 0) : at], *rows[at + 1 : at + 2]):
            total = other.number(columns.total)
            if total is not None and not other.multiplies and not other.summary and multiplies(count, price, total):
                other.entries = (
                    row.entries | other.entries | {c: e for c, e in row.entries.items() if c.holds == "number"}
                )
                other.multiplies, row.anchored, row.entries = True, False, {}
                break


def drop_positions(columns: Columns, rows: list[Row]) -> None:
    """Rows that open with 1, 2, 3 are numbered, and not counted."""
    numbered = [row for row in rows if row.anchored and not row.summary and row.leftmost is columns.count]
    is_sequence = len(numbered) > 2 and all(row.number(columns.count) == at for at, row in enumerate(numbered, 1))
    if is_sequence and not any(row.multiplies for row in numbered[1:]):
        for row in numbered:
            del row.entries[row.leftmost]


def _join_staggered(sheet: Sheet, columns: Columns, column: Column, rows: list[Row]) -> None:
    """Join a name and a count to an amount that is set a line lower."""
    for above, row in pairwise(rows):
        is_opening = not above.anchored and not above.summary and {column, columns.count} <= above.entries.keys()
        if is_opening and row.anchored and columns.count not in row.entries and sheet.gap_above(row.line) < 0.3:
            row.entries, above.entries = row.entries | above.entries, {}
            row.multiplies = row.has_product(columns)


def _borrow_names(sheet: Sheet, column: Column, rows: list[Row]) -> None:
    """Name the rows that have only figures, all from the lines above or all from the lines below."""
    nameless = [at for at, row in enumerate(rows) if row.anchored and not row.summary and _lacks_name(row, column)]
    for at in nameless:
        # A line of a name may end in a number, and so have been taken for a row.
        for row in rows[max(at - 2, 0) : at + 2] if not rows[at].bare else ():
            row.anchored &= not row.bare or row.multiplies
    nameless = [at for at in nameless if rows[at].anchored]
    above = {at: _named_lines(sheet, rows, at, -1) for at in nameless}
    below = {at: _named_lines(sheet, rows, at, 1) for at in nameless}
    is_below = _are_names_below(sheet, rows, above, below)
    # The first row has the whole page above it, so its name is taken to be as tall as the others'.
    depth = max(min((len(lines) for at, lines in above.items() if at != nameless[0]), default=1), 1)
    for at in nameless:
        for line, name in below[at][:1] if is_below else above[at][:depth][-1:]:
            others = {other: entry for other, entry in rows[line].entries.items() if other.holds != "number"}
            rows[at].entries, rows[line].entries = others | rows[at].entries | {column: name}, {}


def _named_lines(sheet: Sheet, rows: list[Row], at: int, step: int) -> _Names:
    """The lines with words on one side of a row, as far as the next row or total, nearest first."""
    places = (at + step * distance for distance in range(1, _MOST_NAME_LINES + 1))
    free = takewhile(lambda i: 0 <= i < len(rows) and not rows[i].anchored and not rows[i].summary, places)
    return [(place, name) for place in free if (name := name_on(sheet, rows[place].line)) and _is_name(name)]


def _are_names_below(sheet: Sheet, rows: list[Row], above: dict[int, _Names], below: dict[int, _Names]) -> bool:
    """The side on which more rows have words wins. Words that are nearer, or shut in by a total, break a tie."""
    votes = 0.0
    for at, names in below.items():
        votes += bool(names) - bool(above[at])
        if names:
            is_shut_in = len(names) < 3 and any(row.summary for row in rows[names[-1][0] + 1 : names[-1][0] + 2])
            is_nearer = sheet.gap_above(rows[at].line) > sheet.gap_above(rows[at + 1].line) + 0.4
            votes += (is_shut_in + is_nearer) / 2
    return votes > 0


def _lacks_name(row: Row, column: Column) -> bool:
    name = row.entries.get(column)
    is_short_name = name is not None and not any(map(str.isdigit, str(name.value)))
    return not (_is_name(name) or (row.is_plain and (is_short_name or row.ruled or row.labels > 1)))


def _is_name(entry: Entry | None) -> bool:
    text = str(entry.value) if entry else ""
    has_word = any(len(word) > 2 and not any(map(str.isdigit, word)) for word in text.split())
    return has_word or any(unicodedata.east_asian_width(letter) == "W" for letter in text)
