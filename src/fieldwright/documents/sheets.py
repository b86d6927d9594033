"""Excel workbooks."""

import io
import re
import warnings
from collections.abc import Iterator
from contextlib import closing
from datetime import datetime, time
from decimal import ROUND_HALF_UP, Context, Decimal
from typing import Any

import openpyxl
from openpyxl.utils import range_boundaries

from fieldwright.documents.content import Content
from fieldwright.documents.document import Style
from fieldwright.documents.grid import Block, Run, TableCell, typeset
from fieldwright.errors import Problem
from fieldwright.limits import Limits

_DIGITS = re.compile(r"General|[#0?](?:[-, )]*+[#0?])*(?:\.(?P<decimals>[#0?]+))?(?P<thousands>,*)")
_LITERAL = re.compile(r'\[\$([^\]-]*)[^\]]*\]|"([^"]*)"|\\(.)|\[[^\]]*\]|[_*].|([$€£¥% ])')
_ROUNDING = Context(prec=400, rounding=ROUND_HALF_UP)
# openpyxl warns of styles and extensions that it could not save again. `catch_warnings` is not thread-safe.
warnings.filterwarnings("ignore", category=UserWarning, module=r"openpyxl\.", append=True)


def read_xlsx(data: bytes, limits: Limits) -> Content:
    """One page for each visible sheet."""
    with closing(_workbook(data, values=True)) as workbook:
        sheets = [sheet for sheet in workbook.worksheets if sheet.sheet_state == "visible"]
        limits.enforce("max_pages", len(sheets), "The number of sheets")
        content = Content.joined(typeset(_rows(sheet, limits)) for sheet in sheets)
        with closing(_workbook(data, values=False)) as formulas:
            places = (place for sheet in sheets for place in _uncalculated(sheet, formulas[sheet.title]))
            if place := next(places, None):
                message = f"The formula in {place} has no saved result. Open the file in a spreadsheet and save it."
                content.unread.append(Problem(None, "formula_not_calculated", message))
    return content


def _workbook(data: bytes, *, values: bool) -> Any:
    workbook = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=values, keep_links=False)
    for sheet in workbook.worksheets:
        # The size that a sheet states is often wrong, in either direction.
        sheet.reset_dimensions()
    return workbook


def _rows(sheet: Any, limits: Limits) -> Iterator[Block]:
    size = 0
    was_empty = True
    with sheet._get_source() as source:
        merged = [range_boundaries(ref.decode()) for ref in re.findall(rb'mergeCell ref="([^"]+)"', source.read())]
    spans = {(top, left - 1): (right - left + 1, bottom - top + 1) for left, top, right, bottom in merged}
    for number, cells in enumerate(sheet.iter_rows(), 1):
        texts = [_shown(cell.value, cell.number_format) for cell in cells]
        size += sum(map(len, texts)) + len(texts)
        limits.enforce("max_characters", size, "The number of characters and cells in a sheet")
        row = [
            TableCell(
                at, [(Run(text, Style(cells[at].font.sz or 0.0, bool(cells[at].font.b))),)] if text else [], *span
            )
            for at, text in enumerate(texts)
            if (span := spans.get((number, at), ())) or text
        ]
        if row or not was_empty:
            yield row
        was_empty = not row


def _uncalculated(values: Any, formulas: Any) -> Iterator[str]:
    """Programs that write workbooks leave it to the spreadsheet to work out formulas."""
    for row, results in zip(formulas.iter_rows(), values.iter_rows(), strict=False):
        for cell, result in zip(row, results, strict=False):
            if cell.data_type == "f" and result.value is None and result.data_type == "n":
                yield f"{formulas.title}!{cell.coordinate}"


def _shown(value: object, number_format: str | None) -> str:
    """The value as the cell shows it, but with dates and separators that no locale can misread."""
    if value is None:
        return ""
    if isinstance(value, datetime):
        return value.date().isoformat() if value.time() == time() else value.isoformat(" ", "seconds")
    if isinstance(value, int | float) and not isinstance(value, bool):
        return _number(Decimal(f"{value:.15g}" if isinstance(value, float) else value), number_format or "")
    return str(value).strip()


def _number(value: Decimal, number_format: str) -> str:
    pattern = number_format.split(";")[0]
    bare = _LITERAL.sub(lambda literal: " " * len(literal[0]), pattern)
    digits = _DIGITS.search(bare)
    if digits is None or "E+" in bare or "/" in bare:
        return _unambiguous(f"{value:f}")
    if "%" in _LITERAL.sub(lambda literal: literal[4] or "", pattern):
        value *= 100
    if digits[0] != "General":
        # Each comma after the digits divides by a thousand.
        value = value.scaleb(-3 * len(digits["thousands"]))
        value = value.quantize(Decimal(10) ** -len(digits["decimals"] or ""), context=_ROUNDING)
    width = 0 if digits["decimals"] else digits[0].count("0")
    text = _unambiguous(f"{value:f}".zfill(width))
    return f"{_literals(pattern[: digits.start()])}{text}{_literals(pattern[digits.end() :])}".strip()


def _literals(pattern: str) -> str:
    return "".join(text for match in _LITERAL.finditer(pattern) for text in match.groups() if text)


def _unambiguous(number: str) -> str:
    # In many languages 1.234 would be read as a thousand and more.
    return f"{number}0" if number[-4:-3] == "." else number
