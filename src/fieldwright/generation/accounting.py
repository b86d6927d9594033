"""Check that every word of a prompt is in the document, or is wording that did its work."""

import json
import re
from collections.abc import Iterable
from typing import Any

from fieldwright.errors import UsageError
from fieldwright.generation.filling import leaves
from fieldwright.generation.prompts import Outline
from fieldwright.generation.prompts.vocabulary import IDLE_WORDS, key_words, listed, phrase, singular
from fieldwright.generation.shape import Shape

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


def misread(outline: Outline, shape: Shape, stated: Any) -> list[str]:
    """The parts whose words are all in the data, but not in the structure that was meant."""
    values, facts = [*leaves(stated)], outline.top.values()
    texts = [(place, value) for place, value in values if isinstance(value, str)]
    doubts = [text for _, text in texts if re.search(r'"\w+":|[{\[]"\w+"$', text) and f"'{text}'" not in outline.text]
    doubts += [  # The whole statement has become one value.
        text
        for place, text in texts
        if len(values) == 1 and text.count(" ") > 4 and not phrase("<long_texts>").search(str(place))
        if not re.search(f"[\"“'`]{re.escape(text)}", outline.text) and f"{place[-1]}:" not in outline.text
    ]
    is_one_thing = not outline.top.is_list and outline.subject and f"{outline.subject} with " in outline.text
    if is_one_thing and values and all(len(place) == 1 and isinstance(place[0], int) for place, _ in values):
        doubts += map(str, facts)  # A bare list has lost what it was a part of.
    for found in phrase(r"\b(\w+) <noun> (?:under|inside|within) (?:the )?(\w+)").finditer(outline.text):
        if {found[1], found[2]} <= shape.members.keys() and not shape.at((found[2], found[1])):
            doubts += [] if shape.members[found[2]].item else [found[0]]  # It stands beside its parent.
    if outline.wants_samples or outline.root in ("rss", "feed"):  # Items were asked for, not their number.
        counted = phrase(r"(?:item|post|article|episode|record|element|entrie|storie)s$")
        doubts += [f"{fact} {fact.key}" for fact in facts if fact.is_quantity and counted.search(fact.key)]
    if phrase("file_name").search(outline.text.partition(" with ")[0]) and not phrase("file_name").search(str(stated)):
        # A program's own file has fixed keys, which cannot be guessed from several everyday words.
        keys = {key for place, _ in values for key in place if isinstance(key, str) and key not in outline.text}
        keys |= {key for key in shape.members if key.count("_") > 1 and key not in outline.text}
        doubts += sorted(
            key.replace("_", " ") for key in keys if "_" in key and key.replace("_", " ") + ":" not in outline.text
        )
    return doubts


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
