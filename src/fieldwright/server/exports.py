"""Approved records as one file."""

import io
import json
import re
from collections.abc import Iterable
from pathlib import PurePosixPath
from tempfile import TemporaryFile
from typing import IO, Any, Literal
from zipfile import ZIP_DEFLATED, ZipFile

from fieldwright.batch.lines import Duplicates, Line, described, outcome
from fieldwright.errors import Problem
from fieldwright.formats import Format, write
from fieldwright.formats.csv import as_file
from fieldwright.limits import Limits
from fieldwright.server.schemas import NamedSchema, builtin_schemas, compiled
from fieldwright.server.store.records import Approved

_SUFFIX = re.compile(r"\.[A-Za-z0-9]{1,5}")


def write_records(
    approved: list[tuple[Line, NamedSchema, str | None]], format: Literal[Format, "xlsx"], limits: Limits
) -> tuple[bytes, list[Problem]]:
    """The file, and what its format could not carry. A duplicate is one of another record in the same file."""
    duplicates = Duplicates()
    lines = [
        duplicates.marked(line | described(line, compiled(schema, limits), file)) for line, schema, file in approved
    ]
    if format == "xlsx":
        from fieldwright.batch.workbook import write_workbook

        write_workbook(lambda: lines, book := io.BytesIO())
        return book.getvalue(), []
    if format == "csv":
        # Only a record has values, so that the sum of a column counts nothing else.
        written = write([_record(line if outcome(line) == "record" else line | {"data": {}}) for line in lines], format)
        return as_file(written.text), list(written.losses)
    records = [*map(_record, lines)]
    written = write({"records": {"record": records} if format == "xml" else records}, format)
    return written.text.encode(), list(written.losses)


def _record(line: Line) -> dict[str, Any]:
    """The data beside the document's id, name and problems, or under `data` if the schema uses those keys."""
    origin, data = {"document_id": line["id"], "document_name": line["name"]}, line["data"]
    if line["duplicate_of"]:
        origin["document_duplicate_of"] = line["duplicate_of"]
    if problems := line["validation_errors"] + line["warnings"]:
        # One text, since CSV would make a row of each item of a list.
        origin["document_warnings"] = " ".join(
            f"{problem['path']}: {problem['message']}" if problem["path"] else problem["message"]
            for problem in problems
        )
    return origin | ({"data": data} if origin.keys() & data.keys() else data)


def write_cases(documents: Iterable[Approved]) -> IO[bytes]:
    """A temporary ZIP archive of `cases.jsonl`, as `eval` and `learn` read it, with the files that it names."""
    builtin = {(schema.name, schema.fingerprint) for schema in builtin_schemas().values()}
    file = TemporaryFile()  # noqa: SIM115 (the caller closes it once it is sent)
    with ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1) as archive, TemporaryFile() as lines:
        for document in documents:
            schema = document.schema
            case = {
                "id": document.id,
                "name": document.name,
                **_add_source(archive, document),
                "schema": schema.name
                if (schema.name, schema.fingerprint) in builtin
                else json.loads(schema.definition),
                "expected": document.data,
            }
            lines.write(json.dumps(case).encode() + b"\n")
        lines.seek(0)
        with archive.open("cases.jsonl", "w", force_zip64=True) as cases:
            cases.writelines(lines)
    file.seek(0)
    return file


def _add_source(archive: ZipFile, document: Approved) -> dict[str, str]:
    if document.text is not None:  # A case is one whole document, and this one's file holds others.
        return {"input": document.text}
    if isinstance(document.source, str):
        return {"input": document.source}
    # The uploader chose the name, so only a plain suffix of it goes into a path.
    suffix = PurePosixPath(document.name).suffix
    path = f"files/{document.id}{suffix if _SUFFIX.fullmatch(suffix) else ''}"
    archive.writestr(path, document.source)
    return {"file": path}
