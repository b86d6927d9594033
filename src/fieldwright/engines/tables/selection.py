"""The ways in which the records of a stretch could make a table: where it ends, and which lines are not rows."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import accumulate, zip_longest
from math import inf

from fieldwright.engines.layout.terms import Terms, terms
from fieldwright.engines.tables.columns import Column, Columns
from fieldwright.engines.tables.entries import Row
from fieldwright.engines.tables.records import Stretch
from fieldwright.engines.tables.shapes import has_plain_sum
from fieldwright.engines.tables.tokens import Sheet
from fieldwright.engines.tables.vocabulary import CARRIED_OR_CHARGED

Selection = tuple[list[Row], bool]
"""Some rows, and whether they stand without a stated sum to confirm them."""

_MOST_NOTE_LINES = 4
_CLOSING_LINES = 5
_MOST_CLOSING_AMOUNTS = 20
_HALF_CENT = 0.0051


@dataclass(slots=True)
class Section:
    """Rows up to a total, or up to a break in the layout."""

    rows: list[Row] = field(default_factory=list)
    closing: list[float] = field(default_factory=list)
    """The amounts of the totals that follow."""
    amount: float = 0.0
    opens_page: bool = False
    title: Terms = ()
    sums: dict[Column, float] = field(default_factory=dict)

    @property
    def is_group(self) -> bool:
        return bool(self.title) and not self.closing

    def add(self, columns: Columns, row: Row) -> None:
        self.rows.append(row)
        self.amount += amount_of(columns, [row])
        for column in columns.holding("number"):
            self.sums[column] = self.sums.get(column, 0.0) + (row.number(column) or 0.0)

    def gives(self, row: Row) -> bool:
        """Whether a number of the row is the sum of its column."""
        return any(abs(total - (row.number(column) or inf)) < _HALF_CENT for column, total in self.sums.items())


def selections(sheet: Sheet, columns: Columns, stretch: Stretch) -> Iterator[Selection]:
    """Each plausible set of rows."""
    sections = _sections(sheet, columns, stretch)
    if not sections:
        return
    proved = [section for section in sections if any(row.multiplies for row in section.rows)]
    groups = [] if stretch.named or proved else _groups(columns, sections)
    for section in sections[:1] if stretch.named else (each for each in sections if not (groups and each.is_group)):
        yield from _trimmings(columns, section, stretch)
    if len(sections) == 1:
        return
    typical = _typical(sections[0].rows)
    if not stretch.named:
        full = [row for section in proved or groups for row in _regular(columns, section.rows, stretch)]
    else:
        later = [row for section in sections[1:] for row in section.rows if _is_like(row, typical, columns)]
        full = _regular(columns, sections[0].rows, stretch) + later
    if full and not _is_copy(columns, sections[0], full):
        yield full, True
    if columns.total:
        yield from ((rows, False) for rows in _summed_runs(sections))


def amount_of(columns: Columns, rows: Sequence[Row]) -> float:
    """The sum of the rows' totals, where a row that has none counts with its product."""
    return sum(
        row.number(columns.total) or (row.number(columns.count) or 0.0) * (row.number(columns.price) or 0.0)
        for row in rows
    )


def _groups(columns: Columns, sections: list[Section]) -> list[Section]:
    """The sections that have titles, as on a menu, if they are groups of one list and not lists of their own."""
    titled = [section for section in sections if section.is_group]
    is_one_named = any(columns.name.intersection(section.title) for section in titled)
    return titled if len(titled) > 1 and (columns.group or (columns.money and not is_one_named)) else []


