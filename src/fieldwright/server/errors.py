"""Every failure as a status and one JSON shape."""

import errno
import json
import logging
import traceback
from http import HTTPStatus
from typing import Any

from fastapi import Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from starlette.exceptions import HTTPException

from fieldwright.errors import FieldwrightError, LimitError, ModelError
from fieldwright.server.shapes import ErrorResponse

log = logging.getLogger("fieldwright.server")

_STATUSES = {
    "unauthorized": 401,
    "forbidden_host": 403,
    "forbidden_origin": 403,
    "not_found": 404,
    "no_such_page": 404,
    "request_timeout": 408,
    "edit_conflict": 409,
    "wrong_status": 409,
    "name_taken": 409,
    "duplicate_file": 409,
    "limit_exceeded": 413,
    "unsupported_type": 415,
    "internal_error": 500,
    "overloaded": 503,
    "reader_loading": 503,
    "store_unavailable": 503,
    "disk_full": 507,
}
_RETRY_SECONDS = {"overloaded": 1, "reader_loading": 15, "store_unavailable": 5}
_MEANINGS = {
    400: "The body cannot be parsed.",
    401: "The key is missing or wrong.",
    403: "The server has no keys, and the request came from another site or under an unknown host name.",
    404: "There is no such document, page, schema or profile.",
    408: "The body stopped arriving.",
    409: "It has changed, its status does not allow this, or it is already there.",
    413: "The body or the document is past a limit.",
    415: "The file is not of a type that can be read.",
    422: "The request, its schema or its document cannot be used.",
    502: "The LLM failed.",
    503: "The server is busy, still fetching its reader, or cut off from its database. See `Retry-After`.",
    507: "The server's disk has no room for a temporary file.",
}
_NO_ROOM = errno.ENOSPC, errno.EDQUOT, errno.EFBIG
_DISK_FULL = FieldwrightError(
    "The server's disk is full, so nothing was stored. Free some space in its temporary folder, and try again.",
    "disk_full",
)
_MOST_FAULTS_LISTED = 5
_NOT_JSON = "The body is not JSON in UTF-8. Send that, with Content-Type: application/json."


class AsciiJSONResponse(JSONResponse):
    """Escapes all but ASCII, since a client's text may hold half a surrogate pair, which UTF-8 cannot carry."""

    def render(self, content: Any) -> bytes:
        return json.dumps(content, allow_nan=False, separators=(",", ":")).encode()


def documented(*statuses: int) -> dict[int | str, dict[str, Any]]:
    """The OpenAPI description of these failures."""
    return {status: {"model": ErrorResponse, "description": _MEANINGS[status]} for status in statuses}


def response_for(error: FieldwrightError) -> JSONResponse:
    status = _STATUSES.get(error.code, 502 if isinstance(error, ModelError) else 422)
    headers = {"WWW-Authenticate": "APIKey"} if status == 401 else {}
    if status == 503:
        headers["Retry-After"] = str(_RETRY_SECONDS[error.code])
    if status in (500, 507):
        log.error("%s", error)
    return _response(status, error.code, str(error), headers)


def unexpected(error: Exception) -> FieldwrightError:
    """Any request may meet a full disk. A bug is logged by type and place, since its message may quote a document."""
    if _is_disk_full(error):
        return _DISK_FULL
    log.error("Unexpected %s\n%s", type(error).__name__, "".join(traceback.format_tb(error.__traceback__)))
    return FieldwrightError("The server failed unexpectedly. Report it as a bug, with its log.", "internal_error")


def _is_disk_full(error: BaseException | None) -> bool:
    return isinstance(error, OSError) and error.errno in _NO_ROOM


async def _on_failure(_: Request, error: FieldwrightError) -> JSONResponse:
    return response_for(error)


async def _on_invalid_request(_: Request, error: RequestValidationError) -> JSONResponse:
    faults = error.errors()[:_MOST_FAULTS_LISTED]
    if faults[0]["type"] == "json_invalid" or isinstance(faults[0].get("input"), bytes):
        return _response(400, "bad_request", _NOT_JSON)
    listed = "; ".join(f"{'.'.join(map(str, fault['loc']))[:80]}: {fault['msg']}" for fault in faults)
    return _response(422, "invalid_request", f"{listed}. See /docs for what the route takes.")


async def _on_http_error(_: Request, error: HTTPException) -> JSONResponse:
    # FastAPI wraps whatever is raised while it reads a body.
    if isinstance(error.__cause__, FieldwrightError):
        return response_for(error.__cause__)
    if _is_disk_full(error.__cause__):
        return response_for(_DISK_FULL)
    if isinstance(error.__cause__, UnicodeDecodeError):
        return _response(400, "bad_request", _NOT_JSON)
    code = HTTPStatus(error.status_code).name.lower()
    return _response(error.status_code, code, f"{error.detail.rstrip('.')}. See /docs for the routes.", error.headers)


async def _on_deep_nesting(_: Request, error: RecursionError) -> JSONResponse:
    return response_for(LimitError("The body is nested too deeply. Flatten it."))


def _response(status: int, code: str, message: str, headers: Any = None) -> JSONResponse:
    return AsciiJSONResponse({"error": {"code": code, "message": message}}, status, headers)


HANDLERS: dict[Any, Any] = {
    FieldwrightError: _on_failure,
    RequestValidationError: _on_invalid_request,
    HTTPException: _on_http_error,
    RecursionError: _on_deep_nesting,
}
