"""Word documents, with tracked changes accepted."""

from collections.abc import Iterator
from typing import Literal

from lxml.etree import _Element

from fieldwright.documents.attachments import Attachment, Opened
from fieldwright.documents.css import length
from fieldwright.documents.grid import TICKED, UNTICKED, Block, Run, TableCell, typeset
from fieldwright.documents.look import BLACK, WHITE, Look, colour_of
from fieldwright.documents.office import EMUS_A_PIXEL, Package, Relation, attributes, find, name_of
from fieldwright.limits import Limits

_CHARACTERS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
# A fallback is a second copy of a text box, for old versions of Word.
_UNSEEN = {"pPr", "rPr", "sdtPr", "moveFrom", "Fallback", "rt"}
_OFF = ("0", "false", "off")


def read(data: bytes, limits: Limits) -> Opened:
    reader = _Reader(Package(data, limits))
    return Opened(typeset(reader.blocks()), reader.attachments)


class _Reader:
    def __init__(self, package: Package) -> None:
        self.attachments: list[Attachment] = []
        self._package = package
        self._main = next(path for kind, path in package.relations("").values() if kind == "officeDocument")
        self._relations: dict[str, Relation] = package.relations(self._main)
        self._paths = dict(self._relations.values())
        styles = self._part("styles")
        self._defaults = [element for root in styles for element in root.iterfind(".//{*}rPrDefault")]
        self._styles = {attributes(style).get("styleId"): style for root in styles for style in root.iter("{*}style")}
        self._usual = next(
            (
                key
                for key, style in self._styles.items()
                if {("default", "1"), ("type", "paragraph")} <= attributes(style).items()
            ),
            None,
        )
        self._prompts = {
            _value(prompt, "docPartPr/name"): _text(prompt)
            for root in self._part("glossaryDocument")
            for prompt in root.iterfind("{*}docParts/{*}docPart")
        }
        self._notes: dict[tuple[str, str], int] = {}
        self._styled: dict[tuple[str | None, Look], Look] = {}

    def blocks(self) -> Iterator[Block]:
        """The headers, the body, the notes and the footers."""
        document = self._package.xml(self._main)
        above, below = (
            [(path, self._package.xml(path)) for path in self._margins(document, kind)] for kind in ("header", "footer")
        )
        stories = [*above, (self._main, document), *below]
        # What stands behind the text may be any colour.
        has_backdrop = any(root.xpath("//*[@behindDoc='1' or contains(@style, 'z-index:-')]") for _, root in stories)
        paper = colour_of(attributes(find(document, "background")).get("color")) or WHITE
        look = Look(background=None if has_backdrop else paper)
        for defaults in self._defaults:
            look = _formatted(defaults, look)
        for path, root in stories:
            self._relations = self._package.relations(path)
            yield from self._blocks(root, look)
            yield ""
            if root is document:
                yield from self._note_blocks(look)

    def _part(self, kind: str) -> list[_Element]:
        return [self._package.xml(self._paths[kind])] if kind in self._paths else []

    def _margins(self, document: _Element, kind: str) -> list[str]:
        paths = {}
        for section in document.iter("{*}sectPr"):
            references = {
                one.get("type"): one.get("id", "") for one in map(attributes, section.iterfind(f"{{*}}{kind}Reference"))
            }
            for page in ["first", "default"] if _is_on(find(section, "titlePg")) else ["default"]:
                if relation := self._relations.get(references.get(page, "")):
                    paths[relation.path] = True
        return list(paths)

    def _note_blocks(self, look: Look) -> Iterator[Block]:
        for kind in ("footnote", "endnote"):
            for root in self._part(f"{kind}s") if self._notes else []:
                self._relations = self._package.relations(self._paths[f"{kind}s"])
                for note in root:
                    if (kind, attributes(note).get("id")) in self._notes:
                        yield from self._blocks(note, look)

    def _inside(self, container: _Element, look: Look, *names: str) -> Iterator[tuple[_Element, Look]]:
        """The first elements with these names on each way down, through content controls, links and other wrappers."""
        for child in container:
            name = name_of(child)
            if name in names:
                yield child, look
            elif name == "del":
                yield from self._inside(child, look._replace(struck=True), *names)
            elif name == "sdt" and self._is_prompt(child):
                # No style gives text of no size a size again.
                yield from self._inside(child, look._replace(size=0.0), *names)
            elif name not in _UNSEEN:
                yield from self._inside(child, look, *names)

    def _is_prompt(self, control: _Element) -> bool:
        """Programs that fill a content control often leave it marked as showing its placeholder."""
        if not _is_on(find(control, "sdtPr/showingPlcHdr")):
            return False
        return self._prompts.get(_value(control, "sdtPr/placeholder/docPart"), _text(control)) == _text(control)

    def _blocks(self, container: _Element, outer: Look) -> Iterator[Block]:
        for element, look in self._inside(container, outer, "p", "tbl", "altChunk"):
            if name_of(element) == "altChunk":
                self._attach(attributes(element).get("id"))
            elif name_of(element) == "tbl":
                yield from self._rows(element, look)
                yield ""
            else:
                look = _shaded(
                    find(element, "pPr/shd"), self._in_style(_value(element, "pPr/pStyle") or self._usual, look)
                )
                boxes: list[Block] = []
                yield tuple(run for inner in self._inside(element, look, "r") for run in self._runs(*inner, boxes))
                yield from boxes

    def _runs(self, run: _Element, outer: Look, boxes: list[Block]) -> Iterator[Run]:
        look = _formatted(run, self._in_style(_value(run, "rPr/rStyle"), outer))
        for part in run:
            name = name_of(part)
            if name in ("t", "delText"):
                yield look._replace(struck=True).run(part.text or "") if name == "delText" else look.run(_ticked(part))
            elif name in _CHARACTERS:
                yield look._replace(colour=None, size=None).run(_CHARACTERS[name])
            elif name == "sym":
                symbol = attributes(part)
                yield look._replace(font=symbol.get("font", "")).run(chr(int(symbol.get("char", "20"), 16)))
            elif name == "fldChar":
                yield look.run(_form_field(part))
            elif name.endswith("noteReference"):
                key = name.removesuffix("Reference"), attributes(part).get("id", "")
                # A note's mark is never cents, whatever its number.
                yield look._replace(raised=True).run(f"({self._notes.setdefault(key, len(self._notes) + 1)})")
            elif name in ("drawing", "pict", "object", "AlternateContent") and not look.hidden:
                self._add_pictures(part)
                for box, _ in self._inside(part, look, "txbxContent"):
                    boxes += self._blocks(box, Look(outer.size, background=None))

    def _add_pictures(self, drawing: _Element) -> None:
        embedded = attributes(drawing.find(".//{*}OLEObject"))
        if embedded and not embedded.get("ProgID", "").startswith("Equation"):
            self._attach(embedded.get("id"))
            return
        size = attributes(drawing.find(".//{*}extent"))
        for picture, _ in self._inside(drawing, Look(), "blip", "imagedata", "txbxContent"):
            style = dict(rule.strip().partition(":")[::2] for rule in picture.getparent().get("style", "").split(";"))
            width, height = (
                int(size.get(axis, 0)) / EMUS_A_PIXEL or (length(style.get(side, "")) or 0) / 0.75
                for axis, side in [("cx", "width"), ("cy", "height")]
            )
            self._attach(attributes(picture).get("embed") or attributes(picture).get("id"), (width, height))

    def _attach(self, identifier: str | None, shown_at: tuple[float, float] | None = None) -> None:
        if relation := self._relations.get(identifier or ""):
            self.attachments.append(self._package.attachment(relation.path, shown_at))

    def _lineage(self, key: str | None) -> list[_Element]:
        """The styles that a style is based on, and then itself."""
        styles: list[_Element] = []
        while key is not None and key in self._styles and self._styles[key] not in styles:
            styles.insert(0, self._styles[key])
            key = _value(styles[0], "basedOn")
        return styles

    def _in_style(self, key: str | None, outer: Look) -> Look:
        if (key, outer) not in self._styled:
            look = outer
            for style in self._lineage(key):
                look = _formatted(style, _shaded(find(style, "pPr/shd"), look))
            self._styled[key, outer] = look
        return self._styled[key, outer]

    def _rows(self, table: _Element, outer: Look) -> list[list[TableCell]]:
        if any(style.find(".//{*}shd") is not None for style in self._lineage(_value(table, "tblPr/tblStyle"))):
            outer = outer._replace(background=None)
        rows: list[list[TableCell]] = []
        above: dict[int, tuple[list[TableCell], int]] = {}
        for row, row_look in self._inside(table, _shaded(find(table, "tblPr/shd"), outer), "tr"):
            if find(row, "trPr/del") is not None or _is_on(find(row, "trPr/hidden")):
                continue
            cells: list[TableCell] = []
            column = int(_value(row, "trPr/gridBefore") or 0)
            kind: Literal["cell", "header"] = "header" if _is_on(find(row, "trPr/tblHeader")) else "cell"
            for cell, look in self._inside(row, row_look, "tc"):
                columns = max(int(_value(cell, "tcPr/gridSpan") or 1), 1)
                if (
                    find(cell, "tcPr/vMerge") is not None
                    and _value(cell, "tcPr/vMerge") != "restart"
                    and column in above
                ):
                    first, index = above[column]
                    first[index] = first[index]._replace(rows=first[index].rows + 1)
                else:
                    above[column] = cells, len(cells)
                    blocks = list(self._blocks(cell, _shaded(find(cell, "tcPr/shd"), look)))
                    cells.append(TableCell(column, blocks, columns, 1, kind))
                column += columns
            rows.append(cells)
        return rows


