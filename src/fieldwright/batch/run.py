"""Run the jobs that the output has no current result for."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import dataclass
from typing import Any, Protocol

from fieldwright.batch.jobs import BadJob, Job, JobId
from fieldwright.batch.output import Entry, Output, error_line
from fieldwright.batch.tasks import Planner, perform
from fieldwright.errors import FieldwrightError
from fieldwright.settings import fails_every_document

# Enough that no worker waits for its next document, and few enough that memory does not follow the batch's size.
_QUEUED_PER_WORKER = 3


class Workers(Protocol):
    """Local processes or a cluster."""

    @property
    def size(self) -> int: ...

    def submit(self, function: Callable[..., bytes], *args: Any) -> Future[bytes]: ...


@dataclass(slots=True)
class Tally:
    """What has become of the jobs so far."""

    extracted: int = 0
    reused: int = 0
    failed: int = 0
    partial: int = 0
    outdated: int = 0
    """Jobs that ran again because their result came from other settings, or from another version of the document."""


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
        self._running: dict[Future[bytes], JobId] = {}
        self._tally = Tally()

    def run(self, jobs: Iterable[Job | BadJob]) -> Tally:
        for job in jobs:
            self._start(job)
            self._collect(until=self._workers.size * _QUEUED_PER_WORKER - 1)
        self._collect(until=0)
        return self._tally

    def _start(self, job: Job | BadJob) -> None:
        if isinstance(job, BadJob):
            return self._fail(job.id, job.error, keep_result=True)
        try:
            task = self._planner.task(job)
        except FieldwrightError as error:
            # A file that was moved, or a drive that is not mounted, must not cost the results already made.
            return self._fail(job.id, error, keep_result=True)
        if earlier := self._result_of(job.id):
            if earlier.fingerprint == task.fingerprint:
                self._tally.reused += 1
                return self._on_progress()
            self._tally.outdated += 1
        self._running[self._workers.submit(perform, task)] = job.id

    def _collect(self, until: int) -> None:
        """Write the results that are ready, and wait for more while over `until` jobs run."""
        while finished := wait(self._running, None if len(self._running) > until else 0, FIRST_COMPLETED).done:
            for future in finished:
                self._finish(self._running.pop(future), future)

    def _finish(self, id: JobId, future: Future[bytes]) -> None:
        try:
            line = future.result()
        except FieldwrightError as error:
            return self._fail(id, error)
        if self._output.append(line).complete:
            self._tally.extracted += 1
        else:
            self._tally.partial += 1
        self._on_progress()

    def _fail(self, id: JobId, error: FieldwrightError, *, keep_result: bool = False) -> None:
        if fails_every_document(error) or error.code == "cluster_failed":
            raise error
        if keep_result and self._result_of(id):
            self._on_failure(id, f"{error} Its earlier result was kept.")
        else:
            self._output.append(error_line(id, error))
            self._on_failure(id, str(error))
        self._tally.failed += 1
        self._on_progress()

    def _result_of(self, id: JobId) -> Entry | None:
        entry = self._output.entries.get(str(id))
        return entry if entry and entry.complete else None
