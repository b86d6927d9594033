"""One loaded reader per process."""

import threading
import time
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

import numpy as np
from numpy.typing import NDArray

from fieldwright.errors import ModelError
from fieldwright.models.reader.store import fetch, is_ready, location

if TYPE_CHECKING:
    from fieldwright.models.reader.spans import Reading

_RETRY_SECONDS = 60


class Reader(Protocol):
    """What the reader engine asks of its models."""

    def read(self, questions: Sequence[tuple[str, str]]) -> "list[Reading]":
        """Score every span of each passage as the answer to its question."""

    def weigh(self, prompt: str, answers: Sequence[str]) -> NDArray[np.float32]:
        """The log-probability of each answer, given that it is one of these."""

    def answer(self, prompts: Sequence[str]) -> list[str]:
        """A few words in answer to each prompt."""


class _LocalReader:
    def __init__(self, folder: Path) -> None:
        from fieldwright.models.reader.judge import Judge
        from fieldwright.models.reader.spans import SpanModel

        try:
            self.read = SpanModel(folder / "spans").read
            judge = Judge(folder / "judge")
            self.weigh, self.answer = judge.weigh, judge.answer
        except (OSError, RuntimeError, ValueError) as error:
            raise ModelError(
                f"The reader in {folder} is damaged ({error}). Delete that folder and run `fieldwright download`.",
                "reader_unavailable",
            ) from error


_lock = threading.Lock()
_loaded: dict[Path, Reader] = {}
_failed: dict[Path, tuple[float, str]] = {}


def load(folder: Path | None = None) -> Reader:
    """The reader in a named folder, or else the one in the user's cache, which is downloaded on first use."""
    if folder and not is_ready(folder):
        raise ModelError(
            f"{folder} holds no reader for this version. Make one with `fieldwright download --to {folder}`.",
            "reader_unavailable",
        )
    target = location(folder)
    with _lock:
        if target not in _loaded:
            _loaded[target] = _LocalReader(target if target.is_dir() else _fetch_patiently(target))
        return _loaded[target]


def _fetch_patiently(target: Path) -> Path:
    """A batch with no network must not wait for the hub at every document."""
    when, message = _failed.get(target, (-np.inf, ""))
    if time.monotonic() - when < _RETRY_SECONDS:
        raise ModelError(message, "reader_unavailable")
    try:
        return fetch()
    except ModelError as error:
        _failed[target] = time.monotonic(), str(error)
        raise
