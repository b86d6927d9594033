"""Documents, schemas and scripts that the tests of a consulted model share."""

import re

from fieldwright import Extractor
from tests.models.llm.stand_in import Answer

BILL = """Kestrel Joinery Ltd
Invoice number: KJ-4471
Invoice date: 3 March 2026
Subtotal: 1,200.00
Tax: 240.00
Total: £1,440.00
"""
BILL_DATA = {
    "vendor_name": "Kestrel Joinery Ltd",
    "invoice_number": "KJ-4471",
    "invoice_date": "2026-03-03",
    "subtotal": 1200,
    "tax_amount": 240,
    "total_amount": 1440,
    "currency": "GBP",
}


def record(**properties):
    """An object schema. A string stands for a property of that type."""
    expanded = {name: {"type": each} if isinstance(each, str) else each for name, each in properties.items()}
    return {"type": "object", "properties": expanded}


def list_of(item):
    return {"type": "array", "items": {"type": item} if isinstance(item, str) else item}


PARTS = record(parts=list_of(record(code="string", count="integer", price="number")))


def parts_list(rows):
    lines = (f"Part P-{1000 + row}   {row % 7 + 1}   {row + 10}.50" for row in range(rows))
    return "\n".join(["Code          Count   Price", *lines])


def parts_in(text):
    found = re.findall(r"(P-\d+) +(\d+) +(\d+\.50)", text)
    return [{"code": code, "count": int(count), "price": float(price)} for code, count, price in found]


def knowing(data):
    """A script that answers each function's parameters from the data."""
    return lambda request: Answer({name: data.get(name) for name in request.schema["properties"]})


def run(llm, text, schema, **options):
    return Extractor(schema, model=llm, reader=False, **options).extract(text)


def errors(result):
    return [(problem.path, problem.code) for problem in result.validation_errors]
