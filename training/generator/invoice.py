"""Laid-out invoices, composed from a page plan and interchangeable blocks."""

from __future__ import annotations

import textwrap
from random import Random

from training.generator import grid
from training.generator.bill import Line, amount, make_bill
from training.generator.captions import arrange, pairs_for
from training.generator.grid import Block
from training.generator.line_table import line_table
from training.generator.noise import degrade
from training.generator.totals import Totals, folio_balance, tax_summary
from training.generator.writer import Case, Fact, Writer

_HEAD_FIELDS = {"invoice_number": 0.97, "invoice_date": 0.98, "due_date": 0.42, "purchase_order": 0.27}


def write_invoice(writer: Writer, plan: str) -> str:
    return degrade(writer, _Page(writer).compose(plan))


def invoice(rng: Random) -> Case:
    writer = Writer(rng, "regions", "invoice/*.ini")
    plan = writer.say("plan")
    text = write_invoice(writer, plan)
    expected = writer.expected(writer.options("fields"))
    return {"input": text, "schema": "invoice", "expected": expected, "group": " ".join(plan.split()[:3])}


class _Page:
    def __init__(self, writer: Writer) -> None:
        self.writer = writer
        self.width = writer.rng.randint(78, 130)
        self.trade = writer.say("trade")
        self.credit = writer.chance(0.04)
        self.bill = make_bill(
            writer,
            self.trade,
            inclusive=(inclusive := writer.chance(0.7 if self.trade == "hotel" else 0.13)),
            taxed=inclusive or writer.chance(0.65 if writer.region == "en_US" else 0.88),
            sign=-1 if self.credit and writer.chance(0.5) else 1,
        )
        self.manner = writer.say("caption_manner")
        self.sheet_manner = writer.rng.choice(["<<", "<<", "colons", "inline"])
        self.details: list[str] = []
        writer.facts["vendor_name"] = writer.invent("hotel_name" if self.trade == "hotel" else "vendor")
        for name, value in (("amount_due", self.bill.gross), ("early_amount", self.bill.gross * 0.98)):
            writer.facts[name] = Fact(writer.style.money(value), value, writer.style.currency)

    def compose(self, plan: str) -> str:
        writer = self.writer
        title = writer.say("credit_title" if self.credit else "title").split("\n")
        self.details = self._choose_details()
        head = self._rows(plan, {"title": title})
        if writer.chance(0.3):
            head += self._paragraph("introduction")
        heading, rows = line_table(writer, self.bill, self.trade, self.width)
        folio = self.trade == "hotel" and self.bill.inclusive and writer.chance(0.6)
        foot = self._rows(writer.say("folio_plan" if folio else "foot_plan"), {})
        footer = self._footer()
        spacer = [""] * writer.rng.choice([0, 0, 1])
        body = [row + spacer for row in rows]
        if len(body) > 3 and writer.chance(0.2):
            body[1] += self._running_sum("@line_sum", self.bill.lines[:2])
            body[-1] += self._running_sum("@line_sum", self.bill.lines[2:])
        split = writer.rng.randint(2, len(body)) if len(body) > 3 and writer.chance(0.4) else len(body) + 1
        lines = [*head, *heading, *spacer, *(line for row in body[:split] for line in row)]
        if split <= len(body):
            lines += self._page_break(split, footer, heading if split < len(body) else [])
            lines += [line for row in body[split:] for line in row]
        lines += ["", *foot, "", *footer]
        if writer.chance(0.04):
            lines += ["\f", *self._paragraph("small_print"), *footer]
        return "\n".join(lines).replace("\n\f\n", "\n\f")

    def _choose_details(self) -> list[str]:
        writer = self.writer
        names = [
            name
            for name, probability in _HEAD_FIELDS.items()
            if writer.chance(0.15 if name in writer.labels else probability)
        ]
        if writer.chance(0.25):
            writer.rng.shuffle(names)
        extras = writer.some(f"details.{self.trade}", *((3, 6) if self.trade == "hotel" else (0, 3))) + writer.some(
            "details", 0, writer.rng.choice([1, 2, 5])
        )
        for name in dict.fromkeys(extras):
            names.insert(writer.rng.randint(0 if writer.chance(0.5) else min(2, len(names)), len(names)), name)
        return names

    def _rows(self, plan: str, ready: dict[str, Block]) -> Block:
        """A plan is rows parted by /, of cells parted by spaces, of blocks stacked with +."""
        lines: Block = []
        for row in plan.split("/"):
            cells = [self._cell(cell, ready) for cell in row.split()]
            width = self.width if len(cells) > 2 or self.writer.chance(0.7) else self.width * 3 // 4
            if any(cells):
                lines += grid.beside(cells, width) + [""] * self.writer.rng.choice([0, 1, 1, 1, 2])
        return lines

    def _cell(self, cell: str, ready: dict[str, Block]) -> Block:
        side = cell[0] if cell[0] in ">^" else "<"
        lines: Block = []
        for name in cell.lstrip(">^").split("+"):
            lines += [""] * self.writer.rng.randint(0, bool(lines))
            lines += ready[name] if name in ready else self._block(name)
        return lines if side == "<" else grid.align(lines, side)

    def _block(self, name: str) -> Block:
        writer = self.writer
        match name:
            case "_":
                return []
            case "details" | "half" | "strip" | "run":
                count = (len(self.details) + 1) // 2 if name == "half" else len(self.details)
                names, self.details = self.details[:count], self.details[count:]
                manner = name if name in ("strip", "run") else self.manner
                return arrange(writer, pairs_for(writer, names), manner, self.width if name == "strip" else 0)
            case "totals":
                return Totals(writer, self.bill).block(self.width)
            case "narrow_totals":
                return Totals(writer, self.bill).block(44)
            case "folio":
                return folio_balance(writer, self.bill)
            case "summary":
                return tax_summary(writer, self.bill) if self.bill.tax else []
            case "terms":
                return self._paragraph("terms") + (self._paragraph("exemption") if not self.bill.tax else [])
            case "bank" | "stub" | "seller_sheet" | "buyer_sheet" | "ship_to_sheet":
                pairs = pairs_for(writer, writer.say(f"{name}_details").split())
                manner = self.sheet_manner if name.endswith("sheet") else writer.say("caption_manner")
                return writer.say(f"{name}_heading").splitlines() + arrange(writer, pairs, manner)
            case _:
                return [line for line in writer.say(f"block.{name}").split("\n") if line]

    def _paragraph(self, key: str) -> Block:
        lines = self.writer.say(key).split("\n")
        return [*(part for line in lines for part in textwrap.wrap(line, self.width, break_on_hyphens=False)), ""]

    def _footer(self) -> Block:
        writer = self.writer
        if "vendor_name" not in writer.labels:
            return self._rows(writer.say("nameless_footer" if writer.chance(0.15) else "footer"), {})
        complete = "vendor_address" in writer.labels or writer.chance(0.3)
        return self._rows(writer.say("short_footer" if complete and writer.chance(0.6) else "footer"), {})

    def _running_sum(self, caption: str, lines: list[Line]) -> Block:
        value = amount(self.writer, sum(line.total for line in lines), marked=False)
        return grid.align([f"{self.writer.say(caption)}      {value}"], ">", self.width)

    def _page_break(self, split: int, footer: Block, heading: Block) -> Block:
        carried = self._running_sum("@carried", self.bill.lines[:split]) if self.writer.chance(0.5) else []
        return [*carried, "", *footer, "\f", *self._block("running_head"), "", *heading, *carried]
