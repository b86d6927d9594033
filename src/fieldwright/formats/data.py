"""The plain data that every reader returns and every writer takes."""

import json
import re
from collections.abc import Mapping
from datetime import date, time
from decimal import Decimal
from enum import Enum
from typing import Any

from fieldwright.errors import FormatError
from fieldwright.formats.losses import Losses
from fieldwright.formats.paths import Steps

MAX_DEPTH = 100
TOO_DEEP = f"The data is nested more than {MAX_DEPTH} levels deep. Flatten it."

_SURROGATE = re.compile("[\ud800-\udfff]")


def plain(value: Any, losses: Losses, *, dates: bool, place: Steps = ()) -> Any:
    """The value as dicts with text keys, lists and scalars. Dates become ISO text unless `dates`."""
    if len(place) > MAX_DEPTH:
        raise FormatError(TOO_DEEP)
    match value:
        case None | bool():
            return value
        case Enum():
            return plain(value.value, losses, dates=dates, place=place)
        case int() | float():
            # The writers take no subclasses, such as numpy's.
            return int(value) if isinstance(value, int) else float(value)
        case str():
            return _encodable(value, losses, place)
        case Decimal():
            return read_float(str(value), losses)
        case date() | time():
            if dates:
                return value
            losses.add("date_as_text", "The format has no dates, so these are ISO text", place)
            return value.isoformat()
        case Mapping():
            named = _with_text_keys(value, losses, place)
            return {key: plain(item, losses, dates=dates, place=(*place, key)) for key, item in named.items()}
        case list() | tuple() | set():
            items = sorted(value, key=str) if isinstance(value, set) else value
            return [plain(item, losses, dates=dates, place=(*place, index)) for index, item in enumerate(items)]
    return plain(_unwrapped(value), losses, dates=dates, place=place)


def is_result(value: Any) -> bool:
    # By its shape, since `Result` lives in a package that imports this one.
    return callable(getattr(type(value), "flat", None))


def _unwrapped(value: Any) -> Any:
    from pydantic import BaseModel

    if isinstance(value, BaseModel):
        return value.model_dump(mode="json", by_alias=True)
    if is_result(value):
        return value.flat()
    raise FormatError(
        f"A {type(value).__name__} cannot be written. "
        "Pass dicts, lists, text, numbers, dates, Pydantic instances or results."
    )


def _with_text_keys(mapping: Mapping[Any, Any], losses: Losses, place: Steps) -> dict[str, Any]:
    named = {}
    for key, item in mapping.items():
        name = _encodable(key, losses, place) if isinstance(key, str) else json.dumps(key, default=str).strip('"')
        if not isinstance(key, str):
            losses.add("key_as_text", "Keys that were not text are now text", (*place, name))
        if name in named:
            raise FormatError(f"Two keys would both be written as {name!r}. Rename one.")
        named[name] = item
    return named


def _encodable(text: str, losses: Losses, place: Steps) -> str:
    text, replaced = _SURROGATE.subn("\ufffd", text)
    if replaced:
        losses.add("character_replaced", "Broken Unicode characters became U+FFFD", place)
    return text


def read_float(digits: str, losses: Losses) -> float:
    """The nearest float, noting where that drops digits."""
    number = float(digits)
    if (len(digits) > 15 or "e" in digits.lower()) and Decimal(digits) != Decimal(repr(number)):
        losses.add("number_rounded", "Numbers were rounded to what a 64-bit float holds, about 17 significant digits")
    return number


def as_text(value: Any) -> str:
    """A value in a format that has only text."""
    if value is None:
        return ""
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
