"""Decide which heading of a table each column is read from."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from itertools import combinations, permutations
from statistics import fmean

from fieldwright.engines.tables.alignment import Shares
from fieldwright.engines.tables.columns import Column, Columns
from fieldwright.engines.tables.entries import read_entry
from fieldwright.engines.tables.headers import Header, Heading
from fieldwright.engines.tables.ledger import Ledger
from fieldwright.engines.tables.tokens import Sheet, Token
from fieldwright.structure.tables.pieces import multiplies

_LONGEST_ABBREVIATION = 4


def match_columns(
    sheet: Sheet, columns: Columns, header: Header, sample: list[Shares], ledger: Ledger | None
) -> dict[Column, int]:
    """The heading of each column, from the captions, what stands under them, and arithmetic."""
    scores = {
        (column, at): _suitability(sheet, columns, column, header, at, sample)
        for column in columns.all
        for at in range(len(header.headings))
    }
    _keep_to_own_half(columns, header, scores)
    places = {ledger.amount: ledger.places["debit"]} if ledger else _best_product(columns, sample, scores)
    settled = len(places)
    for (column, at), score in sorted(scores.items(), key=lambda item: -item[1]):
        is_taken = at in places.values() or (ledger and at == ledger.places["credit"])
        if score > 0.5 and column not in places and not is_taken:
            places[column] = at
    for one, other in combinations(list(places)[settled:], 2):
        mine, theirs = places[one], places[other]
        if scores[one, theirs] + scores[other, mine] > scores[one, mine] + scores[other, theirs] + 0.1:
            places[one], places[other] = theirs, mine
    _keep_order(columns, header, places)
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


def _keep_to_own_half(columns: Columns, header: Header, scores: dict[tuple[Column, int], float]) -> None:
    """Where two tables stand side by side, as on a payslip, the list's own starts at the heading that names it."""
    words = [heading.words for heading in header.headings if heading.words]
    start = next((at for at, each in enumerate(header.headings) if columns.name.intersection(each.words)), None)
    if start is not None and len(set(words)) < len(words) and not columns.is_bill:
        for column, at in scores:
            scores[column, at] -= 0.05 * (at - start) if at >= start else 1.0


def _keep_order(columns: Columns, header: Header, places: dict[Column, int]) -> None:
    """Columns of one kind that no heading names, such as a start and an end, stand in the schema's order."""
    alike: dict[tuple[str, str], list[Column]] = defaultdict(list)
    for column in columns.all:
        is_ordered = column.holds != "code" and not (column.field.choices or columns.is_bill)
        if column in places and is_ordered and not _naming(header.headings[places[column]], column):
            alike["text" if column.holds == "text" else column.field.kind, column.field.type].append(column)
    for group in alike.values():
        places.update(zip(group, sorted(places[column] for column in group), strict=True))


def _naming(heading: Heading, column: Column) -> float:
    """How well the heading names the column. "Pts" may be short for `points`, and "N.W." for `net_weight`."""
    if heading.meanings or not 0 < len(short := "".join(heading.words)) <= _LONGEST_ABBREVIATION:
        return heading.meanings.get(column, 0.0)
    name = column.field.name.lower()
    letters = iter(name)
    return 0.2 + 0.08 * len(short) if short[0] == name[:1] and all(letter in letters for letter in short) else 0.0


def _suitability(
    sheet: Sheet, columns: Columns, column: Column, header: Header, at: int, sample: list[Shares]
) -> float:
    heading = header.headings[at]
    under = [shares[at] for shares in sample if shares[at]]
    named = _naming(heading, column)
    if not under:
        return 1.2 * named
    fit = fmean(_fit(sheet, column, tokens) for tokens in under)
    if fit == 0:
        return 0.0
    # A platform or a size may well be a number. Under "Item", numbers are positions.
    if column.holds == "text" and named > 0.6 and not column.means("description"):
        fit = max(fit, 0.8)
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
        if column.field.kind == "duration" and tokens[0].sort in ("number", "date"):
            return 0.85
        if words:
            return min(0.8 + 0.1 * words, 0.97 + 0.005 * min(words, 6))
        return 0.45 if tokens[0].sort == "code" else 0.25
    if column.holds == "number":
        is_money = any(token.money for token in tokens)
        is_range = [token.sort for token in tokens] == ["number", "mark", "number"]
        flaws = (words > 1) + (tokens[0].sort == "word") + 3 * is_range
        return (1.0 if is_money == (column.field.kind == "amount") else 0.85) / (1 + flaws)
    return 0.6 if column.holds == "code" and words else 1.0


def _best_product(columns: Columns, sample: list[Shares], scores: dict[tuple[Column, int], float]) -> dict[Column, int]:
    """The three headings whose numbers multiply in most rows, if their captions allow it."""
    parts = (columns.count, columns.price, columns.total)
    numbers = [[_figure(tokens) for tokens in shares] for shares in sample]
    numeric = [at for at in range(len(sample[0])) if any(row[at] is not None for row in numbers)][-9:]
    moneyed = [any(token.money for shares in sample for token in shares[at]) for at in range(len(sample[0]))]
    best, places = 0.0, {}
    # A list's only amount is its total, but where it is called a price, it is not the product.
    is_product = columns.money and (columns.is_bill or columns.price or not columns.money.means("unit_price"))
    for trio in permutations(numeric, 3) if is_product else ():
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
