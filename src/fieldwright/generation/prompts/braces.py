"""Read a shape that is drawn in braces, such as `{name: string, tags: string[]}`."""

import re
from dataclasses import dataclass

from fieldwright.formats import Format
from fieldwright.formats.paths import EVERY, Steps, spell
from fieldwright.generation.prompts.hints import Hint, read_given, read_hint
from fieldwright.generation.prompts.sketch import Sketch
from fieldwright.generation.shape import MAX_DEPTH, Shape

_QUOTES = "\"' "
_KEY = r"""["']?(?P<key>[^\W\d][\w -]{0,80})["']?\?? ?:"""
_START = re.compile(rf"(?:\b(?:interface|type) \w{{1,80}} (?:= )?)?(?:\[\s{{0,80}})?\{{\s{{0,80}}{_KEY}")
_PIECE = re.compile(
    rf"""(?://|\#)[^\n]* | (?P<open>[{{\[]) | (?P<close>[}}\]]) | (?-x:{_KEY})
    | (?P<value>"[^"\n]{{0,400}}" | [^\s,;{{}}\[\]][^,;{{}}\[\]\n]*)(?P<list>\[\])?""",
    re.VERBOSE,
)


@dataclass(frozen=True, slots=True)
class Drawing:
    shape: Shape
    facts: str
    """Its keys and values as lines, for when it turns out to be data."""
    around: str
    """The prompt without the drawing."""


def read_braces(prompt: str, format: Format) -> Drawing | None:
    """The first drawing in the prompt, if it is closed."""
    if not (start := _START.search(prompt)):
        return None
    sketch = Sketch(format)
    containers: list[Steps] = []
    facts: list[str] = []
    place: Steps = ()
    for piece in _PIECE.finditer(prompt, start.start()):
        if piece["open"]:
            place = (*place, EVERY) if piece["open"] == "[" else place
            containers.append(place)
        elif piece["close"]:
            place = containers.pop()
            if not containers:
                return Drawing(sketch.shape, "\n".join(facts), f"{prompt[: start.start()]} {prompt[piece.end() :]}")
            if prompt.startswith("[]", piece.end()):
                sketch.put((*place, EVERY))
            place = containers[-1]
        elif piece["key"]:
            place = (*containers[-1], piece["key"].strip())
            sketch.put(place)
        elif piece["value"] and place:
            sketch.put((*place, EVERY) if piece["list"] else place, _hint(piece["value"]))
            facts.append(f"{spell(place)}: {piece['value'].strip(_QUOTES)}")
        if len(containers) > MAX_DEPTH:
            break
    return None


def _hint(value: str) -> Hint:
    hint = read_hint(value.strip(f"{_QUOTES}<>"))
    return hint if hint.is_typed or "<" in value or "..." in value else read_given(f": {value}") or hint
