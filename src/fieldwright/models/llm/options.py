"""The name and options of a model."""

from dataclasses import KW_ONLY, dataclass, field
from pathlib import Path
from typing import Literal, get_args

from fieldwright.errors import UsageError

Mode = Literal["auto", "function", "native"]


@dataclass(frozen=True)
class Options:
    """What the user chose, before the provider's defaults apply."""

    name: str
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

    def __post_init__(self) -> None:
        if self.mode not in get_args(Mode):
            raise UsageError(f"The mode {self.mode!r} is unknown. Use one of: {', '.join(get_args(Mode))}.")
        for option in ("context_tokens", "max_output_tokens", "timeout", "concurrency"):
            if (value := getattr(self, option)) is not None and not value > 0:
                raise UsageError(f"The model's {option} is {value}. Give a number above 0.")
        if self.retries < 0:
            raise UsageError(f"The model's retries is {self.retries}. Give 0 or more.")
