"""The values that an e-invoice's XML states."""

import math
import re
from collections.abc import Iterator, Mapping
from datetime import date
from decimal import Decimal
from typing import NamedTuple

from lxml.etree import Element, QName, _Element

from fieldwright.documents.markup import parse_einvoice
from fieldwright.documents.normalise import normalise
from fieldwright.engines.einvoice.binding import stated
from fieldwright.engines.einvoice.standards import STANDARDS, Address, Paths, Standard
from fieldwright.values import Kind
from fieldwright.values.mention import Scalar

_DATE = re.compile(r"(\d{4})-?(\d\d)-?(\d\d)")
_DECIMAL = re.compile(r"[+-]?(?:\d{1,30}(?:\.\d*)?|\.\d+)")
_IBAN = re.compile(r"[A-Z]{2}\d\d[A-Z\d]{10,30}")
_POSTCODE_LAST = {"AU", "CA", "GB", "IE", "IN", "NZ", "SG", "US", "ZA"}
_SIGNED = ("subtotal", "tax_amount", "total_amount", "amount_due", "amount_paid", "quantity", "total")
_HALF_A_CENT = 0.00501


class Source(NamedTuple):
    """An element that a value was read from."""

    number: int
    """Its place among all elements, in the order of their start tags."""
    text: str


class Fact(NamedTuple):
    value: Scalar
    kind: Kind
    sources: tuple[Source, ...]


Record = dict[str, Fact]


class Invoice(NamedTuple):
    header: Record
    lines: list[Record]
    balances: bool
    """Whether the lines and totals add up, with the allowances and charges that the XML states."""
    in_file: int
    """How many invoices the file holds. This is the first."""


def read_invoice(xml: str) -> Invoice | None:
    """None if the XML follows no known standard."""
    root = parse_einvoice(xml)
    numbers = {element: number for number, element in enumerate(root.iter(Element))}
    for element in numbers:
        element.tag = QName(element).localname
    if (invoice := next(root.iter(*STANDARDS), None)) is None:
        return None
    standard = STANDARDS[invoice.tag]
    currency = next((_text(group[0]) for group in _found(invoice, standard.fields["currency"])), None)
    reader = _Reader(standard, numbers, currency)
    elements = [group[0] for group in _found(invoice, standard.lines)]
    lines = list(filter(None, map(reader.line, elements)))
    header = reader.header(invoice)
    subtotal, tax, total = (_amount(header, name) for name in ("subtotal", "tax_amount", "total_amount"))
    net = sum(_amount(line, "total") for line in lines) + _number(invoice, standard.net_adjustment)
    gross = subtotal + tax + _number(invoice, standard.gross_adjustment)
    balances = max(abs(net - subtotal), abs(gross - total)) < _HALF_A_CENT * (len(lines) + 2)
    # Most credit notes state their amounts as positive, and a few as negative already.
    if invoice.xpath(standard.is_credit) and total >= 0:
        for facts in (header, *lines):
            facts |= {name: facts[name]._replace(value=0 - _amount(facts, name)) for name in _SIGNED if name in facts}
    return Invoice(header, lines, balances, len(invoice.findall("FatturaElettronicaBody")) or 1)


class _Reader(NamedTuple):
    standard: Standard
    numbers: Mapping[_Element, int]
    currency: str | None

    def header(self, invoice: _Element) -> Record:
        standard = self.standard
        facts = self.fields(invoice, standard.fields, ())
        for name, path in standard.addresses.items():
            if (found := invoice.xpath(path)) and (address := self.address(found[0], standard.address)):
                facts[name] = address
        return facts

    def line(self, line: _Element) -> Record:
        facts = self.fields(line, self.standard.line_fields, ("line_items", None))
        base = self.fact(line, self.standard.base_quantity, "number")
        if base and base.value and (price := facts.get("unit_price")):
            facts["unit_price"] = price._replace(value=float(Decimal(str(price.value)) / Decimal(str(base.value))))
        return facts

    def fields(self, parent: _Element, places: Mapping[str, Paths], keys: tuple[str | None, ...]) -> dict[str, Fact]:
        found = ((name, self.fact(parent, places[name], stated().field_at((*keys, name)).kind)) for name in places)
        return {name: fact for name, fact in found if fact}

    def fact(self, parent: _Element, paths: Paths, kind: Kind) -> Fact | None:
        # The tax may be stated a second time, in the currency of the tax office.
        groups = sorted(
            _found(parent, paths), key=lambda each: each[0].get("currencyID", self.currency) != self.currency
        )
        for sources in (tuple(map(self.source, group)) for group in groups):
            if (value := _value([source.text for source in sources], kind)) is not None:
                return Fact(value, kind, sources)
        return None

    def address(self, parent: _Element, paths: Address) -> Fact | None:
        is_postcode_last = parent.findtext(paths.country, "").strip() in _POSTCODE_LAST
        town = (paths.city, paths.region, paths.postcode) if is_postcode_last else (paths.postcode, paths.city)
        lines = [*((path,) for path in paths.street_lines), town]
        sources = [[self.source(each) for [each] in _found(parent, line) if _text(each)] for line in lines]
        text = ", ".join(" ".join(source.text for source in line) for line in sources if line)
        return Fact(text, "address", tuple(source for line in sources for source in line)) if text else None

    def source(self, element: _Element) -> Source:
        return Source(self.numbers[element], _text(element))


def _found(parent: _Element, paths: Paths) -> Iterator[list[_Element]]:
    """The elements of each value that the paths find."""
    for path in paths:
        elements = parent.xpath(path.removeprefix("+"))
        yield from [elements] if elements and path.startswith("+") else ([element] for element in elements)


def _amount(facts: Mapping[str, Fact], name: str) -> float:
    return float(facts[name].value) if name in facts else 0.0


def _number(element: _Element, expression: str) -> float:
    number = float(element.xpath(f"number({expression})"))
    return 0.0 if math.isnan(number) else number


def _text(element: _Element) -> str:
    return " ".join(normalise(element.text or "").split())


def _value(parts: list[str], kind: Kind) -> Scalar | None:
    text = " ".join(parts).strip()
    compact = text.replace(" ", "")
    match kind:
        case "amount" | "number":
            return float(sum(map(Decimal, parts))) if all(map(_DECIMAL.fullmatch, parts)) else None
        case "date":
            return _date(text)
        case "iban":
            return compact.upper() if _IBAN.fullmatch(compact.upper()) else None
        case "tax_id":
            return compact or None
        case _:
            return text or None


def _date(text: str) -> str | None:
    try:
        return date(*map(int, match.groups())).isoformat() if (match := _DATE.match(text)) else None
    except ValueError:
        return None
