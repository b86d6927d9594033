"""A user's own schema for a bill gains from what the built-in profile knows."""

import json
from importlib.resources import files

import pytest
from pydantic import BaseModel

from fieldwright import Extractor
from fieldwright.engines.builtin import closest_builtin
from fieldwright.schemas import load_schema
from tests.extraction.test_extract import EXAMPLE

RECHNUNG = """\
Holzwerk Auer GmbH
Mühlweg 4
83022 Rosenheim

Buchladen Stern KG                 Rechnungsnummer   2025-118
Marktplatz 9                       Kundennummer      40771
80331 München                      Rechnungsdatum    14.03.2025
                                   Lieferdatum       11.03.2025

Pos  Bezeichnung       Menge    Preis     Betrag
1    Regal Eiche           2   400,00     800,00
2    Montage               1   200,00     200,00

Nettobetrag                             1.000,00
MwSt. 19 %                                190,00
Rechnungsbetrag                         1.190,00 €
"""


class Party(BaseModel):
    name: str | None = None
    address: str | None = None


class Bill(BaseModel):
    seller: Party
    buyer: str
    invoice_no: str
    net: float
    vat: float
    grand_total: float


def pairs(spec):
    found = closest_builtin(load_schema(spec))
    return found and (found.schema.name, {own.path: other.path for own, other in found.pairs.items()})


def test_fields_are_paired_by_their_names_and_types():
    assert pairs("store, date date, time, total amount, loyalty_points int") == (
        "receipt",
        {"store": "merchant_name", "date": "date", "time": "time", "total": "total_amount"},
    )
    assert pairs(Bill)[1]["seller.address"] == "vendor_address"


def test_fields_are_paired_by_meaning_in_any_language():
    spec = "nom_fournisseur, debtor_name, rechnung_nr, total_without_vat amount, customer_number, discount amount"
    assert pairs(spec)[1] == {
        "nom_fournisseur": "vendor_name",
        "debtor_name": "customer_name",
        "rechnung_nr": "invoice_number",
        "total_without_vat": "subtotal",
    }


def test_a_description_explains_a_cryptic_name():
    described = {"f1": "Name of the supplier", "f2": "The number of the invoice"}
    properties = {name: {"type": "string", "description": text} for name, text in described.items()}
    assert pairs({"properties": properties})[1] == {"f1": "vendor_name", "f2": "invoice_number"}


@pytest.mark.parametrize("spec", ["name, age int, joined date", "patient, ward, doctor, date date"])
def test_other_schemas_mean_no_built_in_one(spec):
    assert pairs(spec) is None


def test_english_field_names_are_filled_from_a_german_invoice():
    assert Extractor(Bill, reader=False).extract(RECHNUNG).data == {
        "seller": {"name": "Holzwerk Auer GmbH", "address": "Mühlweg 4, 83022 Rosenheim"},
        "buyer": "Buchladen Stern KG",
        "invoice_no": "2025-118",
        "net": 1000,
        "vat": 190,
        "grand_total": 1190,
    }


def test_a_built_in_schema_with_a_field_added_keeps_its_values():
    schema = json.loads(files("fieldwright.schemas").joinpath("builtin", "invoice.json").read_bytes())
    schema["properties"]["cost_centre"] = {"type": "string"}
    extended, plain = (Extractor(spec, reader=False).extract(EXAMPLE).data for spec in (schema, "invoice"))
    assert extended == plain | {"cost_centre": None}
