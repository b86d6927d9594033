"""Read the tables that have a header."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from fieldwright.engines.layout.terms import terms
from fieldwright.engines.tables.alignment import Shares, align
from fieldwright.engines.tables.columns import Column, Columns
from fieldwright.engines.tables.entries import Row, read_entry
from fieldwright.engines.tables.glossary import glossary_of
from fieldwright.engines.tables.headers import Header, header_at
from fieldwright.engines.tables.ledger import Ledger, ledger_of
from fieldwright.engines.tables.matching import match_columns
from fieldwright.engines.tables.periods import take_period
from fieldwright.engines.tables.records import Stretch
from fieldwright.engines.tables.shapes import read_shape, summary_of_row
from fieldwright.engines.tables.texts import is_article_number
from fieldwright.engines.tables.tokens import Sheet, Token
from fieldwright.engines.tables.vocabulary import is_unit

_COUNT = re.compile(r"[1-9]\d?[xX]?")
_SAMPLE = 8
_MOST_NOTE_LINES = 6
_MOST_IDLE_LINES = 25


@dataclass(slots=True)
class _Body:
    """The lines under a header and under its repeats."""

    header: Header
    lines: dict[int, Shares] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class _Plan:
    """How the lines of one body are read."""

    header: Header
    places: dict[Column, int]
    ledger: Ledger | None
    opens_with_counts: bool


def headed_stretches(sheet: Sheet, columns: Columns) -> Iterator[Stretch]:
    """The lines under each header, read into the columns that its headings name."""
    for body in _bodies(sheet, columns):
        sample = _sample(sheet, columns, body)
        ledger = ledger_of(columns, body.header)
        places = match_columns(sheet, columns, body.header, sample, ledger) if sample else {}
        if places:
            plan = _Plan(body.header, places, ledger, _opens_with_counts(columns, places, sample))
            rows = [_read(sheet, columns, plan, at, shares) for at, shares in body.lines.items()]
            named = {column: body.header.headings[at].meanings.get(column, 0.0) for column, at in places.items()}
            yield Stretch(rows, body.header.first, named | ({ledger.amount: 0.8} if ledger else {}))


def _bodies(sheet: Sheet, columns: Columns) -> list[_Body]:
    glossary = glossary_of(columns)
    bodies: list[_Body] = []
    body: _Body | None = None
    header: Header | None = None
    index = floor = idle = 0
    while index < len(sheet.lines):
        found = header_at(sheet, index, glossary, floor=floor)
        if found and (header is None or _replaces(sheet, columns, found, header, idle)):
            header, index, idle = found, found.last + 1, 0
            body, floor = _body_under(sheet, columns, found, bodies), index
            continue
        if body and header:
            tokens = sheet.tokens(index)
            is_past = columns.money is not None and idle > 3 and not any(token.sort == "number" for token in tokens)
            shares = body.lines[index] = [[] for _ in header.headings] if is_past else _share(sheet, header, index)
            idle = 0 if _looks_filled(shares) and not summary_of_row(columns, tokens, header.width) else idle + 1
            floor = floor if idle else index + 1
            if idle > _MOST_IDLE_LINES:
                body = header = None
        index += 1
    return bodies


def _share(sheet: Sheet, header: Header, index: int) -> Shares:
    cells = sheet.between_bars(index) if header.is_ruled else []
    return cells if len(cells) == len(header.headings) else align(sheet.tokens(index), header)


def _body_under(sheet: Sheet, columns: Columns, header: Header, bodies: list[_Body]) -> _Body:
    """The table that a repeated header goes on with, else a new one.

    On one page, like tables are different lists if a title names ours, as with earnings and deductions.
    """
    for body in reversed(bodies[-3:]):
        is_same_page = sheet.lines[header.first].page == sheet.lines[body.header.first].page
        is_singled_out = any(_has_title(sheet, columns, each) for each in (header, body.header))
        if header.repeats(body.header) and (columns.is_bill or not (is_same_page and is_singled_out)):
            return body
    bodies.append(_Body(header))
    return bodies[-1]


def _has_title(sheet: Sheet, columns: Columns, header: Header) -> bool:
    return header.first > 0 and not columns.name.isdisjoint(terms(sheet.text(sheet.lines[header.first - 1])))


def _replaces(sheet: Sheet, columns: Columns, found: Header, current: Header, idle: int) -> bool:
    """Whether a line that could be a header is one, and not a row or a note of the table in hand."""
    known, known_before = (sum(bool(heading.meanings) for heading in each.headings) for each in (found, current))
    if current.aligned and not found.aligned:
        return idle > _MOST_NOTE_LINES
    is_in_line = idle <= current.is_ruled and sheet.gap_above(found.first) < 0.9 and current.aligned
    fits = len(sheet.lines[found.first].cells) <= len(current.headings)
    if is_in_line and fits and (current.is_ruled or not columns.is_bill):
        return found.repeats(current)
    is_apart = idle > 0 and sheet.gap_above(found.first) > 0.8
    return known >= min(known_before + (known_before < 2), 3) or (is_apart and known >= 2) or idle > _MOST_NOTE_LINES


def _looks_filled(shares: Shares) -> bool:
    return sum(map(bool, shares)) >= max(2, len(shares) // 3)


def _sample(sheet: Sheet, columns: Columns, body: _Body) -> list[Shares]:
    """The first lines that look like rows."""
    sample: list[Shares] = []
    for index, shares in body.lines.items():
        summary = summary_of_row(columns, sheet.tokens(index), body.header.width)
        if len(sample) == _SAMPLE or (summary == "total" and sample):
            break
        if _looks_filled(shares) and (summary is None or (summary == "adjustment" and not sample)):
            sample.append(shares)
    fullest = max((sum(map(bool, shares)) for shares in sample), default=0)
    return [shares for shares in sample if sum(map(bool, shares)) >= 0.6 * fullest]


def _read(sheet: Sheet, columns: Columns, plan: _Plan, index: int, shares: Shares) -> Row:
    places = plan.places
    cells = {column: shares[at] for column, at in places.items()}
    _split_opening(columns, cells, plan.opens_with_counts)
    if columns.currency and columns.money in cells:
        cells.setdefault(columns.currency, cells[columns.money])
    entries = {column: entry for column, cell in cells.items() if (entry := read_entry(sheet, column, cell))}
    row = Row(index, entries, summary=summary_of_row(columns, sheet.tokens(index), plan.header.width))
    row.ruled = sum(map(bool, sheet.between_bars(index))) > 1
    row.is_plain = _is_plain(sheet, columns, plan, row, shares)
    if plan.ledger:
        entries.pop(plan.ledger.amount, None)
        entries |= plan.ledger.entries(sheet, shares)
    _split_period(sheet, columns, row, cells)
    row.multiplies = row.has_product(columns)
    if columns.total and not row.multiplies and (columns.total in entries or (len(entries) > 1 and not row.is_plain)):
        _mend_by_shape(sheet, columns, places, row)
    row.anchored = row.is_plain or _is_anchored(columns, places, row, shares)
    money = places.get(columns.money) if columns.money else None
    row.bare = money is not None and not (row.is_plain or plan.ledger or any(token.money for token in shares[money]))
    return row


def _is_plain(sheet: Sheet, columns: Columns, plan: _Plan, row: Row, shares: Shares) -> bool:
    if not row.ruled and row.labels < 2 and _may_be_aside(columns, plan, row):
        return False
    filled = sum(map(bool, shares))
    is_parted = row.ruled or (plan.header.aligned and filled == len(sheet.lines[row.line].cells))
    unread = [shares[at] for column, at in plan.places.items() if column not in row.entries]
    is_fitting = all(token.sort == "mark" for cell in unread for token in cell)
    return is_parted and is_fitting and bool(row.entries) and filled >= max(2 + columns.is_bill, plan.header.width - 1)


def _may_be_aside(columns: Columns, plan: _Plan, row: Row) -> bool:
    """Notes, taxes and payments line up with a bill's columns too. Where it has arithmetic, that finds the rows."""
    if columns.count and columns.price and columns.total:
        return True
    is_unpriced = columns.money in plan.places and columns.money not in row.entries
    return is_unpriced and (columns.is_bill or len(row.entries) < 2)


