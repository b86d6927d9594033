"""Excel workbooks."""

import io
import re
import warnings
from collections.abc import Iterator
from contextlib import closing
from functools import cache
from typing import Any
from zipfile import ZipFile

import openpyxl
from openpyxl.cell.read_only import ReadOnlyCell
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.styles.colors import COLOR_INDEX
from openpyxl.utils import range_boundaries
from openpyxl.utils.escape import unescape
from openpyxl.worksheet._reader import FORMULA_TAG, WorkSheetParser

from fieldwright.documents.attachments import Attachment, Opened
from fieldwright.documents.grid import TICKED, UNTICKED, Run
from fieldwright.documents.look import BLACK, WHITE, Colour, Look, colour_of
from fieldwright.documents.number_formats import shown
from fieldwright.documents.office import EMUS_A_PIXEL, Package, attributes, find
from fieldwright.documents.sheets import Sheet, content_of
from fieldwright.limits import Limits

_STRICT, _TRANSITIONAL = b"http://purl.oclc.org/ooxml/", b"http://schemas.openxmlformats.org/"
_ON = ("1", "true")
_LAST_ROW, _LAST_COLUMN = 1 << 20, 1 << 14
# openpyxl warns of styles and extensions that it could not save again. `catch_warnings` is not thread-safe.
warnings.filterwarnings("ignore", category=UserWarning, module=r"openpyxl\.", append=True)


class _Parser(WorkSheetParser):  # type: ignore[misc]
    """openpyxl's read-only sheets know nothing of hidden rows, and its others make an object for each merged cell."""

    def parse_cell(self, element: Any) -> dict[str, Any]:
        cell: dict[str, Any] = super().parse_cell(element)
        if cell["value"] is None and element.get("t") != "str" and element.find(FORMULA_TAG) is not None:
            cell["data_type"] = "f"
        return cell


def read(data: bytes, limits: Limits) -> Opened:
    package = Package(data, limits)
    if package.has_backslashes or _STRICT in package.read("_rels/.rels"):
        data = _transitional(package)
        package = Package(data, limits)
    pictures: list[Attachment] = []
    with closing(openpyxl.load_workbook(io.BytesIO(data), read_only=True, keep_links=False, rich_text=True)) as book:
        visible = [source for source in book.worksheets if source.sheet_state == "visible"]
        limits.enforce("max_pages", len(visible), "The number of sheets")
        return Opened(content_of((_sheet(source, package, pictures) for source in visible), limits), pictures)


def _transitional(strict: Package) -> bytes:
    """Strict Open XML has the same elements in other namespaces, where openpyxl finds nothing."""
    output = io.BytesIO()
    with ZipFile(output, "w") as package:
        for name in strict.NameToInfo:
            package.writestr(name, re.sub(_STRICT + rb"(\w+)/", _TRANSITIONAL + rb"\1/2006/", strict.read(name)))
    return output.getvalue()


def _sheet(source: Any, package: Package, pictures: list[Attachment]) -> Sheet:
    sheet = Sheet(source.title)
    with package.open(source._worksheet_path) as stream:
        parser = _Parser(stream, source._shared_strings, data_only=True, rich_text=True)
        cells = [one for _, row in parser.parse() for one in row if one["value"] is not None or one["data_type"] == "f"]
    parts = package.relations(source._worksheet_path).values()
    tables = [package.xml(path) for kind, path in parts if kind == "table"]
    for merged in parser.merged_cells.mergeCell if parser.merged_cells else []:
        rows, columns = _ranges(merged.ref)
        sheet.merged[rows[0], columns[0]] = rows[-1], columns[-1]
    _hide(sheet, parser, tables)
    # A table's style or a conditional format may put any colour behind the text.
    painted = [_ranges(table.get("ref")) for table in tables]
    painted += [_ranges(area.coord) for rule in parser.formatting for area in rule.sqref.ranges]
    style_of = cache(lambda key: _style(ReadOnlyCell(source, 1, 1, None, style_id=key or 0)))
    for cell in cells:
        row, column = cell["row"] - 1, cell["column"] - 1
        look, number_format = style_of(cell["style_id"])
        if look.run("").erased and any(row in rows and column in columns for rows, columns in painted):
            look = look._replace(background=None)
        if cell["data_type"] == "f":
            sheet.uncalculated.append((row, column))
        elif runs := tuple(_runs(cell["value"], look, number_format, source.parent.epoch)):
            sheet.cells[row, column] = [runs]
    for kind, path in parts:
        if kind == "drawing":
            _add_drawing(sheet, package, path, pictures)
        elif kind == "vmlDrawing":
            _add_tick_boxes(sheet, package.xml(path, lenient=True))
        elif kind in ("oleObject", "package"):
            pictures.append(package.attachment(path))
    return sheet


