import asyncio
from concurrent.futures import ThreadPoolExecutor
from datetime import date
from pathlib import Path

import pydantic
import pytest

from fieldwright import DocumentError, Extractor, LimitError, Limits, SchemaError, UsageError, extract

EXAMPLE = Path(__file__).parents[2] / "examples" / "invoice.pdf"
STATED = {
    "vendor_name": "Tech Solutions Ltd",
    "invoice_number": "INV-2024-0892",
    "total_amount": 7020.0,
    "currency": "USD",
    "due_date": "2024-12-15",
}


def found(result):
    return {name: value for name, value in result.data.items() if value not in (None, [])}


def offline(schema, **options):
    return Extractor(schema, reader=False, **options)


@pytest.mark.parametrize(
    "text",
    [
        "Invoice #INV-2024-0892 from Tech Solutions Ltd, total $7,020.00 USD, due December 15, 2024",
        "Tech Solutions Ltd sent invoice INV-2024-0892 for USD 7,020.00, payable by 15 Dec 2024.",
        "Please pay $7,020 to Tech Solutions Ltd by 2024-12-15 (invoice no. INV-2024-0892).",
        "Due 15 December 2024: invoice number INV-2024-0892, issued by Tech Solutions Ltd, amount 7020.00 USD",
        "INVOICE #INV-2024-0892 FROM Tech Solutions Ltd, TOTAL $7,020.00, DUE DECEMBER 15, 2024",
    ],
)
def test_a_sentence_gives_what_it_states_and_nothing_else(text):
    assert found(extract(text, "invoice")) == STATED


def test_the_example_invoice_is_read_whole():
    result = extract(EXAMPLE, "invoice")
    assert result.data["vendor_address"] == "14 Tannery Lane, Bristol BS3 4QT"
    assert result.data["customer_name"] == "Harbourlight Books Ltd"
    assert [result.data[name] for name in ("subtotal", "tax_amount", "total_amount")] == [3197.0, 639.4, 3836.4]
    assert [row["total"] for row in result.data["line_items"]] == [1540.0, 1225.0, 192.0, 240.0]
    assert None not in result.data.values()
    assert (result.validation_errors, result.calibrated) == ([], True)
    assert result.confidence > 0.9


def test_evidence_slices_the_text_and_lies_on_the_page():
    result = extract(EXAMPLE, "invoice")
    assert len(result.fields) == 13 + 4 * 4
    for details in result.fields.values():
        assert details.evidence
        for place in details.evidence:
            left, top, right, bottom = place.box
            assert result.text[place.start : place.end] == place.text
            assert place.page == 1 and 0 <= left < right <= 1 and 0 <= top < bottom <= 1


def test_offsets_refer_to_the_text_as_it_was_given():
    text = "\ufeff🧾 Cafe\u0301 Oﬃce GmbH\r\nRechnung\u00a0Nr. R-5512\r\nGesamt: 1.408,60 €"
    result = extract(text, "invoice")
    (place,) = result.fields["total_amount"].evidence
    assert (result.data["total_amount"], result.text) == (1408.6, text)
    assert (text[place.start : place.end], place.page, place.box) == ("1.408,60", None, None)


def test_an_ambiguous_date_is_warned_about_until_something_settles_it():
    text = "Invoice 4471\nInvoice date: 03/04/2025\nTotal: 90.00"
    unsettled, settled = extract(text, "invoice"), extract(text, "invoice", locale="en-GB")
    assert [(warning.path, warning.code) for warning in unsettled.warnings] == [("invoice_date", "ambiguous")]
    assert (settled.data["invoice_date"], settled.warnings) == ("2025-04-03", [])
    assert unsettled.fields["invoice_date"].confidence < 0.8 < settled.fields["invoice_date"].confidence
    by_document = extract(f"{text}\nDue date: 04/28/2025", "invoice", locale="en-GB")
    assert by_document.data["invoice_date"] == "2025-03-04"


