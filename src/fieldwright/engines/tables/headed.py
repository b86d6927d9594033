"""Read the tables that have a header."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from fieldwright.engines.tables.alignment import Shares, align
from fieldwright.engines.tables.columns import Column, Columns
from fieldwright.engines.tables.entries import Row, read_entry
from fieldwright.engines.tables.headers import Header, glossary_of, header_at
from fieldwright.engines.tables.matching import match_columns
from fieldwright.engines.tables.records import Stretch
from fieldwright.engines.tables.shapes import read_shape, summarises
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


def headed_stretches(sheet: Sheet, columns: Columns) -> Iterator[Stretch]:
    """The lines under each header, read into the columns that its headings name."""
    for body in _bodies(sheet, columns):
        sample = _sample(sheet, body)
        places = match_columns(sheet, columns, body.header, sample) if sample else {}
        if places:
            opens_with_counts = _opens_with_counts(columns, places, sample)
            rows = [_read(sheet, columns, places, at, shares, opens_with_counts) for at, shares in body.lines.items()]
            named = {column: body.header.headings[at].meanings.get(column, 0.0) for column, at in places.items()}
            yield Stretch(rows, body.header.first, named)


def _bodies(sheet: Sheet, columns: Columns) -> list[_Body]:
    glossary = glossary_of(columns)
    bodies: list[_Body] = []
    body: _Body | None = None
    header: Header | None = None
    index = floor = idle = 0
    while index < len(sheet.lines):
        found = header_at(sheet, index, glossary, floor=floor)
        if found and (header is None or _replaces(found, header, idle, sheet)):
            header, index, idle = found, found.last + 1, 0
            body, floor = _body_under(sheet, columns, found, bodies), index
            continue
        if body and header:
            tokens = sheet.tokens(index)
            is_past = columns.money is not None and idle > 3 and not any(token.sort == "number" for token in tokens)
            shares = body.lines[index] = [[] for _ in header.headings] if is_past else align(tokens, header)
            idle = 0 if _looks_filled(shares) and not summarises(tokens) else idle + 1
            floor = floor if idle else index + 1
            if idle > _MOST_IDLE_LINES:
                body = header = None
        index += 1
    return bodies


def _body_under(sheet: Sheet, columns: Columns, header: Header, bodies: list[_Body]) -> _Body:
    """The table that a repeated header goes on with, else a new one. On the same page, only priced rows go on."""
    for body in reversed(bodies[-3:]):
        is_same_page = sheet.lines[header.first].page == sheet.lines[body.header.first].page
        if header.repeats(body.header) and (not is_same_page or (columns.count and columns.money)):
            return body
    bodies.append(_Body(header))
    return bodies[-1]


def _replaces(found: Header, current: Header, idle: int, sheet: Sheet) -> bool:
    """Whether a line that could be a header is one, and not a row or a note of the table in hand."""
    known, known_before = (sum(bool(heading.meanings) for heading in each.headings) for each in (found, current))
    if current.aligned and not found.aligned:
        return idle > _MOST_NOTE_LINES
    is_apart = idle > 0 and sheet.gap_above(found.first) > 0.8
    return known >= min(known_before + (known_before < 2), 3) or (is_apart and known >= 2) or idle > _MOST_NOTE_LINES


def _looks_filled(shares: Shares) -> bool:
    return sum(map(bool, shares)) >= max(2, len(shares) // 3)


def _sample(sheet: Sheet, body: _Body) -> list[Shares]:
    """The first lines that look like rows."""
    sample: list[Shares] = []
    for index, shares in body.lines.items():
        summary = summarises(sheet.tokens(index))
        if len(sample) == _SAMPLE or (summary == "total" and sample):
            break
        if _looks_filled(shares) and (summary is None or (summary == "adjustment" and not sample)):
            sample.append(shares)
    fullest = max((sum(map(bool, shares)) for shares in sample), default=0)
    return [shares for shares in sample if sum(map(bool, shares)) >= 0.6 * fullest]


def _read(
    sheet: Sheet, columns: Columns, places: dict[Column, int], index: int, shares: Shares, opens_with_counts: bool
) -> Row:
    cells = {column: shares[at] for column, at in places.items()}
    _split_opening(columns, cells, opens_with_counts)
    if columns.currency and columns.money in cells:
        cells.setdefault(columns.currency, cells[columns.money])
    entries = {column: entry for column, cell in cells.items() if (entry := read_entry(sheet, column, cell))}
    row = Row(index, entries, summary=summarises(sheet.tokens(index)), ruled="|" in sheet.text(sheet.lines[index]))
    row.multiplies = row.has_product(columns)
    if columns.total and not row.multiplies and (columns.total in entries or len(entries) > 1):
        _mend_by_shape(sheet, columns, places, row)
    row.anchored = _is_anchored(columns, places, row, shares)
    money = places.get(columns.money) if columns.money else None
    row.bare = money is not None and not any(token.money for token in shares[money])
    return row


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
    if is_complete and (shaped.leftmost is columns.count or shaped.number(columns.count) == row.number(columns.count)):
        row.multiplies = shaped.number(columns.count) == row.number(columns.count)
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
        return columns.money in row.entries or is_counted or (len(row.entries) > 2 and bool(amounts))
    if len(row.entries) < min(2 - row.ruled, len(places)) or not _looks_filled(shares):
        return False
    return bool(shares[0]) or any(column.holds != "text" for column in row.entries)


def _is_prose(tokens: Sequence[Token]) -> bool:
    return sum(token.sort == "word" and len(token.text) > 3 for token in tokens) > 2
