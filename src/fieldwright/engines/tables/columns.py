"""The fields of a list's item, seen as the columns of a table."""

from __future__ import annotations

import ast
from collections.abc import Iterator, Sequence, Set
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

from fieldwright.engines.layout.terms import FUNCTION_TERMS, Terms, name_terms, terms
from fieldwright.engines.tables.vocabulary import DETAILS, ENDS, GROUPS, PERIODS, STARTS, Concept, Holds, concepts
from fieldwright.schemas import Check, Field
from fieldwright.schemas.kinds import name_words

_WORDY_KINDS = ("text", "name", "address", "duration")
_EITHER = ("tax", "position")
"""The concepts that a column of numbers may mean as well as one of strings."""
_TIMED_KINDS = ("date", "time", "datetime")


@dataclass(frozen=True, eq=False)
class Column:
    """One value of each row, or one list of strings."""

    field: Field
    keys: tuple[str | None, ...]
    """The place of the value inside the list, with None for an item of it or of an inner list."""
    holds: Holds
    captions: frozenset[Terms]
    name: Terms
    concepts: tuple[Concept, ...]
    is_list: bool

    def means(self, concept: str) -> bool:
        return any(each.name == concept for each in self.concepts)

    def is_named_by(self, word: str) -> bool:
        """Whether the word is one of the column's name, as in "Day 3" and "Order #81"."""
        return word.rstrip(":.").isalpha() and set(self.name).issuperset(terms(word))

    @property
    def depth(self) -> int:
        """How many of its keys lead to its innermost row."""
        return len(self.keys) - self.keys[::-1].index(None)


@dataclass(frozen=True, eq=False)
class Columns:
    """The columns of one list, with the parts they play in `count * price == total`."""

    field: Field
    all: tuple[Column, ...]
    count: Column | None
    price: Column | None
    total: Column | None

    @property
    def money(self) -> Column | None:
        """The amount that makes a line a row."""
        return self.total or self.price

    @property
    def is_bill(self) -> bool:
        """Whether rows have a count and an amount, so that arithmetic tells them from the lines around them."""
        return self.count is not None and self.money is not None

    @cached_property
    def bounds(self) -> tuple[Column, Column] | None:
        """The columns for the start and the end of a period."""
        timed = [c for c in self.all if c.field.kind in _TIMED_KINDS or "year" in c.name or len(c.name) == 1]
        start, end = (next((c for c in timed if words.intersection(c.name)), None) for words in (STARTS, ENDS))
        return (start, end) if start and end and start is not end else None

    @cached_property
    def period(self) -> Column | None:
        """The column for a whole period, as it is written."""
        strings = [c for c in self.all if c.field.type == "string" and not (c.field.kind_declared or c.field.choices)]
        times = [] if self.bounds else [column for column in strings if column.name == ("time",)]
        return next(iter([c for c in strings if PERIODS.intersection(name_words(c.field.name))] or times), None)

    @property
    def has_hours(self) -> bool:
        """Whether a row's period lies within a day."""
        return any(column and column.field.kind == "time" for column in self.bounds or (self.period,))

    @cached_property
    def group(self) -> Column | None:
        """The column that a title above several rows may fill."""
        is_named = any(column.holds == "text" and not GROUPS.intersection(column.name) for column in self.all)
        strings = (column for column in self.all if column.field.type == "string" and not column.is_list)
        return next((c for c in strings if c.name and GROUPS.issuperset(c.name)), None) if is_named else None

    @cached_property
    def details(self) -> Column | None:
        """The column that the lines under a row may fill."""
        texts = self.holding("text")
        return next((c for c in texts if DETAILS.intersection(c.name)), None) if len(texts) > 1 else None

    @cached_property
    def numbered(self) -> dict[str, Column]:
        """Columns by the word of their name that has digits, which terms do not keep. A lone digit is too common."""
        words = ((word, column) for column in self.all for word in name_words(column.field.name))
        return {word: column for word, column in words if len(word) > 1 and not word.isalpha()}

    @cached_property
    def currency(self) -> Column | None:
        return next((column for column in self.all if column.field.kind == "currency"), None)

    @cached_property
    def name(self) -> frozenset[str]:
        """The terms by which the list is known."""
        return frozenset(name_terms(self.field.name) + terms(" ".join(self.field.labels))) - FUNCTION_TERMS

    @cached_property
    def cues(self) -> frozenset[str]:
        """The terms that name the list, or a column that is particular to it."""
        own = (term for column in self.all if not column.concepts for term in column.name)
        return frozenset({*name_terms(self.field.name), *own}) - FUNCTION_TERMS

    def holding(self, holds: Holds) -> list[Column]:
        return [column for column in self.all if column.holds == holds]

    def without(self, unwanted: Column | None) -> Columns:
        return replace(self, all=tuple(column for column in self.all if column is not unwanted))


