"""One field of a schema, reduced to what extraction needs."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from fieldwright.values.mention import Kind, Scalar

FieldType = Literal["string", "number", "integer", "boolean", "object", "array"]


@dataclass(frozen=True, eq=False)
class Field:
    """A property, or the item of a list, with references and nullable unions resolved."""

    name: str
    """The property's key. A list's item has the name, description and labels of its list unless it has its own."""
    path: str
    """Such as `contact.email`, `skills[]` or `line_items[].total`."""
    keys: tuple[str | None, ...]
    """The path in parts, with None for a list's item."""
    type: FieldType
    kind: Kind = "text"
    """From `x-kind`, else `format` or the type, else the name and description."""
    kind_declared: bool = False
    """Whether the schema states the kind. A guessed kind widens the search and never changes how a string is written."""
    description: str = ""
    labels: tuple[str, ...] = ()
    choices: tuple[Scalar, ...] = ()
    choice_labels: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """Other wordings of each choice, keyed by `str(choice)`."""
    derived: bool = False
    """A judgement or summary, which need not be written in the document."""
    required: bool = False
    children: tuple[Field, ...] = ()
    item: Field | None = None
    json: Mapping[str, Any] = field(default_factory=dict, repr=False)
    """The field's own JSON Schema."""
