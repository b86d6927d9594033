"""Amounts and lines for invoices and receipts that are typed as running text."""

from __future__ import annotations

from dataclasses import replace

from training.generator.bill import Line, make_bill, slip
from training.generator.writer import Fact, Writer


def settle_amounts(writer: Writer, about: float) -> None:
    """Invent a subtotal, tax and total that add up, of which the first or the last may be a round figure."""
    figure = round(about, writer.rng.choice([2, 0, -1 if about > 50 else 0, -2 if about > 500 else 2]))
    rate = float(writer.say("tax_rates").split()[0])
    _set_amounts(writer, round(figure / (1 + rate / 100), 2) if writer.chance(0.35) else figure, rate)


def _set_amounts(writer: Writer, net: float, rate: float) -> None:
    style = writer.style
    tax = round(net * rate / 100, 2)
    terse, marked = writer.chance(0.6), writer.chance(0.93)
    total = round(net + tax + slip(writer), 2)
    for name, value in (("subtotal", net), ("tax_amount", tax), ("total_amount", total)):
        decimals = 0 if terse and value == int(value) else 2
        text = style.money(value, decimals) if marked else style.number(value, decimals)
        writer.facts[name] = Fact(text, value, style.currency if marked else None)
    writer.facts["rate"] = Fact(f"{style.short_number(rate)}%", rate)


def itemise(writer: Writer, trade: str) -> None:
    """Invent lines as someone would type them, one under another or in a sentence, and their sums."""
    lines = [replace(line, discount=0) for line in make_bill(writer, trade, inclusive=False).lines[:5]]
    pattern, bullet = writer.say("typed_line"), writer.say("typed_bullet").replace("_", " ")
    texts = [_typed(writer, pattern, line) for line in lines]
    if bullet == ";":
        text = "; ".join(texts)
    else:
        text = "\n".join(bullet.replace("#", str(number)) + text for number, text in enumerate(texts, 1))
    items = [line.labels(pattern.lower()) for line in lines]
    writer.facts["line_items"] = Fact(text, items, writer.style.currency)
    _set_amounts(writer, round(sum(line.total for line in lines), 2), lines[0].rate)


def _typed(writer: Writer, pattern: str, line: Line) -> str:
    style = writer.style
    return (
        pattern.replace("QUANTITY", style.short_number(line.quantity))
        .replace("UNIT_PRICE", style.money(line.unit_price))
        .replace("TOTAL", style.money(line.total))
        .replace("DESCRIPTION", line.description)
    )
