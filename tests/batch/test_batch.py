import csv
import json
import subprocess
import sys
import time
from contextlib import ExitStack
from pathlib import Path

import psutil
import pytest

from fieldwright.batch.output import open_output
from fieldwright.extraction.profile import Profile
from tests.batch.faults import perform_or_fail
from tests.cli.commands import COMMAND, EXAMPLES, bundle, invoice, read_lines, run, write_lines


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("FIELDWRIGHT_READER", "off")


JOBS, OUT = Path("jobs.jsonl"), Path("out.jsonl")


def write_jobs(count):
    write_lines(JOBS, [{"id": number, "input": invoice(number)} for number in range(count)])


def batch(*options, jobs=JOBS, output=OUT):
    return run("batch", jobs, "-o", output, "--workers", 1, *options)


def outcomes():
    return [(line["id"], line["error"]["code"] if "error" in line else "ok") for line in read_lines(OUT)]


def assert_one_right_result_each(count):
    totals = [(line["id"], line["data"]["total_amount"]) for line in read_lines(OUT)]
    assert totals == [(number, 100.5 + number) for number in range(count)]


def wait_for_lines(count):
    deadline = time.monotonic() + 120
    while not OUT.exists() or OUT.read_bytes().count(b"\n") < count:
        assert time.monotonic() < deadline
        time.sleep(0.02)


def test_each_bad_job_fails_alone_and_is_retried():
    jobs = [
        {"id": "text", "input": invoice(1), "note": "ignored"},
        {"id": "later", "file": "later.txt", "schema": {"type": "object", "properties": {"total": {"type": "number"}}}},
        {"id": "corrupt", "file": "corrupt.pdf"},
        {"id": "schema", "input": "x", "schema": "invoce"},
        {"id": "nothing"},
    ]
    JOBS.write_text(write_lines(JOBS, jobs).read_text() + "{torn\n")
    Path("corrupt.pdf").write_bytes(b"%PDF-1.7 and no more")
    first = batch()
    assert (first.status, first.out) == (1, "")
    assert [name for name, code in outcomes() if code != "ok"] == ["later", "corrupt", "schema", "nothing", "line 6"]
    assert read_lines(OUT)[1]["error"].keys() == {"code", "message"}

    Path("later.txt").write_text(invoice(2))
    assert "1 extracted, 1 already done, 4 failed" in batch().err
    assert outcomes()[:2] == [("text", "ok"), ("later", "ok")]
    assert sorted(path.name for path in Path().iterdir()) == ["corrupt.pdf", "jobs.jsonl", "later.txt", "out.jsonl"]


def test_other_settings_or_a_changed_document_are_not_reused():
    write_jobs(2)
    batch()
    assert "Replaced 2 earlier results" in batch("--locale", "de-DE").err
    write_lines(JOBS, [{"id": 0, "input": invoice(9)}])
    ran = batch("--locale", "de-DE")
    assert "Replaced 1 earlier" in ran.err
    assert "Kept 1 earlier" in ran.err
    assert [line["data"]["total_amount"] for line in read_lines(OUT)] == [109.5, 101.5]


def test_a_file_that_has_gone_fails_without_losing_its_result():
    write_lines(JOBS, [{"id": 0, "file": "bill.txt"}])
    Path("bill.txt").write_text(invoice(0))
    batch()
    Path("bill.txt").rename("archived.txt")
    ran = batch()
    assert (ran.status, "earlier result was kept" in ran.err) == (1, True)
    assert_one_right_result_each(1)
    Path("archived.txt").rename("bill.txt")
    assert "1 already done" in batch().err


def test_a_result_that_lacked_its_reader_is_not_reused(monkeypatch):
    monkeypatch.setenv("FIELDWRIGHT_READER", "no-reader-here")
    Profile("custom", None, uses_reader=True).save("reads.json")
    write_lines(JOBS, [{"input": "Ada grows roses in Leeds.", "schema": "gardener, flower"}])
    assert "without the reader" in batch("--profile", "reads.json").err
    assert "1 extracted" in batch("--profile", "reads.json").err


def test_a_folder_becomes_a_csv_with_a_row_for_each_document():
    Path("in/sub").mkdir(parents=True)
    for name, text in {"in/=1+1.txt": invoice(1), "in/sub/é": invoice(2), "in/.hidden": "x", "in/empty": ""}.items():
        Path(name).write_text(text)
    batch(jobs="in", output="in/out.csv")
    assert "2 already done, 1 failed" in batch(jobs="in", output="in/out.csv").err
    rows = list(csv.DictReader(Path("in/out.csv").read_text("utf-8-sig").splitlines()))
    assert [(row["id"], row["total_amount"], bool(row["error"])) for row in rows] == [
        ("'=1+1.txt", "101.5", False),
        ("empty", "", True),
        ("sub/é", "102.5", False),
    ]


@pytest.mark.parametrize("content", ["my notes\n", '{"id": "a", "input": "x"}\n', '{\n "id": 1\n}\n'])
def test_a_file_that_is_not_batch_output_is_left_alone(content):
    write_jobs(1)
    OUT.write_text(content)
    assert (batch().status, OUT.read_text()) == (2, content)


