"""The jobs of a folder or a jobs file."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from fieldwright.batch.folders import documents_in
from fieldwright.errors import FieldwrightError, FormatError, UsageError
from fieldwright.evaluation.cases import id_of, repeated_id, schema_of, source_of
from fieldwright.evaluation.records import Record, read_records

JobId = str | int


@dataclass(frozen=True, slots=True)
class Job:
    """One text or file to extract."""

    id: JobId
    source: str | Path
    schema: Any
    """In any notation, or a list of them."""
    named_by: Path | None = None
    """The folder or jobs file in which the job's place is its id; None where the user wrote the id."""
    file: str | None = None
    """The path as the folder or the jobs file gives it."""


@dataclass(frozen=True, slots=True)
class BadJob:
    """A line that describes no document. It gets an error line, and the other jobs go on."""

    id: JobId
    error: FieldwrightError


def read_jobs(
    path: Path, schema: Any, ignored: Collection[Path], on_skip: Callable[[str], None]
) -> Callable[[], Iterable[Job | BadJob]]:
    """A way to go through the jobs of a file or a folder, again and again. `schema` serves those that name none."""
    if path.is_dir():
        listed = [Job(id, file, schema, path, id) for id, file in documents_in(path, ignored, on_skip)]
        return lambda: listed
    if not path.is_file():
        raise UsageError(f"{path} is neither a file nor a folder. Give a jobs file or a folder of documents.")
    if not any(record.text.startswith("{") for record in read_records(path)):
        raise UsageError(
            f"There are no jobs in {path}. Give a folder of documents, or JSON Lines such as "
            '{"id": "a", "file": "a.pdf"}. For one document, use `fieldwright extract`.'
        )
    return lambda: _file_jobs(path, schema)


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
        named_by = record.path if content.get("id") is None else None
        source, own = source_of(record, content), content.get("schema")
        if isinstance(own, list) and own:
            schema = [schema_of(record, {"schema": each}, None) for each in own]
        else:
            schema = schema_of(record, content, schema)
        return Job(name, source, schema, named_by, content.get("file"))
    except FormatError as error:
        return BadJob(name, FormatError(str(error), "invalid_job"))
