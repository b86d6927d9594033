"""The program that a worker process runs: answer pickled calls until standard input closes."""

import faulthandler
import os
import pickle
import signal
import sys
import traceback
from contextlib import suppress
from pathlib import Path

from fieldwright.errors import FieldwrightError

_GRACE_SECONDS = 5


def main(time_limit: float) -> None:
    # Ctrl-C reaches the whole process group, and it is the parent that decides what stops.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # Replies get a descriptor of their own, so that a library that prints cannot garble them.
    with os.fdopen(os.dup(1), "wb") as replies, Path(os.devnull).open("w") as nowhere:
        os.dup2(2, 1)
        while True:
            call = pickle.load(sys.stdin.buffer)
            # The parent enforces the time limit. This ends a hung worker whose parent was killed.
            faulthandler.dump_traceback_later(time_limit + _GRACE_SECONDS, exit=True, file=nowhere)
            replies.write(_answer(call))
            replies.flush()
            faulthandler.cancel_dump_traceback_later()


def _answer(call: bytes) -> bytes:
    try:
        return pickle.dumps((pickle.loads(call)(), None))
    except FieldwrightError as error:
        return pickle.dumps((None, error))
    except Exception as error:
        # The exception's own message may quote the document, and this one may be logged.
        frame = traceback.extract_tb(error.__traceback__)[-1]
        message = (
            f"Unexpected {type(error).__name__} at {Path(*Path(frame.filename).parts[-2:])}:{frame.lineno}. "
            "Run `fieldwright extract` on this document for the traceback, and report it as a bug."
        )
        return pickle.dumps((None, FieldwrightError(message, "internal_error")))


if __name__ == "__main__":
    # The parent is gone, perhaps in the middle of a message.
    with suppress(BrokenPipeError, EOFError, pickle.UnpicklingError):
        main(float(sys.argv[1]))
