"""The lines and arithmetic of an invoice or receipt."""

from __future__ import annotations

from collections.abc import Container
from dataclasses import dataclass

from training.generator.verbs import spread
from training.generator.writer import Fact, Writer


@dataclass(frozen=True, slots=True)
class Line:
    description: str
    quantity: float
    unit_price: float
    discount: int
    """In percent."""
    rate: float

    @property
    def total(self) -> float:
        return round(self.quantity * self.unit_price * (1 - self.discount / 100), 2)

    def labels(self, shown: Container[str]) -> dict[str, str | float]:
        return {key: getattr(self, key) for key in ("description", "quantity", "unit_price", "total") if key in shown}


@dataclass(frozen=True, slots=True)
class Tax:
    rate: float
    base: float
    amount: float


@dataclass(frozen=True, slots=True)
class Bill:
    lines: list[Line]
    inclusive: bool
    """Whether prices include tax."""
    discount: float
    shipping: float
    taxes: list[Tax]
    slip: float = 0
    """By how much the printed total is wrong, so that rankers do not trust arithmetic over plain captions."""

    @property
    def line_sum(self) -> float:
        return round(sum(line.total for line in self.lines), 2)

    @property
    def net(self) -> float:
        return round(sum(tax.base for tax in self.taxes), 2)

    @property
    def tax(self) -> float:
        return round(sum(tax.amount for tax in self.taxes), 2)

    @property
    def gross(self) -> float:
        return round(self.net + self.tax + self.slip, 2)


def make_bill(writer: Writer, trade: str, *, inclusive: bool, taxed: bool = True, sign: int = 1) -> Bill:
    rates = [float(rate) for rate in writer.say("tax_rates").split()] if taxed else [0.0]
    if not writer.chance(0.55 if trade in ("hotel", "grocery") else 0.17):
        rates = rates[:1]
    discounted = writer.chance(0.1)
    count = writer.rng.choice([1, 1, 1, 2, 2, 2, 3, 3, 3, 4, 4, 5, 6, 8, 13])
    lines = [_line(writer, trade, writer.rng.choice(rates), sign, discounted) for _ in range(count)]
    if writer.chance(0.25 if trade == "hotel" else 0.03):
        lines[:1] *= writer.rng.randint(2, 4)
    sums = {rate: sum(line.total for line in lines if line.rate == rate) for rate in (line.rate for line in lines)}
    first = lines[0].rate
    discount = round(sums[first] * writer.rng.choice([0.02, 0.05, 0.1, 0.15]), 2) if writer.chance(0.1) else 0
    shipping = sign * _price(writer, 3, 60) if trade == "goods" and writer.chance(0.3) else 0
    sums[first] += shipping - discount
    taxes = [_tax(rate, value, inclusive) for rate, value in sums.items()]
    return Bill(lines, inclusive, discount, shipping, taxes, slip(writer) if taxed and not inclusive else 0)


def slip(writer: Writer) -> float:
    """Now and then, an error in a total."""
    return writer.rng.choice([0.3, 1, 9, 10, 30, 100]) if writer.chance(0.08) else 0


def _tax(rate: float, value: float, inclusive: bool) -> Tax:
    amount = round(value * rate / (100 + rate if inclusive else 100), 2)
    return Tax(rate, round(value - amount if inclusive else value, 2), amount)


def _price(writer: Writer, low: float, high: float) -> float:
    price = spread(writer, low, high)
    ending = writer.rng.choice([0, 0, 0, 0.5, 0.9, 0.95, 0.99, price % 1, price % 1, price % 1])
    return round(int(price) + ending, 2) or 0.25


def _line(writer: Writer, trade: str, rate: float, sign: int, discounted: bool) -> Line:
    low, high = map(float, writer.options(f"prices.{trade}"))
    quantity = float(writer.say(f"quantity.{trade}"))
    price = round(spread(writer, 0.02, 0.9), writer.rng.randint(2, 4)) if quantity > 150 else _price(writer, low, high)
    discount = writer.rng.choice([0, 5, 10, 20]) if discounted else 0
    return Line(writer.say(f"item.{trade}"), quantity, sign * price, discount, rate)


def amount(writer: Writer, value: float, *, marked: bool, label: str | None = None) -> str:
    """An amount, with its currency if `marked`, stated as the field `label` if one is given."""
    if marked:
        writer.labels["currency"] = writer.style.currency
    text = writer.style.money(value) if marked else writer.style.number(value)
    if label:
        writer.facts[label] = Fact(text, value)
        writer.say(f"${label}")
    return text


def rate_caption(writer: Writer, key: str, tax: Tax) -> str:
    """A caption that may name the tax's rate and base."""
    rate = writer.style.number(tax.rate) if writer.chance(0.15) else writer.style.short_number(tax.rate)
    writer.facts["rate"] = Fact(rate + writer.say("$percent"), tax.rate)
    writer.facts["base"] = Fact(writer.style.number(tax.base), tax.base)
    writer.labels.pop("base", None)
    caption = writer.say(key)
    if "base" in writer.labels:
        writer.unsure.add("subtotal")
    return caption
