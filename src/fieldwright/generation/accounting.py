"""Check that nothing which a prompt states is missing from the document."""

import json
import re
from collections.abc import Iterable, Iterator
from typing import Any

from fieldwright.errors import UsageError
from fieldwright.formats import FORMATS
from fieldwright.generation.prompts.text import tagged
from fieldwright.generation.prompts.vocabulary import COUNT, FUNCTION_WORDS, ORDINAL, is_idle

_WORD = re.compile(r"\d+(?:[.,]\d+)*|[^\W\d_]+")
_OPENING = re.compile(r"(?m)(?:^(?!Row \d)\W*(?:\d{1,3}[.)] )?|\bRow \d+: |[.!?:] +(?!Row \d))([A-Z][a-z]*\b)?")
_GRAMMAR = re.compile(
    rf"{ORDINAL}|{COUNT}|inside|within|next|another|root|channel|feed|enable|disable|given|provide|group"
)
_QUOTED_PARTS, _QUOTED_LENGTH = 5, 120


def missing_values(text: str, data: Any, excused: Iterable[str] = ()) -> list[str]:
    """The numbers and names of the text that are neither in the data nor in an excused part of the text."""
    held = {
        spelling
        for word in _WORD.findall(" ".join([json.dumps(data, ensure_ascii=False, default=str), *excused]))
        for spelling in map(_folded, {word, *re.split("[.,]", word)})
    }
    text = _OPENING.sub(lambda opening: " " if _is_ordinary((opening[1] or "").lower()) else f" {opening[1]}", text)
    stated = (word for word in _WORD.findall(text) if word[0].isdigit() or word[0].isupper())
    lost = (word for word in stated if word.lower() not in {*FUNCTION_WORDS, *FORMATS} and _folded(word) not in held)
    return list(dict.fromkeys(word for word in lost if not {*map(_folded, re.split("[.,]", word))} <= held))


def leaf_values(data: Any) -> Iterator[Any]:
    if isinstance(data, dict | list):
        for inner in data.values() if isinstance(data, dict) else data:
            yield from leaf_values(inner)
    else:
        yield data


def _is_ordinary(word: str) -> bool:
    """Whether a word that opens a sentence has its capital for that reason alone."""
    return is_idle(word) or tagged(word)[1] != "W" or bool(_GRAMMAR.fullmatch(word))


def _folded(word: str) -> str:
    return re.sub(r"(?<=\d)(?:\.0+|(\.\d*?)0+)$|,", r"\1", word).casefold().lstrip("0")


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
