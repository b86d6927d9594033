"""The strict comparison of extracted data with its labels."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

_HALF_A_CENT = 0.005
_PLAIN_NUMBER = re.compile(r"-?\d+(\.\d+)?")
_MEANINGFUL_SIGNS = frozenset("+#%$€£¥")


@dataclass(frozen=True, slots=True)
class Verdict:
    """One value held against one label. Either may be None, but not both."""

    path: str
    """The value's place in the data, such as `line_items[0].total`; `line_items[].total` for a missed item."""
    field: str
    """The path without indices, such as `line_items[].total`."""
    predicted: Any
    expected: Any
    right: bool
    in_table: bool
    """Whether it is a cell in a list of objects."""


def same(predicted: Any, expected: Any) -> bool:
    """Numbers agree to half a cent, and text agrees but for case, spacing and punctuation."""
    if predicted is None or expected is None:
        return False
    if isinstance(predicted, bool) or isinstance(expected, bool):
        return predicted is expected
    if isinstance(expected, int | float):
        return isinstance(predicted, int | float) and abs(predicted - expected) < _HALF_A_CENT
    return _essence(str(predicted)) == _essence(str(expected))


def judge(expected: Mapping[str, Any], data: Mapping[str, Any]) -> list[Verdict]:
    """A verdict for each labelled field that has a value on either side. List items pair up by likeness."""
    return list(_compare(dict(data), dict(expected), "", "", in_table=False))


def f1(verdicts: Iterable[Verdict]) -> float | None:
    """Field F1, in which a wrong value is both a false positive and a false negative; None without verdicts."""
    right = sides = 0
    for verdict in verdicts:
        right += verdict.right
        sides += (verdict.predicted is not None) + (verdict.expected is not None)
    return 2 * right / sides if sides else None


@lru_cache(maxsize=4096)
def _essence(text: str) -> str:
    folded = unicodedata.normalize("NFKC", text).casefold().strip().replace("&", "and")
    if _PLAIN_NUMBER.fullmatch(folded):
        return folded
    return "".join(char for char in folded if char in _MEANINGFUL_SIGNS or unicodedata.category(char)[0] in "LMN")


def _or_none(value: Any) -> Any:
    return None if value in ("", [], {}) else value


def _items(value: Any) -> list[Any]:
    if isinstance(value, list):
        return value
    return [] if _or_none(value) is None else [value]


def _compare(predicted: Any, expected: Any, path: str, field: str, *, in_table: bool) -> Iterator[Verdict]:
    if isinstance(expected, dict) or (expected is None and isinstance(predicted, dict)):
        values = predicted if isinstance(predicted, dict) else {}
        dot = "." if path else ""
        for key, label in (dict.fromkeys(values) if expected is None else expected).items():
            yield from _compare(values.get(key), label, f"{path}{dot}{key}", f"{field}{dot}{key}", in_table=in_table)
    elif isinstance(expected, list) or isinstance(predicted, list):
        for index, item, label in _pairs(_items(predicted), _items(expected)):
            yield from _compare(
                item, label, f"{path}[{index}]", f"{field}[]", in_table=in_table or isinstance(label, dict)
            )
    else:
        predicted, expected = _or_none(predicted), _or_none(expected)
        if predicted is not None or expected is not None:
            yield Verdict(path, field, predicted, expected, same(predicted, expected), in_table)


def _pairs(items: list[Any], labels: list[Any]) -> Iterator[tuple[str, Any, Any]]:
    """Each item with its index and label, then the labels that no item is like."""
    partner = _partners(items, labels)
    # A surplus row is wrong only in the columns that the other rows have labels for.
    columns = dict.fromkeys(key for label in labels if isinstance(label, dict) for key in label)
    for at, item in enumerate(items):
        blank = (columns or dict.fromkeys(item)) if isinstance(item, dict) else None
        yield str(at), item, labels[partner[at]] if at in partner else blank
    taken = set(partner.values())
    yield from (("", None, label) for at, label in enumerate(labels) if at not in taken)


def _partners(items: list[Any], labels: list[Any]) -> dict[int, int]:
    """The label of each item that has one: the most alike pair first, and of equals the nearest in position.

    Each round pairs what it can at one likeness, from near to far, so a long table that is mostly right is done
    without comparing every row with every other.
    """
    free = dict.fromkeys(range(len(items)))
    ceilings = {at: _ceiling(label) for at, label in enumerate(labels)}
    partner: dict[int, int] = {}
    wanted = max(ceilings.values(), default=0)
    while wanted:
        next_best = 0
        for i, j in _nearest_first(free, ceilings, max(len(items), len(labels))):
            likeness = _likeness(items[i], labels[j]) if ceilings[j] >= wanted else ceilings[j]
            if likeness == wanted:
                partner[i] = j
                del free[i], ceilings[j]
            else:
                next_best = max(next_best, likeness)
        wanted = next_best
    return partner


def _nearest_first(items: Collection[int], labels: Collection[int], length: int) -> Iterator[tuple[int, int]]:
    """The pairs of positions that are both still in their collections when their turn comes."""
    for distance in range(length):
        for i in list(items):
            yield from ((i, j) for j in sorted({i - distance, i + distance}) if i in items and j in labels)


def _ceiling(label: Any) -> int:
    """The most that any value can be like this label."""
    if isinstance(label, dict | list):
        return max(sum(map(_ceiling, label.values() if isinstance(label, dict) else label)), 1)
    return int(label is not None)


def _likeness(predicted: Any, expected: Any) -> int:
    if isinstance(predicted, dict) and isinstance(expected, dict):
        return sum(_likeness(predicted.get(key), label) for key, label in expected.items())
    if isinstance(predicted, list) and isinstance(expected, list):
        return sum(max((_likeness(item, label) for item in predicted), default=0) for label in expected)
    return same(predicted, expected)
