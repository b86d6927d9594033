"""Which of a user's fields means which value of an e-invoice."""

from collections.abc import Mapping
from functools import cache, lru_cache
from typing import NamedTuple

from fieldwright import lang
from fieldwright.engines import meanings
from fieldwright.models.meaning import words
from fieldwright.schemas import Field, Schema, load_schema
from fieldwright.values import KINDS, Kind

_LEAST_SCORE = 0.85
"""The XML's values are certain, so a field gets one only if its meaning is plain."""


class Binding(NamedTuple):
    """The user's fields, each with the e-invoice's own field."""

    values: Mapping[Field, Field]
    lines: Field | None
    columns: Mapping[Field, Field]


@cache
def stated() -> Schema:
    """Every value that is read from the XML, described as a field."""
    source = load_schema("invoice").json["properties"]
    columns = source["line_items"]["items"]["properties"] | _described(meanings.FURTHER_COLUMNS)
    lines = {"type": "array", "items": {"properties": columns}}
    return load_schema({"properties": source | _described(meanings.FURTHER) | {"line_items": lines}})


def _described(further: Mapping[str, Kind]) -> dict[str, object]:
    return {name: {"type": KINDS[kind].type, "x-kind": kind} for name, kind in further.items()}


@lru_cache(maxsize=64)
def bind(schema: Schema) -> Binding:
    """The lines go to the list that has the most of their columns, if it has a description or a price."""
    values = _plain(meanings.of_values(schema), False)
    lists = [each for each in schema.root.walk() if each.item and each.item.children and None not in each.keys]
    found = [Binding(values, each, _plain(meanings.of_columns(schema, each), True)) for each in lists]
    found = [each for each in found if each.lines and _are_lines(each.lines, each.columns)]
    return max(found, key=lambda each: len(each.columns), default=Binding(values, None, {}))


def _plain(found: Mapping[Field, meanings.Meaning], columns: bool) -> dict[Field, Field]:
    own = {leaf.name: leaf for leaf in stated().leaves if (None in leaf.keys) == columns}
    return {field: own[name] for field, (name, score) in found.items() if score >= _LEAST_SCORE and name in own}


def _are_lines(listed: Field, columns: Mapping[Field, Field]) -> bool:
    names = {column.name for column in columns.values()}
    if {"quantity", "unit_price"} & names:
        return len(names) > 1
    plurals = {f"{word.removesuffix('s')}s" for word in words(listed.name)}
    return bool(names and plurals & lang.words("bill_lines"))
