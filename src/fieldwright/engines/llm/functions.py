"""A schema's fields as functions that every provider accepts.

A function uses only what all strict modes share: closed objects whose properties are all required, nullable values,
lists and enums. So a model is never forced to invent a required value. Other constraints become words in the
description, and the answer is validated against the original schema.
"""

from __future__ import annotations

import json
import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

from fieldwright.models.llm.providers import Provider
from fieldwright.models.llm.tokens import estimate_tokens
from fieldwright.schemas import Field, Schema
from fieldwright.values import KINDS

_MAX_OBJECT_DEPTH = 4
_MAX_CHOICES = 250
_MAX_CHOICES_IN_ALL = 1_000
_MAX_NAME = 64
_CONSTRAINTS = (
    *("pattern", "minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf"),
    *("minLength", "maxLength", "minItems", "maxItems", "uniqueItems"),
)
_MOST_LABELS, _MANY_LABELS, _MOST_EXAMPLES = 12, 3, 5
"""A field with more labels than the most has them in many languages, which a model knows. It is given the first few."""
KEY, VALUE = "key", "value"
_SUMMARY_NAME = re.compile(r"summary|synopsis|overview|tl_?dr", re.IGNORECASE)
_SUMMARY_WORDING = re.compile(r"\b(summar(y|i[sz]e)|paraphrase|own words)", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Parameter:
    """A field under the name that the model knows it by."""

    name: str
    field: Field
    members: tuple[Parameter, ...] = ()
    item: Parameter | None = None


@dataclass(frozen=True, slots=True)
class Function:
    """One call's worth of questions."""

    questions: tuple[Field, ...]
    root: Parameter
    json_schema: dict[str, Any]

    @property
    def tokens(self) -> int:
        return estimate_tokens(json.dumps(self.json_schema, ensure_ascii=False))


@lru_cache(maxsize=256)
def asked_root(schema: Schema) -> Field:
    """The root with each map as a list of keys and values, since no strict mode has open objects."""
    return _with_pairs(schema.root)


def _with_pairs(field: Field) -> Field:
    if field.type != "object":
        return field
    children = tuple(map(_with_pairs, field.children))
    if not (entry := field.entry):
        return replace(field, children=children)
    is_whole = bool(field.keys) and not children
    keys = field.keys if is_whole else entry.keys
    key = Field(KEY, f"{entry.path}.{KEY}", (*keys, None, KEY), "string", description="Its name", derived=True)
    pair = Field(
        "", entry.path, (*keys, None), "object", children=(key, replace(entry, name=VALUE, keys=(*keys, None, VALUE)))
    )
    pairs = replace(field, keys=keys, type="array", children=(), item=pair)
    if is_whole:
        return pairs
    others = replace(pairs, name="other_entries", path=entry.path, description="All that has no field of its own")
    return replace(field, children=(*children, others), entry=None)


def questions_of(field: Field) -> Iterator[Field]:
    """The parts of an object that can be asked for on their own: its single values and its outermost lists."""
    for child in field.children:
        if child.type == "object":
            yield from questions_of(child)
        elif _leaves(child):
            yield child


def is_judgement(field: Field) -> bool:
    """Whether the value is worked out rather than copied, so that it need not be written in the document."""
    if field.derived or field.choices or field.type == "boolean":
        return True
    is_summary = _SUMMARY_NAME.search(field.name) or _SUMMARY_WORDING.search(field.description)
    return field.type == "string" and not field.kind_declared and bool(is_summary)


def is_summary(field: Field) -> bool:
    """Whether the value is a judgement in the model's own words."""
    return field.type == "string" and not field.choices and is_judgement(field)


def plan_functions(root: Field, questions: Sequence[Field], provider: Provider, tokens: int) -> list[Function]:
    """Functions that cover the questions, each within the provider's limits and, where it can be, the token budget."""
    groups: list[list[Field]] = []
    room = (0, 0, 0)
    for question in questions:
        leaves = _leaves(question)
        size = (len(leaves), _count_choices(leaves), build_function(root, [question], provider).tokens)
        if not groups or any(needed > left for needed, left in zip(size, room, strict=True)):
            groups.append([])
            room = (provider.max_values, _MAX_CHOICES_IN_ALL, tokens)
        groups[-1].append(question)
        room = (room[0] - size[0], room[1] - size[1], room[2] - size[2])
    return [build_function(root, group, provider) for group in groups]


def build_function(root: Field, questions: Sequence[Field], provider: Provider) -> Function:
    """The one function for these questions.

    A list cannot be split between calls. If it alone is past a limit, its values are asked for as plain strings.
    """
    wanted = {question.keys[:length] for question in questions for length in range(len(question.keys) + 1)}
    leaves = [leaf for question in questions for leaf in _leaves(question)]
    as_strings = len(leaves) > provider.max_values or _count_choices(leaves) > _MAX_CHOICES_IN_ALL
    parameter = _parameter("", root, wanted, provider, 0)
    return Function(tuple(questions), parameter, _object_schema(parameter, as_strings))


def _leaves(field: Field) -> list[Field]:
    return [inner for inner in field.walk() if inner.type not in ("object", "array")]


def _count_choices(leaves: Sequence[Field]) -> int:
    return sum(len(leaf.choices) + 1 for leaf in leaves if 0 < len(leaf.choices) <= _MAX_CHOICES)


def _parameter(name: str, field: Field, wanted: Collection[object], provider: Provider, depth: int) -> Parameter:
    if field.item:
        return Parameter(name, field, item=_parameter("", field.item, wanted, provider, depth + 1))
    members: dict[str, Parameter] = {}
    for label, child in _members(field, wanted, depth):
        if provider.ascii_names:
            label = re.sub(r"[^A-Za-z0-9_.-]", "_", label)[-_MAX_NAME:]
        if not label or label in members:
            label = f"{label[: _MAX_NAME - 8]}-{len(members)}"
        members[label] = _parameter(label, child, wanted, provider, depth + 1)
    return Parameter(name, field, tuple(members.values()))


def _members(field: Field, wanted: Collection[object], depth: int) -> Iterator[tuple[str, Field]]:
    """The wanted children. Providers limit nesting, so deep objects give theirs up to their parent."""
    for child in field.children:
        if not (_leaves(child) if None in child.keys else child.keys in wanted):
            continue
        if child.type == "object" and depth >= _MAX_OBJECT_DEPTH:
            yield from ((f"{child.name}.{name}", inner) for name, inner in _members(child, wanted, depth))
        else:
            yield child.name, child


def _object_schema(parameter: Parameter, as_strings: bool) -> dict[str, Any]:
    properties = {
        member.name: {**_schema(member, as_strings, nullable=True), **_described(member, as_strings)}
        for member in parameter.members
    }
    return {"type": "object", "properties": properties, "required": list(properties), "additionalProperties": False}


def _schema(parameter: Parameter, as_strings: bool, *, nullable: bool) -> dict[str, Any]:
    field = parameter.field
    if field.positions:
        types = sorted({"string" if as_strings else each.type for each in field.positions})
        return {"type": "array", "items": {"anyOf": [{"type": each} for each in types]}}
    if parameter.item:
        return {"type": "array", "items": _schema(parameter.item, as_strings, nullable=False)}
    if field.type == "object":
        return _object_schema(parameter, as_strings)
    if as_strings:
        return {"type": "string"}
    if _is_enum(field):
        choices = {"type": "string", "enum": list(field.choices)}
        return {"anyOf": [choices, {"type": "null"}]} if nullable else choices
    return {"type": [field.type, "null"] if nullable else field.type}


def _is_enum(field: Field) -> bool:
    return 0 < len(field.choices) <= _MAX_CHOICES and all(isinstance(choice, str) for choice in field.choices)


def _described(parameter: Parameter, as_strings: bool) -> dict[str, str]:
    field = parameter.field
    value = field.item or field
    stated = {**value.json, **field.json}
    hints = [f"{keyword} {stated[keyword]}" for keyword in _CONSTRAINTS if keyword in stated]
    if labels := list(dict.fromkeys([*field.labels, *value.labels])):
        hints.append(f"captioned {' / '.join(labels if len(labels) <= _MOST_LABELS else labels[:_MANY_LABELS])}")
    hints += (f"{choice}: {' / '.join(labels[:_MOST_LABELS])}" for choice, labels in value.choice_labels.items())
    if isinstance(examples := stated.get("examples"), list):
        hints.append(f"such as {json.dumps(examples[:_MOST_EXAMPLES], ensure_ascii=False, default=str)[1:-1]}")
    if field.positions:
        hints.append(f"in order: {', '.join(each.description or each.type for each in field.positions)}")
    if not parameter.name.endswith(field.name):
        hints.append(f"named {field.name}")
    if value.kind_declared and (form := KINDS[value.kind].form):
        hints.append(form)
    if value.choices and (as_strings or not _is_enum(value)):
        hints.append(f"one of {json.dumps(value.choices, ensure_ascii=False)}")
    if value.derived and field.name != KEY:
        hints.append("work it out from the document")
    if as_strings and field.type not in ("object", "array"):
        hints.append(f"a {field.type}, or empty if not stated")
    wording = dict.fromkeys(filter(None, (field.description, value.description)))
    description = " ".join([*wording, f"({'; '.join(hints)})" if hints else ""]).strip()
    return {"description": description} if description else {}
