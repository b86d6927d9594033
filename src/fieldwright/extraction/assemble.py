"""Chosen values as nested data."""

from collections import defaultdict
from collections.abc import Mapping
from typing import Any

from fieldwright.engines.candidate import Candidate, Keys
from fieldwright.schemas import Field, Schema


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
