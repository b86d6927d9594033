"""Data as a Pydantic instance."""

from __future__ import annotations

import keyword
import re
from collections.abc import Iterator
from dataclasses import replace
from datetime import date, datetime, time
from typing import Any

import pydantic
from pydantic.json_schema import GenerateJsonSchema

from fieldwright.errors import FieldwrightError, Problem
from fieldwright.schemas.field import Field, write_path

_TYPES: dict[str, type] = {"string": str, "number": float, "integer": int, "boolean": bool}
_TEMPORAL: dict[str, type] = {"date": date, "time": time, "datetime": datetime}
_IN_JSON_SCHEMA = ("missing", "literal_error", "enum", "extra_forbidden", "union_tag", "frozen")
"""Faults that JSON Schema reports too, or that say only that another alternative of a union is meant."""


class DecimalsAsNumbers(GenerateJsonSchema):
    """Pydantic describes a `Decimal` as it does `float | str`, which would be filled as text."""

    def decimal_schema(self, schema: Any) -> dict[str, Any]:
        described = super().decimal_schema(schema)
        return dict(described.get("anyOf", [described])[0])


def build_model(name: str, record: Field) -> type[pydantic.BaseModel]:
    """A class with one optional, typed attribute for each of the object's fields."""
    attributes: dict[str, Any] = {}
    for child in record.children:
        empty: Any = [] if child.item else None
        default = pydantic.Field(empty, alias=child.name, description=child.description or None)
        attributes[_attribute(child.name, attributes)] = (_annotation(child), default)
    config = pydantic.ConfigDict(protected_namespaces=(), serialize_by_alias=True)
    return pydantic.create_model(name.title().replace("_", "") or "Record", __config__=config, **attributes)


def instantiate(model: Any, data: Any) -> Any:
    """The data as an instance of the class, or an error that names each value that it rejects."""
    try:
        return model.model_validate(data, strict=False)
    except pydantic.ValidationError as error:
        reasons = "; ".join(f"{write_path(each['loc']) or 'the record'}: {each['msg']}" for each in error.errors())
        raise FieldwrightError(
            f"The extracted data is not a valid {model.__name__} ({reasons}). "
            "Read `data` instead, or give those fields defaults.",
            "invalid_data",
        ) from error


def rejections(model: Any, data: Any) -> Iterator[Problem]:
    """What the class's own types and validators say against the values that were found."""
    try:
        model.model_validate(data, strict=False)
    except pydantic.ValidationError as error:
        yield from _problems(error, data)
    except Exception as error:  # A validator that counts on a value that is missing. It must not hide the others.
        yield Problem(None, "invalid_value", f"A validator of {model.__name__} failed with {error!r}.")
        for name, info in model.model_fields.items():
            if (key := info.validation_alias if isinstance(info.validation_alias, str) else name) in data:
                yield from _rejections_alone(model, name, key, data)


def _rejections_alone(model: Any, name: str, key: str, data: Any) -> Iterator[Problem]:
    try:
        model.__pydantic_validator__.validate_assignment(model.model_construct(), name, data[key], strict=False)
    except pydantic.ValidationError as error:
        for problem in _problems(error, {name: data[key]}):
            if problem.path:
                yield replace(problem, path=key + problem.path.removeprefix(name))
    except Exception:  # It is the validator that was reported already.
        return


def _problems(error: pydantic.ValidationError, data: Any) -> Iterator[Problem]:
    for fault in error.errors():
        keys, value = [], data
        for step in fault["loc"]:
            # The place also names the alternatives of unions.
            if step in (value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ()):
                keys.append(step)
                value = value[step]
        if not fault["type"].startswith(_IN_JSON_SCHEMA):
            subject = "The record" if isinstance(value, dict | list) else repr(value)
            reason = fault["msg"].removeprefix("Value error, ").rstrip(".")
            yield Problem(write_path(keys) or None, "invalid_value", f"{subject} is rejected: {reason}.")


def _annotation(field: Field) -> Any:
    if field.item:
        return list[_annotation(field.item)]  # type: ignore[misc]
    if field.type == "object":
        return build_model(field.name, field) | None
    if field.number_type or len({type(choice) for choice in field.choices}) > 1:
        return Any
    if field.type == "string" and field.kind_declared and field.kind in _TEMPORAL:
        return _TEMPORAL[field.kind] | None
    return _TYPES[field.type] | None


def _attribute(name: str, taken: dict[str, Any]) -> str:
    attribute = re.sub(r"\W", "_", name)
    if not attribute[:1].isalpha():
        attribute = f"field_{attribute}"
    while attribute in taken or keyword.iskeyword(attribute) or hasattr(pydantic.BaseModel, attribute):
        attribute += "_"
    return attribute
