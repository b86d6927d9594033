"""Words that have a place on a page, and their assembly into a Document."""

from collections.abc import Iterable
from typing import NamedTuple

from fieldwright.documents.document import Box, Cell, Document, Line, Word, enclosing
from fieldwright.errors import DocumentError
from fieldwright.limits import Limits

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
    texts, lefts, tops, rights, bottoms, boxes, qualities = zip(*tokens, strict=True)
    box = enclosing(boxes) if all(boxes) else None
    return Token("".join(texts), min(lefts), min(tops), max(rights), max(bottoms), box, min(qualities))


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
                for text, *place in phrase:
                    start = length + len(separator)
                    length = start + len(text)
                    pieces += separator, text
                    words.append(Word(start, length, *place))  # type: ignore[arg-type]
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
