"""Some of a document's pages, as a document of their own."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from operator import attrgetter

from fieldwright.documents.content import ocr_warnings
from fieldwright.documents.document import Cell, Document, Line, Word

_PAGE = attrgetter("page")
_PAGE_BREAK = "\n\f\n"


def lines_on(document: Document, page: int) -> tuple[Line, ...]:
    lines = document.lines
    return lines[bisect_left(lines, page, key=_PAGE) : bisect_right(lines, page, key=_PAGE)]


def select_pages(document: Document, pages: Sequence[int], *, keep_source: bool = False) -> Document:
    """These pages, not all blank, numbered from 1. With `keep_source`, evidence still points into the whole source."""
    numbers = {page: number for number, page in enumerate(pages, 1)}
    whole = document.source_offsets or range(len(document.text) + 1)
    texts: list[str] = []
    lines: list[Line] = []
    offsets: list[int] = []
    length = 0
    for page, number in numbers.items():
        start = end = 0
        if own := lines_on(document, page):
            start, end = own[0].start, own[-1].end
            while start and document.text[start - 1] not in "\n\f":
                start -= 1
        lines += (_moved(line, length - start, number) for line in own)
        texts.append(document.text[start:end])
        length += end - start + len(_PAGE_BREAK)
        if keep_source:
            offsets += [*whole[start:end], *[whole[end]] * len(_PAGE_BREAK)]
    text = _PAGE_BREAK.join(texts)
    scanned = [page for page in document.scanned if page in numbers]
    origins = [origin for origin in document.origins if not numbers.keys().isdisjoint(origin.pages)]
    unread = [problem for origin in origins for problem in origin.unread]
    return Document(
        text,
        tuple(lines),
        document.source_text if keep_source else text,
        offsets or None,
        warnings=tuple(ocr_warnings([*map(document.page_number, scanned)])),
        xml=next((origin.xml for origin in origins if origin.xml), None),
        unread=tuple(unread) if len(document.origins) > 1 else document.unread,
        shapes=tuple(each._replace(page=numbers[each.page]) for each in document.shapes if each.page in numbers),
        erasures=tuple(each._replace(page=numbers[each.page]) for each in document.erasures if each.page in numbers),
        scanned=tuple(numbers[page] for page in scanned),
        page_numbers=tuple(map(document.page_number, pages)),
        render=document.render,
    )


def _moved(line: Line, by: int, page: int) -> Line:
    cells = [Cell.of([Word(w.start + by, w.end + by, *w[2:]) for w in cell.words]) for cell in line.cells]
    return Line(line.start + by, line.end + by, page, line.top, line.bottom, tuple(cells))
