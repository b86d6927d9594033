"""Asks for part of a document, as a user who has not seen it would."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from training.generator.topics import Topic, TopicField
from training.generator.writer import Case, Writer

_JSON_TYPES: dict[str, dict[str, Any]] = {
    "integer": {"type": "integer"},
    "number": {"type": "number"},
    "boolean": {"type": "boolean"},
    "list": {"type": "array", "items": {"type": "string"}},
    "date": {"type": "string", "format": "date"},
    "time": {"type": "string", "x-kind": "time"},
}
_NAME_PARTS = [("first_name", "last_name"), ("first_name", "last_name"), ("given_name", "surname")]


@dataclass(frozen=True, slots=True)
class _Property:
    name: str
    schema: dict[str, Any]
    value: Any


def inline_case(writer: Writer, topic: Topic, text: str, fields: Sequence[TopicField]) -> Case:
    """A case that asks for some of these fields, mostly ones that the text states."""
    fields = [field for field in fields if writer.settled(field.key)]
    share = writer.rng.choice([0.4, 0.7, 0.9, 1])
    asked = [field for field in fields if writer.chance(share if field.key in writer.labels else share * 0.6)]
    asked = asked or [writer.rng.choice(fields)]
    if writer.chance(0.5):
        writer.rng.shuffle(asked)
    described = writer.chance(0.5)
    people = [field for field in topic.fields if field.type == "person"]
    subject = people[0] if people == [topic.fields[0]] else None
    properties = [part for field in asked for part in _properties(writer, field, described, split=field is subject)]
    if "rows" in writer.labels and writer.chance(0.85):
        properties.append(_rows(writer, topic, described))
    if writer.chance(0.3):
        properties = _nest(properties)
    whole = _object("", properties, camel=writer.chance(0.15))
    return {"input": text, "schema": whole.schema, "expected": whole.value, "group": topic.name}


def _schema(writer: Writer, field: TopicField, described: bool) -> dict[str, Any]:
    schema = dict(_JSON_TYPES.get(field.type, {"type": "string"}))
    if field.type == "enum":
        schema["enum"] = list(field.choices)
    elif field.type == "email" and writer.chance(0.3):
        schema["format"] = "email"
    if described:
        text = field.description
        as_sentence = field.type != "boolean" and writer.chance(0.5)
        schema["description"] = f"The {text[0].lower()}{text[1:]}." if as_sentence else text
    return schema


def _properties(writer: Writer, field: TopicField, described: bool, *, split: bool) -> list[_Property]:
    value = writer.labels.get(field.key)
    if split and value and value.count(" ") == 1 and writer.chance(0.3):
        names = writer.rng.choice(_NAME_PARTS)
        return [_Property(name, {"type": "string"}, part) for name, part in zip(names, value.split(), strict=True)]
    schema = _schema(writer, field, described)
    if field.type in ("date", "time") and field.key in writer.facts and writer.chance(0.25):
        # Asked for as a plain string, it stays as written.
        schema = {key: schema[key] for key in ("type", "description") if key in schema}
        value = value and writer.facts[field.key].text
    return [_Property(field.name(writer), schema, value)]


def _rows(writer: Writer, topic: Topic, described: bool) -> _Property:
    names = {column.key: column.name(writer) for column in topic.columns}
    item = {names[column.key]: _schema(writer, column, described) for column in topic.columns}
    rows = [{names[key]: value for key, value in row.items()} for row in writer.labels["rows"]]
    schema = {"type": "array", "items": {"type": "object", "properties": item}}
    return _Property(topic.phrases["rows"].split()[0], schema, rows)


def _nest(properties: list[_Property]) -> list[_Property]:
    """Gather `sender_name` and `sender_city` into an object `sender`."""
    owners = Counter(part.name.partition("_")[0] for part in properties if "_" in part.name)
    for owner in [name for name, count in owners.items() if count > 1 and name not in ("is", "has", "num", "number")]:
        inside = [part for part in properties if part.name.startswith(f"{owner}_")]
        if all(part.name != owner for part in properties):
            children = [_Property(part.name.partition("_")[2], part.schema, part.value) for part in inside]
            properties = [*(part for part in properties if part not in inside), _object(owner, children)]
    return properties


def _object(name: str, properties: list[_Property], *, camel: bool = False) -> _Property:
    named = {_camel(part.name) if camel else part.name: part for part in properties}
    schema = {"type": "object", "properties": {key: part.schema for key, part in named.items()}}
    return _Property(name, schema, {key: part.value for key, part in named.items()})


def _camel(name: str) -> str:
    first, *rest = name.split("_")
    return first + "".join(word.capitalize() for word in rest)
