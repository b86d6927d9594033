"""One way to read a list: its records, and what speaks for them."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from fieldwright.documents import Span
from fieldwright.engines.tables.columns import Column, Columns
from fieldwright.structure.tables.pieces import multiplies
from fieldwright.values.mention import Scalar


@dataclass(slots=True)
class Entry:
    """A value and where it stands."""

    value: Scalar
    spans: tuple[Span, ...]
    doubt: str | None = None
    items: Sequence[Entry] = ()


@dataclass(slots=True, eq=False)
class Record:
    line: int
    entries: dict[Column, Entry] = field(default_factory=dict)
    features: dict[str, float] = field(default_factory=dict)

    def number(self, column: Column | None) -> float | None:
        entry = self.entries.get(column) if column else None
        return float(entry.value) if entry and not isinstance(entry.value, str) else None

    def multiplies(self, columns: Columns) -> bool:
        count, price, total = (self.number(part) for part in (columns.count, columns.price, columns.total))
        return count is not None and price is not None and total is not None and multiplies(count, price, total)


@dataclass(slots=True, eq=False)
class Reading:
    source: str
    records: list[Record]
    features: dict[str, float]
    column_features: Mapping[Column, Mapping[str, float]] = field(default_factory=dict)
    history: tuple[float, float] = 0, 0
    """How often users took such a table for this list, and how often they saw one."""
    rank: float = 0.0
    precision: float = 0.0
    recall: float = 0.0
    score: float = 0.0
    """The probability that it is the list at all."""


def log_odds(chance: float) -> float:
    """As a feature."""
    bounded = min(max(chance, 0.002), 0.998)
    return math.log(bounded / (1 - bounded)) / 4
