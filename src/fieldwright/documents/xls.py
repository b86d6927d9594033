"""The workbooks of Excel 97 to 2003."""

import io
import re
import struct
from collections.abc import Iterator
from datetime import datetime
from itertools import dropwhile, pairwise, takewhile
from typing import Any

import xlrd

from fieldwright.documents.attachments import Attachment, Opened
from fieldwright.documents.grid import Run
from fieldwright.documents.look import WHITE, Look
from fieldwright.documents.number_formats import shown
from fieldwright.documents.sheets import Sheet, content_of
from fieldwright.errors import DocumentError
from fieldwright.limits import Limits

_END, _FILTER_IS_ON, _CONDITIONAL_FORMAT = 0x0A, 0x9B, 0x1B0
_DRAWINGS, _CONTINUED = 0xEB, 0x3C
# The record of a PNG or JPEG: its type, its length, a checksum and a tag.
_BITMAP = re.compile(rb"(?:\x00\x6e\x1e|\xa0\x46\x1d)\xf0(....).{17}", re.DOTALL)


def read(data: bytes, limits: Limits) -> Opened:
    try:
        book = xlrd.open_workbook(
            file_contents=data, formatting_info=True, on_demand=True, ragged_rows=True, logfile=io.StringIO()
        )
    except xlrd.XLRDError as error:
        if "encrypted" in str(error):
            raise DocumentError("The workbook is locked by a password. Save it without.", "unsupported_type") from error
        raise
    with book:
        sources = map(book.sheet_by_index, range(book.nsheets))
        sheets = (_sheet(book, source) for source in sources if not source.visibility)
        return Opened(content_of(sheets, limits), list(_pictures(book)))


def _pictures(book: Any) -> Iterator[Attachment]:
    records = dropwhile(lambda record: record[0] != _DRAWINGS, _records(book, book.base))
    store = b"".join(data for _, data in takewhile(lambda record: record[0] in (_DRAWINGS, _CONTINUED), records))
    for number, picture in enumerate(_BITMAP.finditer(store), 1):
        end = picture.end(1) + int.from_bytes(picture[1], "little")
        yield Attachment(f"picture {number}", store[picture.end() : end], (0, 0))


def _sheet(book: Any, source: Any) -> Sheet:
    sheet = Sheet(source.name)
    records = {kind for kind, _ in _records(book, book._sh_abs_posn[source.number])}
    filtered = range(0)
    if _FILTER_IS_ON in records:
        areas = (name for name in book.name_map.get("_filterdatabase", []) if name.scope == source.number)
        filtered = next((range(*name.area2d(clipped=False)[1:3]) for name in areas), range(source.nrows))
    sheet.hidden_rows = {row for row, info in source.rowinfo_map.items() if info.hidden and row not in filtered}
    sheet.hidden_columns = {column for column, info in source.colinfo_map.items() if info.hidden or not info.width}
    sheet.merged = {(top, left): (bottom - 1, right - 1) for top, bottom, left, right in source.merged_cells}
    for row in range(source.nrows):
        for column, value in enumerate(source.row_values(row)):
            if value != "" and (runs := tuple(_runs(book, source, row, column, _CONDITIONAL_FORMAT in records))):
                sheet.cells[row, column] = [runs]
    return sheet


def _records(book: Any, position: int) -> Iterator[tuple[int, bytes]]:
    """xlrd skips the records that hold pictures, or tell whether a filter or a conditional format is in use."""
    kind = 0
    while kind != _END and position + 4 <= len(book.mem):
        kind, size = struct.unpack_from("<HH", book.mem, position)
        position += 4 + size
        yield kind, book.mem[position - size : position]


def _runs(book: Any, source: Any, row: int, column: int, is_painted: bool) -> Iterator[Run]:
    cell = source.cell(row, column)
    style = book.xf_list[cell.xf_index]
    fill = style.background
    paper = {0: WHITE, 1: book.colour_map.get(fill.pattern_colour_index)}.get(fill.fill_pattern)

    def look(index: int) -> Look:
        font = book.font_list[index]
        colour, background = book.colour_map.get(font.colour_index), None if is_painted else paper
        is_bold, is_raised = font.weight > 500, font.escapement == 1
        return Look(font.height / 20, is_bold, is_raised, False, bool(font.struck_out), colour, background, font.name)

    if changes := source.rich_text_runlist_map.get((row, column)):
        for (start, font), (end, _) in pairwise([(0, style.font_index), *changes, (len(cell.value), 0)]):
            yield look(font).run(cell.value[start:end])
        return
    value = bool(cell.value) if cell.ctype == xlrd.XL_CELL_BOOLEAN else cell.value
    value = xlrd.error_text_from_code.get(value) if cell.ctype == xlrd.XL_CELL_ERROR else value
    number_format = book.format_map[style.format_key].format_str or ("y-m-d" if cell.ctype == xlrd.XL_CELL_DATE else "")
    if text := shown(value, number_format, datetime(1904, 1, 1) if book.datemode else datetime(1899, 12, 30)):
        yield look(style.font_index).run(text)
