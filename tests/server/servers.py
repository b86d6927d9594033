"""Real servers on loopback: `fieldwright serve`, and a PostgreSQL that is thrown away."""

import os
import re
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.parse import quote

import httpx2
import psutil
import pytest

EXAMPLES = Path(__file__).parents[2] / "examples"
PDF = (EXAMPLES / "invoice.pdf").read_bytes()
_NOBODY = 65534


def until(condition, seconds=60):
    """The first true value of `condition`."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "The condition never came true."
        time.sleep(0.05)
    return value


def invoice(number):
    return f"Alder Ltd\n\nInvoice number: INV-{number:04}\nInvoice date: 4 March 2025\nTotal: {100 + number}.50 USD"


ITEMISED = """Alder Ltd
Invoice number: INV-0007
Invoice date: 4 March 2025

Description    Quantity    Unit price    Amount
Oak shelf             2         10.00     20.00
Brass hook            4          3.00     12.00
Wax polish            1          5.00      5.00

Subtotal: 37.00
Tax: 3.70
Total: 40.70 USD"""


def code(response):
    return response.status_code, response.json()["error"]["code"]


class Server(httpx2.Client):
    """A running server, and a client of it."""

    def __init__(self, process, log_file):
        self.process, self._log_file = process, log_file
        until(lambda: "Serving on" in self.log or process.poll() is not None)
        assert process.poll() is None, self.log
        self.url = re.search(r"Serving on (\S+)", self.log)[1]
        super().__init__(base_url=self.url, timeout=60, trust_env=False)

    @property
    def log(self):
        return self._log_file.read_text()

    def workers(self):
        return psutil.Process(self.process.pid).children()

    def add(self, source, **schema):
        """Queue a text or a file, and return its id."""
        body = {"json": {"text": source, **schema}} if isinstance(source, str) else {"files": {"file": source}}
        response = self.post("/documents", **body)
        assert response.status_code == 202, response.text
        return response.json()["id"]

    def document(self, id):
        return self.get(f"/documents/{id}").raise_for_status().json()

    def extracted(self, id):
        until(lambda: self.document(id)["status"] not in ("queued", "running"))
        return self.document(id)

    def edit(self, document, **changes):
        return self.patch(f"/documents/{document['id']}", json={"version": document["version"], **changes})

    def listed(self, **query):
        return self.get("/documents", params=query).raise_for_status().json()["documents"]

    def clear(self):
        for use in self.get("/documents").json()["schemas"]:
            self.put(f"/thresholds/{use['schema_id']}", json={"confidence": None})
        while versions := {document["id"]: document["version"] for document in self.listed(limit=1000)}:
            self.post("/documents/bulk", json={"action": "delete", "documents": versions}).raise_for_status()
        for name in self.get("/schemas").json()["available_schemas"]:
            self.delete(f"/schemas/{quote(name)}")
        for profile in self.get("/profiles").json()["profiles"]:
            self.delete(f"/profiles/{profile['id']}")


@contextmanager
def serving(folder, *options, **variables):
    """A server with one extraction worker, and its database in `folder` unless an option names another."""
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("FIELDWRIGHT_")}
    defaults = {"FIELDWRIGHT_READER": "off", "FIELDWRIGHT_DATABASE": str(folder / "store.db")}
    command = [sys.executable, "-m", "fieldwright", "serve", "--port", "0", "--workers", "1", *map(str, options)]
    with (folder / "server.log").open("w") as log:
        process = subprocess.Popen(command, cwd=folder, env=inherited | defaults | variables, stdout=log, stderr=log)
    try:
        with Server(process, folder / "server.log") as server:
            yield server
    finally:
        process.terminate()
        with suppress(subprocess.TimeoutExpired):
            process.wait(20)
        process.kill()
        process.wait()


@contextmanager
def postgresql():
    """The URL of a new cluster, without a database's name."""
    pytest.importorskip("psycopg", reason="The `postgres` extra is not installed.")
    initdb = max(Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None) or shutil.which("initdb")
    if not initdb:
        pytest.skip("PostgreSQL is not installed: `initdb` is neither under /usr/lib/postgresql nor on PATH.")
    with tempfile.TemporaryDirectory() as folder, socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
        probe.close()
        # PostgreSQL refuses to run as root.
        user = {"user": _NOBODY, "group": _NOBODY, "extra_groups": []} if os.geteuid() == 0 else {}
        if user:
            os.chown(folder, _NOBODY, _NOBODY)

        def run(program, *arguments):
            command = [Path(initdb).resolve().with_name(program), "-D", "data", *arguments]
            subprocess.run(command, cwd=folder, check=True, stdout=subprocess.DEVNULL, **user)

        run("initdb", "-U", "tester", "-A", "trust", "-E", "UTF8", "--no-locale", "--no-sync")
        run("pg_ctl", "-w", "-l", "log", "-o", f"-h 127.0.0.1 -p {port} -k {folder} -F", "start")
        try:
            yield f"postgresql://tester@127.0.0.1:{port}"
        finally:
            run("pg_ctl", "-w", "-m", "immediate", "stop")
