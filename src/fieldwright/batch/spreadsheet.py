"""A batch's output as CSV, with one row for each document."""

import csv
import filecmp
import json
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from fieldwright.errors import UsageError
from fieldwright.formats import loads, write

Lines = Callable[[], Iterable[bytes]]

_LAST_COLUMNS = ("confidence", "validation_errors", "error", "warnings")
_LONGEST_HEADER = 1 << 20


def check_untouched(sheet: Path, lines: Lines) -> None:
    """Refuse a CSV that holds anything but what these lines give, since writing it anew would lose that."""
    if not sheet.exists() or not sheet.stat().st_size:
        return
    with sheet.open("rb") as file:
        header = file.readline(_LONGEST_HEADER).rstrip()
    with TemporaryDirectory() as scratch:
        # Release 0.1 wrote no column of warnings.
        last = _LAST_COLUMNS if header.endswith(b",warnings") else _LAST_COLUMNS[:-1]
        write_csv(lines, expected := Path(scratch, "expected.csv"), last)
        if not filecmp.cmp(expected, sheet, shallow=False):
            raise UsageError(
                f"{sheet} was left alone, since it is not what a batch wrote from {sheet.name}.jsonl: it has been "
                "edited, or that file is missing. Rename the CSV and run again, or choose another output."
            )


def write_csv(lines: Lines, target: Path, last: tuple[str, ...] = _LAST_COLUMNS) -> None:
    """Read the lines twice, first for the columns of every schema in them, so that memory stays flat."""
    seen = dict.fromkeys(column for row in _rows(lines(), last) for column in row if column not in last)
    with target.open("w", encoding="utf-8", errors="replace", newline="") as file:
        writer = csv.DictWriter(file, [*seen, *last])
        writer.writeheader()
        writer.writerows(_rows(lines(), last))


def _rows(lines: Iterable[bytes], last: tuple[str, ...]) -> Iterator[dict[str, str]]:
    for line in lines:
        # Through the CSV format itself, for its dotted columns and its guard against formulas.
        yield from loads(write(_lists_as_cells(_record(json.loads(line), last)), "csv").text, "csv")


def _record(line: dict[str, Any], last: tuple[str, ...]) -> dict[str, Any]:
    if "data" not in line:
        return {"id": line["id"], "error": line["error"]["message"]}
    data = line["data"]
    fields = data if isinstance(data, dict) and not data.keys() & {"id", *last} else {"data": data}
    return {"id": line["id"], **fields, **{column: line.get(column) for column in last}}


def _lists_as_cells(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _lists_as_cells(inner) for key, inner in value.items()}
    if isinstance(value, list):
        return json.dumps(value, ensure_ascii=False) if value else None
    return value
