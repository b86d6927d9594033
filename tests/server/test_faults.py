"""Hung and killed workers, overload, a killed server, a failing model and a reader that is not there yet."""

from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest
from filelock import FileLock

from fieldwright.models.reader.store import location
from tests.models.llm.stand_in import Failure, StandIn
from tests.server.servers import code, invoice, serving, until


def extract(server, **schema):
    return server.post("/extract/text", json={"text": invoice(1), **schema})


def frozen_worker(server):
    """The extraction worker, stopped as if a parser hung. No other worker may have started."""
    extract(server).raise_for_status()
    (worker,) = server.workers()
    worker.suspend()
    return worker


def test_a_hung_worker_fails_its_request_alone_and_overload_gets_503(tmp_path):
    with serving(tmp_path, "--timeout", 8, "--max-requests", 1) as server, ThreadPoolExecutor() as client:
        frozen_worker(server)
        hung = client.submit(extract, server)
        until(lambda: "fieldwright_requests_in_flight 1.0" in server.get("/metrics").text)
        refused = extract(server)
        assert (code(refused), refused.headers["Retry-After"]) == ((503, "overloaded"), "1")
        assert server.get("/health").status_code == 200
        assert not hung.done()
        assert code(hung.result()) == (422, "timed_out")
        assert extract(server).status_code == 200


def test_a_crashed_worker_fails_its_document_alone(tmp_path):
    with serving(tmp_path) as server:
        worker = frozen_worker(server)
        first, second = server.add(invoice(1)), server.add(invoice(2))
        until(lambda: server.listed(status="running"))
        assert server.document(first)["status"] == "running"
        worker.kill()
        assert server.extracted(second)["status"] == "review"
        failed = server.document(first)
        assert failed["error"]["code"] == "worker_crashed"
        server.edit(failed, status="queued").raise_for_status()
        assert server.extracted(first)["data"]["invoice_number"] == "INV-0001"


def test_after_kill_9_every_queued_document_has_exactly_one_result(tmp_path, database):
    with serving(tmp_path, "--database", database) as server:
        ids = [server.add(invoice(number)) for number in range(3)]
        done = until(lambda: len(listed := server.listed(status="review")) == 3 and listed)
        worker = frozen_worker(server)
        ids += [server.add(invoice(number)) for number in range(3, 12)]
        until(lambda: server.listed(status="running"))
        server.process.kill()
        server.process.wait()
        worker.kill()
    with serving(tmp_path, "--database", database) as server:
        numbers = [server.extracted(id)["data"]["invoice_number"] for id in ids]
        assert numbers == [f"INV-{number:04}" for number in range(12)]
        assert sorted(document["id"] for document in server.listed()) == sorted(ids)
        assert all(document in server.listed() for document in done)
        assert 'fieldwright_extractions_total{outcome="ok"} 9.0' in server.get("/metrics").text


def test_the_operators_model_is_asked_and_its_failure_is_a_502(tmp_path):
    with (
        StandIn(lambda request: Failure(401, "Bad key sk-secret.")) as model,
        serving(
            tmp_path, "--model", "openai:x", "--base-url", model.url, FIELDWRIGHT_MODEL_API_KEY="sk-secret"
        ) as server,
    ):
        response = extract(server)
        assert code(response) == (502, "bad_key")
        assert len(model.requests) == 1
        assert "sk-secret" not in response.text + server.log


def test_only_what_needs_the_reader_waits_for_it(tmp_path):
    variables = {"HOME": str(tmp_path), "XDG_CACHE_HOME": str(tmp_path), "HF_HOME": str(tmp_path)}
    variables |= {"HF_HUB_CACHE": str(tmp_path), "HF_HUB_OFFLINE": "1", "FIELDWRIGHT_READER": ""}
    # The fetch waits for this lock, as it does for another process that is fetching.
    fetching = FileLock(location(tmp_path / "fieldwright", "english").with_suffix(".lock"))
    prose = {"schema": "seller, amount number"}
    with fetching, serving(tmp_path, **variables) as server:
        refused = extract(server, **prose)
        assert code(refused) == (503, "reader_loading")
        assert refused.headers["Retry-After"].isdecimal()
        generation = {"prompt": "", "format": "json", "source": invoice(1), **prose}
        assert code(server.post("/generate", json=generation)) == (503, "reader_loading")
        assert extract(server).status_code == 200
        waiting = server.add(invoice(1), **prose)
        assert server.extracted(server.add(invoice(2)))["status"] == "review"
        assert server.document(waiting)["status"] == "queued"

        fetching.release()
        warnings = server.extracted(waiting)["result"]["warnings"]
        assert "reader_unavailable" in [warning["code"] for warning in warnings]


@pytest.mark.skipif(not hasattr(psutil, "RLIMIT_FSIZE"), reason="This system cannot limit another process's files.")
def test_a_full_disk_is_named_and_nothing_is_half_stored(tmp_path):
    with serving(tmp_path) as server:
        process = psutil.Process(server.process.pid)
        usual = process.rlimit(psutil.RLIMIT_FSIZE)
        process.rlimit(psutil.RLIMIT_FSIZE, (500_000, usual[1]))
        for route in ("/documents", "/extract/file"):
            assert code(server.post(route, files={"file": b"a" * 2_000_000})) == (507, "disk_full")
        refused = server.post("/documents", files={"file": b"a" * 900_000})
        assert "disk is full" in refused.json()["error"]["message"]
        process.rlimit(psutil.RLIMIT_FSIZE, usual)
        assert [server.add(invoice(1))] == [document["id"] for document in server.listed()]
        assert "Unexpected" not in server.log
