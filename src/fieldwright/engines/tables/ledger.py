"""Read one amount from a statement that prints money out and money in as two columns."""

from __future__ import annotations

from dataclasses import dataclass, replace

from fieldwright.engines.layout.terms import name_terms
from fieldwright.engines.tables.alignment import Shares
from fieldwright.engines.tables.columns import Column, Columns
from fieldwright.engines.tables.entries import Entry, read_entry
from fieldwright.engines.tables.headers import Header
from fieldwright.engines.tables.tokens import Sheet
from fieldwright.engines.tables.vocabulary import concepts
from fieldwright.values.mention import Scalar

_SIDES = ("debit", "credit")


@dataclass(frozen=True, slots=True)
class Ledger:
    amount: Column
    places: dict[str, int]
    """The heading of each side."""
    direction: Column | None
    """The column whose choices are the two sides. Without one, a debit is negative."""

    def entries(self, sheet: Sheet, shares: Shares) -> dict[Column, Entry]:
        for side, at in self.places.items():
            entry = read_entry(sheet, self.amount, shares[at])
            if entry is None or isinstance(entry.value, str) or not entry.value:
                continue
            if self.direction:
                return {self.amount: entry, self.direction: replace(entry, value=_choices(self.direction)[side])}
            return {self.amount: replace(entry, value=-abs(entry.value)) if side == "debit" else entry}
        return {}


def ledger_of(columns: Columns, header: Header) -> Ledger | None:
    """The two sides, if the table has both, and the list has only one amount for them, which no heading names."""
    if columns.money is None or columns.is_bill or any(column.means(side) for column in columns.all for side in _SIDES):
        return None
    sides = {concept: concept.name for concept in concepts() if concept.name in _SIDES}
    places = {sides[key]: at for at, each in enumerate(header.headings) for key in sides if key in each.meanings}
    others = (heading for at, heading in enumerate(header.headings) if at not in places.values())
    if len(set(places.values())) < 2 or any(heading.meanings.get(columns.money, 0.0) > 0.7 for heading in others):
        return None
    return Ledger(columns.money, places, next((c for c in columns.all if len(_choices(c)) == 2), None))


def _choices(column: Column) -> dict[str, Scalar]:
    """The column's choice for each side."""
    sides = [concept for concept in concepts() if concept.name in _SIDES]
    return {side.name: c for side in sides for c in column.field.choices if name_terms(str(c)) in side.captions}
