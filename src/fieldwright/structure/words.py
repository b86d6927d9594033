"""The few words that have a meaning of their own in forms."""

import tomllib
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from fieldwright.models.meaning import words


@cache
def word_lists() -> dict[str, Any]:
    lists = tomllib.loads(Path(__file__).with_name("words.toml").read_text(encoding="utf-8"))
    return {name: frozenset(entry.split()) if isinstance(entry, str) else entry for name, entry in lists.items()}


@lru_cache(maxsize=50_000)
def weight(word: str) -> float:
    """How much one of `meaning.words` says about what a caption means."""
    if word.isdigit() or len(word) == 1:
        return 0.15
    return 0.1 if word in word_lists()["function"] else 0.45 if word in word_lists()["generic"] else 1.0


def answer(text: str) -> bool | None:
    """Whether the text is a yes or a no, if it is one and nothing more."""
    found = words(text)
    word = found[0] if len(found) == 1 else ""
    return True if word in word_lists()["yes"] else False if word in word_lists()["no"] else None


def is_blank(text: str) -> bool:
    """Whether the text only says that there is no value."""
    return not any(map(str.isalnum, text)) or " ".join(words(text)) in word_lists()["blank"]
