import pytest

from examples.make_invoice import invoice_pdf
from fieldwright import DocumentError, Extractor, extract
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


@pytest.mark.parametrize("xml", [CII, ZUGFERD_1, UBL], ids=["cii", "zugferd 1", "ubl"])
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


def test_fills_only_fields_that_can_hold_the_value():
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


def codes(problems):
    return [(problem.path, problem.code) for problem in problems]


@pytest.mark.parametrize("data", [UBL.encode(), CII.encode(), hybrid_pdf()], ids=["ubl", "cii", "hybrid"])
def test_fills_fields_under_other_names(data):
    number = {"type": "number"}
    items = {"items": {"properties": {"name": {}, "qty": number, "amount": number}}}
    names = {"supplier": {}, "invoice_no": {}, "date": {}, "total": {}, "buyer": {"properties": {"name": {}}}}
    result = Extractor({"properties": {**names, "items": items}}, reader=False).extract(data)
    assert result.data == {
        "supplier": "Larkspur Joinery Ltd",
        "invoice_no": "INV-2025-0417",
        "date": "2025-03-14",
        "total": "3836.40",
        "buyer": {"name": "Harbourlight Books Ltd"},
        "items": [
            {"name": line["description"], "qty": line["quantity"], "amount": line["total"]}
            for line in EXPECTED["line_items"]
        ],
    }
    assert result.validation_errors == []


def test_tags_are_never_values():
    result = Extractor("trade_party, settlement, postal_trade_address, line_one", reader=False).extract(CII)
    assert all(value is None or f">{value}" in CII or f"{value}<" in CII for value in result.data.values())
    assert not any("<" in value or ">" in value for value in result.data.values() if value)


def test_a_credit_note_is_negative():
    result = extract(CREDIT_NOTE.encode(), "invoice")
    assert (result.data["total_amount"], result.validation_errors) == (-3836.4, [])
    assert [*result.data["line_items"][0].values()][1:] == [-4, 385, -1540]


ALLOWANCE = "<AllowanceCharge><ChargeIndicator>false</ChargeIndicator><Amount>{}</Amount></AllowanceCharge>"


def test_a_line_with_an_allowance_is_no_error():
    xml = UBL.replace("385.0</PriceAmount></Price>", f"400</PriceAmount></Price>{ALLOWANCE.format(60)}")
    result = extract(xml.encode(), "invoice")
    assert (result.validation_errors, codes(result.warnings)) == ([], [("line_items[0].total", "adjusted")])


@pytest.mark.parametrize(("allowed", "errors"), [(100, []), (10, [("line_items", "check_failed")])])
def test_the_lines_add_up_with_the_invoice_s_allowance(allowed, errors):
    xml = UBL.replace("3197.00", "3097.00").replace("3836.40", "3736.40")
    xml = xml.replace("<TaxTotal>", f"{ALLOWANCE.format(allowed)}<TaxTotal>")
    assert codes(extract(xml.encode(), "invoice").validation_errors) == errors


def test_a_price_is_that_of_one_unit_and_a_group_is_no_line():
    group = """<IncludedSupplyChainTradeLineItem>
      <AssociatedDocumentLineDocument><LineStatusReasonCode>GROUP</LineStatusReasonCode></AssociatedDocumentLineDocument>
      <SpecifiedTradeProduct><Name>Furniture</Name></SpecifiedTradeProduct></IncludedSupplyChainTradeLineItem>"""
    xml = CII.replace("3.2</ChargeAmount>", "320</ChargeAmount><BasisQuantity>100</BasisQuantity>")
    result = extract(xml.replace("<ApplicableHeaderTradeAg", f"{group}<ApplicableHeaderTradeAg").encode(), "invoice")
    assert (result.data, result.validation_errors) == (EXPECTED, [])


FATTURA_BODY = """<FatturaElettronicaBody>
<DatiGenerali><DatiGeneraliDocumento><TipoDocumento>TD01</TipoDocumento><Divisa>EUR</Divisa><Data>2025-05-06</Data>
  <Numero>18/B</Numero></DatiGeneraliDocumento></DatiGenerali>
<DatiBeniServizi>
  <DettaglioLinee><Descrizione>Cornici</Descrizione><Quantita>4</Quantita><PrezzoUnitario>25.00</PrezzoUnitario>
    <ScontoMaggiorazione><Tipo>SC</Tipo><Percentuale>10</Percentuale></ScontoMaggiorazione>
    <PrezzoTotale>90.00</PrezzoTotale></DettaglioLinee>
  <DettaglioLinee><Descrizione>Libro</Descrizione><PrezzoUnitario>20.10</PrezzoUnitario>
    <PrezzoTotale>20.10</PrezzoTotale></DettaglioLinee>
  <DatiRiepilogo><ImponibileImporto>90.00</ImponibileImporto><Imposta>19.80</Imposta></DatiRiepilogo>
  <DatiRiepilogo><ImponibileImporto>20.10</ImponibileImporto><Imposta>0.80</Imposta></DatiRiepilogo>
</DatiBeniServizi></FatturaElettronicaBody>"""
FATTURA = f"""<p:FatturaElettronica versione="FPR12" xmlns:p="urn:fattura"><FatturaElettronicaHeader>
<CedentePrestatore><DatiAnagrafici><IdFiscaleIVA><IdPaese>IT</IdPaese><IdCodice>04412870154</IdCodice></IdFiscaleIVA>
  <Anagrafica><Nome>Livia</Nome><Cognome>Sartori</Cognome></Anagrafica></DatiAnagrafici>
  <Sede><Indirizzo>Via dei Tigli</Indirizzo><NumeroCivico>8</NumeroCivico><CAP>35121</CAP><Comune>Padova</Comune>
  <Nazione>IT</Nazione></Sede></CedentePrestatore>
<CessionarioCommittente><DatiAnagrafici><Anagrafica><Denominazione>Galleria Brenta Srl</Denominazione></Anagrafica>
  </DatiAnagrafici></CessionarioCommittente></FatturaElettronicaHeader>{FATTURA_BODY}</p:FatturaElettronica>"""


def test_reads_fatturapa():
    result = extract(FATTURA.encode(), "invoice")
    assert {name: value for name, value in result.data.items() if value and name != "line_items"} == {
        "vendor_name": "Livia Sartori",
        "vendor_address": "Via dei Tigli 8, 35121 Padova",
        "vendor_tax_id": "IT04412870154",
        "customer_name": "Galleria Brenta Srl",
        "invoice_number": "18/B",
        "invoice_date": "2025-05-06",
        "subtotal": 110.1,
        "tax_amount": 20.6,
        "total_amount": 130.7,
        "currency": "EUR",
    }
    assert ([line["total"] for line in result.data["line_items"]], result.validation_errors) == ([90, 20.1], [])


def test_says_when_a_file_holds_several_invoices():
    result = extract(FATTURA.replace(FATTURA_BODY, FATTURA_BODY * 2).encode(), "invoice")
    assert (result.data["total_amount"], codes(result.validation_errors)) == (130.7, [(None, "several_documents")])
