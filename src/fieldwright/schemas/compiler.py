"""Turn a JSON Schema into fields and checks, and note what cannot be filled."""

from __future__ import annotations

from collections import Counter
from dataclasses import replace
from typing import Any, Literal, cast

from fieldwright.errors import Problem, SchemaError
from fieldwright.limits import Limits
from fieldwright.schemas import kinds
from fieldwright.schemas.checks import Check, parse_check
from fieldwright.schemas.field import Field, FieldType, write_path
from fieldwright.schemas.kinds import NUMERIC_KINDS, declared_kind, guess_kind, name_words
from fieldwright.schemas.merging import Merged, Merger

MAX_RECURSION = 2
"""How many times a path of fields may re-enter a definition that it is already in."""

_OWN_KEYWORDS = ("x-adjustments", "x-checks", "x-derived", "x-kind", "x-labels")
_VALIDATED_ONLY = (
    "$dynamicRef",
    "$recursiveRef",
    "additionalItems",
    "additionalProperties",
    "contains",
    "dependencies",
    "dependentSchemas",
    "else",
    "patternProperties",
    "then",
    "unevaluatedItems",
    "unevaluatedProperties",
)

_TUPLE = "A tuple is filled as a list of its first item's type, unless an LLM fills it with single values."

FieldKeys = tuple[str | None, ...]


def compile_schema(
    source: dict[str, Any], limits: Limits
) -> tuple[Field, tuple[Check, ...], tuple[str, ...], tuple[Problem, ...]]:
    """The root object, every check, the adjustments, and a note for each part that extraction leaves empty."""
    compiler = _Compiler(source, limits)
    root = compiler.root(source)
    checks = [parse_check(text, field) for field in root.walk() for text in _texts(field.json, "x-checks", field.keys)]
    return root, tuple(checks), _texts(root.json, "x-adjustments", ()), tuple(dict.fromkeys(compiler.notes))


class _Compiler:
    def __init__(self, source: dict[str, Any], limits: Limits) -> None:
        self.notes: list[Problem] = []
        self._merger = Merger(source, limits)
        self._limits = limits

    def root(self, source: dict[str, Any]) -> Field:
        merged = self._merger.merge(source)
        if merged.type not in ("object", None):
            raise SchemaError(
                f"The schema describes a value of type {merged.type}, but a result is an object. "
                'Make it a property: {"type": "object", "properties": {"NAME": <this schema>}}.'
            )
        if not merged.json.get("properties") and not any(merged.json.get(key) for key in _VALIDATED_ONLY):
            raise SchemaError(
                "The schema names no fields. List them under `properties`, "
                'as in {"type": "object", "properties": {"name": {"type": "string"}}}.'
            )
        merged.json["type"] = "object"
        merged.targets.add(id(source))
        return self._field(merged, (), None, Counter())

    def _field(self, merged: Merged, keys: FieldKeys, parent: Field | None, entered: Counter[int]) -> Field:
        self._limits.enforce("max_schema_depth", len(keys), "The depth of the schema")
        field = _describe(merged, keys, parent)
        self._note_unfilled(merged, keys, is_map=field.type == "object" and self._entry(field) is not None)
        entered = entered + Counter(merged.targets)
        if field.type == "object":
            return replace(field, children=self._children(field, entered), entry=self._entry(field))
        if field.type == "array":
            return replace(field, item=self._item(field, entered), positions=self._positions(field))
        return field

    def _children(self, parent: Field, entered: Counter[int]) -> tuple[Field, ...]:
        properties = parent.json.get("properties", {})
        if not properties and not self._entry(parent):
            self._note(parent.keys, "This object names no properties, so it stays empty.")
        nodes = {name: node for name, node in properties.items() if node is not False}
        children = (self._inner(node, (*parent.keys, name), parent, entered) for name, node in nodes.items())
        return tuple(child for child in children if child)

    def _entry(self, parent: Field) -> Field | None:
        """A map is filled where it stands in no list and its values are single ones."""
        values = parent.json.get("additionalProperties")
        if None in parent.keys or not (
            isinstance(values, dict) or (values is True and not parent.json.get("properties"))
        ):
            return None
        entry = _describe(self._merger.merge(values), (*parent.keys, "*"), parent)
        return None if entry.type in ("object", "array") else entry

    def _positions(self, parent: Field) -> tuple[Field, ...]:
        items = parent.json.get("prefixItems") or parent.json.get("items")
        nodes = items if isinstance(items, list) else []
        positions = [_describe(self._merger.merge(node), (*parent.keys, None), parent) for node in nodes]
        return () if any(each.type in ("object", "array") for each in positions) else tuple(positions)

    def _item(self, parent: Field, entered: Counter[int]) -> Field:
        items = parent.json.get("prefixItems") or parent.json.get("items", {})
        if isinstance(items, list):
            self._note(parent.keys, _TUPLE)
            items = items[0] if items else {}
        keys = (*parent.keys, None)
        return self._inner(items, keys, parent, entered) or Field(parent.name, write_path(keys), keys, "object")

    def _inner(self, node: Any, keys: FieldKeys, parent: Field, entered: Counter[int]) -> Field | None:
        merged = self._merger.merge(node)
        if merged.targets & entered.keys() and entered.total() - len(entered) >= MAX_RECURSION:
            message = f"A recursive definition is followed {MAX_RECURSION} times, so this field is not filled."
            self.notes.append(Problem(write_path(keys), "recursion_cut", message))
            return None
        return self._field(merged, keys, parent, entered)

    def _note_unfilled(self, merged: Merged, keys: FieldKeys, *, is_map: bool) -> None:
        for keyword, value in merged.json.items():
            if is_map and keyword == "additionalProperties":
                continue
            if keyword in _VALIDATED_ONLY and value and value is not True:
                self._note(keys, f"`{keyword}` is validated, but nothing is extracted from it. Use `properties`.")
            elif keyword == "x-adjustments" and keys:
                self._note(keys, "`x-adjustments` has an effect only on the root object.")
            elif keyword.startswith("x-") and keyword not in _OWN_KEYWORDS:
                self._note(keys, f"`{keyword}` has no effect. The known extensions are {', '.join(_OWN_KEYWORDS)}.")
        if merged.json.get("format") == "duration":
            self._note(keys, "Durations are kept as written, which `format: duration` forbids. Use `x-kind` instead.")
        for name in sorted(merged.dropped):
            self._note(keys, f"This union is filled as {merged.type}, never as {name}.")

    def _note(self, keys: FieldKeys, message: str) -> None:
        self.notes.append(Problem(write_path(keys) or None, "unsupported_keyword", message))


