"""One field of a schema, reduced to what extraction needs."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from fieldwright.values.mention import Kind, Scalar

FieldType = Literal["string", "number", "integer", "boolean", "object", "array"]
Tense = Literal["birth", "past", "future"]
"""When a date lies, by what it means."""
Keys = tuple[str | int, ...]
"""The place of one value in the data, such as `("line_items", 0, "total")`."""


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
    """Whether the schema states the kind. A guess widens the search and never changes how a string is written."""
    is_strict: bool = False
    """Whether the schema or the field's own name states the kind, so that a value of another shape is wrong."""
    is_money: bool = False
    """Whether an amount here is surely a sum of money. A bare `total` may as well be a weight."""
    is_limit: bool = False
    """Whether the field asks for a bound, as `max_price` does."""
    tense: Tense | None = None
    number_type: Literal["number", "integer"] | None = None
    """For a union such as `int | str`, which is filled as text: the type of a value that is wholly a number."""
    description: str = ""
    labels: tuple[str, ...] = ()
    choices: tuple[Scalar, ...] = ()
    choice_labels: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """Other wordings of each choice, keyed by `str(choice)`."""
    derived: bool = False
    """A judgement or summary, which need not be written in the document."""
    required: bool = False
    nullable: bool = False
    """Whether the schema itself allows null. In a result, any field may be null."""
    children: tuple[Field, ...] = ()
    item: Field | None = None
    positions: tuple[Field, ...] = ()
    """For a tuple of single values, the field of each."""
    entry: Field | None = None
    """For an open map, the field of the value under any key that is not a child's name."""
    json: Mapping[str, Any] = field(default_factory=dict, repr=False)
    """The field's own JSON Schema."""

    @property
    def is_item(self) -> bool:
        """Whether this stands for each item of a list."""
        return self.keys[-1:] == (None,)

    @property
    def data_keys(self) -> Keys:
        """The keys of a field that stands in no list, or of the list that it is the item of."""
        return tuple(key for key in self.keys if key is not None)

    def walk(self) -> Iterator[Field]:
        """This field and every field inside it, in schema order."""
        yield self
        for inner in (self.item,) if self.item else self.children:
            yield from inner.walk()


def write_path(keys: Iterable[str | int | None]) -> str:
    """Keys as a path: `line_items[0].total` for a value, `line_items[].total` for its field."""
    parts = (f".{key}" if isinstance(key, str) else "[]" if key is None else f"[{key}]" for key in keys)
    return "".join(parts).removeprefix(".")


def field_path(path: str) -> str:
    """The path of a value's field."""
    return re.sub(r"\[\d+\]", "[]", path)
