"""Approved records as one file."""

import json
import re
from collections.abc import Iterable
from pathlib import PurePosixPath
from tempfile import TemporaryFile
from typing import IO, Any
from zipfile import ZIP_DEFLATED, ZipFile

from fieldwright.formats import Format, Written, write
from fieldwright.server.schemas import builtin_schemas
from fieldwright.server.store.records import Approved

_SUFFIX = re.compile(r"\.[A-Za-z0-9]{1,5}")


def record(id: str, name: str, data: dict[str, Any], problems: list[dict[str, Any]]) -> dict[str, Any]:
    """The data beside the document's id, name and problems, or under `data` if the schema uses those keys."""
    origin = {"document_id": id, "document_name": name}
    if problems:
        # One text, since CSV would make a row of each item of a list.
        origin["document_warnings"] = " ".join(
            f"{problem['path']}: {problem['message']}" if problem["path"] else problem["message"]
            for problem in problems
        )
    return origin | ({"data": data} if origin.keys() & data.keys() else data)


def write_records(records: list[dict[str, Any]], format: Format) -> Written:
    if format == "xml":
        return write({"records": {"record": records}}, format)
    return write(records if format == "csv" else {"records": records}, format)


def write_cases(documents: Iterable[Approved]) -> IO[bytes]:
    """A temporary ZIP archive of `cases.jsonl`, as `eval` and `learn` read it, with the files that it names."""
    builtin = {(schema.name, schema.fingerprint) for schema in builtin_schemas().values()}
    file = TemporaryFile()  # noqa: SIM115 (the caller closes it once it is sent)
    with ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1) as archive, TemporaryFile() as lines:
        for document in documents:
            schema = document.schema
            case = {
                "id": document.id,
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
    if isinstance(document.source, str):
        return {"input": document.source}
    # The uploader chose the name, so only a plain suffix of it goes into a path.
    suffix = PurePosixPath(document.name).suffix
    path = f"files/{document.id}{suffix if _SUFFIX.fullmatch(suffix) else ''}"
    archive.writestr(path, document.source)
    return {"file": path}
