"""Progress on standard error: a bar on a terminal, and a line now and then in a log."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from fieldwright.cli.terminal import console, tell

_SECONDS_BETWEEN_LINES = 30


@contextmanager
def progress(total: int, things: str = "documents") -> Iterator[Callable[[], None]]:
    """Gives a function to call each time that one more is done."""
    if not sys.stderr.isatty():
        yield _logger(total, things)
        return
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeElapsedColumn, TimeRemainingColumn

    columns = BarColumn(), MofNCompleteColumn(), TimeElapsedColumn(), TimeRemainingColumn()
    with Progress(*columns, console=console(stderr=True), transient=True, refresh_per_second=4) as bar:
        task = bar.add_task("", total=total)
        yield lambda: bar.advance(task)


def _logger(total: int, things: str) -> Callable[[], None]:
    done, last = 0, time.monotonic()

    def log() -> None:
        nonlocal done, last
        done += 1
        if time.monotonic() - last >= _SECONDS_BETWEEN_LINES:
            last = time.monotonic()
            tell(f"{done:,} of {total:,} {things} done.")

    return log
