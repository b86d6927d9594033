"""Check that every word of a prompt is in the document, or is wording that did its work."""

import json
import re
from collections.abc import Iterable
from typing import Any

from fieldwright.errors import UsageError
from fieldwright.generation.prompts.vocabulary import IDLE_WORDS, key_words, listed, singular

_WORD = re.compile(r"\d+(?:[.,]\d+)*|[^\W\d_]+(?:'[a-z]+)?")
_BULLET = re.compile(r"(?m)^\s*\d{1,3}[.)] ")
_GRAMMAR = (
    IDLE_WORDS
    | listed("light_verbs")
    | {"called", "named", "titled", "entitled", "having", "but", "turned", "switched"}
)
_QUOTED_PARTS, _QUOTED_LENGTH = 5, 120


def unaccounted(text: str, data: Any, spent: Iterable[str] = ()) -> list[str]:
    """The words and numbers of the text that are neither in the data, nor spent, nor the wording of any request."""
    whole = " ".join([json.dumps(data, ensure_ascii=False, default=str).replace("\\t", " "), *spent])
    held = {
        _folded(part) for word in _WORD.findall(whole) for part in (word, *re.split("[.,]", word), *key_words(word))
    }
    return [
        word
        for word in dict.fromkeys(_WORD.findall(_BULLET.sub("", text)))
        if (word.lower() not in _GRAMMAR or word in ("IT", "US", "OK", "Will"))
        and _folded(word) not in held
        and not {*map(_folded, word.split(",") if word[0].isdigit() else key_words(word.removesuffix("'s")) or [word])}
        <= held
    ]


def _folded(word: str) -> str:
    return singular(word.casefold().removesuffix("'s").replace(",", ""))


def not_understood(parts: Iterable[str], remedy: str = "") -> UsageError:
    """The error that takes the place of a document which would say something else than its prompt."""
    unique = [part if len(part) <= _QUOTED_LENGTH else f"{part[:_QUOTED_LENGTH]}…" for part in dict.fromkeys(parts)]
    more = f" and {len(unique) - _QUOTED_PARTS} more" if len(unique) > _QUOTED_PARTS else ""
    remedy = remedy or (
        "Write facts as 'key: value', give the shape with --require or --schema, pass text to choose values from "
        "as --source, or name a model with --model."
    )
    quoted = ", ".join(f"“{part}”" for part in unique[:_QUOTED_PARTS])
    return UsageError(f"This part of the prompt was not understood: {quoted}{more}. {remedy}", "not_understood")