@lru_cache(maxsize=256)
def columns_of(field: Field, checks: tuple[Check, ...]) -> Columns:
    """The parts come from the schema's checks where it has them, else from the names and kinds of the fields."""
    columns = tuple(_column(leaf, field) for leaf in _leaves(field.item))
    return Columns(field, columns, *(_stated_parts(columns, checks) or _guessed_parts(columns)))


def _leaves(record: Field | None) -> Iterator[Field]:
    if record and record.item:
        yield from _leaves(record.item) if record.item.type in ("object", "array") else [record.item]
    for child in record.children if record else ():
        yield from _leaves(child) if child.type in ("object", "array") else [child]


def _column(leaf: Field, holder: Field) -> Column:
    name = name_terms(leaf.name)
    captions = frozenset({name, *map(terms, leaf.labels)})
    holds = _holds(leaf)
    fitting = [each for each in concepts() if (each.holds == "number") == (holds == "number") or each.name in _EITHER]
    words = [term for term in name if term not in FUNCTION_TERMS]
    # The whole name says most. Failing that: "tax" in `line_tax_amount`, "hours" in `hours_worked`.
    wordings: list[Set[Terms]] = [{name}, *({(word,)} for word in words), captions, {terms(leaf.description)}]
    meant = next((found for each in wordings if (found := [c for c in fitting if c.captions & each])), [])
    if holds == "text" and [each.holds for each in meant] in (["unit"], ["code"]):
        holds = meant[0].holds
    is_list = leaf.keys[-1] is None
    keys = leaf.keys[len(holder.keys) : len(leaf.keys) - is_list]
    return Column(leaf, keys, holds, captions, name, tuple(meant), is_list)


def _holds(leaf: Field) -> Holds:
    if leaf.keys[-1] is None and leaf.type == "string" and not leaf.choices:
        return "text"
    if leaf.choices or leaf.type == "boolean":
        return "any"
    if leaf.type != "string":
        return "number"
    if leaf.kind in _WORDY_KINDS:
        return "text"
    return "code" if leaf.kind == "identifier" else "date" if leaf.kind in ("date", "datetime") else "any"


def _stated_parts(columns: Sequence[Column], checks: Sequence[Check]) -> tuple[Column, Column, Column] | None:
    by_field = {column.field: column for column in columns}
    for check in checks:
        match check.expression:
            case ast.Compare(ast.BinOp(ast.Name(a), ast.Mult(), ast.Name(b)), [ast.Eq()], [ast.Name(c)]) | ast.Compare(
                ast.Name(c), [ast.Eq()], [ast.BinOp(ast.Name(a), ast.Mult(), ast.Name(b))]
            ) if all(operand in by_field for operand in check.operands.values()):
                count, price, total = (by_field[check.operands[name]] for name in (a, b, c))
                is_swapped = count.field.kind == "amount" and price.field.kind != "amount"
                return (price, count, total) if is_swapped else (count, price, total)
    return None


def _guessed_parts(columns: Sequence[Column]) -> tuple[Column | None, Column | None, Column | None]:
    numbers = [column for column in columns if column.holds == "number"]
    count = next((column for column in numbers if column.means("quantity")), None)
    amounts = [c for c in numbers if c is not count and (c.field.kind == "amount" or c.means("unit_price"))]
    amounts = [c for c in amounts if not (c.means("tax") or c.means("discount"))] or amounts
    price = next((column for column in amounts if column.means("unit_price")), None)
    others = [column for column in amounts if column is not price]
    total = next((column for column in reversed(others) if column.means("total")), others[-1] if others else None)
    return (count, None, price) if total is None and count is None else (count, price, total)
