"""The values that an e-invoice's XML states."""

import re
from collections.abc import Iterator, Mapping
from datetime import date
from typing import NamedTuple

from lxml.etree import Element, QName, _Element

from fieldwright.documents.markup import parse_einvoice
from fieldwright.documents.normalise import normalise
from fieldwright.engines.einvoice.standards import STANDARDS, Address, Paths
from fieldwright.schemas.field import Keys
from fieldwright.values import Kind
from fieldwright.values.mention import Scalar

_KINDS: Mapping[str, Kind] = {
    "vendor_tax_id": "tax_id",
    "invoice_number": "identifier",
    "purchase_order": "identifier",
    "invoice_date": "date",
    "due_date": "date",
    "subtotal": "amount",
    "tax_amount": "amount",
    "total_amount": "amount",
    "currency": "currency",
    "iban": "iban",
    "quantity": "number",
    "unit_price": "amount",
    "total": "amount",
}
_DATE = re.compile(r"(\d{4})-?(\d\d)-?(\d\d)")
_DECIMAL = re.compile(r"[+-]?(?:\d{1,30}(?:\.\d*)?|\.\d+)")
_IBAN = re.compile(r"[A-Z]{2}\d\d[A-Z\d]{10,30}")
_POSTCODE_LAST = {"AU", "CA", "GB", "IE", "IN", "NZ", "SG", "US", "ZA"}


class Source(NamedTuple):
    """An element that a value was read from."""

    number: int
    """Its place among all elements, in the order of their start tags."""
    text: str


class Fact(NamedTuple):
    value: Scalar
    kind: Kind
    sources: tuple[Source, ...]


def facts_of(xml: str) -> dict[Keys, Fact]:
    """The values, keyed as in the invoice schema."""
    root = parse_einvoice(xml)
    numbers = {element: number for number, element in enumerate(root.iter(Element))}
    for element in numbers:
        element.tag = QName(element).localname
    invoice = next(root.iter(*STANDARDS), None)
    if invoice is None:
        return {}
    standard = STANDARDS[invoice.tag]
    reader = _Reader(numbers, currency=next(map(_text, _found(invoice, standard.fields["currency"])), None))
    facts: dict[Keys, Fact] = {(name,): fact for name, fact in reader.fields(invoice, standard.fields).items()}
    for element in invoice.xpath(standard.vendor_address)[:1]:
        if address := reader.address(element, standard.address):
            facts["vendor_address",] = address
    lines = (reader.fields(line, standard.line_fields) for line in _found(invoice, standard.lines))
    for index, line in enumerate(filter(None, lines)):
        facts.update({("line_items", index, name): fact for name, fact in line.items()})
    return facts


class _Reader(NamedTuple):
    numbers: Mapping[_Element, int]
    currency: str | None

    def fields(self, parent: _Element, places: Mapping[str, Paths]) -> dict[str, Fact]:
        facts = {}
        for name, paths in places.items():
            kind = _KINDS.get(name, "text")
            # The tax may be stated a second time, in the currency of the tax office.
            elements = sorted(_found(parent, paths), key=lambda e: e.get("currencyID", self.currency) != self.currency)
            for element in elements:
                if (value := _value(_text(element), kind)) is not None:
                    facts[name] = Fact(value, kind, (self.source(element),))
                    break
        return facts

    def address(self, parent: _Element, paths: Address) -> Fact | None:
        is_postcode_last = parent.findtext(paths.country, "").strip() in _POSTCODE_LAST
        town = (paths.city, paths.region, paths.postcode) if is_postcode_last else (paths.postcode, paths.city)
        lines = [*([path] for path in paths.street_lines), town]
        sources = [
            [self.source(element) for element in _found(parent, tuple(line)) if _text(element)] for line in lines
        ]
        text = ", ".join(" ".join(source.text for source in line) for line in sources if line)
        return Fact(text, "address", tuple(source for line in sources for source in line)) if text else None

    def source(self, element: _Element) -> Source:
        return Source(self.numbers[element], _text(element))


def _found(parent: _Element, paths: Paths) -> Iterator[_Element]:
    for path in paths:
        yield from parent.xpath(path)


def _text(element: _Element) -> str:
    return " ".join(normalise(element.text or "").split())


def _value(text: str, kind: Kind) -> Scalar | None:
    compact = text.replace(" ", "")
    match kind:
        case "amount" | "number":
            return float(text) if _DECIMAL.fullmatch(text) else None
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
