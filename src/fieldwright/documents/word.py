"""Word documents."""

import io
from collections.abc import Iterator

import docx
from docx.oxml.ns import qn
from docx.text.font import Font
from lxml.etree import _Element

from fieldwright.documents.document import Style
from fieldwright.documents.grid import Block, Run, TableCell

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
            yield from _rows(element)
            yield ""
            continue
        parts = list(_outermost(element, _TEXT, _TEXT_BOX, *_CHARACTERS))
        yield tuple(_written(parts))
        for part in parts:
            if part.tag == _TEXT_BOX:
                yield from _blocks(part)


def _written(parts: list[_Element]) -> Iterator[Run]:
    for part in parts:
        text = part.text or "" if part.tag == _TEXT else _CHARACTERS.get(part.tag, "")
        if part.getparent().tag == _RUN:
            font = Font(part.getparent())
            style = Style(font.size.pt if font.size else 0.0, bool(font.bold), bool(font.superscript))
            yield Run(text, style, "hidden" if font.hidden else None)


def _rows(table: _Element) -> list[list[TableCell]]:
    rows: list[list[TableCell]] = []
    above: dict[int, tuple[list[TableCell], int]] = {}
    for row in _outermost(table, _ROW):
        cells: list[TableCell] = []
        column = row.grid_before
        kind = "header" if row.xpath("w:trPr/w:tblHeader") else "cell"
        for cell in _outermost(row, _CELL):
            if cell.vMerge == "continue" and column in above:
                first, index = above[column]
                first[index] = first[index]._replace(rows=first[index].rows + 1)
            else:
                above[column] = cells, len(cells)
                cells.append(TableCell(column, list(_blocks(cell)), max(cell.grid_span, 1), 1, kind))
            column += max(cell.grid_span, 1)
        rows.append(cells)
    return rows
