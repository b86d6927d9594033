"""A batch's output as CSV or XLSX, which is made anew from its lines unless someone has edited it."""

import csv
import hashlib
import json
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any
from zipfile import BadZipFile, ZipFile

from fieldwright.batch.lines import Line, origin, outcome
from fieldwright.errors import UsageError
from fieldwright.formats import loads, write
from fieldwright.formats.csv import BYTE_ORDER_MARK, file_lines

Lines = Callable[[], Iterable[bytes]]

SUFFIXES = (".csv", ".xlsx")
_FIRST_RELEASE = ("confidence", "validation_errors", "error")
_LAST_COLUMNS = (*_FIRST_RELEASE, "warnings", "duplicate_of", "source_file", "source_pages", "source_type")


def check_untouched(sheet: Path, suffix: str, lines: Lines) -> None:
    """Refuse a file that holds anything but what these lines give, since writing it anew would lose that."""
    if sheet.exists() and sheet.stat().st_size and not (_is_sealed if suffix == ".xlsx" else _is_same)(sheet, lines):
        raise UsageError(
            f"{sheet} was left alone, since it is not what a batch wrote from {sheet.name}.jsonl: it has been "
            "edited, or that file is missing. Rename the spreadsheet and run again, or choose another output."
        )


def write_sheet(target: Path, suffix: str, lines: Lines) -> None:
    with target.open("wb") as file:
        if suffix != ".xlsx":
            return file.writelines(file_lines(_table(lines, _LAST_COLUMNS)))
        from fieldwright.batch.workbook import write_workbook

        write_workbook(lambda: map(json.loads, lines()), file)
    with ZipFile(target, "a") as archive:
        archive.comment = _seal(archive, lines)


def _seal(archive: ZipFile, lines: Lines) -> bytes:
    """A workbook is never written twice alike, so it carries a digest of its parts and of the lines behind it."""
    seal = hashlib.sha256(ascii([(part.filename, part.file_size, part.CRC) for part in archive.infolist()]).encode())
    for line in lines():
        seal.update(line)
    return seal.hexdigest().encode()


def _is_sealed(sheet: Path, lines: Lines) -> bool:
    with suppress(BadZipFile), ZipFile(sheet) as archive:
        return archive.comment == _seal(archive, lines)
    return False


def _is_same(sheet: Path, lines: Lines) -> bool:
    with sheet.open("rb") as file:
        is_current = file.read(len(BYTE_ORDER_MARK)) == BYTE_ORDER_MARK
        file.seek(0)
        expected = file_lines(_table(lines, _LAST_COLUMNS)) if is_current else _as_first_release(lines)
        return all(file.read(len(line)) == line for line in expected) and not file.read(1)


def _as_first_release(lines: Lines) -> Iterator[bytes]:
    class Echo:
        def write(self, text: str) -> bytes:
            return text.encode(errors="replace")

    return map(csv.writer(Echo()).writerow, _table(lines, _FIRST_RELEASE))


def _table(lines: Lines, last: tuple[str, ...]) -> Iterator[list[str]]:
    """Read the lines twice, first for the columns of every schema in them, so that memory stays flat."""
    seen = dict.fromkeys(column for row in _rows(lines(), last) for column in row if column not in last)
    yield (header := [*seen, *last])
    for row in _rows(lines(), last):
        yield [row.get(column, "") for column in header]


def _rows(lines: Iterable[bytes], last: tuple[str, ...]) -> Iterator[dict[str, str]]:
    for line in lines:
        # Through the CSV format itself, for its dotted columns and its guard against formulas.
        yield from loads(write(_lists_as_cells(_record(json.loads(line), last)), "csv").text, "csv")


def _record(line: Line, last: tuple[str, ...]) -> dict[str, Any]:
    # Only a record has values, so that the sum of a column counts nothing else.
    data = line["data"] if outcome(line) == "record" else {}
    fields = data if isinstance(data, dict) and not data.keys() & {"id", *last} else {"data": data}
    if fields and line.get("offered") and line["schema"] != line["offered"][0]:
        fields = {line["schema"] if line["schema"] not in ("id", *last) else "data": data}
    own = line | origin(line) | {"error": line.get("error", {}).get("message")}
    return {"id": line["id"], **fields, **{column: own.get(column) for column in last}}


def _lists_as_cells(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _lists_as_cells(inner) for key, inner in value.items()}
    if isinstance(value, list):
        return json.dumps(value, ensure_ascii=False) if value else None
    return value
