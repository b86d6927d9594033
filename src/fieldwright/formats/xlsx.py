"""Write a workbook row by row: numbers and dates as such, and text as text."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Sequence
from datetime import date
from typing import IO, Any, NamedTuple

from openpyxl import Workbook as Book
from openpyxl.cell import WriteOnlyCell
from openpyxl.styles import Font, PatternFill
from openpyxl.utils import get_column_letter

from fieldwright.errors import FormatError

_MOST_ROWS, _MOST_COLUMNS, _LONGEST_TEXT, _LONGEST_TITLE = 1_048_576, 16_384, 32_767, 31
# A spreadsheet keeps 15 digits, and Excel miscounts the days before this one.
_TOO_LARGE, _FIRST_DAY = 10**15, date(1900, 3, 1)
_NARROWEST, _WIDEST = 12, 60
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
# Spreadsheets read `_x0041_` as `A`.
_ESCAPE = re.compile("_(?=x[0-9A-Fa-f]{4}_)")
_NOT_IN_TITLE = re.compile(r"[\[\]:*?/\\'\s]+")
_BOLD, _AMBER = Font(bold=True), PatternFill("solid", fgColor="FFE699")


class Amount(NamedTuple):
    """A number that is shown with two decimals or more."""

    value: float


class Sheet:
    """A header that stays in view and filters the rows under it."""

    def __init__(self, sheet: Any, header: Sequence[str], widths: Sequence[int]) -> None:
        self._sheet, self._rows = sheet, 1
        self._check(len(header), _MOST_COLUMNS, "columns")
        for number, (name, width) in enumerate(zip(header, widths, strict=True), 1):
            sheet.column_dimensions[get_column_letter(number)].width = (
                min(max(len(name), width, _NARROWEST), _WIDEST) + 3
            )
        sheet.freeze_panes = "B2"
        self._last_column = get_column_letter(len(header))
        cells = [self._cell(name) for name in header]
        for cell in cells:
            cell.font = _BOLD
        sheet.append(cells)

    def append(self, values: Iterable[object], marked: Collection[int] = ()) -> None:
        """Add a row, with the cells at the `marked` positions in amber."""
        self._rows += 1
        self._check(self._rows, _MOST_ROWS, "rows")
        cells = [self._cell(value) for value in values]
        for position in marked:
            cells[position].fill = _AMBER
        self._sheet.append(cells)
        self._sheet.auto_filter.ref = f"A1:{self._last_column}{self._rows}"

    def _check(self, count: int, most: int, things: str) -> None:
        if count > most:
            raise FormatError(f"The sheet {self._sheet.title} would have over {most:,} {things}. Write JSON instead.")

    def _cell(self, value: object) -> Any:
        cell = WriteOnlyCell(self._sheet)
        match value:
            case None | bool():
                cell.value = value
            case int(number) | float(number) | Amount(number) if abs(number) < _TOO_LARGE:
                cell.value = number
                if isinstance(value, Amount):
                    cell.number_format = "#,##0.00####"
                elif isinstance(number, int):
                    cell.number_format = "0"
            case date() if value >= _FIRST_DAY:
                cell.value, cell.number_format = value, "yyyy-mm-dd"
            case _:
                text = str(value.value if isinstance(value, Amount) else value)
                text = _ESCAPE.sub("_x005F_", _NOT_XML.sub("\ufffd", text))
                cell.value = text if len(text) <= _LONGEST_TEXT else f"{text[: _LONGEST_TEXT - 1]}…"
                # The type undoes openpyxl's guess of a formula, and the format keeps it text when it is edited.
                cell.data_type, cell.number_format = "s", "@"
        return cell


class Workbook:
    """Rows go to temporary files as they come, so memory does not follow their number."""

    def __init__(self) -> None:
        self._book = Book(write_only=True)
        self._book.properties.creator = "Fieldwright"

    def sheet(self, name: str, header: Sequence[str], widths: Sequence[int]) -> Sheet:
        """A new sheet, under as much of the name as a spreadsheet allows. `widths` are in characters."""
        title = stem = _NOT_IN_TITLE.sub(" ", _NOT_XML.sub(" ", name))[:_LONGEST_TITLE].strip() or "records"
        taken, number = {"history", *map(str.lower, self._book.sheetnames)}, 1  # Excel keeps the first for itself.
        while title.lower() in taken:
            number += 1
            title = f"{stem[: _LONGEST_TITLE - len(str(number)) - 1]} {number}"
        return Sheet(self._book.create_sheet(title), header, widths)

    def save(self, file: IO[bytes]) -> None:
        self._book.save(file)
