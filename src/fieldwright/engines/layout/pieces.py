"""Stretches of a cell, and stacks of cells, that could be a value."""

import re
from collections.abc import Callable, Iterator

from fieldwright.documents import Span
from fieldwright.engines.layout.captions import Captions
from fieldwright.engines.layout.grid import Node
from fieldwright.engines.layout.terms import terms

_LONGEST_VALUE = 200
_SEPARATOR = re.compile(r":(?!\d|//)\s?|\s?[|•●·▪;]\s?|\s[-–—/*]\s|,\s|[、。]|\s?\(|\)\s?")
_ELEMENT = re.compile(r">([^<>]+)</")
_BULLET = re.compile(r"(?:[-*•●▪#>]|\d{1,2}[.)])\s")
_CAPTION_WORDS = 4
_TRIMMED = " \n\t,;:|•●·*-–—/"


def trimmed(text: str, start: int, end: int) -> Span | None:
    """The span without the punctuation around it, or None if nothing is left."""
    piece = text[start:end]
    start += len(piece) - len(piece.lstrip(_TRIMMED))
    piece = piece.strip(_TRIMMED)
    return Span(start, start + len(piece)) if len(piece) <= _LONGEST_VALUE and any(map(str.isalnum, piece)) else None


def cell_pieces(node: Node, captions: Captions) -> Iterator[tuple[int, int, str]]:
    """The cell itself, its parts between separators, and what follows a caption, each with its origin."""
    start, end = node.cell.start, node.cell.end
    if bullet := _BULLET.match(node.text):
        yield start + bullet.end(), end, "bullet"
    else:
        yield start, end, "cell"
    yield from ((start + text.start(1), start + text.end(1), "after_colon") for text in _ELEMENT.finditer(node.text))
    cuts = list(_SEPARATOR.finditer(node.text))
    starts = [start, *(start + cut.end() for cut in cuts)]
    ends = [*(start + cut.start() for cut in cuts), end]
    for index, cut in enumerate(cuts):
        if cut[0].startswith(":"):
            yield starts[index + 1], end, "after_colon"
        elif "(" in cut[0] and index:
            yield start, ends[index], "before_bracket"
    for index in range(len(starts) if cuts else 0):
        yield starts[index], ends[index], "segment"
    for word in node.cell.words[1 : _CAPTION_WORDS + 1]:
        matches = captions.match(terms(node.text[: word.start - start])).values()
        if any(match.recall > 0.95 and match.precision > 0.7 for match in matches):
            yield word.start, end, "after_caption"


def segment_runs(node: Node) -> Iterator[tuple[int, int]]:
    """The ends of a cell that start or stop at a separator, as an address does in a line that begins with a name."""
    cuts = list(_SEPARATOR.finditer(node.text))[:6]
    yield from ((node.cell.start + cut.end(), node.cell.end) for cut in cuts)
    yield from ((node.cell.start, node.cell.start + cut.start()) for cut in cuts[1:])


def stacks(node: Node, tallest: int, below: Callable[[Node], Node | None]) -> Iterator[list[Node]]:
    """Runs of two or more short cells that go down from this one."""
    run = [node]
    while len(run) < tallest and (lower := below(run[-1])) and max(len(lower.text), len(node.text)) <= 80:
        run = [*run, lower]
        yield run


def after_colon(node: Node) -> int:
    """Where the cell's value starts if it opens with a caption and a colon, and else where the cell does."""
    return node.cell.start + node.text.find(":") + 1
