"""Documents as DOCX, XLSX and plain text. These keep a sheet's content and order, and little of its design."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import groupby, zip_longest
from pathlib import Path
from textwrap import wrap
from typing import Any

import docx
import openpyxl
from openpyxl.styles import Font

from training.corpus.sheet import Sheet
from training.corpus.tables import Cell, Line


def _parts(sheet: Sheet, tabulated: bool) -> Iterator[tuple[str, Any]]:
    """Headings and paragraphs as strings, and tables as lines. With `tabulated`, pairs become tables."""
    across = sheet.writer.rng.randint(1, 2)
    for role, run in groupby(sheet.flow, lambda part: part[0]):
        entries = [entry for _, entry in run]
        if role == "pairs" and tabulated:
            texts = [text or sheet.text("") for pair in entries for text in (pair["caption"], pair["value"])]
            rows = [texts[start : start + 2 * across] for start in range(0, len(texts), 2 * across)]
            yield "table", [Line("data", [Cell(text, i) for i, text in enumerate(row)]) for row in rows]
        elif role == "pairs":
            for pair in entries:
                caption = pair["caption"]
                caption.text += "" if caption.text.endswith((":", "?")) else ":"
                yield "paragraph", f"{caption.text} {pair['value'].text if pair['value'] else ''}"
        elif role == "choices":
            for choice in entries:
                options = [f"{option['mark'].text} {option['label'].text}" for option in choice["options"]]
                yield "paragraph", "   ".join([choice["caption"].text, *options] if choice["caption"] else options)
        else:
            yield from (("table", entry["rows"]) if role == "tables" else (role, entry.text) for entry in entries)


def _width(lines: list[Line]) -> int:
    return max(cell.column + cell.colspan for line in lines for cell in line.cells)


def write_docx(sheet: Sheet, path: Path) -> None:
    document = docx.Document()
    for role, content in _parts(sheet, sheet.writer.chance(0.6)):
        if role != "table":
            document.add_paragraph(content, "Heading 2" if role == "heading" else None)
            continue
        table = document.add_table(len(content), _width(content), "Table Grid")
        slots = [row.cells for row in table.rows]
        for row, line in enumerate(content):
            for cell in line.cells:
                slot = slots[row][cell.column]
                if cell.colspan * cell.rowspan > 1:
                    slot = slot.merge(slots[row + cell.rowspan - 1][cell.column + cell.colspan - 1])
                slot.paragraphs[0].add_run(cell.text.text).bold = line.role in ("header", "group", "total")
        document.add_paragraph()
    document.save(str(path))


def write_xlsx(sheet: Sheet, path: Path) -> None:
    book, row = openpyxl.Workbook(), 1
    for role, content in _parts(sheet, True):
        lines = content if role == "table" else [Line(role, [Cell(sheet.text(content), 0)])]
        for line in lines:
            for cell in line.cells:
                slot = book.active.cell(row, cell.column + 1, cell.text.text or None)
                slot.font = Font(bold=line.role in ("heading", "header", "group", "total"))
                if cell.colspan * cell.rowspan > 1:
                    book.active.merge_cells(
                        None, row, cell.column + 1, row + cell.rowspan - 1, cell.column + cell.colspan
                    )
            row += 1
        row += role == "table"
    book.save(path)


def write_text(sheet: Sheet, path: Path) -> None:
    gap, text = sheet.writer.rng.choice(["  ", "   ", " | "]), ""
    for role, content in _parts(sheet, False):
        text += "\n" * (role != "paragraph") + (_typed_table(content, gap) if role == "table" else content) + "\n"
    path.write_text(text.lstrip(), encoding="utf-8")


def _typed_table(lines: list[Line], gap: str) -> str:
    widths = [1] * _width(lines)
    for cell in (cell for line in lines for cell in line.cells if cell.colspan == 1):
        widths[cell.column] = max(widths[cell.column], min(36, len(cell.text.text)))
    typed = []
    for line, following in zip_longest(lines, lines[1:]):
        columns, starts, column = [], {cell.column: cell for cell in line.cells}, 0
        while column < len(widths):
            cell = starts.get(column)
            span = cell.colspan if cell else 1
            width = sum(widths[column : column + span]) + len(gap) * (span - 1)
            pad = str.rjust if cell and "right" in cell.style else str.ljust
            columns.append((width, pad, wrap(cell.text.text, width, break_long_words=False) if cell else []))
            column += span
        for level in range(max(len(parts) for *_, parts in columns)):
            typed.append(gap.join(pad("".join(parts[level : level + 1]), w) for w, pad, parts in columns).rstrip())
        if line.role == "header" and following.role != "header":
            typed.append("-" * (sum(widths) + len(gap) * (len(widths) - 1)))
    return "\n".join(typed) + "\n"
