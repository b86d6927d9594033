"""The documents of a folder or a jobs file."""

from __future__ import annotations

import os
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from fieldwright.errors import FieldwrightError, FormatError, UsageError
from fieldwright.evaluation.cases import id_of, repeated_id, schema_of, source_of
from fieldwright.evaluation.records import Record, read_records

JobId = str | int


@dataclass(frozen=True, slots=True)
class Job:
    """One document to extract."""

    id: JobId
    source: str | Path
    schema: Any


@dataclass(frozen=True, slots=True)
class BadJob:
    """A line that describes no document. It gets an error line, and the other jobs go on."""

    id: JobId
    error: FieldwrightError


def read_jobs(path: Path, schema: Any, ignored: Collection[Path] = ()) -> Iterator[Job | BadJob]:
    """Stream the jobs of a file, or one for each file under a folder. `schema` serves those that name none."""
    if path.is_dir():
        return _folder_jobs(path, schema, ignored)
    if not path.is_file():
        raise UsageError(f"{path} is neither a file nor a folder. Give a jobs file or a folder of documents.")
    if not any(record.text.startswith("{") for record in read_records(path)):
        raise UsageError(
            f"There are no jobs in {path}. Give a folder of documents, or JSON Lines such as "
            '{"id": "a", "file": "a.pdf"}. For one document, use `fieldwright extract`.'
        )
    return _file_jobs(path, schema)


def _folder_jobs(root: Path, schema: Any, ignored: Collection[Path]) -> Iterator[Job]:
    def refuse(error: OSError) -> None:
        raise UsageError(f"Cannot list {error.filename}: {error.strerror}. Allow it, or move it away.") from error

    for folder, subfolders, names in os.walk(root.resolve(), onerror=refuse):
        subfolders[:] = _visible(subfolders)
        for name in _visible(names):
            if (file := Path(folder, name)) not in ignored:
                yield Job(file.relative_to(root.resolve()).as_posix(), file, schema)


def _visible(names: list[str]) -> list[str]:
    return sorted(name for name in names if not name.startswith("."))


def _file_jobs(path: Path, schema: Any) -> Iterator[Job | BadJob]:
    seen = set()
    for record in read_records(path):
        job = _job(record, schema)
        if str(job.id) in seen:
            raise repeated_id(record, job.id)
        seen.add(str(job.id))
        yield job


def _job(record: Record, schema: Any) -> Job | BadJob:
    name: JobId = record.place
    try:
        content = record.parse()
        name = id_of(record, content)
        return Job(name, source_of(record, content), schema_of(record, content, schema))
    except FormatError as error:
        return BadJob(name, FormatError(str(error), "invalid_job"))
