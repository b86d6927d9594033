"""The name and options of a model."""

from __future__ import annotations

from collections.abc import Mapping
from concurrent.futures import Future
from dataclasses import KW_ONLY, dataclass, field
from pathlib import Path
from typing import Any, Literal, get_args

from fieldwright.errors import UsageError
from fieldwright.models.llm.cache import recall
from fieldwright.models.llm.endpoint import Endpoint
from fieldwright.models.llm.reply import Reply, Request

Mode = Literal["auto", "function", "native"]


@dataclass(frozen=True)
class LLM:
    """A model, named `provider:name`, with its options. It can be shared between threads and pickled."""

    name: str
    _: KW_ONLY
    base_url: str | None = field(default=None, repr=False)
    api_key: str | None = field(default=None, repr=False)
    """By default the provider's own variable, such as `OPENAI_API_KEY`."""
    mode: Mode = "auto"
    """A forced function call, the provider's native schema output, or whichever the model honours."""
    context_tokens: int | None = None
    """The budget for one request and its answer. Longer documents are split."""
    max_output_tokens: int | None = None
    timeout: float = 300.0
    """Seconds for one attempt."""
    retries: int = 3
    concurrency: int = 4
    """The most requests in flight from one process."""
    cache: str | Path | None = None
    """A folder that keeps the answers, so that a repeated request is free."""

    def __post_init__(self) -> None:
        if self.mode not in get_args(Mode):
            raise UsageError(f"The mode {self.mode!r} is unknown. Use one of: {', '.join(get_args(Mode))}.")
        for option in ("context_tokens", "max_output_tokens", "timeout", "concurrency"):
            if (value := getattr(self, option)) is not None and not value > 0:
                raise UsageError(f"The model's {option} is {value}. Give a number above 0.")
        if self.retries < 0:
            raise UsageError(f"The model's retries is {self.retries}. Give 0 or more.")
        Endpoint.of(self)

    @property
    def identity(self) -> str:
        """Everything about the model that bears on its answers, and no secret."""
        endpoint = Endpoint.of(self)
        return (
            f"{self.name} {endpoint.shown_address} {self.mode} {endpoint.context_tokens} {endpoint.max_output_tokens}"
        )

    def call(self, instructions: str, prompt: str, json_schema: Mapping[str, Any], *, name: str = "answer") -> Reply:
        """Have the model call a function whose parameters are `json_schema`, which must describe an object."""
        return self._send(Request(instructions, prompt, name, json_schema))

    def complete(self, prompt: str, *, instructions: str = "") -> Reply:
        """Have the model answer in free text."""
        return self._send(Request(instructions, prompt))

    def _send(self, request: Request) -> Reply:
        future = submit(self, request)
        try:
            return future.result()
        finally:
            future.cancel()


def submit(llm: LLM, request: Request) -> Future[Reply]:
    """Start a request, from any thread. Cancelling the future abandons it, retries included."""
    if llm.cache and (reply := recall(Path(llm.cache), llm.identity, request)):
        kept: Future[Reply] = Future()
        kept.set_result(reply)
        return kept
    from fieldwright.models.llm.connection import connect

    return connect(llm).submit(request)


def as_llm(model: str | LLM) -> LLM:
    """The model itself, or the one of that name with default options."""
    return LLM(model) if isinstance(model, str) else model
