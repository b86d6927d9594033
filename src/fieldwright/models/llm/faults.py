"""Provider failures, translated once."""

import random
import re

from pydantic_ai import exceptions as provider

from fieldwright.models.llm.endpoint import Endpoint
from fieldwright.models.llm.reply import RequestError

_FIRST_WAIT = 0.5
_LONGEST_WAIT = 120.0
_LONGEST_DETAIL = 300
_CONTEXT_EXCEEDED = re.compile(r"exceed_context_size_error|exceeds the context length")  # llama.cpp, Ollama

# The first row that matches applies.
_FAULTS: tuple[tuple[type[Exception] | tuple[type[Exception], ...], str, str], ...] = (
    (provider.ModelAuthenticationError, "bad_key", "refused the key{detail}. Check {variable}."),
    (provider.ModelQuotaExceededError, "quota_exceeded", "has no quota left{detail}. Check the account's billing."),
    (provider.ModelNotFoundError, "unknown_model", "was not found{detail}. Check its name and base URL."),
    (
        provider.ModelContextWindowExceededError,
        "context_exceeded",
        "got too long a prompt{detail}. Set FIELDWRIGHT_MODEL_CONTEXT_TOKENS to the server's context size.",
    ),
    (
        (provider.ModelRequestRejectedError, provider.UserError),
        "request_rejected",
        "rejected the request{detail}. Try another FIELDWRIGHT_MODEL_MODE, a simpler schema or a lower "
        "FIELDWRIGHT_MODEL_MAX_OUTPUT_TOKENS.",
    ),
    (
        (provider.ModelTimeoutError, provider.ModelRequestTimeout),
        "model_timeout",
        "did not answer in time. Raise FIELDWRIGHT_MODEL_TIMEOUT.",
    ),
    (provider.ModelConnectionError, "model_unreachable", "cannot be reached. Check the base URL and the server."),
    (Exception, "model_unavailable", "failed{detail}. Try again later."),
)
_PASSING = frozenset({"model_timeout", "model_unreachable", "model_unavailable"})


def translate(error: Exception, endpoint: Endpoint) -> RequestError:
    """The failure with its cause and remedy, and without the key."""
    if isinstance(error, provider.ModelRequestRejectedError) and _CONTEXT_EXCEEDED.search(str(error)):
        error = provider.ModelContextWindowExceededError(endpoint.model, _detail(error))
    code, wording = next((code, wording) for kinds, code, wording in _FAULTS if isinstance(error, kinds))
    detail = " ".join(endpoint.redact(_detail(error)).split())[:_LONGEST_DETAIL].rstrip(".")
    wording = wording.format(detail=f" ({detail})", variable=endpoint.provider.key_variables[0])
    return RequestError(f"The model {endpoint.model} at {endpoint.shown_address} {wording}", code)


def wait_before_retry(error: Exception, code: str, attempt: int) -> float | None:
    """The seconds to wait, or None if another attempt cannot help."""
    if code not in _PASSING:
        return None
    asked: float | None = getattr(error, "retry_after", None)
    if asked is None:
        return min(_FIRST_WAIT * 2.0**attempt, _LONGEST_WAIT) * random.uniform(0.75, 1.0)
    return asked if asked <= _LONGEST_WAIT else None


def _detail(error: Exception) -> str:
    if not isinstance(error, provider.ModelHTTPError):
        return str(error)
    body = error.body
    for key in ("error", "message"):
        body = body.get(key, body) if isinstance(body, dict) else body
    return f"HTTP {error.status_code}: {body}"
