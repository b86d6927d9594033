"""Provider failures, translated once."""

import re

from pydantic_ai import exceptions as provider
from tenacity import AsyncRetrying, RetryCallState, retry_if_exception, stop_after_attempt, wait_exponential_jitter

from fieldwright.models.llm.endpoint import Endpoint
from fieldwright.models.llm.reply import RequestError

_LONGEST_WAIT = 120.0
_BACKOFF = wait_exponential_jitter(0.5, _LONGEST_WAIT, jitter=0.25)
_PATIENT_BACKOFF = wait_exponential_jitter(5, _LONGEST_WAIT, exp_base=3)
"""Rate limits count by the minute, which three of these waits outlast."""
_LONGEST_DETAIL = 300
_TOO_LARGE = re.compile(r"exceed_context_size_error|exceeds the context length|request[ _]too[ _]large", re.IGNORECASE)
"""As llama.cpp and Ollama say it, and as providers do when one request is past the tokens allowed in a minute."""
_NOT_SIGNED_IN = ("NoCredentialsError", "NoRegionError", "ProfileNotFound", "DefaultCredentialsError", "RefreshError")
"""Of the cloud SDKs, which are optional."""
_BUSY = (429, 502, 503, 529)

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
    if isinstance(error, provider.ModelHTTPError) and (error.status_code == 413 or _TOO_LARGE.search(str(error))):
        error = provider.ModelContextWindowExceededError(endpoint.model, _detail(error))
    if type(error).__name__ in _NOT_SIGNED_IN or type(error.__cause__).__name__ in _NOT_SIGNED_IN:
        return RequestError(f"The model {endpoint.model} cannot sign in to its cloud: {_detail(error)}", "bad_key")
    code, wording = next((code, wording) for kinds, code, wording in _FAULTS if isinstance(error, kinds))
    detail = " ".join(endpoint.redact(_detail(error)).split())[:_LONGEST_DETAIL].rstrip(".")
    wording = wording.format(detail=f" ({detail})", variable=endpoint.key_variables[0] or "its provider")
    failure = RequestError(f"The model {endpoint.model} at {endpoint.shown_address} {wording}", code)
    failure.retry_after, failure.detail = getattr(error, "retry_after", None), detail
    failure.is_busy = getattr(error, "status_code", None) in _BUSY
    return failure


def attempts(retries: int) -> AsyncRetrying:
    """Tries again after failures that may pass, when the server asks or else ever later."""
    stop = stop_after_attempt(retries + 1)
    return AsyncRetrying(stop=stop, retry=retry_if_exception(_may_pass), wait=_wait, reraise=True)


def _may_pass(error: BaseException) -> bool:
    return isinstance(error, RequestError) and error.code in _PASSING and (error.retry_after or 0) <= _LONGEST_WAIT


def _wait(state: RetryCallState) -> float:
    error = state.outcome and state.outcome.exception()
    assert isinstance(error, RequestError)
    backoff = _PATIENT_BACKOFF if error.is_busy else _BACKOFF
    return backoff(state) if error.retry_after is None else error.retry_after


def _detail(error: Exception) -> str:
    if not isinstance(error, provider.ModelHTTPError):
        return str(error)
    body = error.body
    for key in ("error", "message"):
        body = body.get(key, body) if isinstance(body, dict) else body
    return f"HTTP {error.status_code}: {body}"
