"""Words that have a place on a page, and their assembly into a Document."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from fieldwright.documents.document import Box, Cell, Document, Line, Word, enclosing
from fieldwright.errors import DocumentError, Problem, UsageError
from fieldwright.limits import Limits

SCAN_PIXELS = 4_000_000
"""The most detail that OCR gains from: A4 at 200 dots an inch."""
_PAGE_BREAK = "\n\f"


class Token(NamedTuple):
    """A word that has a place on its page but none yet in the text. The edges are as for `Word`."""

    text: str
    left: float
    top: float
    right: float
    bottom: float
    box: Box | None = None
    quality: float = 1.0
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
    texts, lefts, tops, rights, bottoms, boxes, qualities, spaced = zip(*tokens, strict=True)
    box = enclosing(boxes) if all(boxes) else None
    return Token("".join(texts), min(lefts), min(tops), max(rights), max(bottoms), box, min(qualities), spaced[-1])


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


def assemble(pages: Iterable[Page], limits: Limits) -> Document:
    """Write the pages out: one space between words, two between cells, and a form feed between pages."""
    pieces: list[str] = []
    lines: list[Line] = []
    length = 0
    separator = ""
    for number, page in enumerate(pages, 1):
        for row in page:
            cells = []
            for phrase in row:
                words = []
                for text, left, top, right, bottom, box, quality, _ in phrase:
                    start = length + len(separator)
                    length = start + len(text)
                    pieces += separator, text
                    words.append(Word(start, length, left, top, right, bottom, box, quality))
                    separator = " "
                cells.append(Cell.of(words))
                separator = "  "
            top, bottom = min(cell.top for cell in cells), max(cell.bottom for cell in cells)
            lines.append(Line(cells[0].start, length, number, top, bottom, tuple(cells)))
            separator = "\n"
        separator = separator.rstrip("\n") + _PAGE_BREAK + "\n"
        limits.enforce("max_characters", length, "The number of characters")
    if not lines:
        raise DocumentError("No text was found in the document. Check that it is not blank.", "empty_document")
    text = "".join(pieces)
    return Document(text, tuple(lines), text)


def ocr_warnings(pages: Sequence[int]) -> tuple[Problem, ...]:
    """Tell the user which pages needed OCR, if any did."""
    if not pages:
        return ()
    which = f"Page {pages[0]} was" if len(pages) == 1 else f"{len(pages)} pages, starting with page {pages[0]}, were"
    return (Problem(None, "ocr_used", f"{which} read by OCR, which can mistake characters."),)


def require_page(number: int, count: int) -> None:
    if not 1 <= number <= count:
        raise UsageError(f"There is no page {number}. Ask for one from 1 to {count}.", "no_such_page")
