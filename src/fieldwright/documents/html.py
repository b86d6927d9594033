"""HTML pages and the bodies of e-mails."""

import re
from collections import defaultdict

from lxml import etree, html
from lxml.html import HtmlElement

from fieldwright.documents.document import Style
from fieldwright.documents.grid import Block, Run, TableCell
from fieldwright.errors import DocumentError
from fieldwright.limits import Limits

_UNSEEN = {"head", "script", "style", "template", "title", "svg", "datalist"}
_SET_APART = {"p", "h1", "h2", "h3", "h4", "h5", "h6", "table", "ul", "ol", "dl", "blockquote", "pre", "hr"}
_OWN_LINE = {
    *_SET_APART,
    *("address", "article", "aside", "caption", "center", "dd", "div", "dt", "fieldset", "figure", "footer", "form"),
    *("header", "legend", "li", "main", "nav", "section", "td", "th", "tr"),
}
_STRUCK_OUT = {"s", "del", "strike"}
_WHITE_SPACE = re.compile(r"\s+", re.ASCII)
_CLASS_SELECTOR = re.compile(r"\s*(?:[\w.#-]+\s+)?\w*\.([\w-]+)\s*")
_AT_RULE = re.compile(r"@media[^{}]{0,200}\{(?:[^{}]*+\{[^{}]*+\})*+")
_HIDDEN = re.compile(r"display\s*:\s*none", re.IGNORECASE)
_BLOCK = re.compile(r"display\s*:\s*block")
_BOX = re.compile(r"display\s*:\s*(?:inline-block|table-cell)|float\s*:\s*(?:left|right)")
_HOLDS_BOXES = re.compile(r"display\s*:\s*(?:inline-)?(?:flex|grid)")
_SIDE_BY_SIDE = re.compile(r"display\s*:\s*(?:flex|table-row)(?![\w-])")
_STACKED = re.compile(r"flex-direction\s*:\s*column")
_EMBEDDED_DATA = re.compile(r";base64,[A-Za-z0-9+/=]++")
# A browser shows what follows these tags, where mail servers add text, and lxml drops it.
_EARLY_END = re.compile(r"</(?:body|html)\s*>", re.IGNORECASE)
# Bootstrap's and Tailwind's, whose style sheets are linked and so never read.
_COMMON_CLASSES = {
    **dict.fromkeys(["row", "flex", "d-flex"], "display:flex;"),
    **dict.fromkeys(["flex-col", "flex-column"], "flex-direction:column;"),
    **dict.fromkeys(["block", "d-block"], "display:block;"),
    "grid": "display:grid;",
}
_HEADINGS = {"h1": 24.0, "h2": 18.0, "h3": 14.0, "h4": 12.0, "h5": 10.0, "h6": 8.0}
_WIDEST_SPAN = 1_000


def blocks_of_html(source: str, limits: Limits) -> list[Block]:
    """The paragraphs and table rows that a browser would show."""
    source = _EARLY_END.sub("", _EMBEDDED_DATA.sub("", source))
    limits.enforce("max_characters", len(source), "The number of characters of HTML")
    try:
        root = html.document_fromstring(
            source.encode(errors="replace"), html.HTMLParser(encoding="utf-8", huge_tree=True)
        )
        return _Flow(_class_styles(root), Style(12.0)).of(root)
    except etree.ParserError:
        return []
    except RecursionError as error:
        raise DocumentError("The HTML is nested too deeply to read. Save it as PDF.", "corrupt_document") from error


def _class_styles(root: HtmlElement) -> dict[str, str]:
    """The declarations of plain class selectors, which is enough to find rows that are built without a table."""
    styles: dict[str, str] = defaultdict(str, _COMMON_CLASSES)
    for sheet in root.iter("style"):
        for rule in _AT_RULE.sub("", sheet.text or "").split("}"):
            selectors, _, declarations = rule.partition("{")
            for selector in selectors.split(","):
                if len(selector) < 200 and (match := _CLASS_SELECTOR.fullmatch(selector)):
                    styles[match[1]] += f"{declarations};"
    return styles