def test_totals_that_do_not_add_up_are_kept_and_reported():
    lines = "Invoice 88120\nSubtotal     100.00\nVAT           20.00\nTotal        {}"
    wrong, right = (extract(lines.format(total), "invoice") for total in ("150.00", "120.00"))
    assert wrong.data["total_amount"] == 150.0
    assert [(error.path, error.code) for error in wrong.validation_errors] == [("total_amount", "check_failed")]
    assert right.validation_errors == []
    assert wrong.fields["total_amount"].confidence < right.fields["total_amount"].confidence


def test_a_failed_check_is_not_dodged_by_dropping_a_value():
    result = extract("Clearview Windows\nInvoice 3318\nSubtotal 120.00\nVAT 24.00\nTotal 154.00", "invoice")
    assert result.data["tax_amount"] == 24
    assert [error.code for error in result.validation_errors] == ["check_failed"]


def test_choices_that_differ_only_by_digits_are_told_apart():
    schema = {"type": "object", "properties": {"level": {"enum": [1, 2, 3]}}}
    assert offline(schema).extract("Age: 36\nLevel: 2").data == {"level": 2}


@pytest.mark.parametrize("boxes", ["[ ] red  [x] blue  [ ] green", "red ☐  blue ☒  green ☐"])
def test_only_the_ticked_box_counts(boxes):
    schema = {"type": "object", "properties": {"colour": {"enum": ["red", "blue", "green"]}}}
    assert offline(schema).extract(f"Colour: {boxes}").data == {"colour": "blue"}


def test_nothing_is_made_up_for_a_required_field():
    dates = {name: {"type": "string", "format": "date"} for name in ("order_date", "delivery_date")}
    result = offline({"type": "object", "properties": dates, "required": [*dates]}).extract("Order date: 2 May 2025")
    assert result.data == {"order_date": "2025-05-02", "delivery_date": None}
    assert [(error.path, error.code) for error in result.validation_errors] == [("delivery_date", "missing_required")]


def test_a_value_that_the_schema_forbids_never_reaches_the_data():
    seats = {"type": "object", "properties": {"seats": {"type": "integer", "maximum": 10}}}
    assert offline(seats).extract("Seats: 8").data == {"seats": 8}
    result = offline(seats).extract("Seats: 80")
    assert (result.data, result.fields) == ({"seats": None}, {})
    assert [(error.path, error.code) for error in result.validation_errors] == [("seats", "invalid_value")]
    assert "80" in result.validation_errors[0].message


def test_labels_find_a_field_whose_name_says_nothing():
    fields = {"f1": {"type": "number", "x-labels": ["Tare"]}, "f2": {"type": "number", "x-labels": ["Payload"]}}
    result = offline({"type": "object", "properties": fields}).extract("Payload: 910\nAxles: 4\nTare: 2150")
    assert result.data == {"f1": 2150, "f2": 910}


def test_a_pydantic_class_gives_a_typed_value():
    class Member(pydantic.BaseModel):
        name: str
        joined: date

    result = offline(Member).extract("Name: Ana Ruiz\nJoined: 3 May 2021")
    assert result.value == Member(name="Ana Ruiz", joined=date(2021, 5, 3))


def test_the_flat_form_has_only_the_data_confidence_and_errors():
    result = extract("Invoice 77120, total 12.00 EUR", "invoice")
    assert list(result.flat()) == [*result.data, "confidence", "validation_errors"]
    assert result.flat()["line_items"] is None
    clashing = offline("confidence number").extract("Confidence: 0.4")
    assert clashing.flat()["data"] == {"confidence": 0.4}


def test_one_extractor_serves_threads_and_coroutines():
    extractor = Extractor("invoice")
    expected = extractor.extract(EXAMPLE).to_dict()
    with ThreadPoolExecutor(4) as threads:
        assert all(result.to_dict() == expected for result in threads.map(extractor.extract, [EXAMPLE] * 6))
    assert asyncio.run(extractor.extract_async(EXAMPLE.read_bytes())).to_dict() == expected


