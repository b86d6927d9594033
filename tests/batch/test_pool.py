import os
import re
import signal
import time

import pytest

from fieldwright.batch.pool import WorkerPool
from fieldwright.errors import FieldwrightError, LimitError
from fieldwright.limits import Limits


@pytest.fixture(scope="module")
def pool():
    with WorkerPool(2) as pool:
        yield pool


def failure(future):
    with pytest.raises(FieldwrightError) as caught:
        future.result()
    return caught.value


def test_runs_calls_in_another_process_with_one_thread(pool):
    assert pool.submit(os.getpid).result() != os.getpid()
    assert pool.submit(os.getenv, "OMP_NUM_THREADS").result() == "1"


def test_a_crash_fails_alone(pool):
    before, crash, after = pool.submit(abs, -1), pool.submit(signal.raise_signal, signal.SIGKILL), pool.submit(abs, -2)
    assert failure(crash).code == "worker_crashed"
    assert (before.result(), after.result()) == (1, 2)


def test_a_hang_that_holds_the_interpreter_fails_alone():
    with WorkerPool(1, time_limit=2) as pool:
        hang, after = pool.submit(re.match, "(a+)+$", "a" * 80 + "b"), pool.submit(abs, -2)
        assert failure(hang).code == "timed_out"
        assert after.result() == 2


def test_a_worker_that_died_while_idle_costs_no_document():
    with WorkerPool(1) as pool:
        pid = pool.submit(os.getpid).result()
        os.kill(pid, signal.SIGKILL)
        os.waitid(os.P_PID, pid, os.WEXITED | os.WNOWAIT)
        assert pool.submit(os.getpid).result() != pid


def test_our_errors_keep_their_class_and_code(pool):
    error = failure(pool.submit(Limits(max_pages=1).enforce, "max_pages", 2, "The number of pages"))
    assert (type(error), error.code) == (LimitError, "limit_exceeded")


def test_other_errors_do_not_quote_the_document(pool):
    error = failure(pool.submit(int, "a secret"))
    assert error.code == "internal_error"
    assert "ValueError" in str(error)
    assert "secret" not in str(error)


def test_printing_does_not_garble_replies(pool):
    assert pool.submit(os.write, 1, b"noise").result() == 5


def test_closing_ends_running_and_waiting_calls():
    with WorkerPool(1) as pool:
        pid = pool.submit(os.getpid).result()
        calls = [pool.submit(time.sleep, 600) for _ in range(3)]
    assert all(call.cancelled() or isinstance(call.exception(), FieldwrightError) for call in calls)
    with pytest.raises(ProcessLookupError):
        os.kill(pid, 0)
