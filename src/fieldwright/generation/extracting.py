"""Take values from a document, or from the prose of a prompt, as `extract` does."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from fieldwright.errors import Problem
from fieldwright.formats.paths import Steps
from fieldwright.generation.accounting import not_understood, unaccounted
from fieldwright.generation.filling import leaves
from fieldwright.generation.prompts import Outline
from fieldwright.generation.prompts.text import is_literal, unquoted
from fieldwright.generation.prompts.vocabulary import listed
from fieldwright.generation.samples import likely_type
from fieldwright.generation.shape import Shape
from fieldwright.models.usage import Usage
from fieldwright.schemas.field import write_path

if TYPE_CHECKING:
    from fieldwright.generation.content import Brief

_PLAIN, _SURE = 0.5, 0.8
_OPEN_MAP = {"type": "object", "additionalProperties": {"type": "string"}}
_EVERYDAY_KEYS = ("name", "company", "job_title", "city", "country", "address", "product", "event", "date", "time")


@dataclass(frozen=True, slots=True)
class Found:
    data: Any
    warnings: list[Problem]
    usage: Usage


def text_of(brief: Brief) -> str:
    from fieldwright.extraction.sources import open_source

    assert brief.source is not None
    return open_source(brief.source, None, brief.limits).text


def from_source(brief: Brief, shape: Shape) -> Found:
    """For CSV, one record if each value stands outside the tables, and else the rows of a table that has all."""
    assert brief.source is not None
    if brief.format != "csv" or not shape.item:
        return _extract(brief, brief.source, shape, 0.0)
    one, table = _extract(brief, brief.source, shape.item, _PLAIN), _extract(brief, brief.source, shape, 0.0)
    full = [row for row in table.data or () if None not in row.values()]
    is_a_row = any(row[key] == value for row in full for key, value in one.data.items())
    found = table if full[1:] and (is_a_row or None in one.data.values()) else replace(one, data=[one.data])
    return replace(found, usage=one.usage + table.usage)


def from_prose(brief: Brief, outline: Outline, shape: Shape, unread: list[str]) -> Any:
    """The values of a prompt that the rules could not read, if extraction leaves out nothing that it states."""
    prose = "\n".join(text for _, text in outline.top.clauses if text)
    if not prose or any(word in listed("reservations") for word in " ".join(unread).lower().split()):
        raise not_understood(unread)
    if not brief.reader and shape.is_leaf and ":" not in prose:
        raise not_understood(unread)
    start = max(outline.text.find(prose.partition("\n")[0]), 0)
    text = outline.text[start:]
    if shape.is_leaf:
        data = captioned_values(replace(brief, source=text)).data
        is_lumped = any(re.search(";|, .*, ", str(value)) for _, value in leaves(data))
        if not data or is_lumped or unaccounted(prose, data):
            keys = Shape({key: Shape() for key in _EVERYDAY_KEYS})
            data = {key: value for key, value in _extract(brief, text, keys, _SURE).data.items() if value is not None}
        is_whole = bool(data) and not unaccounted(
            prose, data, [cue for fact in outline.top.values() for cue in fact.cues]
        )
    else:
        data = _extract(brief, text, shape, _PLAIN).data
        values = [value for _, value in leaves(data) if value is not None]
        left = [
            word
            for word in unaccounted(prose, data)
            if is_literal(word) and not re.search(rf"(?m)^{word} [a-z]", prose)
        ]
        is_full = len(values) == len([*leaves(data)]) and len({*values}) == len(values)
        is_whole = (
            bool(values)
            and (not left or (is_full and outline.selects))
            and (is_full or outline.selects or brief.gives_shape)
        )
    if not is_whole:
        raise not_understood(unread)
    outline.spent.append(prose)
    return data


def keys_of(brief: Brief, text: str, values: list[str]) -> dict[str, str]:
    """The everyday key under which extraction is sure of each of these values, where there is one."""
    if not brief.reader:
        return {}
    found = _extract(brief, text, Shape({key: Shape() for key in _EVERYDAY_KEYS}), _SURE).data
    return {value: key for value in values for key in found if found[key] == unquoted(value)}


def captioned_values(brief: Brief) -> Found:
    """Every value of the source that has a caption, under that caption, and the rows of its tables."""
    from fieldwright.extraction.extractor import Extractor
    from fieldwright.extraction.sources import open_source
    from fieldwright.structure.tables import grids_of

    assert brief.source is not None
    result = Extractor(_OPEN_MAP, reader=brief.reader, limits=brief.limits, split=False).extract(brief.source)
    data, tables = {key: value for key, value in dict(result.data).items() if value is not None}, []
    for grid in grids_of(open_source(brief.source, None, brief.limits)):
        if grid.data[1:] and any(grid.headings) and not grid.is_side:
            names = [
                name if name and name not in grid.headings[:at] else f"{name or 'column'} {at + 1}"
                for at, name in enumerate(grid.headings)
            ]
            rows = [[cell.text if cell else "" for cell in row.cells] for row in grid.data]
            tables.append([dict(zip(names, row, strict=True)) for row in rows])
            texts = {*names, *(text for row in rows for text in row)}  # A heading over a cell also reads as a pair.
            data = {key: value for key, value in data.items() if not {key, value} <= texts}
    whole = data | {f"table {number}" if tables[1:] else "rows": rows for number, rows in enumerate(tables, 1)}
    note = Problem(
        None, "missing_values", "Text outside tables that has no caption was left out. Pass a schema for it."
    )
    return Found(whole if data or len(tables) != 1 else tables[0], [*result.warnings, note], result.usage)


def _extract(brief: Brief, source: str | bytes | Path, shape: Shape, least_confidence: float) -> Found:
    from fieldwright.extraction.extractor import Extractor

    schema = brief.schema if "x-kind" in shape.rules else None
    wanted = schema or _schema(Shape({"items": shape}) if shape.item else shape, ())
    result = Extractor(wanted, model=brief.model, reader=brief.reader, limits=brief.limits).extract(source)

    def sure(value: Any, keys: tuple[str | int, ...]) -> Any:
        if isinstance(value, dict):
            return {key: sure(inner, (*keys, key)) for key, inner in value.items()}
        if isinstance(value, list):
            return [sure(inner, (*keys, at)) for at, inner in enumerate(value)]
        found = result.fields.get(write_path(keys))
        return value if found and found.confidence >= least_confidence else None

    data = sure(result.data, ())
    faults = [problem for problem in result.validation_errors if problem.code != "check_failed"]
    return Found(data["items"] if shape.item and not schema else data, [*result.warnings, *faults], result.usage)


def _schema(shape: Shape, place: Steps) -> dict[str, Any]:
    if shape.item:
        return {"type": "array", "items": _schema(shape.item, place)}
    if shape.members:
        members = {key: _schema(member, (*place, key)) for key, member in shape.members.items()}
        return {"type": "object", "properties": members}
    return shape.json_schema() | {"type": likely_type(place, shape.rules)}
