"""A record on its way to becoming a result."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from fieldwright.engines.candidate import Candidate, Keys
from fieldwright.schemas import Field, Schema


@dataclass(slots=True)
class Draft:
    """The values chosen. Once calibrated, each one's `probability` is its confidence."""

    values: dict[Keys, Candidate] = field(default_factory=dict)
    """One entry per non-null leaf. The items of a list are numbered from 0 without gaps."""
    missed: dict[Keys, float] = field(default_factory=dict)
    """For each null field or list, the probability that the document holds a value that was not taken."""
    runners_up: dict[Keys, list[Candidate]] = field(default_factory=dict)
    """For each single value, the others that it could be, each with its probability should the choice be wrong."""
    voted: set[Keys] = field(default_factory=set)
    """The single values and lists that an engine voted on."""
    circumstances: Mapping[str, float] = field(default_factory=dict)
    """Features of the document and the whole record, which bear on the confidence of every value and null."""


def outer_keys(keys: Keys) -> Keys:
    """The keys of the single value or outermost list that holds this value."""
    return keys[: next((at for at, key in enumerate(keys) if isinstance(key, int)), len(keys))]


def assemble(schema: Schema, values: Mapping[Keys, Candidate]) -> dict[str, Any]:
    """Every field of the schema, with null or an empty list where there is no value."""
    data: dict[str, Any] = _blank(schema.root)
    for keys, chosen in values.items():
        holder: Any = data
        for depth, key in enumerate(keys, 1):
            while isinstance(key, int) and len(holder) <= key:
                holder.append(_blank(schema.field_at(keys[:depth])))
            if depth < len(keys):
                holder = holder[key]
        holder[keys[-1]] = chosen.value
    return data


def renumbered(values: Mapping[Keys, Candidate]) -> dict[Keys, Candidate]:
    """The values with no gaps left in any list."""
    indices: dict[Keys, set[int]] = defaultdict(set)
    for keys in values:
        for depth, key in enumerate(keys):
            if isinstance(key, int):
                indices[keys[:depth]].add(key)
    new = {(*parent, old): at for parent, olds in indices.items() for at, old in enumerate(sorted(olds))}
    return {
        tuple(new.get(keys[: depth + 1], key) for depth, key in enumerate(keys)): chosen
        for keys, chosen in values.items()
    }


def _blank(field: Field) -> Any:
    if field.type == "object":
        return {child.name: _blank(child) for child in field.children}
    return [] if field.type == "array" else None
