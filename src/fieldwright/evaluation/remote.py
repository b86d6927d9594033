"""Ask a server for the output of each case."""

from __future__ import annotations

import json
import time
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import httpx2

from fieldwright.errors import FieldwrightError, UsageError
from fieldwright.evaluation.cases import Case
from fieldwright.evaluation.outputs import Output
from fieldwright.models.llm.endpoint import UNPROXIED
from fieldwright.schemas import load_schema

_TIMEOUT = httpx2.Timeout(600, connect=10)
_LAST_PORT = 65535
_BUSY = {429, 503}
_MOST_WAITS = 10
_LONGEST_WAIT_SECONDS = 30
_QUOTED_CHARACTERS = 300


def requested(cases: Iterable[Case], url: str, api_key: str | None = None) -> Iterator[Output]:
    """Post each text to `/extract/text`, and each file to `/extract/file`. A failed request is an output too."""
    if not url.lower().startswith(("http://", "https://")):
        raise UsageError(f"The server's address is {url!r}. Write it in full, such as http://127.0.0.1:8000.")
    if api_key and not (api_key.isascii() and api_key.isprintable()):
        raise UsageError("The API key has characters that a header cannot carry. Check that it was copied exactly.")
    try:
        client = httpx2.Client(
            base_url=url.rstrip("/").removesuffix("/extract/text"),
            headers={"X-API-Key": api_key} if api_key else None,
            timeout=_TIMEOUT,
            mounts=UNPROXIED,
        )
    except httpx2.InvalidURL as error:
        raise UsageError(f"The server's address is not valid: {error}.") from error
    with client:
        # The system would wrap such a port around, and send the documents to another.
        if (client.base_url.port or 0) > _LAST_PORT:
            raise UsageError(f"The server's address is not valid: a port is at most {_LAST_PORT}.")
        for case in cases:
            try:
                yield _output(_post(client, *_request(case)))
            except httpx2.HTTPError as error:
                yield Output(error=f"The request failed: {error or type(error).__name__}.")
            except (FieldwrightError, OSError) as error:
                yield Output(error=str(error))


def _request(case: Case) -> tuple[str, dict[str, Any]]:
    is_name = isinstance(case.schema, str) and case.schema.replace("-", "_").isidentifier()
    schema = {"schema_name": case.schema} if is_name else {"schema": load_schema(case.schema).json}
    if isinstance(case.source, str):
        body = json.dumps({"text": case.source, **schema})
        return "/extract/text", {"content": body, "headers": {"Content-Type": "application/json"}}
    file = (case.source.name, case.source.read_bytes()) if isinstance(case.source, Path) else ("file", case.source)
    form = schema if is_name else {"schema": json.dumps(schema["schema"])}
    return "/extract/file", {"files": {"file": file}, "data": form}


def _post(client: httpx2.Client, route: str, request: dict[str, Any]) -> httpx2.Response:
    for _ in range(_MOST_WAITS):
        response = client.post(route, params={"details": "true"}, **request)
        if response.status_code == httpx2.codes.NOT_FOUND:
            response = client.post(route, **request)  # Another product's server may take no query.
        wait = response.headers.get("Retry-After", "")
        if response.status_code not in _BUSY or not wait.isdecimal():
            break
        time.sleep(min(int(wait), _LONGEST_WAIT_SECONDS))
    return response


def _output(response: httpx2.Response) -> Output:
    if not response.is_success:
        return Output(error=f"The server answered {response.status_code}: {response.text[:_QUOTED_CHARACTERS]}")
    try:
        answer = response.json()
    except ValueError:
        answer = None
    return Output.parse(answer) if isinstance(answer, dict) else Output(error="The answer is not a JSON object.")
