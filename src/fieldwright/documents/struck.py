"""Text that a line strikes out."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise

from fieldwright.documents.document import Box
from fieldwright.documents.page import turned
from fieldwright.documents.text_layer import Piece

# Distances are in units of the type's size, and heights are from its top.
_HIGHEST, _LOWEST = 0.28, 0.68
_OVERSHOOT = 1.2
_OVERSHOOT_OF_A_ROW = 5.0


def strikes_among(lines: list[Box], pieces: list[Piece]) -> dict[Box, list[Box]]:
    """The lines that strike text out, each with the places that it does, as displayed.

    An underline passes below the letters. A rule that a form's entry was printed across runs on well past the text.
    """
    places = defaultdict(list)
    for turns in {piece.turns for piece in pieces} if lines else ():
        level = (piece for piece in pieces if piece.turns == turns and piece.style.size and not piece.slanted)
        words = sorted((turned(piece.edges, -turns, (0, 0)) for piece in level), key=_middle)
        for line in lines:
            for place in _struck_by(turned(line, -turns, (0, 0)), words):
                places[line].append(turned(place, turns, (0, 0)))
    return places


def _middle(edges: Box) -> float:
    return (edges[1] + edges[3]) / 2


def _struck_by(line: Box, words: list[Box]) -> Iterator[Box]:
    left, top, right, bottom = line
    y = _middle(line)
    if right - left < 2 * (bottom - top):
        return
    near = words[bisect_left(words, y - 8, key=_middle) : bisect_right(words, y + 8, key=_middle)]
    crossed = sorted(
        (x0, y0, x1, y1)
        for x0, y0, x1, y1 in near
        if _HIGHEST < (y - y0) / (y1 - y0) < _LOWEST and min(x1, right) - max(x0, left) > 0.4 * (y1 - y0)
    )
    if not crossed:
        return
    size = max(word[3] - word[1] for word in crossed)
    cells = 1 + sum(b[0] - a[2] > 1.5 * size for a, b in pairwise(crossed))
    overshoot = max(crossed[0][0] - left, right - crossed[-1][2]) / size
    if bottom - top < 1.3 * size and overshoot < (_OVERSHOOT_OF_A_ROW if cells > 2 else _OVERSHOOT):
        for x0, y0, x1, y1 in crossed:
            # A line that is drawn by hand may stop short of a word's ends.
            is_whole = min(x1, right) - max(x0, left) > 0.8 * (x1 - x0)
            yield (x0, y0, x1, y1) if is_whole else (max(x0, left), y0, min(x1, right), y1)
