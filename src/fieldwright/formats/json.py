"""JSON as RFC 8259 has it: no NaN and no Infinity."""

import json
import math
from typing import Any, NoReturn

from fieldwright.formats.data import read_float
from fieldwright.formats.losses import Losses
from fieldwright.formats.paths import Steps


def read(text: str, losses: Losses) -> Any:
    def last_wins(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        if len(members := dict(pairs)) < len(pairs):
            losses.add("duplicate_key", "An object repeats a key, and only the last value was kept")
        return members

    return json.loads(
        text,
        parse_constant=_refuse,
        parse_float=lambda digits: read_float(digits, losses),
        object_pairs_hook=last_wins,
    )


def _refuse(constant: str) -> NoReturn:
    raise ValueError(f"{constant} is not a JSON number")


def write(data: Any, losses: Losses) -> str:
    return json.dumps(_finite(data, losses, ()), indent=2, ensure_ascii=False) + "\n"


def _finite(value: Any, losses: Losses, place: Steps) -> Any:
    if isinstance(value, dict):
        return {key: _finite(item, losses, (*place, key)) for key, item in value.items()}
    if isinstance(value, list):
        return [_finite(item, losses, (*place, index)) for index, item in enumerate(value)]
    if isinstance(value, float) and not math.isfinite(value):
        losses.add("number_as_null", "JSON has no NaN or infinity, so these are null", place)
        return None
    return value
