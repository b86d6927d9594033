"""Find the code in a chatty message."""

import re
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass

_OPENING = re.compile(
    r"(?P<fence>`{3,}|(?<![^\n])~{3,}(?=[\w ]{0,20}\r?\n))"
    r"(?:[ \t]*(?P<label>[\w+-]+)(?: \w+=[^\n`]{0,200}(?=\n))?[ \t]*(?=[\r\n{\[<]))?"
    r"|<code(?: [^<>]{0,200})?>"
)
_LONGEST_LINE = 10_000


@dataclass(frozen=True, slots=True)
class Block:
    """A fenced or `<code>` block. `start` and `end` include its markers."""

    code: str
    label: str
    start: int
    end: int


def blocks(text: str) -> Iterator[Block]:
    """The blocks in order. One that is never closed runs to the end."""
    position = 0
    while opening := _OPENING.search(text, position):
        close, position = _closing(text, opening)
        code, label = text[opening.end() : close], (opening["label"] or "").lower()
        if not opening["fence"] and code.lstrip().startswith("```"):
            inner = next(blocks(code))
            code, label = inner.code, inner.label
        yield Block(_trimmed(code), {"yml": "yaml"}.get(label, label), opening.start(), position)


def _closing(text: str, opening: re.Match[str]) -> tuple[int, int]:
    """Where the closing marker starts and ends."""
    if opening["fence"]:
        return _closing_fence(text, opening)
    depth = 1
    # The document may have <code> elements of its own.
    for tag in re.compile(r"<(/?)code(?: [^<>]{0,200})?(?<!/)>").finditer(text, opening.end()):
        depth += -1 if tag[1] else 1
        if not depth:
            return tag.span()
    return len(text), len(text)


def _closing_fence(text: str, opening: re.Match[str]) -> tuple[int, int]:
    fence, start = opening["fence"], opening.end()
    line = text[start : start + _LONGEST_LINE].partition("\n")[0]
    if fence in line:
        return start + line.rindex(fence), start + line.rindex(fence) + len(fence)
    # A fence inside a string has text on both sides. One in a YAML block is indented, and opens with a label.
    markers = re.compile(
        rf"^(?P<indent>[ \t]*){fence}+(?=(?P<label>\w)?)|(?<![`~]){fence}+(?=[ \t]*\r?$)", re.MULTILINE
    )
    is_nested = False
    for marker in markers.finditer(text, start):
        if not (marker["indent"] and (marker["label"] or is_nested)):
            return marker.span()
        is_nested = not is_nested
    close = text.find(fence, start)
    return (close, close + len(fence)) if close >= 0 else (len(text), len(text))


def _trimmed(code: str) -> str:
    return textwrap.dedent(code.replace("\r\n", "\n")).strip("\n").rstrip(" \n")
