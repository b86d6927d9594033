"""CSV with a header row. Nested data becomes dotted columns, with a row for each line item."""

import codecs
import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any

from fieldwright.formats.data import as_text
from fieldwright.formats.losses import Losses
from fieldwright.formats.paths import Steps

# The module's own limit of 131,072 characters a cell would refuse what `write` can produce.
csv.field_size_limit(max(csv.field_size_limit(), 2**31 - 1))

BYTE_ORDER_MARK = codecs.BOM_UTF8

# Spreadsheets split at any of the three delimiters, and the rest would be misread at the start of a file.
_NEEDS_QUOTES = re.compile('[,;\t"\r\n\ufeff]|^sep=')
_FORMULA = re.compile(r"[\t\r]|\s*[=+\-@＝＋－＠]")
_NUMBER = re.compile(r"-\d+(?:[.,]\d+)*(?:[eE][-+]?\d+)?")
_SEPARATOR_LINE = re.compile(r"sep=([,;\t])\r?\n")
# These lists are about a record and no part of it, so they never multiply its rows.
_REMARKS = {"validation_errors", "warnings"}
_BLANK: tuple[object, ...] = (None, [], {})


def read(text: str, losses: Losses) -> list[dict[str, str]]:
    header, rows = read_table(text)
    if not rows:
        losses.add("header_dropped", "The table has no rows, so the names of its columns are not kept")
    return [dict(zip(header, row, strict=True)) for row in rows]


def read_table(text: str) -> tuple[list[str], list[list[str]]]:
    """The header, and rows that are each as wide."""
    if stated := _SEPARATOR_LINE.match(text):
        text, delimiter = text[stated.end() :], stated[1]
    else:
        delimiter = max(",;\t", key=lambda candidate: len(first_row(text, candidate)))
    try:
        header, *rows = list(_rows(text, delimiter, strict=True)) or [[]]
    except csv.Error as error:
        raise ValueError(str(error)) from error
    if not header:
        raise ValueError("it has no header row")
    if repeated := [name for name, count in Counter(header).items() if count > 1]:
        raise ValueError(f"the header has the column {repeated[0]!r} more than once")
    for number, row in enumerate(rows, 2):
        if len(row) != len(header):
            raise ValueError(f"row {number} has {len(row)} cells, but the header has {len(header)}")
    return header, rows


def first_row(text: str, delimiter: str) -> list[str]:
    """The header as a lenient reader sees it."""
    return next(_rows(text, delimiter, strict=False), [])


def _rows(text: str, delimiter: str, *, strict: bool) -> Iterator[list[str]]:
    return filter(None, csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, strict=strict))


def write(data: Any, losses: Losses) -> str:
    rows = [row for record in _records(data, losses) for row in _spread(record, losses)]
    places = list(dict.fromkeys(place for row in rows for place in row))
    # A list or an object that one record lacks needs no column beside those of the others' contents.
    parents = {place[:length] for place in places for length in range(1, len(place))}
    places = [place for place in places if place not in parents or any(row.get(place) not in _BLANK for row in rows)]
    header = [_cell(".".join(map(str, place)), place, losses) for place in places]
    if len(set(header)) < len(header):
        raise ValueError("a dotted key and a nested key would share one column")
    body = ([_cell(row.get(place), place, losses) for place in places] for row in rows)
    return "".join(f"{_line(cells)}\n" for cells in (header, *body)) if header else ""


def file_lines(rows: Iterable[list[str]]) -> Iterator[bytes]:
    """Rows as a file that any spreadsheet opens right: UTF-8 that says so, and CRLF."""
    yield BYTE_ORDER_MARK
    for cells in rows:
        yield f"{_line(cells)}\r\n".encode(errors="replace")


def as_file(text: str) -> bytes:
    return b"".join(file_lines(_rows(text, ",", strict=False)))


def _line(cells: list[str]) -> str:
    quoted = ('"' + cell.replace('"', '""') + '"' if _NEEDS_QUOTES.search(cell) else cell for cell in cells)
    return ",".join(quoted) or '""'


def _records(data: Any, losses: Losses) -> list[dict[str, Any]]:
    inner = data
    wrappers: list[str] = []
    while isinstance(inner, dict) and len(inner) == 1:
        wrappers += inner
        (inner,) = inner.values()
    if wrappers and _is_table(inner):
        losses.add("root_dropped", "The rows are the items of this list, whose name is not written", wrappers)
        data = inner
    return [
        item if isinstance(item, dict) else {"value": item} for item in (data if isinstance(data, list) else [data])
    ]


def _is_table(value: Any) -> bool:
    return isinstance(value, list) and len(value) > 0 and all(isinstance(item, dict) for item in value)


def _spread(record: dict[str, Any], losses: Losses) -> list[dict[Steps, Any]]:
    """A row for each item of the record's first list of objects, with the other values repeated."""
    cells = list(_leaves(record, ()))
    for position, (place, value) in enumerate(cells):
        if _is_table(value) and place[-1] not in _REMARKS:
            losses.add("rows_repeated", "Each item of this list is a row, with the other values repeated", place)
            return [dict([*cells[:position], *_leaves(item, place), *cells[position + 1 :]]) for item in value]
    return [dict(cells)]


def _leaves(record: dict[str, Any], place: Steps) -> Iterator[tuple[Steps, Any]]:
    for key, value in record.items():
        if isinstance(value, dict) and value:
            yield from _leaves(value, (*place, key))
        else:
            yield (*place, key), value


def _cell(value: Any, place: Steps, losses: Losses) -> str:
    if not isinstance(value, str):
        losses.add("untyped", "CSV has no types, so numbers, booleans, nulls and lists (as JSON) read back as text")
    elif _FORMULA.match(value) and not _NUMBER.fullmatch(value):
        losses.add("formula_escaped", "An apostrophe was put before text that a spreadsheet would run", place)
        return f"'{value}"
    return "" if value == [] else as_text(value)
