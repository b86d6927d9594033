"""What workers do for a reviewer: describe a document's form, and make and check corrections."""

import sys
from collections.abc import Iterable
from copy import deepcopy
from dataclasses import asdict
from typing import Any

from fieldwright.batch.lines import identity
from fieldwright.engines.tables import unbalanced
from fieldwright.errors import FieldwrightError, UsageError
from fieldwright.extraction.result import WRONG_TYPE
from fieldwright.limits import Limits
from fieldwright.schemas import Field, Schema
from fieldwright.schemas.field import Keys, write_path
from fieldwright.server.form import Change, Node, apply, data_of, form_of, spans_of
from fieldwright.server.schemas import NamedSchema, compiled
from fieldwright.server.store.records import Json, Review, Status, Stored

_PYTHON_TYPES: dict[str, tuple[type, ...]] = {
    "string": (str,),
    "number": (int, float),
    "integer": (int,),
    "boolean": (bool,),
    "object": (dict,),
    "array": (list,),
}


def describe(stored: Stored, limits: Limits) -> Json:
    """The schema's fields with references and unions resolved, and the form. An open map has the data's keys."""
    records = [stored.result and stored.result["data"], stored.data]
    return {"outline": outline(stored.schema, limits, records), "form": stored.result and _form(stored)}


def outline(schema: NamedSchema, limits: Limits, records: list[Json | None]) -> list[Json]:
    fields: list[Json] = _describe(compiled(schema, limits).root, records)["children"]
    return fields


def changed(stored: Stored, limits: Limits, changes: list[Change]) -> Review | None:
    """The document after these changes, or None if it has them already."""
    schema, before = compiled(stored.schema, limits), _form(stored)
    form = deepcopy(before)
    for change in changes:
        _vet(change, schema.root)
        apply(form, change)
    if form == before:
        return None
    if stored.summary.status == "approved":
        raise FieldwrightError("The document has been approved. Reopen it first.", "wrong_status")
    return _review(stored, schema, "review", form, _completed(data_of(form), schema.root, ()))


def replaced(stored: Stored, limits: Limits, status: Status, fields: Json, spans: Json | None) -> Review:
    """The document with these top-level fields. The rows of the others keep their ids."""
    schema, old, current = compiled(stored.schema, limits), _form(stored)["fields"], stored.data or {}
    data = _completed(current | fields, schema.root, ())
    form = form_of(data, _result(stored)["data"], spans or {})
    if spans is None:
        form["fields"] |= {name: node for name, node in old.items() if data.get(name) == current.get(name)}
    return _review(stored, schema, status, form, data)


def fits(value: Any, field: Field) -> bool:
    if isinstance(value, int | float) and not abs(value) <= sys.float_info.max:
        return False
    types = _PYTHON_TYPES[field.type] + _PYTHON_TYPES.get(field.number_type or "", ())
    return type(value) in types or value in field.choices


def _result(stored: Stored) -> Json:
    if stored.result is None:
        raise FieldwrightError(
            f"The document is {stored.summary.status}, so it has no data yet. Wait, or extract it again.",
            "wrong_status",
        )
    return stored.result


def _form(stored: Stored) -> Node:
    return stored.form or form_of(stored.data, _result(stored)["data"], stored.spans)


def _vet(change: Change, root: Field) -> None:
    field = root
    for key in change.keys:
        if not (inner := _children(field, [key]).get(key) if isinstance(key, str) else field.item):
            raise _unknown(change.keys)
        field = inner
    if field.type in ("object", "array") if change.action == "set" else isinstance(change.keys[-1], str):
        raise UsageError(
            f"`{change.action}` does not apply to {write_path(change.keys)[:80]}. Set a value, or name a row's id.",
            "invalid_value",
        )
    _completed(change.value, field, change.keys)


def _review(stored: Stored, schema: Schema, status: Status, form: Node, data: Json) -> Review:
    result = _result(stored)
    errors, is_corrected = result["validation_errors"], data != result["data"]
    if is_corrected:
        # An edit mends values and overrules a refusal. What no check sees, such as an unread part, still holds.
        checked = _problems(schema, result["data"])
        unseen = (error for error in errors if not error["path"] and error not in checked)
        # A sum that the document explains, as by a discount, is no error while its terms stay as they were.
        reported = {error["path"] for error in errors}
        explained = [each for each in checked if each["code"] == "check_failed" and each["path"] not in reported]
        errors = [error for error in unseen if error["code"] != WRONG_TYPE]
        errors += (each for each in _problems(schema, data) if each not in explained)
    line = {"data": data, "validation_errors": errors, "part": result.get("part")}
    keys = identity(line, schema, stored.file_digest)
    return Review(status, data if is_corrected else None, spans_of(form), errors, keys, form)


def _problems(schema: Schema, data: Json) -> list[Json]:
    return [*map(asdict, (*schema.validate(data), *schema.failed_checks(data), *unbalanced(schema, data)))]


def _unknown(keys: Keys) -> UsageError:
    return UsageError(f"The schema has no field {write_path(keys)[:160]!r}. Leave it out.", "invalid_value")


def _describe(field: Field, values: list[Any]) -> dict[str, Any]:
    objects = [value for value in values if isinstance(value, dict)]
    items = [item for value in values if isinstance(value, list) for item in value]
    children = _children(field, (key for each in objects for key in each))
    return {
        "name": field.name,
        "path": field.path,
        "type": field.type,
        "kind": field.kind,
        "description": field.description,
        "choices": list(field.choices),
        "children": [
            _describe(child, [each.get(key) for each in objects]) | {"name": key} for key, child in children.items()
        ],
        "item": field.item and _describe(field.item, items),
    }


def _children(field: Field, keys: Iterable[str]) -> dict[str, Field]:
    named = {child.name: child for child in field.children}
    return named | {key: field.entry for key in keys if field.entry and key not in named}


def _completed(value: Any, field: Field, keys: Keys) -> Any:
    """The value with every field present. Only a wrong name or type is refused."""
    if value is not None and not fits(value, field):
        raise UsageError(f"{write_path(keys)} is not of the type {field.type}. Give that, or null.", "invalid_value")
    if field.item:
        return [_completed(item, field.item, (*keys, index)) for index, item in enumerate(value or [])]
    # JavaScript writes 7020.0 as 7020.
    if field.type == "number" and type(value) is int and float(value) == value:
        return float(value)
    if field.type != "object":
        return value
    given = value or {}
    children = _children(field, given)
    if unknown := given.keys() - children.keys():
        raise _unknown((*keys, min(unknown)))
    whole = {key: _completed(given.get(key), child, (*keys, key)) for key, child in children.items()}
    return {key: inner for key, inner in whole.items() if inner is not None or children[key] is not field.entry}
