"""A schema that is a list of documents, such as `invoices: list[Invoice]`."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import replace

from fieldwright.errors import Problem, SchemaError
from fieldwright.extraction.result import Result
from fieldwright.models import meaning
from fieldwright.models.usage import Usage
from fieldwright.parts.document_types import OTHER, TYPES
from fieldwright.parts.titles import type_named
from fieldwright.parts.wording import listed
from fieldwright.schemas import Schema, load_schema


def item_schema(schema: Schema) -> Schema | None:
    """The schema of each document, if the only field is a list that is named for a type of document."""
    only = schema.fields[0] if len(schema.fields) == 1 else None
    if not (only and only.item and only.item.children):
        return None
    title = str(only.item.json.get("title", ""))
    names = [name for name in (title, only.name) if type_named(meaning.words(name)) in set(TYPES) - {OTHER}]
    if not names and listed("any_document").isdisjoint(meaning.words(only.name)[-1:]):
        return None
    shared: dict[str, object] = {key: schema.json[key] for key in ("$defs", "definitions") if key in schema.json}
    try:
        return load_schema({**only.item.json, **shared, "type": "object", "title": (*names, title or only.name)[0]})
    except SchemaError:  # It refers to a place in the outer schema.
        return None


def collected(schema: Schema, results: Sequence[Result], text: str) -> Result:
    """One result, with an item for each of these. Their evidence must point into this text."""
    name = schema.fields[0].name
    data = {name: [result.data for result in results]}

    def inside(at: int, path: str | None) -> str:
        return f"{name}[{at}].{path}" if path else f"{name}[{at}]"

    def moved(lists: list[list[Problem]]) -> list[Problem]:
        return [replace(each, path=inside(at, each.path)) for at, some in enumerate(lists) for each in some]

    errors = moved([result.validation_errors for result in results])
    reported = {error.path for error in errors}
    errors += [each for each in [*schema.validate(data), *schema.failed_checks(data)] if each.path not in reported]
    numbered = list(enumerate(results))
    return Result(
        schema=schema.name,
        data=data,
        confidence=round(math.prod(result.confidence for result in results), 4),
        calibrated=all(result.calibrated for result in results),
        fields={inside(at, path): found for at, result in numbered for path, found in result.fields.items()},
        alternatives={inside(at, path): some for at, result in numbered for path, some in result.alternatives.items()},
        validation_errors=errors,
        warnings=moved([result.warnings for result in results]),
        partial=any(result.partial for result in results),
        usage=sum((result.usage for result in results), Usage()),
        text=text,
        _source=schema,
    )
