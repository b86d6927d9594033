"""Till receipts, and short notes about a purchase."""

from __future__ import annotations

import math
import textwrap
from random import Random

from training.generator import grid
from training.generator.bill import Line, amount, make_bill, rate_caption
from training.generator.grid import Block
from training.generator.noise import degrade
from training.generator.scripted import scripted
from training.generator.totals import tax_summary
from training.generator.typed_amounts import itemise, settle_amounts
from training.generator.verbs import spread
from training.generator.writer import Case, Fact, Writer

_BANKS = ("invoice/*.ini", "receipt.ini")


def receipt(rng: Random) -> Case:
    if rng.random() < 0.2:
        return _typed_receipt(Writer(rng, "english", *_BANKS, prose=True))
    writer = Writer(rng, "till_regions", *_BANKS)
    till = _Till(writer)
    text = degrade(writer, "\n".join(till.compose()), capitals=0.3, ocr=0.3, unspaced=0.08)
    expected = writer.expected(writer.options("fields"))
    return {"input": text, "schema": "receipt", "expected": expected, "group": f"{writer.region} {till.trade}"}


def _typed_receipt(writer: Writer) -> Case:
    if writer.chance(0.4):
        itemise(writer, writer.say("trade"))
        return scripted(writer, "receipt", "typed")
    settle_amounts(writer, spread(writer, 3, 300))
    return scripted(writer, "receipt")


