"""What a file holds, and its assembly into a Document."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field

from fieldwright.documents.document import Cell, Document, Erasure, Line, Origin, Shape, Word
from fieldwright.documents.outlines import Figure
from fieldwright.documents.page import Page, Token
from fieldwright.errors import DocumentError, Problem
from fieldwright.limits import Limits


@dataclass(slots=True)
class Content:
    """The pages of a file before they are written out as one text."""

    pages: list[Page] = field(default_factory=list)
    scanned: list[int] = field(default_factory=list)
    """The numbers of the pages that OCR read."""
    unread: list[Problem] = field(default_factory=list)
    xml: str | None = None
    shapes: list[Shape] = field(default_factory=list)
    erasures: list[Erasure] = field(default_factory=list)
    enclosed: list[tuple[str, bytes]] = field(default_factory=list)
    """The files of other types that a PDF carries, with their names. They are yet to be read."""

    @classmethod
    def of(cls, document: Document) -> Content:
        pages: list[Page] = [[] for _ in range(document.lines[-1].page)]
        for line in document.lines:
            row = [[Token(document.text[w.start : w.end], *w[2:]) for w in cell.words] for cell in line.cells]
            pages[line.page - 1].append(row)
        return cls(pages, [], [*document.unread], document.xml, [*document.shapes], [*document.erasures])

    @classmethod
    def of_page(cls, page: Page, figures: Iterable[Figure]) -> Content:
        return cls([page], shapes=[Shape(kind, 1, *edges) for kind, edges in figures])

    @classmethod
    def joined(cls, parts: Iterable[Content]) -> Content:
        whole = cls()
        for part in parts:
            before = len(whole.pages)
            whole.scanned += (before + number for number in part.scanned)
            whole.shapes += (shape._replace(page=before + shape.page) for shape in part.shapes)
            whole.erasures += (erasure._replace(page=before + erasure.page) for erasure in part.erasures)
            whole.pages += part.pages
            whole.unread += part.unread
            whole.enclosed += part.enclosed
            whole.xml = whole.xml or part.xml
        return whole

    def document(self, limits: Limits, origins: Iterable[Origin] = ()) -> Document:
        text, lines = _written(self.pages)
        limits.enforce("max_characters", len(text), "The number of characters")
        if not lines and self.unread:
            raise DocumentError(self.unread[0].message, "empty_document")
        if not lines:
            raise DocumentError("No text was found in the document. Check that it is not blank.", "empty_document")
        return Document(
            text,
            lines,
            text,
            warnings=tuple(ocr_warnings(self.scanned)),
            xml=self.xml,
            unread=tuple(self.unread),
            shapes=tuple(self.shapes),
            erasures=tuple(self.erasures),
            origins=tuple(origins) or (Origin(None, tuple(range(1, len(self.pages) + 1)), False, self.xml),),
            scanned=tuple(self.scanned),
        )


def _written(pages: list[Page]) -> tuple[str, tuple[Line, ...]]:
    """One space between words, two between cells, and a line with a form feed between pages."""
    pieces: list[str] = []
    lines: list[Line] = []
    length = 0
    separator = ""
    for number, page in enumerate(pages, 1):
        for row in page:
            cells = []
            for phrase in row:
                words = []
                for text, left, top, right, bottom, box, quality, style, _ in phrase:
                    start = length + len(separator)
                    length = start + len(text)
                    pieces += separator, text
                    words.append(Word(start, length, left, top, right, bottom, box, quality, style))
                    separator = " "
                cells.append(Cell.of(words))
                separator = "  "
            top, bottom = min(cell.top for cell in cells), max(cell.bottom for cell in cells)
            lines.append(Line(cells[0].start, length, number, top, bottom, tuple(cells)))
            separator = "\n"
        separator += "\f\n"
    return "".join(pieces), tuple(lines)


def ocr_warnings(pages: list[int]) -> list[Problem]:
    if not pages:
        return []
    which = f"Page {pages[0]} was" if len(pages) == 1 else f"{len(pages)} pages, starting with page {pages[0]}, were"
    return [Problem(None, "ocr_used", f"{which} read by OCR, which can mistake characters.")]
