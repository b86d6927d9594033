"""Read a value's type, choices and range from the words that describe it."""

import re
from dataclasses import dataclass, field
from typing import Any

from fieldwright.generation.prompts.text import is_literal
from fieldwright.generation.prompts.vocabulary import TYPES, phrase

_TYPES = [*TYPES.values()]
_TYPE = "|".join(f"({pattern})" for pattern in TYPES)
# "As an integer" outranks a type word in passing, as in "the phone number, as a string".
_STATED_TYPE = phrase(rf"(?:^\W{{0,4}}|\(|\b(?:as|is|be|are|type:?) )<before_type>(?:{_TYPE})\b")
_ANY_TYPE = phrase(rf"\ban? <before_type>(?:{_TYPE})\b")
_ITEM_TYPE = phrase(rf" ?(?:of |\[|<)(?:[\w-]+ ){{0,2}}?(?:{_TYPE})\b")
_ISO_DATE, _RANGE, _EXAMPLES, _CHOICES = map(phrase, ("iso_date", "range", "examples", "choices"))
_START, _NOTATION, _ASIDE, _ASSIGNS = map(phrase, ("first_number", "notation", "aside", "assigns"))
_LONGEST = 600


@dataclass(frozen=True, slots=True)
class Hint:
    """What is said about a value, or about each item if it is a list."""

    rules: dict[str, Any] = field(default_factory=dict)
    is_list: bool = False
    is_object: bool = False

    @property
    def is_typed(self) -> bool:
        return self.is_list or self.is_object or "type" in self.rules


def read_hint(text: str) -> Hint:
    text = text[:_LONGEST].strip()
    stated = _STATED_TYPE.search(text) or _ANY_TYPE.search(text)
    rules = _rules(stated)
    is_list = rules.get("type") == "array"
    if stated and is_list:
        rules = _rules(_ITEM_TYPE.match(text, stated.end()))
    if rules.get("type") == "object":
        return Hint(is_list=is_list, is_object=True)
    if rules.get("type") in ("string", None):
        rules |= _text_rules(text)
    if rules.get("type") in ("integer", "number", None) and (span := _RANGE.search(text)):
        low, high = sorted(float(end) if "." in end else int(end) for end in span.groups())
        rules |= {"type": rules["type"]} if "type" in rules else {}
        rules |= {"minimum": low, "maximum": high}
    if start := _START.search(text):
        rules |= {"type": "integer", "x-start": int(start[1])}
    return Hint(rules, is_list)


def is_description(text: str, hint: Hint) -> bool:
    """Whether every value in the text went into the hint, so that the rest only says what the key means."""
    used = [_EXAMPLES, _NOTATION, _START, *[_RANGE] * ("maximum" in hint.rules), *[_CHOICES] * ("enum" in hint.rules)]
    for pattern in (*used, *[_ASIDE] * hint.is_typed):
        text = pattern.sub(" ", text)
    rest = re.findall(r"[^\s(),;.]+", text)
    return not any(is_literal(word) and not re.fullmatch(rf"(?i){_TYPE}|null|true|false|one", word) for word in rest)


def is_slashed(text: str) -> bool:
    """Whether this is more likely one value with slashes, such as a path or a date, than a choice."""
    return bool(re.fullmatch(r":? ?(?!true/|yes/)[^\s()]*/[^\s()]*", text))


def only_describes(sentence: str) -> bool:
    """Whether a sentence about a key gives it neither a value nor a count."""
    hint = read_hint(sentence)
    if hint.is_typed:
        return not _ASSIGNS.search(_EXAMPLES.sub("", _RANGE.sub("", re.sub(r"\([^()]* if [^()]*\)", "", sentence))))
    return is_description(sentence, hint) and bool(
        hint.rules or not re.fullmatch(r"(?:is|\w+ be|=|:)(?: \S+){1,2}", sentence)
    )


def _rules(match: re.Match[str] | None) -> dict[str, Any]:
    return dict(_TYPES[match.lastindex - 1]) if match and match.lastindex else {}


def _text_rules(text: str) -> dict[str, Any]:
    if _ISO_DATE.search(text) and not re.search(r"\btime", text):
        return {"type": "string", "format": "date"}
    if letters := re.fullmatch(r"\(([A-Z]) ?(?:to|-|–) ?([A-Z])\)", text):
        return {"type": "string", "enum": [*map(chr, range(ord(letters[1]), ord(letters[2]) + 1))] or [letters[1]]}
    if examples := _EXAMPLES.search(text):
        return {"examples": options} if (options := _options(examples[1])) else {}
    choices = _CHOICES.search(text)
    if choices and len(options := _options(choices[1] or choices[2])) > 1 and not re.search(rf"\b(?:{_TYPE})\b", text):
        return {"type": "string", "enum": options}
    return {}


def _options(text: str) -> list[str]:
    """The entries of a short enumeration, or none if it reads as prose."""
    parts = [part.strip() for part in re.split(r",? or |,? and |,|\||/", text) if part.strip() not in ("", "etc")]
    if all(part[0] in "\"'`" or re.fullmatch(r"(?!an? |the )\S+(?: \S+)?", part) for part in parts):
        return [option for part in parts if (option := part.strip("\"'`"))]
    return []
