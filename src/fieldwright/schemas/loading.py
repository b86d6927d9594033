"""Tell the schema notations apart and turn each into JSON Schema."""

from __future__ import annotations

import json
import re
from collections.abc import Mapping
from dataclasses import replace
from functools import cache
from pathlib import Path
from types import UnionType
from typing import TYPE_CHECKING, Any

from fieldwright.errors import FormatError, SchemaError
from fieldwright.limits import DEFAULT_LIMITS, Limits
from fieldwright.schemas.annotations import is_annotation, members, name_of
from fieldwright.schemas.compiler import compile_schema
from fieldwright.schemas.schema import Schema
from fieldwright.schemas.shorthand import expand_shorthand
from fieldwright.schemas.validation import Validator

if TYPE_CHECKING:
    from fieldwright.schemas.instances import Model

SchemaSpec = Schema | str | Path | Mapping[str, Any] | type | UnionType

_BUILTIN_FOLDER = Path(__file__).with_name("builtin")
_FILE_FORMATS = {".json": "json", ".yaml": "yaml", ".yml": "yaml"}
_UNNAMED = "custom"


@cache
def builtin_names() -> tuple[str, ...]:
    """The names of the schemas that ship with Fieldwright."""
    return tuple(sorted(path.stem for path in _BUILTIN_FOLDER.glob("*.json")))


def load_schema(spec: SchemaSpec, *, trusted: bool = True, limits: Limits = DEFAULT_LIMITS) -> Schema:
    """Load a built-in name, a JSON Schema (as data, text or a file), a Python type or shorthand.

    A spec that is not `trusted` came from someone else, and is never taken for a file.
    """
    if isinstance(spec, Schema):
        return spec
    if isinstance(spec, Mapping):
        return _from_data(spec, limits)
    if isinstance(spec, str) and not names_a_file(spec):
        return _from_text(spec.removeprefix("\ufeff").strip(), limits)
    if isinstance(spec, str | Path):
        if not trusted:
            raise SchemaError("A schema file cannot be named here. Give a schema's name, or the JSON Schema itself.")
        return _from_file(Path(spec), limits)
    if is_annotation(spec):
        return _from_class(spec, limits)
    what = f"The class {spec.__name__}" if isinstance(spec, type) else f"A value of type {type(spec).__name__}"
    raise SchemaError(
        f"{what} is not a schema. Give a built-in name, a JSON Schema, "
        "a Pydantic class, a dataclass, a TypedDict, or shorthand such as 'name, age int'."
    )


def load_union(spec: SchemaSpec, limits: Limits) -> list[Schema]:
    """A schema for each class of a union. A constant that tells them apart is known without being read."""
    schemas = [load_schema(each, limits=limits) for each in members(spec)]
    constants = [{each.name: each.choices[0] for each in schema.fields if len(each.choices) == 1} for schema in schemas]
    tags = [name for name in constants[0] if len({own[name] for own in constants if name in own}) == len(schemas) > 1]
    return [
        replace(schema, _tags={name: own[name] for name in tags}) if tags else schema
        for schema, own in zip(schemas, constants, strict=True)
    ]


def names_a_file(spec: str) -> bool:
    return "\n" not in spec and spec.lower().endswith(tuple(_FILE_FORMATS))


@cache
def _builtin(name: str) -> Schema:
    source = json.loads((_BUILTIN_FOLDER / f"{name}.json").read_bytes())
    return Schema(name, source, *compile_schema(source, DEFAULT_LIMITS), Validator(source))


def _from_text(text: str, limits: Limits) -> Schema:
    if text in builtin_names():
        return _builtin(text)
    limits.enforce("max_schema_bytes", len(text), "The size of the schema")
    if text.startswith(("{", "[")):
        return _from_data(_parse(text, "json", "The schema"), limits)
    if not re.search(r"[\s,]", text):
        raise SchemaError(
            f"There is no schema named {text[:80]!r}. Use one of {', '.join(builtin_names())}, "
            "a JSON Schema, or shorthand such as 'name, age int' (a lone field needs its type: 'name str').",
            "unknown_schema",
        )
    return _from_data(expand_shorthand(text), limits)


def _from_file(path: Path, limits: Limits) -> Schema:
    from fieldwright.documents import decode

    try:
        limits.enforce("max_schema_bytes", path.stat().st_size, f"The size of {path}")
        text = decode(path.read_bytes())
    except OSError as error:
        raise SchemaError(f"The schema file {path} cannot be read: {error.strerror}. Check the path.") from error
    source = _parse(text, _FILE_FORMATS.get(path.suffix.lower(), "json"), f"The schema file {path}")
    return _from_data(source, limits, name=path.stem.removesuffix(".schema"))


def _parse(text: str, format: Any, what: str) -> Any:
    from fieldwright.formats import loads

    try:
        return loads(text, format)
    except FormatError as error:
        raise SchemaError(f"{what} does not parse. {error}") from error


def _from_class(annotation: Any, limits: Limits) -> Schema:
    from pydantic import PydanticUserError

    from fieldwright.schemas.instances import Model

    try:
        model = Model(annotation)
    except (PydanticUserError, NameError) as error:
        raise SchemaError(
            f"The class {name_of(annotation)} has no JSON Schema: {str(error).splitlines()[0].rstrip('.')}. "
            "Give its fields types that JSON can hold."
        ) from error
    return _from_data(model.json, limits, name=model.name, model=model)


def _from_data(data: Any, limits: Limits, *, name: str | None = None, model: Model | None = None) -> Schema:
    if not isinstance(data, Mapping):
        raise SchemaError('A JSON Schema is an object, such as {"type": "object", "properties": {"name": {}}}.')
    _enforce_size(data, limits)
    try:
        source = json.loads(json.dumps(dict(data), allow_nan=False))
    except (TypeError, ValueError) as error:
        raise SchemaError(f"The schema is not JSON data: {error}. Use only what JSON can hold.") from error
    validator = Validator(source)
    validator.verify()
    title = source.get("title")
    name = name or (title if isinstance(title, str) and title else _UNNAMED)
    return Schema(name, source, *compile_schema(source, limits), validator, model)


def _enforce_size(data: Mapping[str, Any], limits: Limits) -> None:
    """Measure without recursion and stop at the limit, since the data may share parts or contain itself."""
    size = 0
    pending: list[tuple[Any, int]] = [(data, 0)]
    while pending:
        value, nesting = pending.pop()
        size += 2 + (len(value) if isinstance(value, str) else 0)
        limits.enforce("max_schema_bytes", size, "The size of the schema")
        # One level of fields takes two of JSON: `properties`, and the property.
        limits.enforce("max_schema_depth", nesting // 2, "The depth of the schema")
        if isinstance(value, Mapping):
            pending += [(inner, nesting + 1) for pair in value.items() for inner in pair]
        elif isinstance(value, list | tuple):
            pending += [(inner, nesting + 1) for inner in value]
