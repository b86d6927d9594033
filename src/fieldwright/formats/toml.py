"""TOML 1.0."""

import re
import tomllib
from typing import Any

import tomli_w

from fieldwright.formats.data import MAX_DEPTH, TOO_DEEP, read_float
from fieldwright.formats.losses import Losses
from fieldwright.formats.paths import Steps

_INTEGERS = range(-(2**63), 2**63)
_KEY_PART = r"""[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+\."""
# tomllib takes quadratic time and memory in the parts of one dotted key.
_DEEP_KEY = re.compile(rf"(?:^|[\[{{,])(?:{_KEY_PART}){{{MAX_DEPTH}}}", re.MULTILINE)


def read(text: str, losses: Losses) -> Any:
    if _DEEP_KEY.search(text):
        raise ValueError(TOO_DEEP)
    return tomllib.loads(text, parse_float=lambda digits: read_float(digits, losses))


def write(data: Any, losses: Losses) -> str:
    if not isinstance(data, dict):
        key = "items" if isinstance(data, list) else "value"
        losses.add("root_added", f"A TOML document is a table, so the data is under the key {key!r}")
        data = {key: data}
    return tomli_w.dumps(_writable(data, losses, ()))


def _writable(value: Any, losses: Losses, place: Steps) -> Any:
    if isinstance(value, dict):
        members = {key: _writable(item, losses, (*place, key)) for key, item in value.items()}
        return {key: item for key, item in members.items() if item is not None}
    if isinstance(value, list):
        items = [_writable(item, losses, (*place, index)) for index, item in enumerate(value)]
        return [item for item in items if item is not None]
    if value is None:
        losses.add("null_omitted", "TOML has no null, so these are left out", place)
    elif isinstance(value, int) and value not in _INTEGERS:
        losses.add("number_as_text", "TOML integers have 64 bits, so these are text", place)
        return str(value)
    return value
