"""Documents to extract, and the values that they should give."""

from __future__ import annotations

import atexit
import json
import shutil
import tempfile
import zipfile
import zlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path
from typing import Any

from fieldwright.errors import FormatError, UsageError
from fieldwright.evaluation.records import Record, read_records

_LISTING = "cases.jsonl"
_SCHEMA_FILES = (".json", ".yaml", ".yml")


@dataclass(frozen=True, slots=True)
class Case:
    """A document with its labels. A field that `expected` leaves out is not labelled; None means absent."""

    id: str
    source: str | Path | bytes
    schema: Any
    expected: dict[str, Any]
    group: str | None = None
    """The sender or layout. Cases of one group are never on both sides of a cross-validation."""
    spans: Mapping[str, list[int]] = field(default_factory=dict)
    """For some paths, the start and end that the value's evidence must have."""
    name: str | None = None
    """What reports call it in place of its id."""


def read_cases(path: Path | str, schema: Any = None) -> list[Case]:
    """Every case of a ground-truth file, or of a ZIP that holds one. `schema` serves those that name none."""
    if not isinstance(path, str | PathLike):
        raise not_a_file(path)
    cases: dict[str, Case] = {}
    is_archive = Path(path).suffix.lower() == ".zip" or zipfile.is_zipfile(path)
    for record in read_records(_unpacked(Path(path)) if is_archive else Path(path)):
        case = _case(record, schema)
        if cases.setdefault(case.id, case) is not case:
            raise repeated_id(record, case.id)
    if not cases:
        raise FormatError(f"{path} holds no cases. Add a line with `input` or `file`, `schema` and `expected`.")
    return list(cases.values())


def _unpacked(archive: Path) -> Path:
    """Its `cases.jsonl`, in a folder that lasts as long as the process, since files are read when their turn comes."""
    try:
        with zipfile.ZipFile(archive) as opened:
            listed = [name for name in opened.namelist() if name.rpartition("/")[2] == _LISTING]
            if len(listed) != 1:
                raise FormatError(f"{archive} must hold one {_LISTING}. Give the ZIP of Export, Ground truth.")
            atexit.register(shutil.rmtree, temporary := tempfile.mkdtemp(prefix="fieldwright-"), ignore_errors=True)
            if sum(member.file_size for member in opened.infolist()) > shutil.disk_usage(temporary).free:
                raise UsageError(f"There is no room to unpack {archive}. Free some space, or set TMPDIR.")
            opened.extractall(folder := Path(temporary, archive.name))
            return Path(opened.extract(listed[0], folder))
    except (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError) as error:
        raise FormatError(f"Cannot unpack {archive}: {error}. Export it again, or unpack it yourself.") from error


def not_a_file(cases: object) -> UsageError:
    return UsageError(
        f"Cannot read cases from a {type(cases).__name__}. Write them to a JSON Lines file and pass its path."
    )


def id_of(record: Record, content: Mapping[str, Any]) -> str | int:
    """The record's `id` as it is written, or else its position."""
    given = content.get("id")
    if given is not None and (isinstance(given, bool) or not isinstance(given, str | int)):
        raise record.error("has an `id` that is neither a string nor a whole number. Put it in quotes.")
    return str(record.number) if given is None else given


def repeated_id(record: Record, name: str | int) -> FormatError:
    return record.error(f"repeats the id {name!r}. Give each document an id of its own.")


def source_of(record: Record, content: Mapping[str, Any]) -> str | Path:
    """The record's text, or the path of its file."""
    match content.get("input"), content.get("file"):
        case str(text), None:
            return text
        case None | "", str(file):
            return _beside(record, file)
    raise record.error("needs either `input` with the document's text or `file` with its path.")


def schema_of(record: Record, content: Mapping[str, Any], default: Any) -> Any:
    """The record's schema in any notation, with a file found from the record's own folder."""
    schema = content.get("schema")
    if schema is None and default is not None:
        return default
    if not isinstance(schema, str | dict):
        raise record.error("needs a `schema`: a name, a path or a JSON Schema. Add one, or pass --schema.")
    return _beside(record, schema) if isinstance(schema, str) and schema.lower().endswith(_SCHEMA_FILES) else schema


def _beside(record: Record, path: str) -> Path:
    if "\0" in path:
        raise record.error("has a null character in a path. Remove it.")
    return record.path.parent / path


def _case(record: Record, default_schema: Any) -> Case:
    content = record.parse()
    expected, group, spans = content.get("expected"), content.get("group"), content.get("spans") or {}
    if not isinstance(expected, dict):
        raise record.error("needs `expected`: an object with the right value of each labelled field.")
    try:
        # Through floats, so that a whole number too large to compare counts as infinite.
        json.dumps(json.loads(json.dumps(expected), parse_int=float), allow_nan=False)
    except ValueError:
        raise record.error("has NaN or Infinity as a label. Write null for a value that is absent.") from None
    if not isinstance(spans, dict) or not all(map(_is_span, spans.values())):
        raise record.error('has malformed `spans`. Write them as {"total": [55, 63]}.')
    return Case(
        str(id_of(record, content)),
        source_of(record, content),
        schema_of(record, content, default_schema),
        expected,
        None if group is None else str(group),
        spans,
        name if isinstance(name := content.get("name"), str) else None,
    )


def _is_span(span: Any) -> bool:
    return isinstance(span, list) and [type(edge) for edge in span] == [int, int]
