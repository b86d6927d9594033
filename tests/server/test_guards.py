"""Keys, other sites, limits, the log and the options that decide them."""

import socket

import pytest

from tests.cli.commands import run
from tests.server.servers import PDF, code, invoice

KEY = {"X-API-Key": "second-key"}


def test_keys_guard_every_route_but_health(keyed_server):
    paths = keyed_server.get("/openapi.json").json()["paths"]
    guarded = [(method, path) for path, methods in paths.items() for method in methods if path != "/health"]
    assert len(guarded) > 15
    for method, path in [*guarded, ("get", "/")]:
        for headers in ({}, {"X-API-Key": "first"}, {"X-API-Key": b"\xff"}):
            assert keyed_server.request(method, path, headers=headers).status_code == 401, path
    assert keyed_server.get("/health").status_code == 200
    assert keyed_server.get("/", headers=KEY).status_code == 200
    assert keyed_server.post("/extract/text", json={"text": invoice(1)}, headers=KEY).status_code == 200


@pytest.mark.parametrize(
    ("headers", "expected"),
    [
        ({"Host": "elsewhere.example"}, "forbidden_host"),
        ({"Host": "localhost.elsewhere.example:8000"}, "forbidden_host"),
        ({"Host": "[::1"}, "forbidden_host"),
        ({"Origin": "https://elsewhere.example"}, "forbidden_origin"),
        ({"Origin": "http://127.0.0.1:1"}, "forbidden_origin"),
        ({"Origin": "null"}, "forbidden_origin"),
        ({"Sec-Fetch-Site": "cross-site"}, "forbidden_origin"),
    ],
)
def test_other_sites_can_neither_read_nor_drive_a_keyless_server(server, headers, expected):
    assert code(server.get("/documents", headers=headers)) == (403, expected)
    assert code(server.post("/documents", files={"file": PDF}, headers=headers)) == (403, expected)
    assert server.listed() == []


def test_the_servers_own_names_and_links_to_its_page_are_let_in(server):
    for host in ("localhost:8000", "[::1]:8000", "review.example"):
        assert server.get("/documents", headers={"Host": host, "Origin": f"http://{host}"}).status_code == 200
    page = server.get("/", headers={"Sec-Fetch-Site": "cross-site"})
    assert page.status_code == 200
    assert "frame-ancestors 'none'" in page.headers["Content-Security-Policy"]


@pytest.mark.parametrize(
    "unfinished_body",
    [b"Content-Length: 900000000\r\n\r\n", b"Transfer-Encoding: chunked\r\n\r\nfffffff\r\n" + b" " * 500_000],
    ids=["announced", "chunked"],
)
@pytest.mark.parametrize("path", [b"/extract/text", b"/documents"])
def test_a_large_body_is_refused_before_it_ends(server, path, unfinished_body):
    head = b"POST %s HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\n" % path
    with socket.create_connection((server.base_url.host, server.base_url.port), timeout=20) as connection:
        connection.sendall(head + unfinished_body)
        assert connection.recv(100).startswith(b"HTTP/1.1 413")


@pytest.mark.parametrize("path", ["/extract/file", "/documents"])
def test_a_file_just_past_the_limit_is_refused(server, path):
    assert code(server.post(path, files={"file": b"a" * 200_001})) == (413, "limit_exceeded")


def test_the_log_and_the_metrics_count_requests_and_hold_no_document_text(server):
    server.post("/extract/text", json={"text": "Invoice from Zebrawood Ltd"})
    server.post("/extract/text", json={"text": ["Zebrawood"], "Zebrawood": 1})
    server.get("/documents/Zebrawood")
    server.extracted(server.add(("Zebrawood.pdf", b"%PDF-1.7 Zebrawood")))
    metrics = server.get("/metrics").text
    assert "POST /extract/text 200" in server.log
    assert 'fieldwright_requests_total{method="POST",route="/extract/text",status="200"}' in metrics
    assert 'fieldwright_documents{status="failed"} 1.0' in metrics
    assert "Zebrawood" not in server.log + metrics


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        (["--host", "0.0.0.0"], "FIELDWRIGHT_API_KEYS"),
        (["--schema", "name, age int", "--schema", "city, zip"], "Two schemas are named"),
        (["--escalate-below", "0.5"], "needs a model"),
        (["--database", "mysql://user:secret@127.0.0.1/db"], "postgresql://"),
    ],
)
def test_unsafe_or_useless_options_stop_the_start(options, complaint, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("FIELDWRIGHT_API_KEYS", raising=False)
    status, _, message = run("serve", "--port", "0", *options)
    assert status == 2
    assert complaint in message
    assert "secret" not in message


def test_a_port_in_use_is_one_line(server):
    status, _, message = run("serve", "--port", server.base_url.port)
    assert (status, message.count("\n")) == (1, 1)
    assert "--port" in message
