"""What a file holds, and its assembly into a Document."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field

from fieldwright.documents.document import Cell, Document, Line, Word
from fieldwright.documents.page import Page, Token
from fieldwright.errors import DocumentError, Problem
from fieldwright.limits import Limits


@dataclass(slots=True)
class Content:
    """The pages of a file before they are written out as one text."""

    pages: list[Page] = field(default_factory=list)
    scanned: list[int] = field(default_factory=list)
    """The numbers of the pages that OCR read."""
    warnings: list[Problem] = field(default_factory=list)
    xml: str | None = None

    @classmethod
    def of(cls, document: Document) -> Content:
        pages: list[Page] = [[] for _ in range(document.lines[-1].page)]
        for line in document.lines:
            row = [[Token(document.text[w.start : w.end], *w[2:]) for w in cell.words] for cell in line.cells]
            pages[line.page - 1].append(row)
        return cls(pages, xml=document.xml)

    @classmethod
    def joined(cls, parts: Iterable[Content]) -> Content:
        whole = cls()
        for part in parts:
            whole.scanned += (len(whole.pages) + number for number in part.scanned)
            whole.pages += part.pages
            whole.warnings += part.warnings
            whole.xml = whole.xml or part.xml
        return whole

    def document(self, limits: Limits) -> Document:
        text, lines = _written(self.pages)
        limits.enforce("max_characters", len(text), "The number of characters")
        if not lines:
            raise DocumentError("No text was found in the document. Check that it is not blank.", "empty_document")
        return Document(text, lines, text, warnings=(*_ocr_warnings(self.scanned), *self.warnings), xml=self.xml)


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
        separator += "\f\n"
    return "".join(pieces), tuple(lines)


def _ocr_warnings(pages: list[int]) -> list[Problem]:
    if not pages:
        return []
    which = f"Page {pages[0]} was" if len(pages) == 1 else f"{len(pages)} pages, starting with page {pages[0]}, were"
    return [Problem(None, "ocr_used", f"{which} read by OCR, which can mistake characters.")]