def _split_period(sheet: Sheet, columns: Columns, row: Row, cells: dict[Column, list[Token]]) -> None:
    """A start and an end may share one heading."""
    if columns.bounds and not all(column in cells for column in columns.bounds):
        take_period(sheet, columns, row, sheet.tokens(row.line))
    elif columns.period in cells and columns.period.holds != "text":
        take_period(sheet, columns, row, cells[columns.period])


def _opens_with_counts(columns: Columns, places: dict[Column, int], sample: list[Shares]) -> bool:
    """Whether most names start with a small number. In only one, as in "24 port switch", it is part of the name."""
    names = [shares[places[column]] for column in columns.holding("text")[:1] if column in places for shares in sample]
    counted = sum(bool(name and _COUNT.fullmatch(name[0].text)) for name in names)
    return counted >= max(len(names) / 2, min(len(names), 2))


def _split_opening(columns: Columns, cells: dict[Column, list[Token]], opens_with_counts: bool) -> None:
    """A name may open with a count or an article number that has no heading of its own."""
    name = next((column for column in columns.holding("text") if len(cells.get(column, ())) > 1), None)
    if name is None or not (columns.money and cells.get(columns.money)):
        return
    first, second, *_ = cells[name]
    is_times = second.text in ("x", "X")
    is_count = _COUNT.fullmatch(first.text) and (is_times or (opens_with_counts and not is_unit(second.text)))
    code = next((column for column in columns.holding("code") if column not in cells), None)
    if is_count and columns.count and not cells.get(columns.count):
        cells[columns.count], cells[name] = [first], cells[name][1 + is_times :]
    elif is_article_number(first) or (code and first.sort == "code"):
        cells.update({name: cells[name][1:]} | ({code: [first]} if code else {}))


