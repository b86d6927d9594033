"""A Dask cluster in the place of the local pool."""

from __future__ import annotations

import logging
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from functools import partial
from typing import Any, Self, TypeVar

from fieldwright.batch.pool import Worker
from fieldwright.errors import FieldwrightError, UsageError

T = TypeVar("T")

_CONNECT_SECONDS = 10
_RECOUNT_SECONDS = 2
_this_thread = threading.local()


class Cluster:
    """Each thread of a Dask worker drives one of our own worker processes, so crashes and hangs fail alone here too."""

    def __init__(self, address: str, time_limit: float) -> None:
        try:
            from distributed import Client
        except ImportError:
            raise UsageError("--scheduler needs Dask. Install it with: pip install 'fieldwright[dask]'") from None
        # We report a lost scheduler in one line. Dask would log several tracebacks.
        for logger in ("distributed.client", "distributed.batched"):
            logging.getLogger(logger).setLevel(logging.CRITICAL)
        try:
            self._client: Any = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)  # type: ignore[no-untyped-call]
        except (OSError, ValueError) as error:
            raise FieldwrightError(
                f"Cannot reach the Dask scheduler at {address}: {error}. Check that it runs there.", "cluster_failed"
            ) from error
        self._time_limit = time_limit
        self._size, self._recount_at = 1, time.monotonic()

    @property
    def size(self) -> int:
        """The number of calls that the cluster can run at once. It changes as machines come and go."""
        if time.monotonic() >= self._recount_at:
            try:
                self._size = sum(self._client.nthreads().values()) or 1
            except Exception as error:
                raise _cluster_failed(error) from error
            self._recount_at = time.monotonic() + _RECOUNT_SECONDS
        return self._size

    def submit(self, function: Callable[..., T], *args: Any) -> Future[T]:
        local: Future[T] = Future()
        call = partial(_run, partial(function, *args), self._time_limit)
        try:
            self._client.submit(call, pure=False).add_done_callback(partial(_settle, local))
        except Exception as error:
            raise _cluster_failed(error) from error
        return local

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._client.close()


def _run(call: Callable[[], T], time_limit: float) -> T | FieldwrightError:
    workers = vars(_this_thread).setdefault("workers", {})
    if time_limit not in workers:
        workers[time_limit] = Worker(time_limit)
    try:
        value: T = workers[time_limit].run(call)
    except FieldwrightError as error:
        return error  # If it were raised, Dask would log the call's arguments, which hold the document.
    return value


def _settle(local: Future[Any], remote: Any) -> None:
    from distributed import KilledWorker

    try:
        answer = remote.result()
    except KilledWorker:
        answer = FieldwrightError(
            "Several Dask workers died while they held this document. Run the batch again.", "worker_crashed"
        )
    except BaseException as error:  # Dask's cancellations are not Exceptions, and every call must be settled.
        answer = _cluster_failed(error)
    if isinstance(answer, FieldwrightError):
        local.set_exception(answer)
    else:
        local.set_result(answer)


def _cluster_failed(error: BaseException) -> FieldwrightError:
    return FieldwrightError(
        f"The Dask cluster failed with {type(error).__name__}: {error}. Check that the scheduler is up and "
        "that every worker has this release of Fieldwright, then run the batch again.",
        "cluster_failed",
    )
