"""Sums, products and rates that hold between the numbers of a document."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence
from itertools import combinations, combinations_with_replacement, pairwise

from fieldwright.engines.layout.grid import Grid
from fieldwright.values import Mention

_MOST_AMOUNTS = 60
_MOST_ON_A_LINE = 8
_LONGEST_COLUMN = 200


def roles(mentions: Sequence[Mention], text: str, grid: Grid) -> dict[Mention, list[str]]:
    """Name the parts that each number plays, such as `sum` or `rate_base`."""
    cents = {mention: round(float(mention.value) * 100) for mention in mentions if abs(float(mention.value)) < 1e13}
    rates = {cents.pop(mention) / 10_000 for mention in list(cents) if "percent" in mention.traits}
    money = [mention for mention in cents if _looks_like_money(mention, text)]
    by_value = _sums(money, cents, {rate for rate in rates if 0 < rate < 0.4})
    found = {mention: sorted(by_value.get(abs(cents[mention]), ())) for mention in cents}
    on_line: dict[int, list[Mention]] = defaultdict(list)
    for mention in cents:
        on_line[grid.at(mention.start).line].append(mention)
    for row in on_line.values():
        _mark_products(row[-_MOST_ON_A_LINE:], cents, found)
    _mark_column_sums(money, cents, grid, found)
    return found


def _looks_like_money(mention: Mention, text: str) -> bool:
    written = text[mention.start : mention.end].rstrip("-) CR")
    return "has_currency" in mention.traits or written[-3:-2] in (".", ",")


def _sums(money: list[Mention], cents: dict[Mention, int], rates: set[float]) -> dict[int, set[str]]:
    first_seen: dict[int, int] = {}
    for mention in money:
        first_seen.setdefault(abs(cents[mention]), mention.start)
    amounts = sorted(value for value in first_seen if value)[-_MOST_AMOUNTS:]
    found: dict[int, set[str]] = defaultdict(set)
    for rank, value in enumerate(reversed(amounts[-3:]), 1):
        found[value].add(f"largest_{rank}")
    last_seen = {abs(cents[mention]): mention.start for mention in money}
    # An amount that is printed twice can be both terms of a sum.
    for small, large in combinations_with_replacement(amounts, 2):
        total, places = small + large, (first_seen[large], (last_seen if small == large else first_seen)[small])
        if total not in first_seen or places[0] == places[1]:
            continue
        shape = _shape(first_seen[total], *places)
        names = [shape, f"top_{shape}"] if total == amounts[-1] else [shape]
        if any(abs(large * rate - small) <= 1.5 for rate in rates):
            names.append("rate")
        elif abs(small / large * 100 - round(small / large * 100)) * large <= 100 and 0.02 < small / large < 0.28:
            names.append("round_rate")
        for name in names:
            found[total].add(f"{name}_whole")
            found[large].add(f"{name}_base")
            found[small].add(f"{name}_part" if small < large else f"{name}_base")
    for value in (value for value in amounts if 2 * value in first_seen):
        found[value].add("half")
        found[2 * value].add("double")
    for lower, higher in pairwise(amounts):
        for rounded, exact in ((lower, higher), (higher, lower)):
            if higher - lower <= 4 and rounded % 5 == 0 != exact % 5:
                found[rounded].add("rounded")
                found[exact].add("before_rounding")
    return found


def _shape(total: int, large: int, small: int) -> str:
    """What the order on the page says: parts and then their sum, a deduction, or a bill, the cash and the change."""
    if total > max(large, small):
        return "sum"
    return "difference" if total < min(large, small) else "payment"


def _mark_products(row: list[Mention], cents: dict[Mention, int], found: dict[Mention, list[str]]) -> None:
    for one, other, product in combinations(row, 3):
        apart = one.end <= other.start and other.end <= product.start
        if apart and cents[product] and abs(cents[one] * cents[other] / 100 - cents[product]) <= 1:
            found[product].append("product")
            found[one].append("factor")
            found[other].append("factor")


def _mark_column_sums(
    money: list[Mention], cents: dict[Mention, int], grid: Grid, found: dict[Mention, list[str]]
) -> None:
    """Mark amounts that total an unbroken run of the line-ending amounts before them, and that run."""
    last_on_line: dict[int, Mention] = {}
    for mention in money:
        last_on_line[grid.at(mention.start).line] = mention
    column = list(last_on_line.values())
    lines = list(last_on_line)
    for mention in money:
        end = bisect_left(lines, grid.at(mention.start).line)
        running = 0
        for start in range(end - 1, max(end - _LONGEST_COLUMN, 0) - 1, -1):
            running += cents[column[start]]
            if running == cents[mention] != 0 and start < end - 1 and cents[column[start]] != running:
                found[mention].append("column_sum")
                for part in column[start:end]:
                    found[part].append("column_part")
                break
            if running > 2 * abs(cents[mention]):
                break
