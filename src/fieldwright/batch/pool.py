"""Worker processes with a time limit, so that a document that crashes or hangs a parser fails alone."""

from __future__ import annotations

import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from queue import LifoQueue
from typing import Any, Self, TypeVar

from fieldwright.errors import FieldwrightError
from fieldwright.settings import DEFAULT_TIME_LIMIT

T = TypeVar("T")

# Workers already fill the cores. Threads inside each of them would only compete.
_ONE_THREAD = dict.fromkeys(
    ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "RAYON_NUM_THREADS", "OPENCV_FOR_THREADS_NUM"), "1"
)
# Each worker holds its own copy of the OCR and reader models.
_MOST_WORKERS_BY_DEFAULT = 8


def default_size() -> int:
    """One worker for each core that this process may use, within reason."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(cores or 1, _MOST_WORKERS_BY_DEFAULT)


class Worker:
    """One child process that runs one call at a time. It starts on first use, and again after it dies.

    It is a plain subprocess: `multiprocessing` would run the caller's main module again, and refuses to start
    inside a Dask worker.
    """

    def __init__(self, time_limit: float) -> None:
        self._time_limit = time_limit
        self._process: subprocess.Popen[bytes] | None = None
        self._lock = threading.Lock()
        self._closed = False

    def run(self, call: Callable[[], T]) -> T:
        """The value of a picklable call. Whatever goes wrong in it is raised as a `FieldwrightError`."""
        # Wrapped twice, so that a call that the worker cannot unpickle still leaves the pipe in step.
        request = pickle.dumps(pickle.dumps(call))
        process = self._running()
        assert process.stdin and process.stdout
        timed_out = threading.Event()

        def expire() -> None:
            timed_out.set()
            process.kill()

        timer = threading.Timer(self._time_limit, expire)
        timer.start()
        try:
            process.stdin.write(request)
            process.stdin.flush()
            reply: tuple[T, FieldwrightError | None] = pickle.load(process.stdout)
        except (OSError, EOFError, ValueError, pickle.UnpicklingError):
            status = _end(process)
            raise self._too_slow() if timed_out.is_set() else _crashed(status) from None
        finally:
            timer.cancel()
            timer.join()
        if timed_out.is_set():
            _end(process)  # The reply only just made it, and the next call must not meet a dying process.
        value, error = reply
        if error is not None:
            raise error
        return value

    def close(self) -> None:
        """End the process for good, even in the middle of a call."""
        with self._lock:
            self._closed = True
            if self._process is not None:
                _end(self._process)

    def _running(self) -> subprocess.Popen[bytes]:
        with self._lock:
            if self._closed:
                raise FieldwrightError("The workers were stopped. Send the document again.", "worker_crashed")
            if self._process is None or self._process.poll() is not None:
                self._process = subprocess.Popen(
                    [sys.executable, "-P", "-m", "fieldwright.batch.worker", str(self._time_limit)],
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    env={**os.environ, **_ONE_THREAD, "PYTHONPATH": os.pathsep.join(sys.path)},
                )
            return self._process

    def _too_slow(self) -> FieldwrightError:
        return FieldwrightError(
            f"The document took longer than the limit of {self._time_limit:g} s. Split it, or raise --timeout.",
            "timed_out",
        )


class WorkerPool:
    """Up to `size` workers behind one queue. Any thread may submit."""

    def __init__(self, size: int, time_limit: float = DEFAULT_TIME_LIMIT) -> None:
        self.size = size
        self._workers = [Worker(time_limit) for _ in range(size)]
        # Last in, first out: under a light load one warm worker does everything, and the others never start.
        self._idle: LifoQueue[Worker] = LifoQueue()
        for worker in self._workers:
            self._idle.put(worker)
        self._threads = ThreadPoolExecutor(size, thread_name_prefix="fieldwright-worker")

    def submit(self, function: Callable[..., T], *args: Any) -> Future[T]:
        """Queue a call of a module-level function. The time limit runs from when a worker takes it."""
        return self._threads.submit(self._run, partial(function, *args))

    def close(self) -> None:
        """Cancel the calls that wait, and end those that run."""
        self._threads.shutdown(wait=False, cancel_futures=True)
        for worker in self._workers:
            worker.close()
        self._threads.shutdown()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _run(self, call: Callable[[], T]) -> T:
        worker = self._idle.get()
        try:
            return worker.run(call)
        finally:
            self._idle.put(worker)


def _end(process: subprocess.Popen[bytes]) -> int:
    process.kill()
    # Leaving the block closes the pipes, which fails if a request is still in the buffer.
    with suppress(OSError), process:
        pass
    return process.wait()


def _crashed(status: int) -> FieldwrightError:
    return FieldwrightError(
        f"The worker process died on this document (status {status}). "
        "The file may be corrupt, or memory may have run out: check the file, or use fewer workers.",
        "worker_crashed",
    )
