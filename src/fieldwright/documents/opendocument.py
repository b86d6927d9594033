"""LibreOffice's texts and spreadsheets, with tracked changes accepted."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import product

from lxml.etree import _Element

from fieldwright.documents.attachments import Attachment, Opened
from fieldwright.documents.css import length
from fieldwright.documents.grid import TICKED, UNTICKED, Block, Run, text_of, typeset
from fieldwright.documents.look import WHITE, Look, colour_of
from fieldwright.documents.number_formats import unambiguous
from fieldwright.documents.office import Package, attributes, find, name_of
from fieldwright.documents.sheets import Sheet, content_of
from fieldwright.errors import DocumentError
from fieldwright.limits import Limits

_CHARACTERS = {"tab": "\t", "line-break": "\n"}
_UNSEEN = {"annotation", "tracked-changes", "forms", "title", "desc", "ruby-text", "table-of-content-source"}
_DRAWINGS = {"frame", "custom-shape", "rect", "g"}
_ONE_SEPARATOR = re.compile(r"(?<![\d.,])(\d{1,3})[.,](\d{3})(?![.,]?\d)")
_LAST_COLUMN = 1 << 14


def read(data: bytes, limits: Limits) -> Opened:
    package = Package(data, limits)
    roots = [package.xml(path) for path in ("styles.xml", "content.xml") if path in package.NameToInfo]
    reader = _Reader(package, roots, limits)
    if (workbook := find(roots[-1], "body/spreadsheet")) is not None:
        tables = [table for table in workbook.iterfind("{*}table") if reader.is_shown(table)]
        sheets = (reader.sheet(table, Look(), is_sparse=True) for table in tables)
        return Opened(content_of(sheets, limits), reader.attachments)
    if (body := find(roots[-1], "body/text")) is None:
        raise DocumentError("The file is a presentation or a drawing. Save it as PDF.", "unsupported_type")
    above, below = (
        [margin for name in (f"{kind}-first", kind) for margin in roots[0].iterfind(f".//{{*}}master-page/{{*}}{name}")]
        for kind in ("header", "footer")
    )
    # What stands behind the text may be any colour.
    backdrops = "//@*[local-name()='run-through' and .='background'] | //*[local-name()='background-image'][@*]"
    page = attributes(roots[0].find(".//{*}page-layout-properties"))
    paper = colour_of(page.get("background-color")) or WHITE
    look = Look(background=None if any(root.xpath(backdrops) for root in roots) else paper)
    blocks = [block for story in [*above, body, *below] for block in [*reader.blocks(story, look), ""]]
    return Opened(typeset([*blocks, *reader.notes]), reader.attachments)


class _Reader:
    def __init__(self, package: Package, roots: list[_Element], limits: Limits) -> None:
        self.attachments: list[Attachment] = []
        self.notes: list[Block] = []
        self._package, self._limits, self._characters = package, limits, 0
        self._content = roots[-1]
        self._styles = {
            (root is self._content, attributes(style).get("name")): style
            for root in roots
            for style in root.iterfind("*/{*}style")
        }
        self._controls = {one.get("id"): one for form in self._content.iter("{*}form") for one in map(attributes, form)}
        self._properties = cache(self._inherited)

    def _inherited(self, name: str | None, in_content: bool, depth: int = 0) -> dict[str, str]:
        """Both parts of the package have automatic styles, under the same names."""
        style = self._styles.get((in_content, name), self._styles.get((False, name)))
        if style is None or depth > 20:
            return {}
        own = {key: value for properties in style for key, value in attributes(properties).items()}
        if "color" in own:
            own.setdefault("use-window-font-color", "false")
        if any(name_of(rule) == "map" for rule in style):
            own["background-color"] = "conditional"
        return {**self._inherited(attributes(style).get("parent-style-name"), False, depth + 1), **own}

    def is_shown(self, element: _Element) -> bool:
        own = attributes(element)
        return self._properties(own.get("style-name"), True).get("display") != "false"

    def _look(self, element: _Element, outer: Look, default: str | None = None) -> Look:
        own = attributes(element)
        style = self._properties(own.get("style-name", default), element.getroottree().getroot() is self._content)
        is_prompt = name_of(element) == "placeholder" or own.get("showing-place-holder") == "true"
        is_off = "none" in (own.get("display"), style.get("display")) or own.get("is-hidden") == "true"
        colour = colour_of(style["color"]) if "color" in style else outer.colour
        fill = style.get("background-color", "transparent")
        line, position = (
            style.get("text-line-through-style", style.get("text-line-through-type")),
            style.get("text-position"),
        )
        return Look(
            length(style.get("font-size", ""), outer.size or 12) or outer.size,
            style["font-weight"] in ("bold", "600", "700", "800", "900") if "font-weight" in style else outer.bold,
            bool(re.match("super|[1-9]", position)) if position else outer.raised,
            outer.hidden or is_prompt or is_off,
            line != "none" if line else outer.struck,
            None if style.get("use-window-font-color") == "true" else colour,
            outer.background if fill == "transparent" else colour_of(fill),
            style.get("font-name", outer.font),
        )

    def blocks(self, container: _Element, outer: Look) -> Iterator[Block]:
        for element in container:
            name = name_of(element)
            if name == "table":
                yield from self.sheet(element, self._look(element, outer), is_sparse=False).blocks()
                yield ""
            elif name in ("p", "h"):
                boxes: list[Block] = []
                yield tuple(self._runs(element, self._look(element, outer), boxes))
                yield from boxes
            elif name in _DRAWINGS:
                yield from self._drawing(element, outer)
            elif name not in _UNSEEN:
                yield from self.blocks(element, self._look(element, outer))

    def _drawing(self, frame: _Element, outer: Look) -> Iterator[Block]:
        width, height = ((length(attributes(frame).get(side, "")) or 0) / 0.75 for side in ("width", "height"))
        paths = [attributes(image).get("href", "") for image in frame.iterfind("{*}image")]
        # A drawing is followed by a bitmap of itself.
        if paths and paths[-1] in self._package.NameToInfo and not outer.hidden:
            self.attachments.append(self._package.attachment(paths[-1], (width, height)))
        yield from self.blocks(frame, Look(hidden=outer.hidden, background=None))

    def _runs(self, parent: _Element, look: Look, boxes: list[Block]) -> Iterator[Run]:
        yield look.run(re.sub(r"[ \t\r\n]+", " ", parent.text or ""))
        for element in parent:
            name, own = name_of(element), attributes(element)
            if name == "s" or name in _CHARACTERS:
                yield Run(_CHARACTERS.get(name) or " " * min(int(own.get("c", 1)), 200))
            elif name == "note":
                yield look._replace(raised=True).run(f"({element.findtext('{*}note-citation')})")
                self.notes += self.blocks(element, Look(hidden=look.hidden))
            elif name in _DRAWINGS:
                boxes += self._drawing(element, look)
            elif (entry := self._entry(element, own)) is not None:
                yield look.run(entry)
            elif name not in _UNSEEN:
                yield from self._runs(element, self._look(element, look), boxes)
            yield look.run(re.sub(r"[ \t\r\n]+", " ", element.tail or ""))

    def _entry(self, element: _Element, own: dict[str, str]) -> str | None:
        """What a form control shows, if the element is one."""
        if own.get("checkbox") == "true":
            return TICKED if own.get("checked") == "true" else UNTICKED
        if own.get("type", "").endswith("FORMCHECKBOX"):
            return TICKED if any(attributes(setting).get("value") == "true" for setting in element) else UNTICKED
        if name_of(element) != "control":
            return None
        control = self._controls.get(own.get("control"), {})
        if not re.search("CheckBox|RadioButton", control.get("control-implementation", "")):
            return control.get("current-value", "")
        is_ticked = control.get("current-state") == "checked" or control.get("current-selected") == "true"
        return f"{TICKED if is_ticked else UNTICKED} {control.get('label', '')}"

    def sheet(self, table: _Element, outer: Look, *, is_sparse: bool) -> Sheet:
        """A sparse sheet leaves its empty cells out."""
        sheet = Sheet(attributes(table).get("name", ""))
        if find(table, "conditional-formats") is not None:
            outer = outer._replace(background=None)
        defaults: list[str | None] = []
        for own in map(attributes, _members(table, "table-column")):
            count = min(int(own.get("number-columns-repeated", 1)), _LAST_COLUMN - len(defaults))
            if own.get("visibility") == "collapse":
                sheet.hidden_columns.update(range(len(defaults), len(defaults) + count))
            defaults += [own.get("default-cell-style-name")] * count
        top = 0
        for row in _members(table, "table-row"):
            rows = range(top, top + int(attributes(row).get("number-rows-repeated", 1)))
            left, top = 0, rows.stop
            for cell in row:
                own = attributes(cell)
                columns = range(left, left + int(own.get("number-columns-repeated", 1)))
                left = columns.stop
                if name_of(cell) != "table-cell" or (
                    is_sparse and not len(cell) and not own.keys() & {"formula", "value-type"}
                ):
                    continue
                default = defaults[columns.start] if columns.start < len(defaults) else None
                look = self._look(cell, self._look(row, outer), default)
                blocks = _exact(own, list(self.blocks(cell, look)), look)
                self._characters += len(rows) * len(columns) * (len(text_of(blocks)) + 1)
                self._limits.enforce("max_characters", self._characters, "The number of characters read so far")
                down, across = (int(own.get(f"number-{lines}-spanned", 1)) - 1 for lines in ("rows", "columns"))
                if "formula" in own and not blocks:
                    sheet.uncalculated.append((rows.start, columns.start))
                for place in product(rows, columns) if text_of(blocks).strip() or not is_sparse else ():
                    sheet.cells[place] = blocks
                    sheet.merged[place] = place[0] + down, place[1] + across
            if attributes(row).get("visibility") == "collapse":
                sheet.hidden_rows.update(rows[: max(0, (1 << 20) - rows.start)])
        sheet.boxes = [block for shapes in table.iterfind("{*}shapes") for block in self.blocks(shapes, outer)]
        return sheet


def _members(table: _Element, name: str) -> Iterator[_Element]:
    """A table's rows or columns, which may be in groups."""
    for element in table:
        if name_of(element) == name:
            yield element
        elif name_of(element).endswith(("-group", "-rows", "-columns")):
            yield from _members(element, name)


def _exact(cell: dict[str, str], blocks: list[Block], look: Look) -> list[Block]:
    """The cell as it is shown, but with dates and separators that no locale can misread."""
    text = text_of(blocks)
    if "date-value" in cell and (not blocks or len(re.findall(r"\w+", text)) > 2):
        moment = cell["date-value"][:19].replace("T", " ")
        return [(look.run(moment if ":" in text else moment[:10]),)]
    if "value" in cell and not blocks:
        return [(look.run(unambiguous(cell["value"])),)]
    if "value" in cell and (number := _ONE_SEPARATOR.search(text)):
        size = abs(float(cell["value"])) * (100 if cell.get("value-type") == "percentage" else 1)
        digits = number[1] + number[2] if size > int(number[1]) + 1 else f"{number[1]}.{number[2]}0"
        return [(look.run(text.replace(number[0], digits)),)]
    return blocks
