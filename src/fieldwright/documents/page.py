"""Words that have a place on a page, and the geometry of pages."""

from typing import NamedTuple

from fieldwright.documents.document import PLAIN, Box, Style, enclosing

SCAN_PIXELS = 4_000_000
"""The most detail that OCR gains from: A4 at 200 dots an inch."""
LONGEST_SIDE = 16_000
"""In pixels. OpenCV cannot transform much longer images."""


class Token(NamedTuple):
    """A word that has a place on its page but none yet in the text. The edges are as for `Word`."""

    text: str
    left: float
    top: float
    right: float
    bottom: float
    box: Box | None = None
    quality: float = 1.0
    style: Style = PLAIN
    spaced: bool = False
    """Whether the source has a space after the word, and not merely a gap."""

    @property
    def height(self) -> float:
        return self.bottom - self.top


Phrase = list[Token]
"""Words that follow each other closely on one baseline."""
Row = list[Phrase]
"""The cells of one line, from left to right."""
Page = list[Row]


def joined(tokens: Phrase) -> Token:
    """One word made of these pieces."""
    texts, lefts, tops, rights, bottoms, boxes, qualities, styles, spaced = zip(*tokens, strict=True)
    box = enclosing(boxes) if all(boxes) else None
    edges = min(lefts), min(tops), max(rights), max(bottoms)
    return Token("".join(texts), *edges, box, min(qualities), styles[0], spaced[-1])


def set_below(page: Page, tokens: list[Token]) -> list[Token]:
    """The words, moved to start well under the rows of the page."""
    if not page or not tokens:
        return tokens
    shift = max(row[0][0].bottom for row in page) + 36 - min(token.top for token in tokens)
    return [token._replace(top=token.top + shift, bottom=token.bottom + shift) for token in tokens]


def turned(edges: Box, turns: int, size: tuple[float, float]) -> Box:
    """Where a rectangle lies after its page, of this size, is turned clockwise."""
    left, top, right, bottom = edges
    width, height = size
    for _ in range(turns % 4):
        left, top, right, bottom = height - bottom, left, height - top, right
        width, height = height, width
    return left, top, right, bottom


def fractions(edges: Box, size: tuple[float, float]) -> Box:
    """The part of a rectangle that lies on a page of this size, as fractions of the page."""
    left, top, right, bottom = edges
    width, height = size
    return (
        round(max(left / width, 0.0), 4),
        round(max(top / height, 0.0), 4),
        round(min(right / width, 1.0), 4),
        round(min(bottom / height, 1.0), 4),
    )
