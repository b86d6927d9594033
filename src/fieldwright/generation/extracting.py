"""Take a shape's values from a document, offline."""

from pathlib import Path
from typing import Any

from fieldwright.errors import Problem
from fieldwright.extraction.extractor import Extractor
from fieldwright.extraction.result import FieldResult
from fieldwright.formats.paths import Steps
from fieldwright.generation.samples import likely_type
from fieldwright.generation.shape import Shape
from fieldwright.limits import Limits
from fieldwright.schemas import Schema
from fieldwright.schemas.field import write_path

_PLAIN_CONFIDENCE = 0.5


def extract_values(
    source: str | bytes | Path,
    wanted: Schema | Shape,
    least_confidence: float,
    reader: bool | str | Path,
    limits: Limits,
) -> tuple[Any, list[Problem]]:
    """The values that were found, with None for the others, and the extraction's warnings."""
    is_list = isinstance(wanted, Shape) and wanted.item is not None
    schema = wanted if isinstance(wanted, Schema) else _schema(Shape({"items": wanted}) if is_list else wanted, ())
    result = Extractor(schema, reader=reader, limits=limits).extract(source)
    data = _confident(result.data, (), result.fields, least_confidence)
    return data["items"] if is_list else data, result.warnings


def extract_rows(
    source: str | bytes | Path, row: Shape, reader: bool | str | Path, limits: Limits
) -> tuple[Any, list[Problem]]:
    """One row if the source plainly has a value for each column, and else the rows of a table that has them all."""
    result = Extractor(_schema(row, ()), reader=reader, limits=limits).extract(source)
    if None in _confident(result.data, (), result.fields, _PLAIN_CONFIDENCE).values():
        rows, warnings = extract_values(source, Shape(item=row), 0.0, reader, limits)
        if sum(None not in one.values() for one in rows) > 1:
            return rows, warnings
    return [result.data], result.warnings


def _schema(shape: Shape, place: Steps) -> dict[str, Any]:
    if shape.item:
        return {"type": "array", "items": _schema(shape.item, place)}
    if shape.members:
        members = {key: _schema(member, (*place, key)) for key, member in shape.members.items()}
        return {"type": "object", "properties": members}
    return shape.json_schema() | {"type": likely_type(place, shape.rules)}


def _confident(value: Any, keys: tuple[str | int, ...], fields: dict[str, FieldResult], least: float) -> Any:
    if isinstance(value, dict):
        return {key: _confident(inner, (*keys, key), fields, least) for key, inner in value.items()}
    if isinstance(value, list):
        items = (_confident(inner, (*keys, index), fields, least) for index, inner in enumerate(value))
        return [item for item in items if item is not None]
    found = fields.get(write_path(keys))
    return value if found and found.confidence >= least else None