def _sections(sheet: Sheet, columns: Columns, stretch: Stretch) -> list[Section]:
    sections = [Section()]
    idle, is_broken, is_carried = 0, False, False
    title: Terms = ()
    whole = Section()
    for row, following in zip_longest(stretch.rows, stretch.rows[1:]):
        section = sections[-1]
        follows_amount = bool(section.rows) and not section.rows[-1].bare
        is_lone = row.bare and _figures(row) == 1 and not row.ruled and row.labels < 2
        is_stray = is_lone and follows_amount and (idle > 0 or bool(stretch.named))
        if row.anchored and not row.summary and _is_unnamed_total(columns, row, section):
            row.summary = "total"
        elif row.anchored and _may_be_named_like_sum(sheet, row) and not (section.gives(row) or whole.gives(row)):
            row.summary = None
        if not is_stray and _is_record(columns, row, following, section):
            is_far = idle > _MOST_NOTE_LINES and not is_carried and not (stretch.named and columns.money)
            if section.rows and (is_broken or is_far or _changes_form(sheet, columns, stretch, section.rows[-1], row)):
                opens_page = sheet.lines[row.line].page > sheet.lines[section.rows[-1].line].page
                sections.append(Section(opens_page=opens_page))
            sections[-1].add(columns, row)
            whole.add(columns, row)
            sections[-1].title, title = sections[-1].title or title, ()
            idle, is_broken, is_carried = 0, False, False
            continue
        idle += 1
        title = terms(sheet.text(sheet.lines[row.line])) if row.is_title else ()
        amounts = [token.value for token in sheet.tokens(row.line) if token.sort == "number"]
        is_carried |= row.summary == "carried"
        if row.summary in ("total", "adjustment") and amounts and section.rows:
            section.closing += amounts[: _MOST_CLOSING_AMOUNTS - len(section.closing)]
            is_broken |= row.summary == "total"
        elif not stretch.named and not is_carried and sheet.gap_above(row.line) > 0.9:
            is_broken = True
    return [section for section in sections if section.rows]


def _is_unnamed_total(columns: Columns, row: Row, section: Section) -> bool:
    """Whether a lone amount under fuller rows is their sum, whatever its caption."""
    is_lone = len(section.rows) > 1 and _figures(row) == 1 < _figures(section.rows[-1]) and row.labels < 2
    return is_lone and section.amount != 0 and abs(section.amount - amount_of(columns, [row])) < _HALF_CENT


def _may_be_named_like_sum(sheet: Sheet, row: Row) -> bool:
    """Whether only arithmetic can tell a row from a sum, as with "Total protein" and "Transport"."""
    if row.summary not in ("total", "carried"):
        return False
    tokens = sheet.tokens(row.line)
    if CARRIED_OR_CHARGED.issuperset(term for token in tokens if token.sort == "word" for term in terms(token.text)):
        return True
    return row.is_plain and tokens[-1].cell > 1 and not has_plain_sum(tokens)


def _is_record(columns: Columns, row: Row, following: Row | None, section: Section) -> bool:
    """Whether the line is a row. Its figures or its neighbours can overrule a caption that looks like a sum's."""
    if not row.anchored:
        return False
    if row.summary is None or row.multiplies or (row.summary == "adjustment" and _figures(row) > 2):
        return True
    is_dated = any(column.holds in ("date", "code") for column in row.entries)
    if row.summary == "adjustment" and (columns.money is None or _is_whole_row(row, section)):
        return True
    is_amid_rows = following is not None and following.anchored and following.summary is None and not section.closing
    return row.summary == "adjustment" and columns.count is None and (is_dated or is_amid_rows)


def _is_whole_row(row: Row, section: Section) -> bool:
    """Whether a line that is captioned like a tax or a charge has more than such lines have, and precedes any."""
    return row.is_plain and len(row.entries) > 2 and not section.closing


def _changes_form(sheet: Sheet, columns: Columns, stretch: Stretch, last: Row, row: Row) -> bool:
    """Without amounts to go by, a list lasts only while its lines look alike."""
    if columns.money and (stretch.named or not (last.bare or row.bare)):
        return False
    if stretch.named:
        is_same_page = sheet.lines[row.line].page == sheet.lines[last.line].page
        return is_same_page and sheet.gap_above(row.line) > 0.9 and not last.entries.keys() <= row.entries.keys()
    is_apart = row.line > last.line + 1 or sheet.gap_above(row.line) > 0.9
    is_reordered = len(last.entries) == len(row.entries) and last.leftmost is not row.leftmost
    return (
        last.bulleted != row.bulleted
        or (is_reordered and not row.bulleted and not row.multiplies)
        or (is_apart and not row.bulleted)
    )


def _trimmings(columns: Columns, section: Section, stretch: Stretch) -> Iterator[Selection]:
    rows = section.rows
    regular = _regular(columns, rows, stretch)
    yield regular, True
    amount = amount_of(columns, regular)
    if columns.total is not None and all(abs(amount - total) > _HALF_CENT for total in section.closing):
        yield from (
            (each, False) for each in _subsets(columns, section) if abs(amount_of(columns, each) - amount) > _HALF_CENT
        )