def _ranges(reference: str) -> tuple[range, range]:
    left, top, right, bottom = range_boundaries(reference)
    return range((top or 1) - 1, bottom or _LAST_ROW), range((left or 1) - 1, right or _LAST_COLUMN)


def _hide(sheet: Sheet, parser: _Parser, tables: list[Any]) -> None:
    filters = [table.get("ref") for table in tables if find(table, "autoFilter/filterColumn") is not None]
    if (own := getattr(parser, "auto_filter", None)) and own.filterColumn:
        filters.append(own.ref)
    # Programs that write workbooks often give a filter only its row of headings.
    spans = (_ranges(reference)[0] for reference in filters)
    filtered = [rows if len(rows) > 1 else range(rows.start, _LAST_ROW) for rows in spans]
    for number, row in parser.row_dimensions.items():
        is_hidden = row.get("hidden") in _ON or float(row.get("ht", 1)) < 1
        if is_hidden and not any(int(number) - 1 in rows for rows in filtered):
            sheet.hidden_rows.add(int(number) - 1)
    for column in parser.column_dimensions.values():
        if column.get("hidden") in _ON or float(column.get("width", 1)) < 0.2:
            last = min(int(column.get("max", column["min"])), _LAST_COLUMN)
            sheet.hidden_columns.update(range(int(column["min"]) - 1, last))


def _style(cell: Any) -> tuple[Look, str]:
    # Excel takes the first fill for none, whatever the file says of it.
    pattern = getattr(cell.fill, "patternType", "gradient") if cell.style_array.fillId else None
    background = WHITE if pattern is None else _colour(cell.fill.fgColor) if pattern == "solid" else None
    return _in_font(cell.font, Look(background=background)), cell.number_format


def _in_font(font: Any, look: Look) -> Look:
    name = vars(font).get("name") or vars(font).get("rFont") or ""
    is_raised, colour = font.vertAlign == "superscript", _colour(font.color)
    return Look(font.sz or None, bool(font.b), is_raised, False, bool(font.strike), colour, look.background, name)


def _colour(colour: Any) -> Colour | None:
    if colour is None or colour.tint:
        return None
    if colour.type == "theme":
        return {0: WHITE, 1: BLACK}.get(colour.theme)
    if colour.type == "indexed":
        return colour_of(COLOR_INDEX[colour.indexed]) if colour.indexed < 64 else None
    return colour_of(colour.rgb) if colour.type == "rgb" else None


def _runs(value: object, look: Look, number_format: str, epoch: Any) -> Iterator[Run]:
    if isinstance(value, CellRichText):
        for part in value:
            yield (_in_font(part.font, look) if isinstance(part, TextBlock) else look).run(unescape(str(part)))
    elif text := shown(unescape(value) if isinstance(value, str) else value, number_format, epoch):
        yield look.run(text)


def _add_drawing(sheet: Sheet, package: Package, path: str, pictures: list[Attachment]) -> None:
    relations = package.relations(path)
    for anchor in package.xml(path):
        if attributes(anchor.find(".//{*}cNvPr")).get("hidden") in _ON:
            continue
        size = attributes(anchor.find(".//{*}ext[@cx]"))
        shown_at = int(size.get("cx", 0)) / EMUS_A_PIXEL, int(size.get("cy", 0)) / EMUS_A_PIXEL
        for picture in anchor.iter("{*}blip"):
            if relation := relations.get(attributes(picture).get("embed", "")):
                pictures.append(package.attachment(relation.path, shown_at))
        for paragraph in anchor.iter("{*}p"):
            runs = [(run, attributes(find(run, "rPr")).get("strike", "noStrike")) for run in paragraph.iter("{*}r")]
            sheet.boxes.append(
                tuple(Look(struck=line != "noStrike").run(run.findtext("{*}t", "")) for run, line in runs)
            )


def _add_tick_boxes(sheet: Sheet, drawing: Any) -> None:
    for control in drawing.iter("{*}ClientData"):
        shape = control.getparent()
        if control.get("ObjectType") in ("Checkbox", "Radio") and "hidden" not in shape.get("style", ""):
            left, _, top, _, _, _, bottom, _ = map(int, control.findtext("{*}Anchor").split(","))
            tick = TICKED if control.findtext("{*}Checked", "").strip() == "1" else UNTICKED
            label = " ".join(word for box in shape.iter("{*}textbox") for word in "".join(box.itertext()).split())
            sheet.cells.setdefault(((top + bottom) // 2, left), []).append(f"{tick} {label}")
