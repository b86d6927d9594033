"""Lines of output as a workbook: a sheet for each schema and each list, and one of what needs attention."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from datetime import date
from typing import IO, Any, NamedTuple

from fieldwright.batch.lines import Line, doubtful, origin, outcome, remarks
from fieldwright.formats.xlsx import Amount, Workbook
from fieldwright.schemas.field import Keys, field_path, write_path

_ATTENTION = ("Needs attention", "", ())
_ID, _ROW, _CONFIDENCE = "id", "row", "confidence"

Column = str | Keys
"""One of our own by its name, or a field by its keys."""


class _Row(NamedTuple):
    sheet: tuple[str, str | None, Keys]
    """The schema's name and id, since unnamed schemas share a name, and the list's keys."""
    cells: dict[Column, Any]
    marked: set[Column]


def write_workbook(lines: Callable[[], Iterable[Line]], file: IO[bytes]) -> None:
    """Read the lines twice, first for the columns of every sheet, so that memory stays flat."""
    widths: dict[Any, dict[Column, int]] = {}
    for row in (row for line in lines() for row in _rows(line)):
        columns = widths.setdefault(row.sheet, {})
        for column, value in row.cells.items():
            columns[column] = max(columns.get(column, 0), len(value) if isinstance(value, str) else 0)
    widths[_ATTENTION] = widths.pop(_ATTENTION, {}) or dict.fromkeys(_attention({"id": None}, "", ""), 0)
    book, sheets = Workbook(), {}
    for key, columns in widths.items():
        name, _, listed = key
        title = f"{name[:14]} {listed[-1]}" if listed else name
        sheets[key] = book.sheet(title, _header(list(columns)), list(columns.values()))
    for row in (row for line in lines() for row in _rows(line)):
        columns = widths[row.sheet]
        marked = [position for position, column in enumerate(columns) if column in row.marked]
        sheets[row.sheet].append(map(row.cells.get, columns), marked)
    book.save(file)


def _header(columns: list[Column]) -> list[str]:
    names = [column if isinstance(column, str) else write_path(column) or "value" for column in columns]
    own = {column for column in columns if isinstance(column, str)}
    return [
        f"data.{name}" if name in own and not isinstance(column, str) else name
        for name, column in zip(names, columns, strict=True)
    ]


def _rows(line: Line) -> Iterator[_Row]:
    state = outcome(line)
    if said := " ".join(remarks(line)):
        yield _Row(_ATTENTION, _attention(line, "check" if state == "record" else state, said), set())
    if state == "record":
        record, *items = _spread(line, doubtful(line), line["data"], ())
        record.cells.update({_CONFIDENCE: line["confidence"], **origin(line)})
        yield from (record, *items)


def _attention(line: Line, reason: str, said: str) -> dict[Column, Any]:
    return dict([(_ID, line["id"]), ("reason", reason), ("details", said), *origin(line).items()])


def _spread(line: Line, unsure: set[str], item: Any, place: Keys) -> Iterator[_Row]:
    """The row of the record or of one item in it, then the rows of the lists that it holds."""
    cells: dict[Column, Any] = {_ID: line["id"]}
    for at, key in enumerate(place):
        if isinstance(key, int):
            cells[_ROW if at == len(place) - 1 else f"{place[at - 1]} {_ROW}"] = key + 1
    listed = tuple(key for key in place if isinstance(key, str))
    row = _Row((line["schema"], line.get("schema_id"), listed), cells, set())
    lists = []
    for keys, value in _leaves(item, ()):
        if isinstance(value, list):
            lists.append(((*place, *(keys or ("item",))), value))
            continue
        path = write_path((*place, *keys))
        cells[keys] = _typed(value, line.get("kinds", {}).get(field_path(path)))
        row.marked.update([keys] if path in unsure else [])
    yield row
    for keys, items in lists:
        for index, inner in enumerate(items):
            yield from _spread(line, unsure, inner, (*keys, index))


def _leaves(value: Any, keys: Keys) -> Iterator[tuple[Keys, Any]]:
    if isinstance(value, dict):
        for key, inner in value.items():
            yield from _leaves(inner, (*keys, key))
    else:
        yield keys, value


def _typed(value: Any, kind: str | None) -> Any:
    if kind == "date" and isinstance(value, str):
        # Python reads `20250304` too, which only the schema's guess makes a date.
        with suppress(ValueError):
            return day if (day := date.fromisoformat(value)).isoformat() == value else value
    return Amount(value) if kind == "amount" and type(value) in (int, float) else value
