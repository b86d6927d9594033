"""Read the tables that have a header."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import permutations
from statistics import fmean

from fieldwright.engines.tables.alignment import align
from fieldwright.engines.tables.columns import Column, Columns, multiplies
from fieldwright.engines.tables.entries import Row, read_entry
from fieldwright.engines.tables.headers import Header, glossary_of, header_at
from fieldwright.engines.tables.records import Stretch
from fieldwright.engines.tables.shapes import read_shape, summarises
from fieldwright.engines.tables.tokens import Sheet, Token

Shares = list[list[Token]]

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
        places = _match(sheet, columns, body.header, sample) if sample else {}
        if places:
            rows = [_read(sheet, columns, places, index, shares) for index, shares in body.lines.items()]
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
            body, floor = next((each for each in bodies[:-4:-1] if _resumes(sheet, columns, each, found)), None), index
            if body is None:
                body = _Body(found)
                bodies.append(body)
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


def _resumes(sheet: Sheet, columns: Columns, body: _Body, repeat: Header) -> bool:
    """Whether a repeated header goes on with its table. On the same page, only priced rows are taken to."""
    is_same_page = sheet.lines[repeat.first].page == sheet.lines[body.header.first].page
    return repeat.repeats(body.header) and (not is_same_page or bool(columns.count and columns.money))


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
        if summary in (None, "adjustment") and _looks_filled(shares) and not (summary and sample):
            sample.append(shares)
    fullest = max((sum(map(bool, shares)) for shares in sample), default=0)
    return [shares for shares in sample if sum(map(bool, shares)) >= 0.6 * fullest]


def _match(sheet: Sheet, columns: Columns, header: Header, sample: list[Shares]) -> dict[Column, int]:
    """The heading of each column, from the captions, what stands under them, and arithmetic."""
    scores = {
        (column, at): _suitability(sheet, columns, column, header, at, sample)
        for column in columns.all
        for at in range(len(header.headings))
    }
    places = _best_product(columns, sample, scores)
    for (column, at), score in sorted(scores.items(), key=lambda item: -item[1]):
        if score > 0.5 and column not in places and at not in places.values():
            places[column] = at
    for column in columns.holding("text")[:1]:
        free = [at for at in range(len(header.headings)) if at not in places.values()]
        words = {
            at: sum(token.sort == "word" and len(token.text) > 3 for row in sample for token in row[at]) for at in free
        }
        if column not in places and any(words.values()):
            places[column] = max(words, key=words.__getitem__)
    if columns.total and columns.total not in places:
        _place_total(columns, columns.total, places, sample)
    return places


def _suitability(
    sheet: Sheet, columns: Columns, column: Column, header: Header, at: int, sample: list[Shares]
) -> float:
    heading = header.headings[at]
    under = [shares[at] for shares in sample if shares[at]]
    named = heading.meanings.get(column, 0.0)
    if not under:
        return 1.2 * named
    fit = fmean(_fit(sheet, column, tokens) for tokens in under)
    if fit == 0:
        return 0.0
    # Of two amounts with the same caption, the line's total is the one further right.
    order = 0.02 * at if column is columns.total else -0.002 * abs(at - columns.all.index(column))
    is_other = not named and any(strength > 0.7 for strength in heading.meanings.values())
    return (2 * named + 0.9) * fit - 0.8 * is_other + order + 0.2 * len(under) / len(sample) - 0.2


def _fit(sheet: Sheet, column: Column, tokens: list[Token]) -> float:
    """How much the tokens look like a value of the column."""
    if read_entry(sheet, column, tokens) is None:
        return 0.0
    words = sum(token.sort == "word" for token in tokens)
    if column.holds == "text":
        return min(0.8 + 0.1 * words, 1.0) if words else 0.45 if tokens[0].sort == "code" else 0.25
    if column.holds == "number":
        is_money = any(token.money for token in tokens)
        return (1.0 if is_money == (column.field.kind == "amount") else 0.85) / (
            1 + (words > 1) + (tokens[0].sort == "word")
        )
    return 0.6 if column.holds == "code" and words else 1.0


def _best_product(columns: Columns, sample: list[Shares], scores: dict[tuple[Column, int], float]) -> dict[Column, int]:
    """The three headings whose numbers multiply in most rows, if their captions allow it."""
    parts = (columns.count, columns.price, columns.total)
    numbers = [[_figure(tokens) for tokens in shares] for shares in sample]
    numeric = [at for at in range(len(sample[0])) if any(row[at] is not None for row in numbers)][-9:]
    moneyed = [any(token.money for shares in sample for token in shares[at]) for at in range(len(sample[0]))]
    best, places = 0.0, {}
    for trio in permutations(numeric, 3) if columns.money else ():
        suitability = sum(scores[part, at] for part, at in zip(parts, trio, strict=True) if part)
        suitability += 0.5 * (moneyed[trio[1]] - moneyed[trio[0]])
        if suitability + 3 <= best:
            continue
        filled = [[row[at] or 0.0 for at in trio] for row in numbers]
        share = sum(multiplies(*values) * (0.6 if values[0] == 1 else 1) for values in filled) / len(sample)
        if share >= 0.25 and suitability + 3 * share > best:
            best, places = suitability + 3 * share, {part: at for part, at in zip(parts, trio, strict=True) if part}
    by_caption = sum(max(scores[part, at] for at in range(len(sample[0]))) for part in parts if part)
    return places if best > by_caption else {}


def _figure(tokens: Sequence[Token]) -> float | None:
    is_wordy = sum(token.sort == "word" for token in tokens) > 1
    return None if is_wordy else next((token.value for token in tokens if token.sort == "number"), None)


def _place_total(columns: Columns, total: Column, places: dict[Column, int], sample: list[Shares]) -> None:
    """A table with one amount gives the line's total, even if it is headed "Price"."""
    taken = {at for column, at in places.items() if column is not columns.price}
    amounts = [
        at for at in range(len(sample[0])) if at not in taken and any(t.money for row in sample for t in row[at])
    ]
    if amounts:
        if columns.price and places.get(columns.price) == amounts[-1]:
            del places[columns.price]
        places[total] = amounts[-1]


def _read(sheet: Sheet, columns: Columns, places: dict[Column, int], index: int, shares: Shares) -> Row:
    entries = {column: entry for column, at in places.items() if (entry := read_entry(sheet, column, shares[at]))}
    row = Row(index, entries, summary=summarises(sheet.tokens(index)))
    row.multiplies = row.has_product(columns)
    if columns.total and not row.multiplies and len(entries) > (columns.total not in entries):
        _mend_by_shape(sheet, columns, places, row)
    row.anchored = _is_anchored(columns, places, row, shares)
    money = places.get(columns.money) if columns.money else None
    row.bare = money is not None and not any(token.money for token in shares[money])
    return row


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
        column.holds == "number" and _is_prose(shares[places.get(column, 0)])
        for column in row.entries
        if column in places
    ):
        return False
    if columns.money in places:
        amounts = [column for column in row.entries if column.field.kind == "amount" or column is columns.money]
        return columns.money in row.entries or (len(row.entries) > 2 and bool(amounts))
    if len(row.entries) < min(2, len(places)) or not _looks_filled(shares):
        return False
    return bool(shares[0]) or any(column.holds != "text" for column in row.entries)


def _is_prose(tokens: Sequence[Token]) -> bool:
    return sum(token.sort == "word" and len(token.text) > 3 for token in tokens) > 2