def _subsets(columns: Columns, section: Section) -> Iterator[list[Row]]:
    """Other choices of rows, which only a stated sum can bear out."""
    rows = section.rows
    is_plain = all(row.is_plain for row in rows)
    sums = list(accumulate(row.number(columns.total) or 0.0 for row in rows))
    yield rows
    yield [row for row in rows if not row.bare]
    if not is_plain:
        lefts = [row.entries[row.leftmost].left for row in rows]
        outermost = min(lefts) + 4
        yield [row for row in rows if _figures(row) > 1]
        yield [row for row, left in zip(rows, lefts, strict=True) if left < outermost]
        yield [row for row in rows if (row.number(columns.total) or 0) > 0]
    # A total whose caption was misread, or is unknown, is the row that equals the sum of those above it.
    fewest = max(_figures(_typical(rows)) - 1, 1)
    for end in range(max(len(rows) - _CLOSING_LINES, 1 + is_plain), len(rows)):
        is_sparse = _figures(rows[end]) <= fewest and all(row.labels < 2 for row in rows[end:])
        if is_sparse and abs(sums[end] - 2 * sums[end - 1]) < _HALF_CENT:
            yield rows[:end]
    starts = (
        at + 1
        for at, head in enumerate(sums[:-1])
        if any(abs(sums[-1] - head - t) < _HALF_CENT for t in section.closing)
    )
    if start := next(starts, None):
        yield rows[start:]


def _regular(columns: Columns, rows: list[Row], stretch: Stretch) -> list[Row]:
    """The rows less a header that was not recognised, a free extra, and a lone amount in a table of fuller rows."""
    if columns.money is None:
        is_typed = [any(column.holds != "text" for column in row.entries) for row in rows]
        is_header = not (stretch.named or rows[0].bulleted or is_typed[0]) and len(rows) > 1 and all(is_typed[1:])
        return rows[is_header:]
    typical = _typical(rows)
    # Sums close a table, so a ruled line above a full row is a row, whichever of its cells are empty.
    last_full = max((row.line for row in rows if _figures(row) > 1), default=0)
    full = {row for row in rows if _figures(row) > 1 or (row.ruled and row.line < last_full and len(row.entries) > 1)}
    full.update(row for row in rows if row.is_plain or (row.labels > 1 and not columns.is_bill))
    if stretch.named and _figures(typical) > 1:
        return [row for row in rows if row in full]
    kept = [row for row in rows if row in full or _is_charged(columns, row)]
    # Bare numbers ahead of the first amount are those of a table, an order or a till.
    return kept[next((at for at, row in enumerate(kept) if typical.bare or not row.bare), 0) :] or rows


def _is_charged(columns: Columns, row: Row) -> bool:
    return (row.number(columns.money) or 0) > 0 and row.labels > 0


def _typical(rows: list[Row]) -> Row:
    return sorted(rows, key=_figures)[len(rows) // 2]


def _figures(row: Row) -> int:
    return sum(column.holds == "number" for column in row.entries)


def _is_like(row: Row, typical: Row, columns: Columns) -> bool:
    """Whether a row that follows a total shows that the total was only that of a group."""
    is_as_full = typical.entries.keys() <= row.entries.keys() and len(typical.entries) > (2 if columns.money else 1)
    return is_as_full and (row.multiplies or not typical.multiplies)


def _is_copy(columns: Columns, first: Section, rows: list[Row]) -> bool:
    """Whether the rows only repeat the first section, as when a document is followed by its duplicate."""
    values = [[entry.value for entry in row.entries.values()] for row in rows]
    half = len(values) // 2
    return bool(first.closing) and half == len(first.rows) and values[:half] == values[half:]


def _summed_runs(sections: list[Section]) -> Iterator[list[Row]]:
    """The longest run of whole sections that a total after it adds up."""
    sums = [0.0, *accumulate(section.amount for section in sections)]
    starts: dict[int, int] = {}
    best = (0, 0)
    for end, section in enumerate(sections, 1):
        # What stands between a subtotal and the total is a charge, unless it has its own subtotal or its own page.
        is_summed = any(abs(section.amount - total) < _HALF_CENT for total in section.closing)
        if end > 1 and sections[end - 2].closing and not (is_summed or section.opens_page):
            starts.clear()
        starts.setdefault(round(100 * sums[end - 1]), end - 1)
        for total in section.closing:
            start = starts.get(round(100 * (sums[end] - total)), end)
            if end - start > max(best[1] - best[0], 1):
                best = (start, end)
    if best[1]:
        yield [row for section in sections[best[0] : best[1]] for row in section.rows]