def test_a_list_of_lists_is_filled_offline():
    grid = {"type": "array", "items": {"type": "array", "items": {"type": "integer"}}}
    result = offline({"type": "object", "properties": {"grid": grid}}).extract("1 2\n3 4")
    assert result.data == {"grid": [[1, 2], [3, 4]]}


def test_a_file_name_given_as_text_is_warned_about():
    assert [warning.code for warning in extract("scans/invoice.pdf", "invoice").warnings] == ["text_looks_like_path"]


@pytest.mark.parametrize("text", ["?", "0", "- - -", "|", "a" * 5000, "1 " * 2000, "Total\f\fTotal", "9" * 400])
def test_text_with_nothing_in_it_gives_an_empty_record_or_a_clear_error(text):
    try:
        assert extract(text, "invoice").data["due_date"] is None
    except DocumentError as error:
        assert "empty" in str(error)


@pytest.mark.parametrize(
    ("call", "error", "remedy"),
    [
        (lambda: extract(" \n", "invoice"), DocumentError, "empty"),
        (lambda: extract("Total 3", "invoise"), SchemaError, "invoice"),
        (lambda: extract(Path("nowhere.pdf"), "invoice"), DocumentError, "Check the path"),
        (lambda: extract(3, "invoice"), UsageError, "Pass text as a str"),
        (lambda: Extractor("invoice", locale="nowhere"), UsageError, "locale"),
        (lambda: Extractor("invoice", escalate_below=0.9), UsageError, "--model"),
        (lambda: Extractor("invoice", limits=Limits(max_bytes=10)).extract(EXAMPLE), LimitError, "MAX_BYTES"),
    ],
)
def test_bad_input_names_the_remedy(call, error, remedy):
    with pytest.raises(error, match=remedy):
        call()


def bill(*between, total):
    rows = ["Desk lamp        2    30.00    60.00", "Cable tray       1    40.00    40.00"]
    lines = ["Invoice 7731", "", "Item           Qty    Price   Amount", *rows, "", *between, f"Total    {total}"]
    return extract("\n".join(lines), "invoice")


@pytest.mark.parametrize(
    ("between", "total", "quoted"),
    [
        (["Subtotal    100.00", "Shipping    7.50", "VAT    20.00"], "127.50", "'Shipping 7.50'"),
        (["Subtotal    100.00", "Discount 10%    10.00", "VAT    18.00"], "108.00", "'Discount 10% 10.00'"),
        (["Discount    -12.00", "Postage    3.00", "Subtotal    91.00", "VAT    18.20"], "109.20", "'Postage 3.00'"),
    ],
)
def test_a_sum_that_a_stated_adjustment_explains_is_a_warning(between, total, quoted):
    result = bill(*between, total=total)
    assert result.data["total_amount"] == float(total)
    assert result.validation_errors == []
    assert [quoted in warning.message for warning in result.warnings if warning.code == "adjusted"] == [True]


def test_a_sum_that_the_stated_adjustment_does_not_explain_fails():
    result = bill("Subtotal    100.00", "Shipping    7.50", "VAT    20.00", total="129.00")
    assert [(error.path, error.code) for error in result.validation_errors] == [("total_amount", "check_failed")]


def test_a_record_in_which_nothing_was_found_is_not_passed_as_certain():
    row = {"type": "object", "properties": {"name": {"type": "string"}, "amount": {"type": "number"}}}
    result = offline({"type": "object", "properties": {"rows": {"type": "array", "items": row}}}).extract("Dear all")
    assert (result.data, result.confidence <= 0.5) == ({"rows": []}, True)


@pytest.mark.parametrize(("name", "is_wanted"), [("tracking_numbers", True), ("allergies", False)])
def test_a_series_of_identifiers_fills_only_a_list_that_asks_for_such(name, is_wanted):
    codes = [f"ZX-{number}" for number in range(410, 422)]
    text = " ".join(f"Parcel {code} was delivered on time." for code in codes)
    assert offline(f"{name} list").extract(text).data[name] == (codes if is_wanted else [])
