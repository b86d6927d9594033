"""Word documents."""

import io
from collections.abc import Iterator

import docx
from docx.oxml.ns import qn
from docx.text.font import Font
from lxml.etree import _Element

from fieldwright.documents.grid import Block, TableCell

_PARAGRAPH, _TABLE, _ROW, _CELL, _TEXT, _TEXT_BOX = map(qn, ["w:p", "w:tbl", "w:tr", "w:tc", "w:t", "w:txbxContent"])
_RUN = qn("w:r")
_CHARACTERS = {qn("w:tab"): "\t", qn("w:ptab"): "\t", qn("w:br"): "\n", qn("w:cr"): "\n", qn("w:noBreakHyphen"): "-"}
_UNSEEN = {
    *map(qn, ["w:pPr", "w:del", "w:moveFrom"]),
    # A second copy of each text box, for old versions of Word.
    "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback",
}


def blocks_of_docx(data: bytes) -> list[Block]:
    """The headers, the body and the footers, with tracked changes accepted and hidden text left out."""
    document = docx.Document(io.BytesIO(data))
    headers, footers = [], []
    for section in document.sections:
        if section.different_first_page_header_footer:
            headers.append(section.first_page_header)
            footers.append(section.first_page_footer)
        headers.append(section.header)
        footers.append(section.footer)
    above, below = (
        [margin.part.element for margin in margins if not margin.is_linked_to_previous]
        for margins in (headers, footers)
    )
    return [block for story in [*above, document.element.body, *below] for block in [*_blocks(story), ""]]


def _outermost(element: _Element, *tags: str) -> Iterator[_Element]:
    """The first elements with these tags on each way down, through content controls, links and other wrappers."""
    for child in element:
        if child.tag in tags:
            yield child
        elif child.tag not in _UNSEEN:
            yield from _outermost(child, *tags)


def _blocks(container: _Element) -> Iterator[Block]:
    for element in _outermost(container, _PARAGRAPH, _TABLE):
        if element.tag == _TABLE:
            yield from map(_row, _outermost(element, _ROW))
            yield ""
            continue
        parts = list(_outermost(element, _TEXT, _TEXT_BOX, *_CHARACTERS))
        yield _written(parts)
        for part in parts:
            if part.tag == _TEXT_BOX:
                yield from _blocks(part)


def _written(parts: list[_Element]) -> str:
    texts: list[str] = []
    was_raised = False
    for part in parts:
        text = part.text or "" if part.tag == _TEXT else _CHARACTERS.get(part.tag, "")
        font = Font(part.getparent()) if part.getparent().tag == _RUN else None
        if not text or (font and font.hidden):
            continue
        is_raised = bool(font and font.superscript)
        # Raised cents or a footnote's mark would become further digits of the number.
        if is_raised and not was_raised and texts and texts[-1][-1].isdigit() and text[0].isdigit():
            texts.append(" ")
        texts.append(text)
        was_raised = is_raised
    return "".join(texts)


def _row(row: _Element) -> list[TableCell]:
    cells = []
    column = row.grid_before
    for cell in _outermost(row, _CELL):
        cells.append(TableCell(column, list(_blocks(cell))))
        column += max(cell.grid_span, 1)
    return cells
