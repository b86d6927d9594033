"""Results as a pandas or polars frame. Neither is imported until it is asked for."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import date
from typing import TYPE_CHECKING, Any

from fieldwright.errors import UsageError
from fieldwright.extraction.result import Result
from fieldwright.schemas.field import Field, write_path

if TYPE_CHECKING:
    import pandas
    import polars

_OWN = {"source": str, "confidence": float, "validation_errors": str}
_TYPES: dict[str, type] = {"string": str, "number": float, "integer": int, "boolean": bool}
_INT64 = 2**63


def to_pandas(results: Result[Any] | Iterable[Result[Any]], *, rows: str | None = None) -> pandas.DataFrame:
    """A row for each result, or for each item of the list named by `rows`, beside its document's other values."""
    import pandas

    types = {str: "string", float: "float64", int: "Int64", bool: "boolean", date: "datetime64[s]"}
    columns = _columns(results, rows)
    return pandas.DataFrame(
        {name: pandas.Series(cells, dtype=types.get(kind, object)) for name, kind, cells in columns}
    )


def to_polars(results: Result[Any] | Iterable[Result[Any]], *, rows: str | None = None) -> polars.DataFrame:
    """As `to_pandas`."""
    import polars

    columns = [*_columns(results, rows)]
    # From rows, since only then is every item of a nested list looked at for its types.
    records = [*zip(*(cells for _, _, cells in columns), strict=True)]
    schema = {name: None if kind is list else kind for name, kind, _ in columns}
    return polars.DataFrame(records, schema=schema, orient="row", infer_schema_length=None, strict=False)


def _columns(results: Result[Any] | Iterable[Result[Any]], rows: str | None) -> Iterator[tuple[str, type, list[Any]]]:
    """Each column's name, type and cells."""
    kinds: dict[str, set[type]] = {"source": {str}}
    records = []
    lists: set[str] = set()
    for result in [results] if isinstance(results, Result) else results:
        errors = " ".join(problem.message for problem in result.validation_errors) or None
        own = {"source": result.source, "confidence": result.confidence, "validation_errors": errors}
        cells = [*_cells(result.data, result._schema.root, ())]
        lists |= {name for name, _, kind in cells if kind is list}
        shared = [cell for cell in cells if cell[0] != rows]
        items: list[list[tuple[str, Any, type]]] = []
        for field in result._schema.root.walk():
            if field.item and field.path == rows and None not in field.keys:
                values = next((value for name, value, _ in cells if name == rows), None) or [None]
                items = [[*_cells(value, field.item, field.data_keys)] for value in values]
        for item in items or [[]]:
            record = {}
            for name, value, kind in (*shared, *item):
                record[column := f"data.{name}" if name in _OWN else name] = value
                kinds.setdefault(column, set()).add(kind)
            records.append(record | own)
    if records and rows is not None and rows not in lists:
        raise UsageError(
            f"The results have no list named {rows!r}. Their lists are: {', '.join(sorted(lists)) or 'none'}."
        )
    for name, stated in (kinds | {name: {kind} for name, kind in _OWN.items()}).items():
        yield name, *_typed([record.get(name) for record in records], stated)


def _cells(value: Any, field: Field, keys: tuple[str | int, ...]) -> Iterator[tuple[str, Any, type]]:
    if field.type != "object":
        is_date = field.kind == "date" and field.kind_declared
        yield write_path(keys), value, list if field.item else date if is_date else _TYPES[field.type]
        return
    inner = dict.fromkeys(value or (), field.entry) | {child.name: child for child in field.children}
    for name, child in inner.items():
        yield from _cells((value or {}).get(name), child, (*keys, name)) if child else ()


def _typed(cells: list[Any], stated: set[type]) -> tuple[type, list[Any]]:
    """A column is text if its type cannot hold every cell, as when two schemas give one name different types."""
    kind = float if stated == {int, float} else next(iter(stated)) if len(stated) == 1 else str
    given = [cell for cell in cells if cell is not None]
    if kind is date:
        with suppress(ValueError):
            return date, [cell and date.fromisoformat(cell) for cell in cells]
    elif kind is float and all(isinstance(cell, int | float) for cell in given):
        return float, [None if cell is None else float(cell) for cell in cells]
    elif all(isinstance(cell, kind) and not (isinstance(cell, int) and abs(cell) >= _INT64) for cell in given):
        return kind, cells
    return str, [None if cell is None else str(cell) for cell in cells]
