import pytest

from examples.make_invoice import invoice_pdf
from fieldwright import DocumentError
from fieldwright.documents import Span, read_file, read_text
from fieldwright.engines.candidate import Candidate, Slot
from fieldwright.engines.einvoice import EinvoiceEngine
from fieldwright.schemas import load_schema
from tests.documents.einvoices import CII, EXPECTED, UBL, ZUGFERD_1, hybrid_pdf
from tests.documents.samples import message
from tests.extraction.by_hand import decided

VALUES = {
    **{(name,): value for name, value in EXPECTED.items() if name != "line_items"},
    **{
        ("line_items", index, name): value
        for index, line in enumerate(EXPECTED["line_items"])
        for name, value in line.items()
    },
}
CREDIT_NOTE = UBL.replace("InvoicedQuantity", "CreditedQuantity").replace("Invoice", "CreditNote")


def run(document, read=None, schema="invoice"):
    schema = load_schema(schema)
    slots = [Slot(schema.field_at(keys), [value], null_probability=0.1) for keys, value in (read or {}).items()]
    draft, proposals = decided(document, schema, slots, {}, [EinvoiceEngine()])
    return draft.values, proposals.errors


def values_of(candidates):
    return {keys: candidate.value for keys, candidate in candidates.items()}


def quoted(document, candidate):
    return [document.cite(span).text for span in candidate.spans]


def printed(value, at=0):
    return Candidate(value, (Span(at, at + 1),), "layout", probability=0.9)


@pytest.mark.parametrize("xml", [CII, ZUGFERD_1, UBL, CREDIT_NOTE], ids=["cii", "zugferd 1", "ubl", "credit note"])
def test_reads_bare_xml_and_cites_it(xml):
    document = read_file(xml.encode())
    values, problems = run(document)
    assert (values_of(values), problems) == (VALUES, [])
    assert quoted(document, values["vendor_name",]) == ["Larkspur Joinery Ltd"]
    assert quoted(document, values["tax_amount",]) == ["639.40"]


def test_bare_xml_leaves_no_room_for_guesses():
    document = read_text(UBL.replace("PO-88213", "NA").replace("Books Ltd", "Books &amp; Maps"))
    values, _ = run(document, {("purchase_order",): printed("NA")})
    assert ("purchase_order",) not in values
    assert values["customer_name",].value == "Harbourlight Books & Maps"


@pytest.mark.parametrize(
    "data", [hybrid_pdf(), message(xml=UBL.encode(), pdf=invoice_pdf()).as_bytes()], ids=["embedded", "attached"]
)
def test_cites_the_printed_page(data):
    document = read_file(data)
    values, problems = run(document)
    assert (values_of(values), problems) == (VALUES, [])
    assert all(document.cite(value.spans[0]).page == 1 for value in values.values())
    assert quoted(document, values["iban",]) == ["GB82 WEST 1234 5698 7654 32"]
    assert quoted(document, values["due_date",]) == ["13 April 2025"]
    row = [values["line_items", 3, name].spans[0] for name in ("description", "quantity", "unit_price", "total")]
    assert len({document.line_at(span.start) for span in row}) == 1


def test_says_where_the_page_disagrees():
    document = read_file(hybrid_pdf(CII.replace("3836.40", "3999.00")))
    values, [problem] = run(document, {("total_amount",): printed(3836.4), ("subtotal",): printed(240.0, 2)})
    assert (problem.path, problem.code) == ("total_amount", "einvoice_mismatch")
    assert "3999.0" in problem.message and "3836.4" in problem.message
    assert values["total_amount",].value == 3999.0
    assert values["total_amount",].probability < values["subtotal",].probability


def test_the_page_fills_what_the_xml_leaves_out():
    document = read_file(hybrid_pdf(CII.replace("PO-88213", "")))
    values, _ = run(document, {("purchase_order",): printed("PO-88213")})
    assert values["purchase_order",].engine == "layout"


def test_fills_only_fields_of_the_same_name_and_type():
    values, _ = run(read_text(UBL), schema="invoice_number, total_amount bool, colour")
    assert values_of(values) == {("invoice_number",): "INV-2025-0417"}


def test_refuses_entities(tmp_path):
    (tmp_path / "secret").write_text("hidden")
    xml = f'<!DOCTYPE Invoice [<!ENTITY x SYSTEM "{(tmp_path / "secret").as_uri()}">]>' + UBL.replace("PO-88213", "&x;")
    with pytest.raises(DocumentError, match="DOCTYPE"):
        read_file(xml.encode())


def test_damaged_xml_in_a_pdf_leaves_the_page():
    document = read_file(hybrid_pdf(CII[:-50]))
    assert (document.xml, [warning.code for warning in document.unread]) == (None, ["attachment_skipped"])


def test_fills_an_amount_wanted_as_a_string_and_a_number_wanted_as_an_integer():
    schema = {"properties": {"total_amount": {"type": "string"}, "invoice_number": {"type": "integer"}}}
    values, _ = run(read_text(UBL.replace("INV-2025-0417", "4711")), schema=schema)
    assert values_of(values) == {("invoice_number",): 4711, ("total_amount",): "3836.40"}
    document = read_file(hybrid_pdf())
    assert "3,836.40" in quoted(document, run(document, schema=schema)[0]["total_amount",])[0]