@pytest.mark.parametrize("content", ["id,amount\n1,20\n", "total,confidence,validation_errors\n20,0.9,[]\n"])
def test_a_csv_that_is_not_batch_output_is_left_alone(content):
    write_jobs(1)
    (ledger := Path("ledger.csv")).write_text(content)
    assert (batch(output=ledger).status, ledger.read_text()) == (2, content)


def test_a_document_in_the_place_of_the_jobs_is_one_error():
    ran = batch(jobs=EXAMPLES / "invoice.pdf")
    assert (ran.status, ran.err.count("\n"), OUT.exists()) == (2, 1, False)
    assert "fieldwright extract" in ran.err


def test_faults_of_the_whole_run_stop_it_at_once():
    write_jobs(1)
    assert "overwrite the input" in batch(output=JOBS).err
    assert "not a regular file" in batch(output=".").err
    assert "cannot be written as .xls" in batch(output="out.xls").err
    assert "where a folder is needed" in batch(output=JOBS / "out.jsonl").err
    assert batch("--locale", "klingon").status == 2
    with open_output(OUT):
        assert "Another batch is writing" in batch().err
    write_lines(JOBS, [{"id": 1, "input": "a"}, {"id": "1", "input": "b"}])
    assert "repeats the id" in batch().err
    assert OUT.read_text() == ""


def test_output_of_the_first_release_still_opens():
    Path("old.jsonl").write_bytes(Path(__file__).with_name("output-0.1.0.jsonl").read_bytes())
    with open_output(Path("old.jsonl")) as output:
        assert {name: entry.complete for name, entry in output.entries.items()} == {"a": True, "2": False}
    write_lines(JOBS, [{"id": "a", "input": invoice(1), "schema": "invoice", "expected": {"total_amount": 101.5}}])
    assert json.loads(run("eval", JOBS, "--results", "old.jsonl", "--json").out)["f1"] == 1


def test_a_document_that_crashes_or_hangs_its_worker_fails_alone(monkeypatch):
    monkeypatch.setattr("fieldwright.batch.run.perform", perform_or_fail)
    write_lines(JOBS, [{"input": "hang"}])
    batch("--timeout", 1)
    assert outcomes() == [("1", "timed_out")]
    write_lines(JOBS, [{"input": "crash"}, {"input": invoice(1)}])
    batch()
    assert outcomes() == [("1", "worker_crashed"), ("2", "ok")]


def test_a_killed_batch_resumes_after_a_torn_line():
    write_jobs(120)
    with subprocess.Popen([*COMMAND, "batch", JOBS, "-o", OUT, "--workers", "2"]) as process:
        wait_for_lines(10)
        workers = psutil.Process(process.pid).children()
        process.kill()
    *whole, last = OUT.read_bytes().splitlines(keepends=True)
    OUT.write_bytes(b"".join(whole) + last[:40])
    assert len(whole) < 119

    ran = batch()
    assert (ran.status, f"{len(whole)} already done" in ran.err) == (0, True)
    assert_one_right_result_each(120)
    assert workers
    assert not [worker for worker in workers if worker.is_running() and worker.status() != psutil.STATUS_ZOMBIE]


@pytest.fixture
def cluster(tmp_path):
    """A scheduler's address and two Dask workers, which run in a folder of their own."""
    distributed = pytest.importorskip("distributed")
    (elsewhere := tmp_path / "elsewhere").mkdir()
    loopback = {"host": "127.0.0.1", "protocol": "tcp://", "dashboard_address": "127.0.0.1:0"}
    with ExitStack() as stack:
        scheduler = stack.enter_context(distributed.LocalCluster(n_workers=0, **loopback))
        command = [sys.executable, "-m", "distributed.cli.dask_worker", scheduler.scheduler_address, "--nthreads=1"]
        command += ["--no-nanny", "--no-dashboard", "--host=127.0.0.1", "--dashboard-address=127.0.0.1:0"]
        workers = [stack.enter_context(subprocess.Popen(command, cwd=elsewhere)) for _ in range(2)]
        for worker in workers:
            stack.callback(worker.kill)
        scheduler.wait_for_workers(2, timeout=120)
        yield scheduler.scheduler_address, workers


def test_a_batch_survives_the_death_of_a_dask_worker(cluster):
    address, workers = cluster
    for number in range(80):
        Path(f"{number}.txt").write_text(invoice(number))
    Path("79.txt").write_text(bundle(79, 80))
    write_lines(JOBS, [{"id": number, "file": f"{number}.txt"} for number in range(80)])
    with subprocess.Popen([*COMMAND, "batch", JOBS, "-o", OUT, "--scheduler", address]) as process:
        wait_for_lines(10)
        workers[0].kill()
        assert OUT.read_bytes().count(b"\n") < 80
    assert process.returncode == 0
    totals = [(line["id"], line["data"]["total_amount"]) for line in read_lines(OUT)]
    assert totals == [*((number, 100.5 + number) for number in range(80)), ("79#2", 180.5)]
