"""The fields of a list's item, seen as the columns of a table."""

from __future__ import annotations

import ast
from collections.abc import Iterator, Sequence, Set
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from typing import Literal

from fieldwright import lang
from fieldwright.engines.layout.terms import FUNCTION_TERMS, Terms, name_terms, terms
from fieldwright.schemas import Check, Field, builtin_names, load_schema

Holds = Literal["text", "number", "code", "date", "unit", "any"]

_WORDY_KINDS = ("text", "name", "address", "duration")
_EITHER = ("tax", "position")
"""The concepts that a column of numbers may mean as well as one of strings."""


@dataclass(frozen=True, eq=False)
class Concept:
    """A kind of column, and every caption that it goes by."""

    name: str
    holds: Holds
    captions: frozenset[Terms]


_HOLDS: dict[str, Holds] = {
    "description": "text",
    "code": "code",
    "position": "any",
    "date": "date",
    "unit": "unit",
    "tax": "any",
    "range": "text",
}
"""The other kinds of column hold numbers."""


@cache
def concepts() -> tuple[Concept, ...]:
    """The kinds of column that tables commonly have. The built-in schemas add their labels."""
    leaves = [leaf for name in builtin_names() for leaf in load_schema(name).leaves if None in leaf.keys]
    found = []
    for name, group in lang.groups("table_caption").items():
        captions = {*group, *(text for leaf in leaves if leaf.name == name for text in leaf.labels)}
        found.append(Concept(name, _HOLDS.get(name, "number"), frozenset(map(terms, captions))))
    return tuple(found)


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
