"""Data as a Pydantic instance."""

from __future__ import annotations

import keyword
import re
from datetime import date, datetime, time
from typing import Any

import pydantic

from fieldwright.errors import FieldwrightError
from fieldwright.schemas.field import Field, write_path

_TYPES: dict[str, type] = {"string": str, "number": float, "integer": int, "boolean": bool}
_TEMPORAL: dict[str, type] = {"date": date, "time": time, "datetime": datetime}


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


def _annotation(field: Field) -> Any:
    if field.item:
        return list[_annotation(field.item)]  # type: ignore[misc]
    if field.type == "object":
        return build_model(field.name, field) | None
    if len({type(choice) for choice in field.choices}) > 1:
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
