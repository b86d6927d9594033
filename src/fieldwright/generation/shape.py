"""The tree of keys and types that a generated document has."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from fieldwright.errors import LimitError
from fieldwright.formats.paths import EVERY, Steps
from fieldwright.schemas import Field

MAX_DEPTH = 30
MAX_VALUES = 10_000
_VALUE_KEYWORDS = {"type", "enum", "format", "minimum", "maximum"}


@dataclass(slots=True, eq=False)
class Shape:
    """An object if it has members, a list if it has an item, and else a single value."""

    members: dict[str, Shape] = field(default_factory=dict)
    item: Shape | None = None
    min_items: int = 0
    rules: dict[str, Any] = field(default_factory=dict)
    """JSON Schema keywords, such as `type` and `enum`."""
    optional: bool = False
    is_container: bool = False
    """Whether it is said to hold other keys, though none may be named."""

    @classmethod
    def of_field(cls, source: Field) -> Shape:
        """The shape that a schema describes."""
        return cls(
            {child.name: cls.of_field(child) for child in source.children},
            cls.of_field(source.item) if source.item else None,
            source.json.get("minItems", 0),
            {**source.json, "type": source.type, "x-kind": source.kind},
            not source.required,
        )

    @classmethod
    def of_example(cls, value: Any) -> Shape:
        """The keys and types of a value. Text gets no type, since XML and CSV write everything as text."""
        if isinstance(value, dict):
            return cls({str(key): cls.of_example(inner) for key, inner in value.items()})
        if isinstance(value, list):
            return cls(item=cls.of_example(value[0]) if value else cls())
        name = {bool: "boolean", int: "integer", float: "number"}.get(type(value))
        return cls(rules={"type": name} if name else {})

    @property
    def is_leaf(self) -> bool:
        return not self.members and self.item is None

    def at(self, steps: Steps) -> Shape | None:
        """The shape at these steps, if there is one."""
        node: Shape | None = self
        for step in steps:
            node = node and (node.members.get(step) if isinstance(step, str) else node.item)
        return node

    def add(self, steps: Steps, rules: Mapping[str, Any] | None = None) -> bool:
        """Make room for a value at these steps. False if they take a list for an object, or the reverse."""
        if len(steps) > MAX_DEPTH:
            raise LimitError(f"A path has {len(steps)} steps, past the limit of {MAX_DEPTH}. Flatten the shape.")
        node = self
        for step in steps:
            if isinstance(step, str):
                if node.item:
                    return False
                node = node.members.setdefault(step, Shape())
            else:
                if node.members:
                    return False
                node.min_items = max(node.min_items, 1 if step is EVERY else step + 1)
                node.item = node.item or Shape()
                node = node.item
            node.optional = False
        node.rules = {**(rules or {}), **node.rules}
        return True

    def grow(self, data: Any) -> None:
        """Make room for the data. Keys that only it has are optional, and come first if it has them first."""
        if isinstance(data, list):
            self.item, self.members = self.item or Shape(self.members), {}
            for item in data:
                self.item.grow(item)
        elif isinstance(data, dict):
            self.item = None
            is_asked = any(
                not member.optional
                for key, member in self.members.items()
                if member.is_leaf and not member.is_container
            )
            for key, value in data.items():
                self.members.setdefault(key, Shape(optional=True)).grow(value)
            if not is_asked and "x-kind" not in self.rules and len(data) == len(self.members):
                self.members = {key: self.members[key] for key in data}
            elif not is_asked and "x-kind" not in self.rules:
                self.members = {
                    key: self.members[key] for key in (*[key for key in self.members if key in data], *self.members)
                }

    def walk(self, place: Steps = ()) -> Iterator[tuple[Steps, Shape]]:
        """This shape and every one inside it."""
        yield place, self
        if self.item:
            yield from self.item.walk((*place, EVERY))
        for key, member in self.members.items():
            yield from member.walk((*place, key))

    def leaves(self) -> Iterator[tuple[Steps, Shape]]:
        return ((place, node) for place, node in self.walk() if place and node.is_leaf)

    def json_schema(self) -> dict[str, Any]:
        """A closed JSON Schema in which everything is required."""
        if self.item:
            bounds = {"maxItems": self.rules["maxItems"]} if "maxItems" in self.rules else {}
            return {"type": "array", "items": self.item.json_schema(), "minItems": self.min_items, **bounds}
        if self.members:
            properties = {key: member.json_schema() for key, member in self.members.items()}
            return {
                "type": "object",
                "properties": properties,
                "required": [*properties],
                "additionalProperties": False,
            }
        stated = {key: value for key, value in self.rules.items() if key in _VALUE_KEYWORDS}
        return {"type": ["string", "number", "boolean"], **stated}