class _Till:
    def __init__(self, writer: Writer) -> None:
        self.writer = writer
        self.width = writer.rng.randint(32, 48)
        self.trade = writer.say("trade")
        self.marked = writer.chance(0.3)
        self.bill = make_bill(writer, self.trade, inclusive=writer.chance(float(writer.bank["inclusive_share"])))
        self.rule = writer.say("rule").replace("_", " ") * self.width
        self.margin = writer.rng.choice([0, 0, 0, 4, 12])
        writer.facts["merchant_name"] = writer.invent(f"shop.{self.trade}")

    def compose(self) -> Block:
        writer = self.writer
        side = writer.rng.choice("^^^<")
        lines = [*self._head(side), self.rule, *self._text("details", "<"), self.rule]
        lines += [*self._items(), self.rule]
        sums, paid = self._sums()
        writer.facts["charged"] = Fact(writer.style.number(paid), paid)
        lines += sums + self._payment(paid)
        if writer.chance(0.55 if self.bill.inclusive else 0.15):
            subtotal = writer.labels.get("subtotal")
            lines += ["", *tax_summary(writer, self.bill)]
            if subtotal is not None:
                writer.labels["subtotal"] = subtotal
        lines += [self.rule, *self._text("foot", side)]
        return [line.rstrip() for line in lines]

    def _text(self, key: str, side: str) -> Block:
        """Lines from the bank, in which ~ pushes the rest to the right edge."""
        lines = [line.partition("~") for line in self.writer.say(key).split("\n") if line]
        rows = [grid.justify(left, right, self.width) if right else left for left, _, right in lines]
        return grid.align(rows, side, self.width)

    def _head(self, side: str) -> Block:
        """The top of the receipt, where a name set in large type may take several lines."""
        lines, name = self._text("head", side), self.writer.labels.get("merchant_name")
        width = self.writer.rng.randint(14, 60)
        return [
            part
            for line in lines
            for part in (
                grid.align(textwrap.wrap(name, width, break_long_words=False), side, self.width)
                if line.strip() == name
                else [line]
            )
        ]

    def _items(self) -> Block:
        writer = self.writer
        pattern = writer.say("item_pattern")
        flag = writer.fill("[] | [] | [ A] | [ B] | [ *] | [ T] | [ 1]")
        lines = self._text("item_heading", "<") if writer.chance(0.3) else []
        items = []
        for line in self.bill.lines:
            shown = "QUANTITY" in pattern and not (pattern.startswith("DESCRIPTION~") and line.quantity == 1)
            used = pattern if shown else "DESCRIPTION~TOTAL"
            lines += self._item(used, line, flag)
            if self.trade == "restaurant" and writer.chance(0.1):
                lines.append(f"   {writer.say('modifier')}")
            items.append(line.labels(used.lower()))
            writer.stated.append(line.description)
        writer.labels["line_items"] = items
        return lines

    def _item(self, pattern: str, line: Line, flag: str) -> Block:
        writer = self.writer
        parts = {
            "QUANTITY": writer.style.short_number(line.quantity),
            "UNIT_PRICE": writer.style.number(line.unit_price).rjust(6),
            "TOTAL": amount(writer, line.total, marked=self.marked).rjust(7) + flag,
            "CODE": writer.say("digits"),
            "DESCRIPTION": line.description,
        }
        for name, text in parts.items():
            pattern = pattern.replace(name, text)
        rows = [row.partition("~") for row in pattern.split("\n")]
        return [grid.justify(left, right, self.width) for left, _, right in rows]

    def _row(self, caption: str, value: float, label: str | None = None) -> str:
        marked = self.marked or (label == "total_amount" and self.writer.chance(0.35))
        if label == "total_amount" and not marked and self.writer.chance(0.3):
            caption += self.writer.say("currency_suffix")
        text = amount(self.writer, value, marked=marked, label=label)
        return " " * self.margin + grid.justify(caption + self.writer.style.colon, text, self.width - self.margin)

    def _sums(self) -> tuple[Block, float]:
        """The lines from the subtotal to the total, and what is to be paid."""
        writer, bill = self.writer, self.bill
        lines = []
        if bill.discount and writer.chance(0.5):
            lines.append(self._row(writer.say("@discount"), -bill.discount))
            lines.append(self._row(writer.say("@till_subtotal"), round(bill.line_sum - bill.discount, 2), "subtotal"))
        else:
            if writer.chance(0.3 if bill.inclusive else 0.95):
                lines.append(self._row(writer.say("@till_subtotal"), bill.line_sum, "subtotal"))
            if bill.discount:
                lines.append(self._row(writer.say("@discount"), -bill.discount))
        if not bill.inclusive:
            lines += self._taxes("@tax")
        total = bill.gross
        extra = self._extra()
        if extra:
            caption, value = extra
            lines += [self._row(writer.say("@before_extra"), total)] if writer.chance(0.6) else []
            lines.append(self._row(caption, value))
            total = round(total + value, 2)
        lines.append(self._row(writer.say("@till_total"), total, "total_amount"))
        if bill.inclusive and writer.chance(0.4):
            if "subtotal" not in writer.labels and writer.chance(0.5):
                lines.append(self._row(writer.say("@net"), bill.net, "subtotal"))
            lines += self._taxes("@included_tax")
        return lines, total

    def _extra(self) -> tuple[str, float] | None:
        """A voucher, a tip or a rounding of the total."""
        writer, gross = self.writer, self.bill.gross
        if writer.chance(0.08):
            return writer.say("@discount"), -round(gross * writer.rng.uniform(0.05, 0.4), writer.rng.choice([0, 2]))
        if self.trade == "restaurant" and writer.chance(0.3):
            return writer.say("@tip"), round(gross * writer.rng.uniform(0.08, 0.22), writer.rng.choice([0, 2]))
        if writer.chance(0.6 if writer.region == "en_MS" else 0.05):
            return writer.say("@rounding"), round(round(gross * 20) / 20 - gross, 2)
        return None

    def _taxes(self, key: str) -> Block:
        taxes = self.bill.taxes
        if len(taxes) == 1:
            return [self._row(rate_caption(self.writer, key, taxes[0]), taxes[0].amount, "tax_amount")]
        self.writer.unsure.add("tax_amount")
        return [self._row(rate_caption(self.writer, "@rated_tax", tax), tax.amount) for tax in taxes]

    def _payment(self, total: float) -> Block:
        writer = self.writer
        if writer.chance(0.1):
            return []
        cash = writer.chance(0.42)
        writer.facts["payment_method"] = writer.invent("cash" if cash else "card")
        if not cash:
            slip = self._text("slip", "<") if writer.chance(0.5) else []
            return [self._row(writer.say("paid_by_card"), total), *slip]
        note = writer.rng.choice([1, 5, 10, 50, 100])
        given = total if writer.chance(0.2) else math.ceil(total / note) * note
        return [self._row(writer.say("paid_in_cash"), given), self._row(writer.say("@change"), given - total)]
