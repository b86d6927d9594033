"""The encoder for a text, loaded once per process."""

import json
import re
import threading
import time
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from fieldwright.errors import ModelError
from fieldwright.models.reader.store import ENGLISH, MULTILINGUAL, fetch_encoder, location

if TYPE_CHECKING:
    from fieldwright.models.reader.encoder import Encoder

ENGLISHNESS = Path(__file__).with_name("englishness.json")
_WORD = re.compile(r"[^\W\d_]{2,}")
_SAMPLE = 20_000
_UNKNOWN, _NAME = -1.0, -0.05
"""The scores of unlisted words. One with a capital says little, since names are foreign to every language."""
_RETRY_SECONDS = 60

_lock = threading.Lock()
_loaded: "dict[Path, Encoder]" = {}
_failed: dict[Path, tuple[float, str]] = {}


def encoder_name(text: str) -> str:
    """The English encoder serves where the words are English on balance."""
    scores = _englishness()
    words = _WORD.findall(text, 0, _SAMPLE)
    balance = sum(scores.get(word.lower(), _NAME if word[0].isupper() else _UNKNOWN) for word in words)
    return ENGLISH if balance > _UNKNOWN / 2 else MULTILINGUAL


@cache
def _englishness() -> dict[str, float]:
    by_score = json.loads(ENGLISHNESS.read_bytes())
    return {word: int(score) for score, words in by_score.items() for word in words.split()}


def load(folder: Path | None, text: str) -> "Encoder":
    """From a named folder, or else from the user's cache, to which it is downloaded on first use."""
    name = encoder_name(text)
    target = location(folder, name)
    if folder and not target.is_dir():
        raise ModelError(
            f"{folder} holds no reader for this version. Make one with `fieldwright download --to {folder}`.",
            "reader_unavailable",
        )
    with _lock:
        if target not in _loaded:
            _loaded[target] = _open(target if target.is_dir() else _fetch_patiently(name, target))
        return _loaded[target]


def _open(folder: Path) -> "Encoder":
    from fieldwright.models.reader.encoder import Encoder

    try:
        return Encoder(folder)
    # The errors of onnxruntime and tokenizers have no narrower class in common.
    except Exception as error:
        raise ModelError(
            f"The reader in {folder} is damaged ({error}). Delete that folder and run `fieldwright download`.",
            "reader_unavailable",
        ) from error


def _fetch_patiently(name: str, target: Path) -> Path:
    """A batch with no network must not wait for the hub at every document."""
    when, message = _failed.get(target, (-float("inf"), ""))
    if time.monotonic() - when < _RETRY_SECONDS:
        raise ModelError(message, "reader_unavailable")
    try:
        return fetch_encoder(None, name)
    except ModelError as error:
        _failed[target] = time.monotonic(), str(error)
        raise
