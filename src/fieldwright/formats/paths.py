"""Paths into data, such as `users[*].id`."""

import re
from collections.abc import Iterable, Iterator
from enum import Enum

from fieldwright.errors import UsageError


class Wildcard(Enum):
    """Every item of a list."""

    EVERY = "*"


EVERY = Wildcard.EVERY
Step = str | int | Wildcard
Steps = tuple[Step, ...]

_STEP = re.compile(r"\[(?P<index>[0-9]{1,9}|\*?)\]|(?:^|\.)(?:`(?P<quoted>[^`]*)`|(?P<key>[^.\[`]+))")
_NEEDS_QUOTING = re.compile(r"[.\[]|^\*?$")
_MOST_STEPS = 200


def parse_path(path: str) -> Steps:
    """The steps of a path. `[*]`, `[]` and `.*` all stand for every item."""
    steps: list[Step] = []
    position = 0
    while position < len(path) or not steps:
        if not (match := _STEP.match(path, position)):
            raise UsageError(
                f"The path {path!r} cannot be read at character {position + 1}. Write paths like person.name, "
                "items[0].name or users[*].id, with backticks around a key that holds '.' or '['."
            )
        steps.append(_step(match))
        position = match.end()
        if len(steps) > _MOST_STEPS:
            raise UsageError(f"The path {path[:40]!r}… has more than {_MOST_STEPS} steps. Shorten it.")
    return tuple(steps)


def _step(match: re.Match[str]) -> Step:
    if match["index"] is not None:
        return int(match["index"]) if match["index"].isdigit() else EVERY
    if match["quoted"] is not None:
        return match["quoted"]
    return EVERY if match["key"] == "*" else match["key"]


def spell(steps: Iterable[Step]) -> str:
    """The steps as a path."""
    return "".join(map(_spell_step, steps)).removeprefix(".")


def leaf_paths(value: object, place: Steps = ()) -> Iterator[str]:
    """The path of each single value in the data."""
    if isinstance(value, dict | list):
        for key, inner in value.items() if isinstance(value, dict) else enumerate(value):
            yield from leaf_paths(inner, (*place, key))
    else:
        yield spell(place)


def _spell_step(step: Step) -> str:
    if isinstance(step, str):
        return f".`{step}`" if _NEEDS_QUOTING.search(step) else f".{step}"
    return "[*]" if step is EVERY else f"[{step}]"
