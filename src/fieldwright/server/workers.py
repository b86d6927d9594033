"""Worker processes as the event loop sees them."""

import asyncio
from collections.abc import Callable
from typing import Any, TypeVar

from fieldwright.batch.pool import WorkerPool

T = TypeVar("T")


class Workers:
    """A pool whose calls can be awaited."""

    def __init__(self, size: int, time_limit: float) -> None:
        self._pool = WorkerPool(size, time_limit)
        self.turn = asyncio.Semaphore(size)
        """Held around loading a file and working on it, so that the files that wait stay out of memory."""

    async def run(self, function: Callable[..., T], *args: Any) -> T:
        return await asyncio.wrap_future(self._pool.submit(function, *args))

    def close(self) -> None:
        self._pool.close()


async def run_alone(time_limit: float, function: Callable[..., T], *args: Any) -> T:
    """Run a long job in a process of its own, which holds up no document and gives its memory back."""
    with WorkerPool(1, time_limit) as pool:
        return await asyncio.wrap_future(pool.submit(function, *args))
