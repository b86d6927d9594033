"""A batch's output as CSV, with one row for each document."""

import csv
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from fieldwright.batch.output import replacing
from fieldwright.formats import loads, write

_LAST_COLUMNS = ("confidence", "validation_errors", "error")
_LONGEST_HEADER = 1 << 20


def is_replaceable(target: Path) -> bool:
    """Whether there is nothing at the target but, at most, what `write_csv` wrote."""
    if not target.exists():
        return True
    with target.open("rb") as file:
        header = file.readline(_LONGEST_HEADER)
    return not header or header.rstrip().endswith(",".join(_LAST_COLUMNS).encode())


def write_csv(results: Path, target: Path) -> None:
    """Read the results twice, first for the columns of every schema in them, so that memory stays flat."""
    seen = dict.fromkeys(column for row in _rows(results) for column in row if column not in _LAST_COLUMNS)
    with replacing(target) as draft, draft.open("w", encoding="utf-8", errors="replace", newline="") as file:
        writer = csv.DictWriter(file, [*seen, *_LAST_COLUMNS])
        writer.writeheader()
        writer.writerows(_rows(results))


def _rows(results: Path) -> Iterator[dict[str, str]]:
    with results.open("rb") as lines:
        for line in lines:
            # Through the CSV format itself, for its dotted columns and its guard against formulas.
            yield from loads(write(_record(json.loads(line)), "csv").text, "csv")


def _record(line: dict[str, Any]) -> dict[str, Any]:
    if "data" not in line:
        return {"id": line["id"], "error": line["error"]["message"]}
    data = _lists_as_cells(line["data"])
    return {
        "id": line["id"],
        **({"data": data} if data.keys() & {"id", *_LAST_COLUMNS} else data),
        "confidence": line["confidence"],
        "validation_errors": _lists_as_cells(line["validation_errors"]),
    }


def _lists_as_cells(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _lists_as_cells(inner) for key, inner in value.items()}
    if isinstance(value, list):
        return json.dumps(value, ensure_ascii=False) if value else None
    return value
