"""HTML pages and the bodies of e-mails."""

import re
from base64 import b64decode
from collections.abc import Mapping
from typing import Literal, NamedTuple
from urllib.parse import unquote

from cssselect2 import ElementWrapper
from lxml import etree
from lxml.html import HtmlElement
from turbohtml.etree import document_fromstring, to_lxml_html

from fieldwright.documents.attachments import Attachment, Opened
from fieldwright.documents.css import Cascade, Declarations, is_backdrop, is_out_of_sight, length
from fieldwright.documents.encoding import decode
from fieldwright.documents.grid import TICKED, UNTICKED, Block, Run, TableCell, typeset
from fieldwright.documents.look import Look
from fieldwright.errors import DocumentError
from fieldwright.limits import Limits

_NOT_TEXT = {"head", "script", "style", "template", "title", "datalist", "iframe"}
_SET_APART = {"p", "h1", "h2", "h3", "h4", "h5", "h6", "table", "ul", "ol", "dl", "blockquote", "pre", "hr"}
_WHITE_SPACE = re.compile(r"\s+", re.ASCII)
_EMBEDDED_DATA = re.compile(r"data:[\w/+.;=-]{0,100};base64,([A-Za-z0-9+/=%\s]++)")
_LINE_BREAK = re.compile(r"<(?:br|p|div|tr|li|h\d|body|html|dt|section)\b", re.IGNORECASE)
_STARTS_IN_TABLE = re.compile(r"\s*<(?:t[rdh]|thead|tbody)\b", re.IGNORECASE)
# XHTML may close these so, and in HTML they would take the rest of the page.
_SELF_CLOSED = re.compile(r"<(?:title|script|style|textarea|iframe)\b[^<>]*/>", re.IGNORECASE)
_NOT_IN_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_WIDEST_SPAN = 1_000


def read(data: bytes, limits: Limits) -> Opened:
    blocks, pictures = blocks_of_html(decode(data), limits, {})
    return Opened(typeset(blocks), pictures)


def blocks_of_html(source: str, limits: Limits, files: Mapping[str, bytes]) -> tuple[list[Block], list[Attachment]]:
    """The paragraphs, table rows and pictures that a browser would show. `files` are those of an e-mail, by address."""
    known = dict(files)

    def set_aside(match: re.Match[str]) -> str:
        name = f"embedded-{len(known) + 1}"
        digits = re.sub(r"[\s=%]", "", unquote(match[1]))
        known[name] = b64decode(digits + ("A==" if len(digits) % 4 == 1 else "=="))
        return name

    source = _SELF_CLOSED.sub("", _EMBEDDED_DATA.sub(set_aside, source))
    limits.enforce("max_characters", len(source), "The number of characters of HTML")
    if not _LINE_BREAK.search(source):
        # Text with a few inline tags, as chat programs and Markdown have it, keeps its lines.
        source = f'<body style="white-space: pre">{source}'
    elif _STARTS_IN_TABLE.match(source):
        source = f"<table>{source}"
    try:
        root = to_lxml_html(document_fromstring(_NOT_IN_XML.sub(" ", source)))
        etree.strip_elements(root, etree.Comment, etree.PI, with_tail=False)
        page = _Page(Cascade(root), known, [], {})
        top = ElementWrapper.from_html_root(root)
        return _Flow(page).of(page.node(top, page.cascade.declared(top), None)), page.pictures
    except RecursionError as error:
        raise DocumentError("The HTML is nested too deeply to read. Save it as PDF.", "corrupt_document") from error


class _Node(NamedTuple):
    wrapper: ElementWrapper
    element: HtmlElement
    style: Declarations
    look: Look
    white_space: str
    around: tuple[str, str]
    """The text that CSS puts before and after the content."""
    edge: Literal["line", "word", None]
    """What ends where the element starts and ends."""
    is_unseen: bool


class _Page(NamedTuple):
    cascade: Cascade
    files: Mapping[str, bytes]
    pictures: list[Attachment]
    alike: dict[object, _Node]
    """The first node with each style and parent's style. The rows of a table repeat a few of them."""

    def node(self, wrapper: ElementWrapper, styles: Mapping[str | None, Declarations], parent: _Node | None) -> _Node:
        element = wrapper.etree_element
        inherited = parent and (id(parent.style), parent.look, parent.white_space)
        if (key := (element.tag, bool(element.get("class")), id(styles), inherited)) not in self.alike:
            self.alike[key] = self._styled(wrapper, styles, parent)
        return _Node(wrapper, element, *self.alike[key][2:])

    def _styled(
        self, wrapper: ElementWrapper, styles: Mapping[str | None, Declarations], parent: _Node | None
    ) -> _Node:
        element, own, outer = wrapper.etree_element, styles[None], parent.style if parent else {}
        look = self.cascade.look(element, own, parent.look if parent else Look(12.0))
        if any(side and is_backdrop(side, style) for side, style in styles.items()):
            look = look._replace(background=None)
        display, holds_boxes = own.get("display", ""), outer.get("display", "").endswith(("flex", "grid"))
        edge: Literal["line", "word", None] = None
        if display in ("block", "flex", "grid", "list-item", "table") or element.tag in ("div", "p", "td", "li"):
            edge = "line"
        elif holds_boxes and not look.raised:
            edge = "line" if outer.get("flex-direction", "").startswith("column") else "word"
        elif not look.raised and (display in ("inline-block", "table-cell") or own.get("float") in ("left", "right")):
            edge = "word"
        before, after = (styles.get(side, {}).get("content", "") for side in ("before", "after"))
        # Icon fonts use characters that are not printable.
        around = before * before.isprintable(), after * after.isprintable()
        white_space = own.get("white-space", parent.white_space if parent else "")
        # A page that hides all of itself does so until a script has run.
        is_unseen = element.tag not in ("html", "body") and is_out_of_sight(element.tag, own)
        return _Node(wrapper, element, own, look, white_space, around, edge, is_unseen)

    def children(self, parent: _Node) -> list[_Node]:
        if not len(parent.element):
            return []
        styled = [(child, self.cascade.declared(child)) for child in parent.wrapper.iter_children()]
        if any(is_backdrop(child.etree_element.tag, styles[None]) for child, styles in styled):
            parent = parent._replace(look=parent.look._replace(background=None))
        return [self.node(child, styles, parent) for child, styles in styled]


