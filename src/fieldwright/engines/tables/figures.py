"""Find the count, the price, the total and the other numbers of a line that has no header."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import permutations

from fieldwright.engines.layout.terms import terms
from fieldwright.engines.tables.columns import Column, Columns
from fieldwright.engines.tables.entries import Entry, Row, number_entry
from fieldwright.engines.tables.tokens import Token, span_of
from fieldwright.engines.tables.vocabulary import CAPITALISED_UNITS, PARTITIVES, RATES, is_figure_caption, is_unit
from fieldwright.structure.tables.pieces import multiplies

_MOST_NUMBERS = 7


def take_numbers(columns: Columns, row: Row, tokens: list[Token]) -> list[Token]:
    """Fill the numeric columns, and leave the tokens that are neither their values nor the words around those."""
    taken: dict[Column | str, int] = {}
    tail = _tail_start(tokens)
    if columns.money:
        parts = _priced(tokens, tail)
        row.multiplies = len(parts) == 3 and multiplies(*(tokens[parts[p]].value for p in ("count", "price", "total")))
        if columns.total is None and "price" not in parts and "total" in parts:
            parts["price"] = parts.pop("total")
        taken = {getattr(columns, part) or part: at for part, at in parts.items()}
    numeric = [column for column in columns.holding("number") if column not in taken and column not in row.entries]
    is_priced = columns.money is not None and len(columns.holding("number")) > 1
    for column in numeric:
        if not (is_priced and column in (columns.count, columns.price, columns.total)):
            free = [at for at in _free_numbers(column, tokens, tail) if at not in taken.values()]
            taken |= {column: free[0]} if free else {}
    for key, at in taken.items():
        if isinstance(key, Column) and (entry := number_entry(key, tokens[at])):
            row.entries[key] = entry
            is_led_to = at > 0 and tokens[at - 1].text.startswith(("...", "…"))
            row.bare |= key is columns.money and not (tokens[at].money or is_led_to)
    spent = set(taken.values())
    if any(at >= tail for at in spent):
        spent.update(at for at in range(tail, len(tokens)) if at > min(spent) and _is_spent(tokens, at, spent))
    for key, at in taken.items():
        _spend_unit(columns, row, tokens, at, spent)
        if at and isinstance(key, Column) and not columns.is_bill and key.is_named_by(tokens[at - 1].text):
            spent.add(at - 1)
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
        elif not (
            token.sort == "mark" or is_flag or (after_number and (is_unit(token.text) or token.text.lower() in RATES))
        ):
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
    shares = [1.0, *(1 - abs(token.value) / 100 for token in tokens[tail:] if token.sort == "percent")]
    for total in sorted((at for at in ending if tokens[at].value), key=lambda at: (not tokens[at].money, -at)):
        pairs = [
            (count, price)
            for count, price in permutations([at for at in numbers if at < total], 2)
            if any(
                multiplies(tokens[count].value, tokens[price].value * share, tokens[total].value) for share in shares
            )
            and (tokens[total].money or _is_no_accident(tokens, count, price, len(numbers)))
        ]
        if pairs:
            count, price = max(pairs, key=lambda pair: _is_count_then_price(tokens, pair[0], pair[1], tail))
            return {"count": count, "price": price, "total": total}
    last = (amounts or ending)[-1]
    parts = {"price" if is_rate(tokens, last) else "total": last}
    if "total" in parts and len(amounts) > 1:
        parts["price"] = amounts[-2] if len(amounts) == 2 else amounts[0]
    counts = [at for at in numbers if at < last and at not in parts.values() and _is_count(tokens, at, tail, parts)]
    return parts | ({"count": max(counts, key=lambda at: (_is_times(tokens, at), at))} if counts else {})


def _is_no_accident(tokens: Sequence[Token], count: int, price: int, numbers: int) -> bool:
    """Bare numbers also multiply by chance, in references and telephone numbers."""
    is_marked = _is_times(tokens, count) or is_rate(tokens, price) or tokens[count].cell != tokens[price].cell
    return is_marked or (numbers == 3 and min(tokens[count].value, tokens[price].value) > 1)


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
        or after.lower().strip(".,;") in ("each", "ea", "apiece", "per")
        or after[:1] == "/"
    )


def _is_count(tokens: Sequence[Token], at: int, tail: int, parts: dict[str, int]) -> bool:
    token = tokens[at]
    if _is_times(tokens, at) and (at == 0 or at >= tail):
        return True
    is_before_two_amounts = len(parts) == 2 and parts["price"] == at + 1 and tokens[at + 1].cell == token.cell
    is_apart = at == 0 or is_before_two_amounts or (at >= tail and tokens[at - 1].cell != token.cell)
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
    is_set_off = at > 1 and (tokens[at - 2].sort == "mark" or tokens[at - 2].text[-1] in ",;")
    if at and (is_set_off or tokens[at - 1].text[-1] == ":") and is_figure_caption(tokens[at - 1].text):
        spent.add(at - 1)
    after = tokens[at + 1] if at + 1 < len(tokens) else None
    has_more = any(token.sort == "word" for token in tokens[:at] + tokens[at + 2 :])
    is_measured = after is not None and (
        after.text in CAPITALISED_UNITS or (is_unit(after.text) and not after.text.istitle())
    )
    if after and (after.text in ("x", "X", "×") or (is_measured and has_more)):
        spent.add(at + 1)
        if at + 2 < len(tokens) and tokens[at + 2].text.lower() in PARTITIVES:
            spent.add(at + 2)
    for column in columns.holding("unit")[:1]:
        number = tokens[at]
        if number.unit not in ("", "x", "@"):
            row.entries[column] = Entry(number.unit, (span_of([number]),), number.left, number.right)
        elif after and after.text != "x" and _is_measure(after, at + 1 in spent):
            spent.add(at + 1)
            row.entries[column] = Entry(after.text, (span_of([after]),), after.left, after.right)


def _is_measure(token: Token, is_spent: bool) -> bool:
    """Whether the word after a number is its unit. Any ratio is, as "mmol/L" is, though no list has them all."""
    return (is_spent and is_unit(token.text)) or (token.sort in ("word", "code") and "/" in token.text[1:-1])