def _formatted(owner: _Element, look: Look) -> Look:
    """The look with the run properties of a run or style."""
    highlight = "none"
    for setting in owner.iterfind("{*}rPr/*"):
        value = attributes(setting).get("val", "")
        match name_of(setting):
            case "b":
                look = look._replace(bold=value not in _OFF)
            case "vanish":
                look = look._replace(hidden=value not in _OFF)
            case "strike" if value not in _OFF or not _is_on(find(owner, "rPr/dstrike")):
                look = look._replace(struck=value not in _OFF)
            case "dstrike" if value not in _OFF:
                look = look._replace(struck=True)
            case "vertAlign":
                look = look._replace(raised=value == "superscript")
            case "position" if value.isdecimal() and int(value) > 5:
                look = look._replace(raised=True)
            case "sz" if value.isdecimal() and look.size != 0:
                look = look._replace(size=int(value) / 2)
            case "color":
                look = look._replace(colour=colour_of(value))
            case "rFonts":
                look = look._replace(font=attributes(setting).get("ascii", look.font))
            case "shd":
                look = _shaded(setting, look)
            case "highlight":
                highlight = value
    return look if highlight == "none" else look._replace(background={"white": WHITE, "black": BLACK}.get(highlight))


def _shaded(shading: _Element | None, look: Look) -> Look:
    settings = attributes(shading)
    if settings.get("val", "clear") not in ("clear", "nil"):
        return look._replace(background=None)
    return look._replace(background=fill) if (fill := colour_of(settings.get("fill"))) else look


def _ticked(text: _Element) -> str:
    """The text, or the state of the tick box whose symbol it is."""
    content = text.getparent().getparent()
    box = find(content.getparent(), "sdtPr/checkbox") if name_of(content) == "sdtContent" else None
    return text.text or "" if box is None else TICKED if _is_on(find(box, "checked")) else UNTICKED


def _form_field(start: _Element) -> str:
    """Legacy tick boxes and drop-down lists keep their state in the field, and have no text."""
    if (box := find(start, "ffData/checkBox")) is not None:
        state = find(box, "checked")
        return TICKED if _is_on(find(box, "default") if state is None else state) else UNTICKED
    entries = [attributes(entry).get("val", "") for entry in start.iterfind(".//{*}listEntry")]
    chosen = int(_value(start, "ffData/ddList/result") or _value(start, "ffData/ddList/default") or 0)
    return "".join(entries[chosen : chosen + 1])


def _value(element: _Element, path: str) -> str | None:
    return attributes(find(element, path)).get("val")


def _is_on(setting: _Element | None) -> bool:
    return setting is not None and attributes(setting).get("val") not in _OFF


def _text(element: _Element) -> str:
    return "".join(text.text or "" for text in element.iter("{*}t"))
