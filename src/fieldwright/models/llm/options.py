"""The name and options of a model."""

from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass, field
from pathlib import Path
from typing import Any, Literal, get_args

from fieldwright.errors import UsageError

Mode = Literal["auto", "function", "native"]
Reasoning = Literal["off", "low", "medium", "high"]


@dataclass(frozen=True)
class Options:
    """What the user chose, before the provider's defaults apply."""

    name: Any
    """`provider:name`. A pydantic-ai model object may be given, which becomes `backend` and leaves its name here."""
    _: KW_ONLY
    base_url: str | None = field(default=None, repr=False)
    api_key: str | None = field(default=None, repr=False)
    """By default the provider's variable at its own address, and `FIELDWRIGHT_MODEL_API_KEY` at any other."""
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
    vision: bool | None = None
    """Whether to send the pages' images. By default a model that takes them gets those that OCR is unsure of."""
    reasoning: Reasoning | None = None
    """By default low for a model that thinks unasked, and off on Ollama."""
    max_requests: int | None = None
    max_total_tokens: int | None = None
    max_cost: float | None = None
    """These three are for one document, and the cost is in US dollars."""
    settings: Mapping[str, Any] = field(default_factory=dict, repr=False, hash=False)
    """pydantic-ai's `ModelSettings`, which replace ours."""
    backend: Any = field(default=None, repr=False, compare=False)

    def __post_init__(self) -> None:
        if not isinstance(self.name, str):
            from pydantic_ai.models import Model

            if not isinstance(model := self.name, Model):
                raise UsageError(f"A {type(model).__name__} is no model. Give provider:name or a pydantic-ai model.")
            if self.base_url or self.api_key:
                raise UsageError("A model object has its own address and key. Set them on its provider.")
            object.__setattr__(self, "backend", model)
            object.__setattr__(self, "name", f"{model.system}:{model.model_name}")
        if self.reasoning not in (None, *(levels := get_args(Reasoning))):
            raise UsageError(f"The reasoning {self.reasoning!r} is unknown. Use one of: {', '.join(levels)}.")
        if self.mode not in get_args(Mode):
            raise UsageError(f"The mode {self.mode!r} is unknown. Use one of: {', '.join(get_args(Mode))}.")
        budgets = "max_requests", "max_total_tokens", "max_cost"
        for option in ("context_tokens", "max_output_tokens", "timeout", "concurrency", *budgets):
            if (value := getattr(self, option)) is not None and not value > 0:
                raise UsageError(f"The model's {option} is {value}. Give a number above 0.")
        if self.retries < 0:
            raise UsageError(f"The model's retries is {self.retries}. Give 0 or more.")
