"""One function over many inputs, in threads and in order, reading only a little ahead."""

from __future__ import annotations

from collections import deque
from collections.abc import AsyncGenerator, AsyncIterable, Callable, Generator, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from operator import length_hint
from typing import Any, TypeVar

Input = TypeVar("Input")
Output = TypeVar("Output")
Prepare = Callable[[int, Input], Callable[[], list[Output]]]
"""Is called before the next input is asked for, and gives the work for a thread."""

_AHEAD = 2
"""Inputs for each thread, so that one slow document does not leave the others idle at once."""


def in_order(
    prepare: Prepare[Input, Output], inputs: Iterable[Input], concurrency: int, progress: bool
) -> Generator[Output, None, None]:
    """If the inputs raise, what was begun is given first."""
    with _running(inputs, concurrency, progress) as (threads, bar):
        pending: deque[Future[list[Output]]] = deque()

        def started() -> Iterator[Future[list[Output]]]:
            try:
                for position, each in enumerate(inputs):
                    yield threads.submit(prepare(position, each))
            except Exception as error:
                (failed := Future[list[Output]]()).set_exception(error)
                yield failed

        def first() -> list[Output]:
            outputs = pending.popleft().result()
            bar.update()
            return outputs

        for future in started():
            pending.append(future)
            while pending and (pending[0].done() or len(pending) >= _AHEAD * concurrency):
                yield from first()
        while pending:
            yield from first()


async def in_order_async(
    prepare: Prepare[Input, Output], inputs: Iterable[Input] | AsyncIterable[Input], concurrency: int, progress: bool
) -> AsyncGenerator[Output, None]:
    """As `in_order`. An output does not wait for the next input to arrive."""
    import asyncio

    pending: asyncio.Queue[asyncio.Future[list[Output]] | None] = asyncio.Queue()
    room = asyncio.Semaphore(_AHEAD * concurrency - 1)

    async def feed() -> None:
        try:
            position = 0
            async for each in inputs if isinstance(inputs, AsyncIterable) else _asynchronous(inputs):
                work = await asyncio.to_thread(prepare, position, each)
                pending.put_nowait(asyncio.wrap_future(threads.submit(work)))
                position += 1
                await room.acquire()
        finally:
            pending.put_nowait(None)

    with _running(inputs, concurrency, progress) as (threads, bar):
        feeding = asyncio.create_task(feed())
        try:
            while future := await pending.get():
                outputs = await future
                room.release()
                bar.update()
                for output in outputs:
                    yield output
            await feeding
        finally:
            feeding.cancel()
            while not pending.empty():
                if future := pending.get_nowait():
                    future.cancel()


async def _asynchronous(inputs: Iterable[Input]) -> AsyncGenerator[Input, None]:
    for each in inputs:
        yield each


@contextmanager
def _running(inputs: object, concurrency: int, progress: bool) -> Iterator[tuple[ThreadPoolExecutor, Any]]:
    from tqdm import tqdm

    threads = ThreadPoolExecutor(concurrency, "fieldwright")
    try:
        with tqdm(total=length_hint(inputs) or None, unit=" sources", disable=not progress) as bar:
            yield threads, bar
    finally:
        threads.shutdown(wait=False, cancel_futures=True)
