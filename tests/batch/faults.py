"""Documents that take their worker down, as a bad file does with a parser."""

import signal
import time

from fieldwright.batch.tasks import perform


def perform_or_fail(task):
    if task.source == "crash":
        signal.raise_signal(signal.SIGKILL)
    if task.source == "hang":
        time.sleep(600)
    return perform(task)
