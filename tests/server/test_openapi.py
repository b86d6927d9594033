"""Requests that Schemathesis makes up from the server's own description."""

import subprocess
import sys
from pathlib import Path

from tests.server.servers import PDF

CHECKS = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance"


def test_no_request_gets_a_500_or_an_answer_that_is_not_described(server, tmp_path):
    document = server.extracted(server.add(PDF))
    server.edit(document, status="approved")
    # Made-up ids would get no further than a 404.
    (tmp_path / "schemathesis.toml").write_text(
        f'[[operations]]\ninclude-path-regex = "^/documents/"\nexclude-method = "DELETE"\n'
        f'parameters = {{ id = "{document["id"]}" }}\n'
    )
    command = [Path(sys.executable).with_name("schemathesis"), "run", f"{server.url}/openapi.json", "--checks", CHECKS]
    options = [
        "--seed",
        "1",
        "--max-examples",
        "5",
        "--phases",
        "examples,coverage,fuzzing",
        "--generation-database",
        "none",
    ]
    ran = subprocess.run([*command, *options], cwd=tmp_path, capture_output=True, text=True)
    server.put(f"/thresholds/{document['schema_id']}", json={"confidence": None})
    assert ran.returncode == 0, ran.stdout + ran.stderr
    assert " ERROR " not in server.log
