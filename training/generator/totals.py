"""The sums under an invoice's table."""

from __future__ import annotations

from training.generator import grid
from training.generator.bill import Bill, amount, rate_caption
from training.generator.captions import Pair, arrange
from training.generator.grid import Block
from training.generator.writer import Writer


class Totals:
    def __init__(self, writer: Writer, bill: Bill) -> None:
        self.writer = writer
        self.bill = bill
        self.marked = writer.chance(0.6)
        self.rows: list[Pair] = []

    def block(self, width: int) -> Block:
        writer = self.writer
        self._adjustments()
        if self.bill.inclusive:
            self._inclusive()
        else:
            self._exclusive()
        self._settlement()
        manner = writer.say("totals_manner")
        if manner == "wide":
            margin = writer.rng.choice([0, 0, 8, width // 3])
            rows = [grid.justify(caption, value, width - margin) for caption, value in self.rows]
            return grid.indent(rows, margin)
        block = arrange(writer, self.rows, manner, width)
        return grid.indent(block, 0 if writer.chance(0.1) else max(0, width - grid.width_of(block)))

    def _add(self, caption: str, value: float, label: str | None = None) -> None:
        marked = self.marked or (label == "total_amount" and self.writer.chance(0.5))
        if not marked and self.writer.chance(0.3 if label == "total_amount" else 0.04):
            caption += self.writer.say("currency_suffix")
        self.rows.append((caption, amount(self.writer, value, marked=marked, label=label)))

    def _adjustments(self) -> None:
        writer, bill = self.writer, self.bill
        if bill.discount or bill.shipping:
            self._add(writer.say("@line_sum"), bill.line_sum)
            writer.unsure.add("subtotal")
        if bill.discount:
            self._add(writer.say("@discount"), bill.discount * writer.rng.choice([-1, -1, 1]))
        if bill.shipping:
            self._add(writer.say("@shipping"), bill.shipping)

    def _exclusive(self) -> None:
        writer, bill = self.writer, self.bill
        adjusted = bool(bill.discount or bill.shipping)
        if not adjusted and writer.chance(0.08):
            self._add(writer.say("@line_sum"), bill.line_sum, "subtotal")
            self._add(writer.say(writer.rng.choice(["@discount", "@shipping"])), 0)
        if writer.chance(0.55 if adjusted or not bill.tax else 0.96):
            self._add(writer.say("@net" if self.rows else "@subtotal"), bill.net, "subtotal")
        if bill.tax or writer.chance(0.4):
            self._taxes("@tax")
        if "subtotal" in writer.labels and not adjusted and writer.chance(0.07):
            self._add(writer.say("@shipping"), 0)
        self._add(writer.say("@total_amount" if bill.tax else "@plain_total"), bill.gross, "total_amount")

    def _inclusive(self) -> None:
        writer, bill = self.writer, self.bill
        if not self.rows and writer.chance(0.15):
            self._add(writer.say("@line_sum"), bill.line_sum)
            writer.unsure.add("subtotal")
        total_first = writer.chance(0.65)
        if total_first:
            self._add(writer.say("@total_amount"), bill.gross, "total_amount")
        steps = ["tax", "net"] if writer.chance(0.4) else ["net", "tax"]
        for step in steps:
            if step == "net" and writer.chance(0.55):
                self._add(writer.say("@net"), bill.net, "subtotal")
            if step == "tax" and writer.chance(0.75):
                self._taxes("@included_tax" if total_first else "@tax")
        if not total_first:
            self._add(writer.say("@total_amount"), bill.gross, "total_amount")

    def _taxes(self, key: str) -> None:
        writer, taxes = self.writer, self.bill.taxes
        if len(taxes) == 1 and "split_tax" in writer.bank and writer.chance(0.4):
            for name in writer.say("split_tax").split():
                self._add(f"{name} {taxes[0].rate / 2:g}%", self.bill.tax / 2)
        elif len(taxes) == 1:
            self._add(rate_caption(writer, key, taxes[0]), taxes[0].amount, "tax_amount")
        else:
            listed = writer.chance(0.7)
            for tax in taxes if listed else []:
                self._add(rate_caption(writer, "@rated_tax", tax), tax.amount)
            if not listed or writer.chance(0.45):
                self._add(writer.say("@tax_total"), self.bill.tax, "tax_amount")
            elif not all(tax.amount for tax in taxes):
                writer.unsure.add("tax_amount")

    def _settlement(self) -> None:
        writer, gross = self.writer, self.bill.gross
        draw = writer.rng.random()
        if draw < 0.22:
            paid = writer.rng.choice([gross, gross, 0, round(gross * 0.3, 2), round(gross / 2, -1)])
            self._add(writer.say("@paid"), paid * writer.rng.choice([1, -1]) or 0)
            self._add(writer.say("@balance"), gross - paid)
        elif draw < 0.27:
            previous = round(gross * writer.rng.uniform(0.2, 3), 2)
            self._add(writer.say("@previous_balance"), previous)
            self._add(writer.say("@balance"), gross + previous)
        elif draw < 0.35:
            self._add(writer.say("@balance"), gross)


def folio_balance(writer: Writer, bill: Bill) -> Block:
    """A hotel's charges set against the guest's payment."""
    paid = amount(writer, bill.gross * writer.rng.choice([1, -1]), marked=False)
    total = amount(writer, bill.gross, marked=False, label="total_amount")
    rows = [
        (f"{writer.style.date(writer.today)}  {writer.say('folio_payment')}", "", paid),
        (writer.say("@total_amount"), total, writer.rng.choice([paid, ""])),
        (writer.say("@balance"), amount(writer, 0, marked=writer.chance(0.6)), ""),
    ]
    return grid.table(rows, "<>>", gap=writer.rng.randint(4, 20))


def tax_summary(writer: Writer, bill: Bill) -> Block:
    """A table with a row for each rate, and often their sums."""
    columns = writer.say("summary_columns").split()
    single = len(bill.taxes) == 1

    def row(first: str, net: float, tax: float, *, whole: bool) -> list[str]:
        values = {"net": (net, "subtotal"), "tax": (tax, "tax_amount"), "gross": (net + tax, None)}
        return [
            amount(writer, values[column][0], marked=False, label=values[column][1] if whole else None)
            if column in values
            else first
            for column in columns
        ]

    rows = [[writer.say(f"summary.{column}") for column in columns]]
    rows += [row(rate_caption(writer, "summary_rate", tax), tax.base, tax.amount, whole=single) for tax in bill.taxes]
    if writer.chance(0.2 if single else 0.6):
        rows.append(row(writer.say("summary.sum"), bill.net, bill.tax, whole=True))
    return grid.table(rows, "<" + ">" * (len(columns) - 1), gap=writer.rng.randint(2, 6))
