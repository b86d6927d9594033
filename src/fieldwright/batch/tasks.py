"""A job made ready for a worker that shares no files with us, and what the worker does with it."""

from __future__ import annotations

import os
import pickle
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING, Any

from fieldwright.batch.jobs import Job, JobId
from fieldwright.batch.lines import Line, described
from fieldwright.batch.output import Source
from fieldwright.errors import DocumentError
from fieldwright.evaluation.provenance import digest
from fieldwright.limits import Limits
from fieldwright.settings import Settings

if TYPE_CHECKING:
    from fieldwright.extraction.extractor import Extractor

_SCHEMAS_KEPT = 32


@dataclass(frozen=True, slots=True)
class Task:
    """One extraction, complete in itself."""

    id: JobId
    source: str | bytes
    schema: bytes
    """The pickled list of each `Schema` on offer."""
    settings: Settings
    fingerprint: str
    """A digest of all that bears on the result: document, schema, profile, settings and release."""
    made_from: Source
    file: str | None

    @property
    def whence(self) -> Line:
        """The keys of its lines that change when the document moves."""
        return {"source": self.made_from._asdict(), "source_file": self.file}


def perform(task: Task) -> list[Line]:
    """Extract in a worker, and return a line of output for each document."""
    extractor = _extractor(task.settings, task.schema)
    results = extractor.extract_all(task.source, password=task.settings.password)
    # Without its reader, the extractor was not the one that the fingerprint describes.
    degraded = any(warning.code == "reader_unavailable" for result in results for warning in result.warnings)
    shared: Line = {"job": task.id, "job_lines": len(results), "fingerprint": None if degraded else task.fingerprint}
    if len(extractor.schemas) > 1:
        shared["offered"] = [schema.name for schema in extractor.schemas]
    # Two texts that are alike, such as short requests, need not be one document.
    file_digest = task.made_from.digest if isinstance(task.source, bytes) else None
    lines = []
    for number, result in enumerate(results, 1):
        line = {"id": task.id if number == 1 else f"{task.id}#{number}", **result.to_dict(), **shared, **task.whence}
        lines.append(line | described(line, result._source or extractor.schema, file_digest))
    return lines


@lru_cache(maxsize=_SCHEMAS_KEPT)
def _extractor(settings: Settings, schemas: bytes) -> Extractor:
    """This process's extractor for the schemas that our own parent pickled."""
    return settings.extractor(pickle.loads(schemas))


class Planner:
    """Turns jobs into tasks, reading the profile once and each schema seldom."""

    def __init__(self, settings: Settings, build: Callable[[Settings, Any], Extractor], home: Path) -> None:
        self._home = home
        self._build = build
        self._settings = _with_profile_content(settings)
        self._release = version("fieldwright")
        self._schemas: dict[str, tuple[bytes, str, str]] = {}

    def task(self, job: Job) -> Task:
        schema, fields, setup = self._prepared(job.schema)
        source = _read(job.source, self._settings.limits) if isinstance(job.source, Path) else job.source
        made_from = Source(digest(source), fields, self.origin(job))
        fingerprint = digest(f"{self._release} {setup} {type(source).__name__} {made_from.digest}")
        return Task(job.id, source, schema, self._settings, fingerprint, made_from, job.file)

    def origin(self, job: Job) -> str | None:
        """Stays the same while a place holds the same file or text, also when it moves together with the output."""
        if job.named_by is None:
            return None
        document = self._from_home(job.source) if isinstance(job.source, Path) else job.source
        return digest(f"{self._from_home(job.named_by)} {document}")

    def _from_home(self, path: Path) -> str:
        with suppress(ValueError):  # On another drive of Windows
            return Path(os.path.relpath(os.path.realpath(path), self._home)).as_posix()
        return os.path.realpath(path)

    def _prepared(self, spec: Any) -> tuple[bytes, str, str]:
        if (key := repr(spec)) not in self._schemas:
            if len(self._schemas) == _SCHEMAS_KEPT:
                self._schemas.clear()
            extractor = self._build(self._settings, spec)
            fields = " ".join(schema.fingerprint for schema in extractor.schemas)
            self._schemas[key] = pickle.dumps([*extractor.schemas]), fields, extractor.fingerprint
        return self._schemas[key]


def _with_profile_content(settings: Settings) -> Settings:
    from fieldwright.extraction.profile import Profile

    if not isinstance(settings.profile, Path):
        return settings
    return replace(settings, profile=(Profile.load(settings.profile).to_bytes(with_cases=False),))


def _read(file: Path, limits: Limits) -> bytes:
    try:
        # Reading a pipe or a device could block the whole batch.
        if not file.is_file():
            raise DocumentError(f"There is no file {file}. Paths are relative to the jobs file.", "file_not_found")
        return limits.read(file)
    except OSError as error:
        raise DocumentError(f"Cannot read {file}: {error.strerror}. Check its permissions.") from error