class _Flow:
    """Collects the blocks inside one element."""

    def __init__(self, styles: dict[str, str], look: Style) -> None:
        self._look = look
        self._styles = styles
        self._blocks: list[Block] = []
        self._line: list[Run] = []
        self._rows_taken: dict[int, int] = {}
        """For each table column that a cell from above reaches into, how many more rows it takes."""

    def of(self, element: HtmlElement) -> list[Block]:
        self._add(element)
        self._end_line()
        return self._blocks

    def _add(self, element: HtmlElement) -> None:
        if self._is_hidden(element):
            return
        self._set_off(element)
        outer = self._look
        size = _HEADINGS.get(element.tag, outer.size)
        is_bold = outer.bold or element.tag in ("b", "strong", "th", *_HEADINGS)
        self._look = Style(size, is_bold, outer.raised or element.tag == "sup")
        if element.tag == "br":
            self._blocks.append(self._take_line())
        elif element.tag == "pre":
            for line_break in element.iter("br"):
                line_break.text = "\n"
            self._blocks.append(element.text_content())
        elif element.tag in ("input", "select"):
            self._write(_entered(element))
        elif cells := self._cells(element):
            self._end_line()
            self._blocks.append(self._row(cells))
        else:
            self._write(element.text or "")
            for child in element:
                self._add(child)
                self._write(child.tail or "")
        self._look = outer
        self._set_off(element)

    def _set_off(self, element: HtmlElement) -> None:
        """End the line or the word at an element's edge, where a browser would."""
        own, outer = self._style(element), self._style(element.getparent())
        if element.tag in _OWN_LINE or _BLOCK.search(own) or _STACKED.search(outer):
            self._end_line(with_gap=element.tag in _SET_APART)
        elif element.tag in _STRUCK_OUT or _BOX.search(own) or _HOLDS_BOXES.search(outer):
            self._write(" ")

    def _style(self, element: HtmlElement | None) -> str:
        if element is None:
            return ""
        by_class = [self._styles.get(name, "") for name in element.get("class", "").split()]
        return "".join([*by_class, element.get("style", "")]).lower()

    def _is_hidden(self, element: HtmlElement) -> bool:
        if not isinstance(element.tag, str) or element.tag in _UNSEEN:
            return True
        return "hidden" in element.attrib or _HIDDEN.search(element.get("style", "")) is not None

    def _cells(self, element: HtmlElement) -> list[HtmlElement]:
        """The children, if they stand side by side."""
        style = self._style(element)
        if element.tag != "tr" and not (_SIDE_BY_SIDE.search(style) and not _STACKED.search(style)):
            return []
        has_loose_text = any(text and text.strip() for text in [element.text, *(child.tail for child in element)])
        return [] if has_loose_text else [child for child in element if not self._is_hidden(child)]

    def _row(self, cells: list[HtmlElement]) -> list[TableCell]:
        taken = self._rows_taken
        self._rows_taken = {column: rows - 1 for column, rows in taken.items() if rows > 1}
        row = []
        column = 0
        for cell in cells:
            while column in taken:
                column += 1
            columns, rows = _span(cell, "colspan"), _span(cell, "rowspan")
            columns = next((count for count in range(1, columns) if column + count in taken), columns)
            kind = "header" if cell.tag == "th" or cell.getparent().getparent().tag == "thead" else "cell"
            blocks = _Flow(self._styles, self._look).of(cell)
            row.append(TableCell(column, blocks, columns, rows, kind if cell.tag in ("td", "th") else None))
            if rows > 1:
                self._rows_taken.update(dict.fromkeys(range(column, column + columns), rows - 1))
            column += columns
        return row

    def _write(self, text: str) -> None:
        text = _WHITE_SPACE.sub(" ", text)
        if text := text if self._line and self._line[-1].text[-1] != " " else text.lstrip():
            self._line.append(Run(text, self._look))

    def _take_line(self) -> tuple[Run, ...]:
        line = tuple(self._line)
        self._line.clear()
        return line

    def _end_line(self, *, with_gap: bool = False) -> None:
        if line := self._take_line():
            self._blocks.append(line)
        if with_gap and self._blocks and self._blocks[-1]:
            self._blocks.append("")
            self._rows_taken = {}


def _span(cell: HtmlElement, name: str) -> int:
    digits = cell.get(name, "").strip()[:4]
    return min(max(int(digits), 1), _WIDEST_SPAN) if digits.isdecimal() else 1


def _entered(control: HtmlElement) -> str:
    kind = control.get("type", "text").lower()
    if control.tag == "select":
        return " ".join(control.xpath(".//option[@selected]/text()"))
    if kind in ("checkbox", "radio"):
        return " ☑ " if "checked" in control.attrib else " ☐ "
    return "" if kind in ("hidden", "password", "submit", "button") else f" {control.get('value', '')} "
