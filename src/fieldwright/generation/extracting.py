"""Take a shape's values from a document, as `extract` does."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from fieldwright.errors import Problem
from fieldwright.formats.paths import Steps
from fieldwright.generation.samples import likely_type
from fieldwright.generation.shape import Shape
from fieldwright.models.usage import Usage
from fieldwright.schemas.field import write_path

if TYPE_CHECKING:
    from fieldwright.generation.content import Brief

_PLAIN_CONFIDENCE = 0.5
_OPEN_MAP = {"type": "object", "additionalProperties": {"type": "string"}}


@dataclass(frozen=True, slots=True)
class Found:
    values: Mapping[Steps, Any]
    warnings: list[Problem]
    usage: Usage


def from_source(brief: Brief, shape: Shape) -> Found:
    """For CSV, one record if each value stands outside the tables, and else the rows of a table that has all."""
    assert brief.source is not None
    if brief.format != "csv" or not shape.item:
        return _extract(brief, brief.source, shape, 0.0)
    one = _extract(brief, brief.source, shape.item, _PLAIN_CONFIDENCE)
    table, columns = _extract(brief, brief.source, shape, 0.0), shape.item.members
    full = [at for at in {place[0] for place in table.values} if all((at, key) in table.values for key in columns)]
    is_a_row = any(table.values.get((at, *place)) == value for at in full for place, value in one.values.items())
    if full[1:] and (is_a_row or len(one.values) < len(columns)):
        return Found(table.values, table.warnings, one.usage + table.usage)
    return Found({(0, *place): value for place, value in one.values.items()}, one.warnings, one.usage + table.usage)


def from_prompt(brief: Brief, shape: Shape, known: Mapping[Steps, Any]) -> Found:
    """Further values of the prompt. It is mostly instructions, so a doubtful one is more likely a stray word."""
    is_row = brief.format == "csv" and shape.item
    found = _extract(brief, brief.prompt, shape.item if is_row and shape.item else shape, _PLAIN_CONFIDENCE)
    values = {(0, *place) if is_row else place: value for place, value in found.values.items()}
    fresh = {place: value for place, value in values.items() if place not in known and value not in known.values()}
    return Found(fresh, found.warnings, found.usage)


def captioned_values(brief: Brief) -> Found:
    """Every value of the source that has a caption, under that caption, and the rows of its tables."""
    from fieldwright.extraction.extractor import Extractor
    from fieldwright.extraction.sources import open_source
    from fieldwright.structure.tables import grids_of

    assert brief.source is not None
    result = Extractor(_OPEN_MAP, reader=brief.reader, limits=brief.limits, split=False).extract(brief.source)
    data, tables = dict(result.data), []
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
    return Found(
        dict(_leaves(whole if data or len(tables) != 1 else tables[0], ())), [*result.warnings, note], result.usage
    )


def _extract(brief: Brief, source: str | bytes | Path, shape: Shape, least_confidence: float) -> Found:
    from fieldwright.extraction.extractor import Extractor

    schema = brief.schema if "x-kind" in shape.rules else None
    wanted = schema or _schema(Shape({"items": shape}) if shape.item else shape, ())
    result = Extractor(wanted, model=brief.model, reader=brief.reader, limits=brief.limits).extract(source)
    values: dict[Steps, Any] = {
        keys[1:] if shape.item else keys: value
        for keys, value in _leaves(result.data, ())
        if (found := result.fields.get(write_path(keys))) and found.confidence >= least_confidence
    }
    faults = [problem for problem in result.validation_errors if problem.code != "check_failed"]
    return Found(values, [*result.warnings, *faults], result.usage)


def _schema(shape: Shape, place: Steps) -> dict[str, Any]:
    if shape.item:
        return {"type": "array", "items": _schema(shape.item, place)}
    if shape.members:
        members = {key: _schema(member, (*place, key)) for key, member in shape.members.items()}
        return {"type": "object", "properties": members}
    return shape.json_schema() | {"type": likely_type(place, shape.rules)}


def _leaves(value: Any, keys: tuple[str | int, ...]) -> Iterator[tuple[tuple[str | int, ...], Any]]:
    if isinstance(value, dict | list):
        for key, inner in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _leaves(inner, (*keys, key))
    elif value is not None:
        yield keys, value
