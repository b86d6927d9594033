"""What every request passes through: access, load, the size of its body, headers, the log and metrics."""

import asyncio
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from starlette.datastructures import Headers, MutableHeaders
from starlette.requests import ClientDisconnect
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from fieldwright.errors import FieldwrightError, LimitError
from fieldwright.limits import Limits
from fieldwright.server.access import admit, is_open
from fieldwright.server.config import Config
from fieldwright.server.errors import log, response_for, unexpected
from fieldwright.server.metrics import Metrics

_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' blob: data:; "
    "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}
_METHODS = frozenset({"GET", "HEAD", "POST", "PUT", "PATCH", "DELETE"})
_ENVELOPE_BYTES = 65_536
_BYTES_PER_ESCAPED_CHARACTER = 6
_SILENCE_SECONDS = 30
_CLIENT_LEFT = 499


class Gate:
    """ASGI middleware. It refuses what it can before the body is read, so that a refusal costs nothing."""

    def __init__(self, app: ASGIApp, config: Config, metrics: Metrics) -> None:
        self._app, self._config, self._metrics = app, config, metrics
        self._in_flight = 0
        metrics.in_flight.set_function(lambda: self._in_flight)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        started, status = time.perf_counter(), _CLIENT_LEFT

        async def answer(message: Message) -> None:
            nonlocal status
            if message["type"] == "http.response.start":
                status = message["status"]
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        try:
            admit(scope, self._config)
            with self._seat(scope["path"]):
                await self._app(scope, _limited(scope, receive, self._config.settings.limits), answer)
        except ClientDisconnect:
            pass
        except Exception as error:
            failure = error if isinstance(error, FieldwrightError) else unexpected(error)
            if status == _CLIENT_LEFT:
                await response_for(failure)(scope, receive, answer)
        finally:
            self._record(scope, status, time.perf_counter() - started)

    @contextmanager
    def _seat(self, path: str) -> Iterator[None]:
        weight = 0 if is_open(path) or path == "/metrics" else 1
        if self._in_flight + weight > self._config.max_requests:
            raise FieldwrightError("The server has too many requests in hand. Try again shortly.", "overloaded")
        self._in_flight += weight
        try:
            yield
        finally:
            self._in_flight -= weight

    def _record(self, scope: Scope, status: int, seconds: float) -> None:
        # Only words of our own, so that clients can neither write to the log nor multiply the metrics.
        method = scope["method"] if scope["method"] in _METHODS else "OTHER"
        route = getattr(scope.get("route"), "path", "other")
        self._metrics.requests.labels(method, route, status).inc()
        self._metrics.seconds.labels(route).observe(seconds)
        if method != "GET" or status >= 400:
            log.info("%s %s %d %.0f ms", method, route, status, 1000 * seconds)


def form_limits(limits: Limits) -> Any:
    """A second file is refused, or it would silently take the place of the first."""
    return {"max_files": 1, "max_fields": 10, "max_part_size": limits.max_schema_bytes}


def _limited(scope: Scope, receive: Receive, limits: Limits) -> Receive:
    """The request's body, cut off as soon as it is announced or found to be too large."""
    headers = Headers(scope=scope)
    most = limits.max_bytes
    if not headers.get("content-type", "").lower().startswith("multipart/form-data"):
        # An upload goes to a temporary file as it arrives. Any other body is held in memory.
        most = min(most, _BYTES_PER_ESCAPED_CHARACTER * limits.max_characters)
    most += min(most, limits.max_schema_bytes) + _ENVELOPE_BYTES
    received = 0

    def enforce(size: int) -> None:
        if size > most:
            raise LimitError(
                f"The request's body is past the limit of {most:,} bytes. "
                "Split the input, or raise the server's FIELDWRIGHT_MAX_BYTES and FIELDWRIGHT_MAX_CHARACTERS."
            )

    async def limited() -> Message:
        nonlocal received
        try:
            async with asyncio.timeout(_SILENCE_SECONDS):
                message = await receive()
        except TimeoutError:
            raise FieldwrightError("The request's body stopped arriving. Send it again.", "request_timeout") from None
        received += len(message.get("body", b""))
        enforce(received)
        return message

    enforce(int(headers.get("content-length", 0)))
    # A request without a body is only listened to for a disconnect, which may take any time.
    return receive if scope["method"] == "GET" else limited
