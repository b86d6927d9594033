"""Data as an instance of the user's type, or of a class that is built for the schema."""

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
from fieldwright.schemas.annotations import ITEMS, name_of, portable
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


class Model:
    """A Python type, with its JSON Schema and its validators."""

    def __init__(self, annotation: Any) -> None:
        self.annotation, self.name = annotation, name_of(annotation)
        self._adapter: pydantic.TypeAdapter[Any] = pydantic.TypeAdapter(portable(annotation))
        self.json = self._adapter.json_schema(schema_generator=DecimalsAsNumbers)
        forms = [self.json, *self.json.get("anyOf", ())]
        self.is_list = any(form.get("type") == "array" for form in forms)
        self.may_be_none = {"type": "null"} in forms
        if self.is_list:
            fields: dict[str, Any] = {ITEMS: (portable(annotation), ...)}
            self._adapter = pydantic.TypeAdapter(pydantic.create_model(self.name, **fields))
            self.json = self._adapter.json_schema(schema_generator=DecimalsAsNumbers)

    def __reduce__(self) -> tuple[type[Model], tuple[Any]]:
        return Model, (self.annotation,)

    def instance(self, data: Any) -> Any:
        """The data as a value of the type, or an error that names each value that it rejects."""
        try:
            value = self._adapter.validate_python(data, strict=False)
        except pydantic.ValidationError as error:
            faults = (f"{write_path(each['loc']) or 'the record'}: {each['msg']}" for each in error.errors())
            raise FieldwrightError(
                f"The extracted data is not a valid {self.name} ({'; '.join(faults)}). "
                "Read `data` instead, or give those fields defaults.",
                "invalid_data",
            ) from error
        return getattr(value, ITEMS) if self.is_list else value

    def rejections(self, data: Any) -> Iterator[Problem]:
        """What the type's own validators say against the values that were found."""
        try:
            self._adapter.validate_python(data, strict=False)
        except pydantic.ValidationError as error:
            yield from _problems(error, data)
        except Exception as error:  # A validator that counts on a value that is missing. It must not hide the others.
            yield Problem(None, "invalid_value", f"A validator of {self.name} failed with {error!r}.")
            for name, info in getattr(self.annotation, "model_fields", {}).items():
                if (key := info.validation_alias if isinstance(info.validation_alias, str) else name) in data:
                    yield from _rejections_alone(self.annotation, name, key, data)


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