def _mend_by_shape(sheet: Sheet, columns: Columns, places: dict[Column, int], row: Row) -> None:
    """A count and a price may be written as "2 x 1.50" in any column."""
    shaped = read_shape(sheet, columns, row.line)
    if not shaped.multiplies or row.number(columns.total) not in (None, shaped.number(columns.total)):
        return
    is_complete = all(part in row.entries for part in (columns.count, columns.price, columns.total) if part)
    # The number that opens a row is its position, which may multiply by chance.
    has_same_count = shaped.number(columns.count) == row.number(columns.count)
    if is_complete and (row.is_plain or has_same_count or shaped.leftmost is columns.count):
        row.multiplies = has_same_count
        return
    row.multiplies = True
    for column in (columns.count, columns.price, columns.total, *columns.holding("text")[:1]):
        if column and column in shaped.entries and (column.holds == "number" or column in places):
            row.entries[column] = shaped.entries[column]
        elif column:
            row.entries.pop(column, None)


def _is_anchored(columns: Columns, places: dict[Column, int], row: Row, shares: Shares) -> bool:
    if any(
        _is_prose(shares[at]) for column, at in places.items() if column.holds == "number" and column in row.entries
    ):
        return False
    if columns.money in places:
        amounts = [column for column in row.entries if column.field.kind == "amount" or column is columns.money]
        is_counted = row.ruled and columns.count in row.entries and len(row.entries) > 1
        amounts += [column for column in row.entries if column.means("debit") or column.means("credit")]
        return columns.money in row.entries or is_counted or (len(row.entries) > 2 and bool(amounts))
    if len(row.entries) < min(2 - row.ruled, len(places)) or not _looks_filled(shares):
        return False
    return bool(shares[0]) or row.ruled or any(column.holds != "text" for column in row.entries)


def _is_prose(tokens: Sequence[Token]) -> bool:
    return sum(token.sort == "word" and len(token.text) > 3 for token in tokens) > 2
