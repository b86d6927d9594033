import pytest

from examples.make_inbox import inbox
from fieldwright import Extractor, UsageError, extract, extract_all
from fieldwright.documents import read_text
from fieldwright.extraction.likeness import wording_of
from fieldwright.extraction.profile import Adaptation, Profile
from fieldwright.schemas import load_schema
from tests.models.llm.stand_in import Answer, StandIn
from tests.parts.papers import PAYSLIP, bill, payslip

PATIENT = "patient_name, date_of_birth date, allergies, insurer"
VEHICLE = "licence_plate, make, model, mileage int"
INTAKE = "Registration\nPatient: Ines Varga\nBorn: 4 March 1980\nAllergies: none\nInsurance company: Meridian"


@pytest.mark.parametrize(
    ("title", "name"),
    [
        ("QUOTATION", "quotation"),
        ("PURCHASE ORDER", "order"),
        ("PRO FORMA INVOICE", "pro_forma"),
        ("Lieferschein", "delivery_note"),
        ("DEVIS", "quotation"),
        ("Albarán", "delivery_note"),
        ("PREVENTIVO", "quotation"),
        ("Orderbevestiging", "order"),
        ("Orçamento", "quotation"),
        ("ZAMÓWIENIE", "order"),
    ],
)
def test_what_is_no_bill_gives_no_payable(title, name):
    result = extract(bill(title=title), "invoice")
    assert (result.fits, result.data["total_amount"], result.document_type["name"]) == (False, None, name)
    assert [problem.code for problem in result.validation_errors] == ["wrong_document_type"]
    assert extract(bill(title=title), "invoice", check_type=False).data["total_amount"] == 120


@pytest.mark.parametrize(
    "text",
    [
        bill(title="Receipt"),
        bill(title="Számla"),
        bill().replace("Bill to:", "Purchase Order: 4471\nDelivery note 88120\nBill to:"),
        "Pellow Roofing, total $120.00",
    ],
)
def test_any_bill_fits_and_so_does_doubt(text):
    assert extract(text, "invoice").data["total_amount"] == 120


def test_a_schema_that_names_no_type_takes_any_document():
    assert Extractor("total float, date date", reader=False).extract(bill(title="QUOTATION")).data["total"] == 120


CREDIT = bill(title="CREDIT NOTE")


@pytest.mark.parametrize(
    "text",
    [CREDIT, bill(title="Gutschrift"), bill(title="CREDIT NOTE", minus="-"), CREDIT.replace("120.00", "-120.00")],
)
def test_a_credit_note_is_negative_once_however_it_is_printed(text):
    result = extract(text, "invoice")
    assert [result.data[name] for name in ("subtotal", "tax_amount", "total_amount")] == [-100, -20, -120]
    assert result.data["line_items"] == [
        {"description": "Steel bracket", "quantity": -2, "unit_price": 50, "total": -100}
    ]
    assert (result.document_type["name"], result.validation_errors) == ("credit_note", [])


def test_an_invoice_that_the_buyer_writes_is_no_credit_note():
    text = bill(title="Gutschrift") + "\nAbrechnung im Gutschriftverfahren"
    assert extract(text, "invoice").data["total_amount"] == 120


def test_each_document_gets_the_schema_that_fits_it():
    text = "\f".join([payslip("Ines Varga", 2100), bill(), bill("Q-9", 5, "QUOTATION")])
    results = Extractor(["invoice", PAYSLIP], reader=False).extract_all(text)
    assert [result.schema if result.fits else None for result in results] == ["Payslip", "invoice", None]


def test_a_schema_for_orders_takes_no_other_type_that_has_its_fields():
    order = {"title": "PurchaseOrder", "properties": {"supplier": {"type": "string"}, "total": {"type": "number"}}}
    extractor = Extractor(["invoice", order], reader=False)
    results = [extractor.extract(inbox()[0][f"{name}.pdf"]) for name in ("order", "credit-note", "statement")]
    assert [result.schema if result.fits else None for result in results] == ["PurchaseOrder", "invoice", None]


def test_schemas_without_titles_are_told_apart_by_their_fields():
    assert "allergies" in Extractor([VEHICLE, "invoice", PATIENT], reader=False).extract(INTAKE).data


def test_a_profile_claims_the_layouts_that_it_learned():
    codes = load_schema("zorb, quill int")
    profile = Profile("custom", codes.fingerprint, False, layouts=(Adaptation(wording=wording_of(read_text(bill()))),))
    schemas = [VEHICLE, "subtotal float, due_date date, shipping float", codes]
    assert "zorb" not in Extractor(schemas, reader=False).extract(bill("A-7")).data
    assert "zorb" in Extractor(schemas, reader=False, profile=[profile]).extract(bill("A-7")).data


def test_a_model_makes_the_choice():
    def script(request):
        return Answer({"schema": "2: Payslip"} if "Schemas:" in request.prompt else {"employee": "Ines Varga"})

    with StandIn(script) as server:
        [result] = extract_all(INTAKE, [PATIENT, PAYSLIP], model=server.llm())
    assert (result.schema, result.data["employee"]) == ("Payslip", "Ines Varga")
    assert result.usage.requests == len(server.requests)


def test_the_fingerprint_covers_schemas_and_options():
    extractors = [
        Extractor("invoice"),
        Extractor(["invoice", "receipt"]),
        Extractor("invoice", check_type=False),
        Extractor("invoice", split=False),
    ]
    assert len({extractor.fingerprint for extractor in extractors}) == 4
    with pytest.raises(UsageError, match="empty"):
        Extractor([])


@pytest.mark.parametrize(("title", "total"), [("Nota di credito", -61), ("Preventivo", None), ("Scontrino", 61)])
def test_a_short_document_with_a_plain_title_is_not_taken_for_a_till_slip(title, total):
    text = f"""Ferramenta Gallo Srl\nVia Po 9\n20121 Milano\n\nSpett.le\nStudio Luna Snc\nVia Dante 2\n\n{title}
                              n. 14
                              Data: 12/05/2025

Descrizione      Prezzo       Importo
Cerniere         25,00        50,00

                 IVA 22%      11,00
                 Totale       61,00"""
    assert extract(text, "invoice").data["total_amount"] == total


def test_an_invoice_that_a_sentence_names_does_not_make_a_reminder_payable():
    text = """Kranich Papier GmbH\nAm Markt 2, 28195 Bremen\n\nZahlungserinnerung\n\nSehr geehrte Damen und Herren,
unsere Rechnung Nr. 5512 vom 03.01.2025 ist noch nicht bezahlt.\nOffener Betrag: 95,00 EUR"""
    assert not extract(text, "invoice").fits
