"""Reduce references, `allOf` and unions to one plain schema per field."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

from fieldwright.limits import Limits
from fieldwright.schemas.references import References

_SCALAR_TYPES = {bool: "boolean", int: "integer", float: "number", str: "string"}
# What a field weighs when it is written out, besides its description.
_FIELD_BYTES = 30


@dataclass(slots=True)
class Merged:
    """A schema with no reference or combinator at its top."""

    json: dict[str, Any] = field(default_factory=dict)
    nullable: bool = False
    targets: set[int] = field(default_factory=set)
    """The identities of the definitions that were followed, by which recursion is noticed."""
    dropped: set[str] = field(default_factory=set)
    """The types of a union's alternatives that no value will take."""
    takes_text: bool = False
    """Whether a union has an alternative for any text."""

    @property
    def type(self) -> str | None:
        """The stated type, else the one that the other keywords imply."""
        if stated := self.json.get("type"):
            return str(stated)
        if "properties" in self.json:
            return "object"
        if "items" in self.json or "prefixItems" in self.json:
            return "array"
        choices = self.json.get("enum", ())
        return _leading([_SCALAR_TYPES[type(choice)] for choice in choices if type(choice) in _SCALAR_TYPES])

    def add(self, other: Merged) -> None:
        """Take in a schema that holds as well. Keywords that are already here win."""
        self.targets |= other.targets
        self.dropped |= other.dropped
        self.takes_text = other.takes_text if self.type is None else self.takes_text
        self.nullable = other.nullable if self.type is None else self.nullable and (other.nullable or not other.type)
        for keyword, value in other.json.items():
            mine = self.json.setdefault(keyword, value)
            if mine is value:
                continue
            if keyword == "properties":
                self.json[keyword] = _join_properties([mine, value], "allOf")
            elif keyword in ("required", "x-checks") and isinstance(mine, list) and isinstance(value, list):
                self.json[keyword] = mine + value


class Merger:
    """Merges the parts of one schema, within its limits however often they are referred to."""

    def __init__(self, root: dict[str, Any], limits: Limits) -> None:
        self._references = References(root)
        self._limits = limits
        self._size = 0

    def merge(self, node: Any, within: tuple[int, ...] = ()) -> Merged:
        """The node, with all that it refers to or combines."""
        if not isinstance(node, dict) or id(node) in within:
            return Merged()
        self._size += _FIELD_BYTES + len(node.get("properties", ())) + len(node.get("enum", ()))
        self._limits.enforce("max_schema_bytes", self._size, "The size of the schema with its references written out")
        self._limits.enforce("max_schema_depth", len(within), "The depth of the schema's references")
        within = (*within, id(node))
        merged = _own_keywords(node)
        if isinstance(node.get("$ref"), str):
            target = self._references.target(node)
            merged.targets.add(id(target))
            merged.add(self.merge(target, within))
        for part in node.get("allOf", ()):
            merged.add(self.merge(part, within))
        for keyword in ("anyOf", "oneOf"):
            if keyword in node:
                merged.add(_unite([self.merge(part, within) for part in node[keyword]], merged.type))
        # Conditions add no fields, but validation follows them, so they count towards the limits.
        for part in _conditions(node):
            self.merge(part, within)
        return merged


def _conditions(node: dict[str, Any]) -> list[Any]:
    dependent = [
        node[keyword] for keyword in ("dependencies", "dependentSchemas") if isinstance(node.get(keyword), dict)
    ]
    direct = [
        node[keyword] for keyword in ("not", "if", "then", "else", "contains", "propertyNames") if keyword in node
    ]
    return direct + [part for group in dependent for part in group.values()]


def _own_keywords(node: dict[str, Any]) -> Merged:
    own = Merged({key: value for key, value in node.items() if key not in ("$ref", "allOf", "anyOf", "oneOf")})
    if "const" in own.json:
        own.json["enum"] = [own.json.pop("const")]
    stated = own.json.pop("type", [])
    types = stated if isinstance(stated, list) else [stated]
    own.nullable = "null" in types or None in own.json.get("enum", ())
    if real := [name for name in types if name != "null"]:
        own.json["type"] = "object" if "object" in real and "properties" in node else _leading(real)
        own.dropped = {"object", "array"}.intersection(real) - {own.json["type"]}
        own.takes_text = "string" in real and "enum" not in own.json
    return own


def _leading(types: list[str]) -> str | None:
    """The type as which a union is filled: its first, unless that would lose the fractions of `int | float`."""
    return "number" if types[:1] == ["integer"] and "number" in types else next(iter(types), None)


def _unite(alternatives: list[Merged], wanted: str | None) -> Merged:
    """The alternatives of one type as one schema: objects pool their properties, and enums their choices."""
    real = [part for part in alternatives if part.type or not part.nullable]
    types = ["object" for part in real if part.json.get("properties")] + [part.type for part in real if part.type]
    wanted = wanted or _leading(types)
    kept = [part for part in real if part.type in (wanted, None) or (part.type, wanted) == ("integer", "number")]
    united = Merged(
        dict(kept[0].json) if kept else {},
        nullable=any(part.nullable for part in alternatives),
        targets={target for part in kept for target in part.targets},
        dropped={name for name in types if name in ("object", "array") and name != wanted},
        takes_text=any(part.takes_text for part in real),
    )
    if len(kept) > 1:
        united.json = _pool([part.json for part in kept]) | ({"type": wanted} if wanted else {})
    return united


def _pool(parts: list[dict[str, Any]]) -> dict[str, Any]:
    pooled = {key: value for key, value in parts[0].items() if all(part.get(key) == value for part in parts)}
    if any("properties" in part for part in parts):
        pooled["properties"] = _join_properties([part.get("properties", {}) for part in parts], "anyOf")
    if items := [part["items"] for part in parts if isinstance(part.get("items"), dict)]:
        pooled["items"] = {"anyOf": items}
    if all("enum" in part for part in parts):
        pooled["enum"] = [choice for part in parts for choice in part["enum"]]
        titled = [part for part in parts if len(part["enum"]) == 1 and "title" in part]
        if titled:
            pooled["x-labels"] = {str(part["enum"][0]): [part["title"]] for part in titled}
    return pooled


def _join_properties(groups: list[dict[str, Any]], combinator: str) -> dict[str, Any]:
    by_name: dict[str, list[Any]] = {}
    for group in groups:
        for name, schema in group.items():
            by_name.setdefault(name, []).append(schema)
    return {name: schemas[0] if len(schemas) == 1 else {combinator: schemas} for name, schemas in by_name.items()}
