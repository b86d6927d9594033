"""Read a line as a row with no header to go by: from the sorts of its tokens, their order and their arithmetic."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise, permutations

from fieldwright.engines.layout.terms import FUNCTION_TERMS, terms
from fieldwright.engines.tables.columns import Column, Columns, multiplies
from fieldwright.engines.tables.entries import Entry, Row, find_choice, find_typed, number_entry, text_entry
from fieldwright.engines.tables.tokens import Sheet, Token, span_of
from fieldwright.engines.tables.vocabulary import PARTITIVES, RATES, Summary, is_unit, summary_of

_BULLET = re.compile(r"[-*•·▪◦‣●–—]|\(?\d{1,3}[.)]|\(?[a-z]\)")
# From the surest to the least sure.
_SEPARATORS = ((":", "-", "–", "—", "→"), (";", "/"), (",",), ("(",), ("at", "from", "by", "to", "will", "bei", "chez"))
_MOST_TOKENS = 40
_MOST_NUMBERS = 7


def summarises(tokens: Sequence[Token]) -> Summary | None:
    """Whether the line is a total, a sum carried over or the like. Only the caption nearest its last number counts."""
    last = max((at for at, token in enumerate(tokens) if token.sort == "number"), default=len(tokens))
    words = [token for token in tokens[:last] if token.sort in ("word", "percent")]
    if not words:
        return None
    whole = summary_of(" ".join(token.text for token in words))
    if whole or words[0].cell == words[-1].cell:
        return whole
    caption = [token for token in words if token.cell == words[-1].cell]
    nearest = summary_of(" ".join(token.text for token in caption))
    return nearest if nearest != "adjustment" or any(token.sort == "percent" for token in caption) else None


def read_shape(sheet: Sheet, columns: Columns, index: int) -> Row:
    """The row that a line would be."""
    rest = sheet.tokens(index)
    row = Row(index, summary=summarises(rest))
    if not rest or len(rest) > _MOST_TOKENS or _is_sentence(rest):
        return row
    if len(rest) > 1 and _BULLET.fullmatch(rest[0].text):
        row.bulleted, rest = True, rest[1:]
    rest = take_typed(sheet, columns, row, rest)
    rest = _take_numbers(columns, row, rest)
    _take_texts(sheet, columns, row, rest)
    if columns.money:
        row.anchored = columns.money in row.entries
    else:
        row.anchored = len(row.entries) >= min(2 - row.bulleted, len(columns.all))
    return row


def _is_sentence(tokens: Sequence[Token]) -> bool:
    if tokens[-1].cell > 0 or _BULLET.fullmatch(tokens[0].text) or any(token.text == "=" for token in tokens):
        return False
    ends_as_one = (
        tokens[-1].text[-1] in ".!?" and len(tokens) > 3 and not (is_unit(tokens[-1].text) and len(tokens[-1].text) < 5)
    )
    return ends_as_one or sum(token.text in FUNCTION_TERMS for token in tokens) > 3


def take_typed(sheet: Sheet, columns: Columns, row: Row, tokens: list[Token]) -> list[Token]:
    """Fill the dates, choices and other columns whose values show what they are, and leave the other tokens."""
    for column in columns.all:
        if tokens and column.holds in ("date", "any") and column.field.type != "boolean":
            entry = find_choice(column, tokens) if column.field.choices else find_typed(sheet, column, tokens)
            if entry:
                row.entries[column] = entry
                start, end = entry.spans[0]
                tokens = [t for t in tokens if t.end <= start or end <= t.start or column.field.kind == "currency"]
    return tokens


def _take_numbers(columns: Columns, row: Row, tokens: list[Token]) -> list[Token]:
    """Fill the numeric columns, and leave the tokens that are neither their values nor the words around those."""
    taken: dict[Column | str, int] = {}
    tail = _tail_start(tokens)
    if columns.money:
        parts = _priced(tokens, tail)
        row.multiplies = len(parts) == 3 and multiplies(*(tokens[parts[p]].value for p in ("count", "price", "total")))
        if columns.total is None and "price" not in parts and "total" in parts:
            parts["price"] = parts.pop("total")
        taken = {getattr(columns, part) or part: at for part, at in parts.items()}
    numeric = [column for column in columns.holding("number") if column not in taken]
    is_priced = columns.money is not None and len(columns.holding("number")) > 1
    for column in numeric:
        if not (is_priced and column in (columns.count, columns.price, columns.total)):
            free = [at for at in _free_numbers(column, tokens, tail) if at not in taken.values()]
            taken |= {column: free[0]} if free else {}
    for key, at in taken.items():
        if isinstance(key, Column) and (entry := number_entry(key, tokens[at])):
            row.entries[key] = entry
            row.bare |= key is columns.money and not tokens[at].money
    spent = set(taken.values())
    if any(at >= tail for at in spent):
        spent.update(at for at in range(tail, len(tokens)) if at > min(spent) and _is_spent(tokens, at, spent))
    for at in list(taken.values()):
        _spend_unit(columns, row, tokens, at, spent)
    return [token for at, token in enumerate(tokens) if at not in spent] if spent else tokens


def _is_spent(tokens: list[Token], at: int, spent: set[int]) -> bool:
    """In the figures that end a line, only a bare number that directly follows the words still belongs to them."""
    is_beside_words = at > 0 and tokens[at].cell == tokens[at - 1].cell and at - 1 not in spent
    return not (is_beside_words and not tokens[at].money and tokens[at].text.lower() not in RATES)


def _tail_start(tokens: Sequence[Token]) -> int:
    """Where the figures that end the line begin."""
    start = len(tokens)
    for at in range(len(tokens) - 1, -1, -1):
        token = tokens[at]
        after_number = at > 0 and tokens[at - 1].sort in ("number", "percent")
        is_flag = len(token.text) <= 3 and (token.text.isupper() or at == len(tokens) - 1) and after_number
        if token.sort in ("number", "percent") or (token.text.lower() in RATES and start == at + 1 < len(tokens)):
            start = at
        elif not (token.sort == "mark" or is_flag or (after_number and (is_unit(token.text) or token.text in RATES))):
            break
    return start


def _priced(tokens: Sequence[Token], tail: int) -> dict[str, int]:
    """The places of the count, the price and the total, as far as the line has them."""
    numbers = [at for at, token in enumerate(tokens) if token.sort == "number"]
    numbers = numbers[:1] + numbers[1:][-_MOST_NUMBERS:]
    ending = [at for at in numbers if at >= tail and tokens[at].unit in ("", "@")]
    if not ending:
        return {}
    amounts = [at for at in ending if tokens[at].money]
    for total in reversed([at for at in amounts or ending if tokens[at].value]):
        pairs = [
            (count, price)
            for count, price in permutations([at for at in numbers if at < total], 2)
            if multiplies(tokens[count].value, tokens[price].value, tokens[total].value)
        ]
        if pairs:
            count, price = max(pairs, key=lambda pair: _is_count_then_price(tokens, *pair, tail))
            return {"count": count, "price": price, "total": total}
    last = (amounts or ending)[-1]
    parts = {"price" if is_rate(tokens, last) else "total": last}
    if "total" in parts and len(amounts) > 1:
        parts["price"] = amounts[-2] if len(amounts) == 2 else amounts[0]
    counts = [at for at in numbers if at < last and at not in parts.values() and _is_count(tokens, at, tail)]
    return parts | ({"count": max(counts, key=lambda at: (_is_times(tokens, at), at))} if counts else {})


def _is_count_then_price(tokens: Sequence[Token], count: int, price: int, tail: int) -> float:
    is_counted = 3 * (tokens[price].money - tokens[count].money) + 2 * is_rate(tokens, price)
    has_unit = bool(tokens[count].unit) or is_unit(tokens[count + 1].text)
    return is_counted + has_unit + (count < price) + (count >= tail) + (price >= tail) + count / 100 + price / 50


def _is_times(tokens: Sequence[Token], at: int) -> bool:
    has_unit = at + 2 < len(tokens) and is_unit(tokens[at + 1].text) and tokens[at + 1].text.lower() != "x"
    beside = [token.text.lower() for token in tokens[max(at - 1, 0) : at + 2 + has_unit]]
    return tokens[at].unit in ("x", "×") or "x" in beside or "×" in beside or "@" in beside[-1:]


def is_rate(tokens: Sequence[Token], at: int) -> bool:
    """Whether the amount is marked as the price of one: "@ 1.50", "2 x 1.50", "1.50 each"."""
    before = tokens[at - 1] if at else tokens[at]
    is_after_count = before.unit in ("x", "×") and before.cell == tokens[at].cell and at == 1
    is_marked = before.text.lower() in RATES - {"a"} and (before.cell == tokens[at].cell or at <= 3)
    after = tokens[at + 1].text if at + 1 < len(tokens) else ""
    return (
        tokens[at].unit == "@"
        or is_after_count
        or is_marked
        or after.strip(".,;") in ("each", "ea", "apiece", "per")
        or after[:1] == "/"
    )


def _is_count(tokens: Sequence[Token], at: int, tail: int) -> bool:
    token = tokens[at]
    if _is_times(tokens, at) and (at == 0 or at >= tail):
        return True
    is_apart = at == 0 or (at >= tail and tokens[at - 1].cell != token.cell)
    return is_apart and not token.money and 0 < abs(token.value) < (100 if at == 0 else 10_000) and token.text[0] != "0"


def _free_numbers(column: Column, tokens: Sequence[Token], tail: int) -> Iterator[int]:
    """The places that a plain numeric column could take, best first."""
    numbers = [at for at, token in enumerate(tokens) if token.sort in ("number", "percent")]
    for at in numbers:
        beside = terms(" ".join([tokens[at].unit, *(token.text for token in tokens[max(at - 1, 0) : at + 2])]))
        if len(numbers) > 1 and set(beside) & set(column.name):
            yield at
    is_amount = column.field.kind == "amount"
    placed = [at for at in numbers if not is_amount or at == 0 or at >= tail or tokens[at].money]
    yield from sorted(placed, key=lambda at: (tokens[at].money != is_amount, 0 < at < tail))


def _spend_unit(columns: Columns, row: Row, tokens: list[Token], at: int, spent: set[int]) -> None:
    """Set aside the "g of" of "250 g of flour", and the "x" of "2 x Chair"."""
    if at and tokens[at - 1].text.lower() in RATES and tokens[at - 1].text != "A":
        spent.add(at - 1)
    after = tokens[at + 1] if at + 1 < len(tokens) else None
    has_more = any(token.sort == "word" for token in tokens[:at] + tokens[at + 2 :])
    if after and (after.text == "×" or (is_unit(after.text) and has_more and not after.text.istitle())):
        spent.add(at + 1)
        if at + 2 < len(tokens) and tokens[at + 2].text in PARTITIVES:
            spent.add(at + 2)
    for column in columns.holding("unit")[:1]:
        number = tokens[at]
        if number.unit not in ("", "x", "@"):
            row.entries[column] = Entry(number.unit, (span_of([number]),), number.left, number.right)
        elif after and at + 1 in spent and is_unit(after.text) and after.text != "x":
            row.entries[column] = Entry(after.text, (span_of([after]),), after.left, after.right)


def _take_texts(sheet: Sheet, columns: Columns, row: Row, tokens: list[Token]) -> None:
    for column in columns.holding("code"):
        codes = [t for t in tokens if t.sort == "code" or (t.sort == "number" and t is tokens[0])]
        if codes and (entry := text_entry(sheet, codes[:1])):
            row.entries[column] = entry
            tokens = [token for token in tokens if token is not codes[0]]
    wanted = columns.holding("text")
    pieces = _pieces(sheet, tokens, len(wanted))
    if len(wanted) == 1 and pieces:
        pieces = [_without_code(max(pieces, key=lambda piece: sum(len(t.text) for t in piece if t.sort == "word")))]
    for column, piece in zip(_in_order(wanted, pieces), pieces, strict=False):
        if entry := text_entry(sheet, piece):
            row.entries[column] = entry.without(",")


def _pieces(sheet: Sheet, tokens: Sequence[Token], wanted: int) -> list[list[Token]]:
    """Runs of neighbouring tokens, parted further at separators while more are wanted."""
    pieces: list[list[Token]] = []
    for _, cell in groupby(tokens, key=lambda token: token.cell):
        pieces.append([])
        for token in cell:
            if pieces[-1] and sheet.document.text[pieces[-1][-1].end : token.start].strip():
                pieces.append([])
            pieces[-1].append(token)
    pieces = [piece for piece in pieces if any(token.sort in ("word", "code") for token in piece)]
    for separators in _SEPARATORS:
        while len(pieces) < wanted and (cut := _first_cut(pieces, separators)):
            at, within = cut
            resumes = within + pieces[at][within].text.isalpha() * (pieces[at][within].text in separators)
            pieces[at : at + 1] = [pieces[at][:within], pieces[at][resumes:]]
    return pieces


def _first_cut(pieces: list[list[Token]], separators: tuple[str, ...]) -> tuple[int, int] | None:
    for at, piece in enumerate(pieces):
        for within, (before, token) in enumerate(pairwise(piece), 1):
            is_joining_word = token.text in separators and token.sort == "word" and token is not piece[-1]
            if before.text[-1] in separators or token.text[0] == separators[0] == "(" or is_joining_word:
                return at, within
    return None


def _without_code(piece: list[Token]) -> list[Token]:
    """An article number or a date in front of a name is no part of it."""
    first = piece[0]
    is_code = first.sort == "date" or (first.text.isdigit() and len(first.text) > 4)
    return piece[1:] if is_code and len(piece) > 1 else piece


def _in_order(wanted: list[Column], pieces: list[list[Token]]) -> list[Column]:
    """The columns in schema order, except that a person's name goes to the one piece that looks like one."""
    named = [at for at, piece in enumerate(pieces) if all(t.text[0].isupper() for t in piece if t.sort == "word")]
    people = [column for column in wanted if column.field.kind == "name"]
    if len(named) != 1 or len(people) != 1 or named[0] >= len(wanted):
        return wanted
    others = [column for column in wanted if column is not people[0]]
    return [*others[: named[0]], people[0], *others[named[0] :]]
