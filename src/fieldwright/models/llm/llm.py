"""A model that can be asked."""

from __future__ import annotations

from collections.abc import Mapping
from concurrent.futures import Future
from pathlib import Path
from typing import TYPE_CHECKING, Any

from fieldwright.models.llm.cache import recall
from fieldwright.models.llm.endpoint import Endpoint
from fieldwright.models.llm.options import Options
from fieldwright.models.llm.reply import Reply, Request
from fieldwright.models.llm.tokens import prices

if TYPE_CHECKING:
    from pydantic_ai.models import Model


class LLM(Options):
    """A model, named `provider:name`, with its options. It can be shared between threads and pickled."""

    def __post_init__(self) -> None:
        super().__post_init__()
        Endpoint.of(self).check()
        if self.max_cost:
            prices(self.name)

    @property
    def identity(self) -> str:
        """Everything about the model that bears on its answers, and no secret."""
        return Endpoint.of(self).identity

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

    return connect(Endpoint.of(llm)).submit(request)


def as_llm(model: str | LLM | Model) -> LLM:
    """The model itself, or the one of that name with default options."""
    return model if isinstance(model, LLM) else LLM(model)