class _Flow:
    """Collects the blocks inside one element."""

    def __init__(self, page: _Page) -> None:
        self._page = page
        self._blocks: list[Block] = []
        self._line: list[Run] = []
        self._is_spaced = True
        self._rows_taken: dict[int, int] = {}
        """For each table column that a cell from above reaches into, how many more rows it takes."""

    def of(self, node: _Node) -> list[Block]:
        self._add(node)
        self._end_line()
        return self._blocks

    def _add(self, node: _Node) -> None:
        element = node.element
        if element.tag in _NOT_TEXT:
            return
        if node.is_unseen:
            self._line.append(Run(element.text_content(), erased="hidden"))
            return
        self._set_off(node)
        if element.tag == "br":
            self._blocks.append(self._take_line())
        elif element.tag in ("input", "select"):
            self._write(_entered(element), node)
        elif element.tag == "img":
            if (name := element.get("src", "")) in self._page.files and not node.look.hidden:
                width, height = (_pixels(node.style, side) for side in ("width", "height"))
                self._page.pictures.append(Attachment(name, self._page.files[name], (width, height)))
        elif _is_row(node):
            self._end_line()
            self._add_row(node)
        else:
            self._write(node.around[0] + (element.text or ""), node)
            for child in self._page.children(node):
                self._add(child)
                self._write(child.element.tail or "", node)
            self._write(node.around[1], node)
        self._set_off(node)

    def _set_off(self, node: _Node) -> None:
        if node.edge == "line":
            self._end_line(with_gap=node.element.tag in _SET_APART)
        elif node.edge == "word" and not self._is_spaced:
            self._line.append(Run(" "))
            self._is_spaced = True

    def _add_row(self, node: _Node) -> None:
        taken = self._rows_taken
        self._rows_taken = {column: rows - 1 for column, rows in taken.items() if rows > 1}
        in_head = node.element.getparent().tag == "thead"
        row = []
        column = 0
        for cell in self._page.children(node):
            tag = cell.element.tag
            if cell.style.get("display") == "none":
                self._add(cell)
                continue
            while column in taken:
                column += 1
            columns, rows = _span(cell.element, "colspan"), _span(cell.element, "rowspan")
            columns = next((count for count in range(1, columns) if column + count in taken), columns)
            kind: Literal["cell", "header"] = "header" if tag == "th" or in_head else "cell"
            blocks = _Flow(self._page).of(cell)
            row.append(TableCell(column, blocks, columns, rows, kind if tag in ("td", "th") else None))
            if rows > 1:
                self._rows_taken.update(dict.fromkeys(range(column, column + columns), rows - 1))
            column += columns
        self._blocks.append(row)

    def _write(self, text: str, node: _Node) -> None:
        if text and not node.white_space.startswith(("pre", "break")):
            text = _WHITE_SPACE.sub(" ", text)
            text = text.lstrip(" ") if self._is_spaced else text
        if text:
            # A raised number that is a link leads to its note, and is never cents.
            is_note = node.look.raised and text.isdecimal() and node.element.tag == "a"
            run = node.look.run(f"({text})" if is_note else text)
            # A space of no size still parts the words around it.
            self._line.append(Run(text) if text.isspace() else run)
            self._is_spaced = text[-1] == " " and (text.isspace() or not run.erased)

    def _take_line(self) -> tuple[Run, ...]:
        line = tuple(self._line)
        self._line.clear()
        self._is_spaced = True
        return line

    def _end_line(self, *, with_gap: bool = False) -> None:
        if line := self._take_line():
            self._blocks.append(line)
        if with_gap and self._blocks and self._blocks[-1] != "":
            self._blocks.append("")
            self._rows_taken = {}


def _is_row(node: _Node) -> bool:
    """Whether the children stand side by side."""
    element, style = node.element, node.style
    is_flex = style.get("display") in ("flex", "table-row") and not style.get("flex-direction", "").startswith("col")
    if not len(element) or not (element.tag == "tr" or is_flex) or element.find("sup") is not None:
        return False
    return not any(text and text.strip() for text in [element.text, *(child.tail for child in element)])


def _pixels(style: Declarations, side: str) -> float:
    values = [style.get(side, ""), style.get(f"max-{side}", "")]
    return min((points / 0.75 for value in values if "%" not in value and (points := length(value))), default=0.0)


def _span(cell: HtmlElement, name: str) -> int:
    digits = cell.get(name, "").strip()[:4]
    return min(max(int(digits), 1), _WIDEST_SPAN) if digits.isdecimal() else 1


def _entered(control: HtmlElement) -> str:
    kind = control.get("type", "text").lower()
    if control.tag == "select":
        return f" {' '.join(control.xpath('.//option[@selected][not(@disabled)]/text()'))} "
    if kind in ("checkbox", "radio"):
        return TICKED if "checked" in control.attrib else UNTICKED
    return "" if kind in ("hidden", "password", "submit", "button") else f" {control.get('value', '')} "
