"""Run the jobs that the output has no current result for."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Protocol

from fieldwright.batch.jobs import BadJob, Job, JobId
from fieldwright.batch.lines import Line
from fieldwright.batch.output import Entry, Output
from fieldwright.batch.tasks import Planner, Task, perform
from fieldwright.errors import FieldwrightError, UsageError, fails_every_document
from fieldwright.evaluation.provenance import misquoted

# Enough that no worker waits for its next document, and few enough that memory does not follow the batch's size.
_QUEUED_PER_WORKER = 3
_STALE = "The document has changed since this result was made, and could not be extracted again."


class Workers(Protocol):
    """Local processes or a cluster."""

    @property
    def size(self) -> int: ...

    def submit(self, function: Callable[..., list[Line]], *args: Any) -> Future[list[Line]]: ...


@dataclass(slots=True)
class Tally:
    """What has become of the jobs so far."""

    extracted: int = 0
    reused: int = 0
    failed: int = 0
    partial: int = 0
    outdated: int = 0
    """Jobs that ran again because their result came from other settings, or from another version of the document."""
    set_aside: int = 0
    """Those of them whose result did not say what it was made from."""


def check_ids(jobs: Iterable[Job | BadJob], output: Output, planner: Planner) -> None:
    """Refuse jobs whose ids only happen to be those of other jobs' results."""
    for job in jobs:
        earlier = output.entries.get(str(job.id))
        if isinstance(job, Job) and earlier and earlier.has_data and _is_of_another(job, earlier, output, planner):
            raise UsageError(
                f"{output.path} has a result with the id {job.id!r} from another document or schema, which this run "
                "would replace. Choose another output, give these jobs ids of their own, or delete that result's "
                "lines to extract it anew."
            )


def _is_of_another(job: Job, earlier: Entry, output: Output, planner: Planner) -> bool:
    if earlier.source is None:
        is_numbered_text = job.named_by and isinstance(job.source, str)
        return bool(is_numbered_text and misquoted(output.content(earlier)[0], str(job.source)))
    if earlier.source.origin != planner.origin(job):
        with suppress(FieldwrightError):  # The job will fail, and replace nothing.
            return planner.task(job).made_from._replace(origin=earlier.source.origin) != earlier.source
    return False


class Batch:
    """One pass over the jobs."""

    def __init__(
        self,
        output: Output,
        planner: Planner,
        workers: Workers,
        on_progress: Callable[[], None],
        on_failure: Callable[[JobId, str], None],
    ) -> None:
        self._output = output
        self._planner = planner
        self._workers = workers
        self._on_progress = on_progress
        self._on_failure = on_failure
        self._running: dict[Future[list[Line]], Task] = {}
        self._tally = Tally()

    def run(self, jobs: Iterable[Job | BadJob]) -> Tally:
        for job in jobs:
            self._start(job)
            self._collect(until=self._workers.size * _QUEUED_PER_WORKER - 1)
        self._collect(until=0)
        return self._tally

    def _start(self, job: Job | BadJob) -> None:
        if isinstance(job, BadJob):
            return self._fail(job.id, job.error)
        try:
            task = self._planner.task(job)
        except FieldwrightError as error:
            return self._fail(job.id, error, job.file)
        earlier = self._output.entries.get(str(job.id))
        if earlier and earlier.complete and earlier.fingerprint == task.fingerprint:
            lines = self._output.content(earlier)
            if lines != (moved := [line | task.whence for line in lines]):
                self._output.append(moved)
            self._tally.reused += 1
            return self._on_progress()
        self._running[self._workers.submit(perform, task)] = task

    def _collect(self, until: int) -> None:
        """Write the results that are ready, and wait for more while over `until` jobs run."""
        while finished := wait(self._running, None if len(self._running) > until else 0, FIRST_COMPLETED).done:
            for future in finished:
                self._finish(self._running.pop(future), future)

    def _finish(self, task: Task, future: Future[list[Line]]) -> None:
        earlier = self._output.entries.get(str(task.id))
        try:
            lines = future.result()
            if earlier and earlier.complete and any(line["partial"] for line in lines):
                raise FieldwrightError("The new result is partial.")
            if earlier and earlier.fingerprint and not lines[0]["fingerprint"] and not _has_changed(earlier, task):
                raise FieldwrightError("The reader is not available.")
        except FieldwrightError as error:
            if earlier and _has_changed(earlier, task) and not earlier.is_stale:
                self._output.append([_as_stale(line) for line in self._output.content(earlier)])
            return self._fail(task.id, error, task.file)
        if earlier and earlier.complete:
            self._tally.outdated += 1
            if earlier.source is None and task.made_from.origin:
                self._output.set_aside(earlier)
                self._tally.set_aside += 1
        if self._output.append(lines).complete:
            self._tally.extracted += 1
        else:
            self._tally.partial += 1
        self._on_progress()

    def _fail(self, id: JobId, error: FieldwrightError, file: str | None = None) -> None:
        if fails_every_document(error) or error.code == "cluster_failed":
            raise error
        if (earlier := self._output.entries.get(str(id))) and earlier.has_data:
            self._on_failure(id, f"{error} Its earlier result was kept.")
        else:
            reason = {"code": error.code, "message": str(error)}
            self._output.append([{"id": id, "error": reason, "job": id, "source_file": file}])
            self._on_failure(id, str(error))
        self._tally.failed += 1
        self._on_progress()


def _as_stale(line: Line) -> Line:
    warning = {"path": None, "code": "stale_result", "message": _STALE}
    return line | {"fingerprint": None, "warnings": [*line["warnings"], warning]}


def _has_changed(earlier: Entry, task: Task) -> bool:
    return earlier.source is not None and earlier.source.digest != task.made_from.digest
