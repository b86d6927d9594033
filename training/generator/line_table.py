"""An invoice's table of lines."""

from __future__ import annotations

import textwrap
from datetime import timedelta

from training.generator import grid
from training.generator.bill import Bill, Line, amount
from training.generator.grid import Block
from training.generator.writer import Writer

_LEFT_ALIGNED = {"description", "sku", "date", "unit", "position"}


def line_table(writer: Writer, bill: Bill, trade: str, width: int) -> tuple[Block, list[Block]]:
    """The heading and one block of text for each line."""
    columns = columns_of(writer, bill, trade)
    cells = Cells(writer, trade, columns)
    capitals = writer.chance(0.25)
    headings = [heading_of(writer, column, capitals) for column in columns]
    rows = [[cells.text(column, line, number) for column in columns] for number, line in enumerate(bill.lines, 1)]
    numbers = writer.rng.choice(">>>><^")
    sides = "".join("<" if column in _LEFT_ALIGNED else numbers for column in columns)
    text = grid.table([headings, *rows], sides, width, rule="|" if writer.chance(0.04) else "")
    blocks = []
    for row in [headings, *rows]:
        height = 1 + max(cell.count("\n") for cell in row)
        blocks.append(text[:height])
        text = text[height:]
    writer.labels["line_items"] = [line.labels(columns) for line in bill.lines]
    writer.stated += [line.description for line in bill.lines]
    rule = [writer.rng.choice("-_=") * grid.width_of(blocks[0])] if writer.chance(0.1) else []
    return blocks[0] + rule, blocks[1:]


def columns_of(writer: Writer, bill: Bill, trade: str) -> list[str]:
    columns = writer.say("columns.hotel" if trade == "hotel" else "columns").split()
    if any(line.discount for line in bill.lines) and "unit_price" in columns:
        columns.insert(columns.index("unit_price") + 1, "line_discount")
    if not bill.tax:
        columns = [column for column in columns if column != "line_tax"]
    return columns


def heading_of(writer: Writer, column: str, capitals: bool) -> str:
    heading = writer.say(f"column.{column}")
    if column in ("unit_price", "total") and writer.chance(0.13):
        heading += writer.say("currency_suffix")
    if len(heading) > 10 and column != "description" and writer.chance(0.35):
        heading = "\n".join(heading.rsplit(" ", 1))
    return heading.upper() if capitals else heading


class Cells:
    """Writes every row of one table in the same manner."""

    def __init__(self, writer: Writer, trade: str, columns: list[str]) -> None:
        self.writer = writer
        self.trade = trade
        self.marked = writer.chance(0.45)
        self.wrap = writer.rng.choice([24, 32, 44, 60]) if len(columns) < 7 else 28
        self.notes = writer.rng.choice([0, 0, 0, 0.4, 1])
        self.decimals = writer.rng.choice([0] * 9 + [1, 2, 2, 2, 2, 3])
        self.units = "unit" not in columns and writer.chance(0.2)
        self.position = writer.say("position_format")

    def text(self, column: str, line: Line, number: int) -> str:
        writer, style = self.writer, self.writer.style
        match column:
            case "position":
                return self.position % number
            case "description":
                note = writer.say("item_note") if writer.chance(self.notes) else ""
                return "\n".join(textwrap.wrap(line.description, self.wrap) + textwrap.wrap(note, self.wrap + 8))
            case "quantity":
                text = (
                    style.number(line.quantity, self.decimals) if self.decimals else style.short_number(line.quantity)
                )
                return f"{text} {writer.say(f'unit.{self.trade}')}" if self.units else text
            case "unit":
                return writer.say(f"unit.{self.trade}")
            case "unit_price" if round(line.unit_price, 2) != line.unit_price:
                return style.number(line.unit_price, 4)
            case "unit_price" | "total":
                return amount(writer, getattr(line, column), marked=self.marked)
            case "line_discount":
                return f"{line.discount}%" if line.discount else ""
            case "rate":
                return style.short_number(line.rate) + writer.say("$percent")
            case "line_tax":
                return amount(writer, line.total * line.rate / 100, marked=self.marked)
            case "date":
                return style.date(writer.today - timedelta(days=max(0, 5 - number)))
            case _:
                return writer.say(column)