def _describe(merged: Merged, keys: FieldKeys, parent: Field | None) -> Field:
    """The field without what lies inside it."""
    json, path = merged.json, write_path(keys)
    holder = parent if parent and parent.type == "array" else None
    name = next((key for key in reversed(keys) if key is not None), "")
    description = str(json.get("description") or (holder.description if holder else ""))
    field_type = cast(FieldType, merged.type or "string")
    hints = {**_inherited(holder), **json}
    kind = declared_kind(hints, field_type, path, description)
    labels, choice_labels = _labels(hints, keys)
    title = json.get("title")
    if isinstance(title, str) and keys and not merged.targets and name_words(title) != name_words(name):
        labels = (title, *labels)
    number_type: Literal["number", "integer"] | None = None
    guessed = guess_kind(name, description, field_type)
    if merged.takes_text and field_type in ("number", "integer") and (kind or guessed) != "amount":
        number_type, field_type = field_type, "string"
        guessed = guess_kind(name, description, field_type)
    return Field(
        name=name,
        path=path,
        keys=keys,
        type=field_type,
        kind=kind or guessed,
        # A number that is wanted as a string stays as it is written.
        kind_declared=kind is not None and not (field_type == "string" and kind in NUMERIC_KINDS),
        is_strict=kind is not None or guess_kind(name, "", field_type) == guessed,
        is_money=kinds.is_money(name, kind),
        is_limit=kinds.is_limit(name, description),
        tense=kinds.tense(name, *labels[:1], description) if kind in ("date", "datetime") else None,
        number_type=number_type,
        description=description,
        labels=labels,
        choices=tuple(dict.fromkeys(c for c in json.get("enum", ()) if isinstance(c, str | int | float))),
        choice_labels=choice_labels,
        derived=hints.get("x-derived") is True,
        required=parent is not None and holder is None and name in parent.json.get("required", ()),
        nullable=merged.nullable,
        json=json,
    )


def _inherited(holder: Field | None) -> dict[str, Any]:
    stated = holder.json if holder else {}
    return {keyword: stated[keyword] for keyword in ("x-derived", "x-kind", "x-labels") if keyword in stated}


def _labels(json: dict[str, Any], keys: FieldKeys) -> tuple[tuple[str, ...], dict[str, tuple[str, ...]]]:
    """Captions, and other wordings of each choice. A list may hold both: captions, and one map of choices."""
    stated = json.get("x-labels", [])
    entries = stated if isinstance(stated, list) else [stated]
    wordings = {choice: _texts(entry, choice, keys) for entry in entries if isinstance(entry, dict) for choice in entry}
    captions = [entry for entry in entries if not isinstance(entry, dict)]
    return _texts({"x-labels": captions}, "x-labels", keys), wordings


def _texts(json: Any, keyword: str, keys: FieldKeys) -> tuple[str, ...]:
    stated = json.get(keyword, [])
    texts = stated if isinstance(stated, list) else [stated]
    if not all(isinstance(text, str) for text in texts):
        raise SchemaError(f"`{keyword}` of {write_path(keys) or 'the schema'} is not text. Give a list of strings.")
    return tuple(texts)
