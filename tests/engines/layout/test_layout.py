import pytest

from fieldwright.documents import read_text
from fieldwright.engines.layout import Captions, Layout, slot_fields
from fieldwright.engines.layout.terms import name_terms, terms
from fieldwright.schemas import load_schema
from fieldwright.values import settle


def candidates(text, schema):
    schema = load_schema(schema)
    layout = Layout(read_text(text), schema, Captions(slot_fields(schema)), settle(text, None))
    return {slot.field.name: slot.candidates for slot in layout.slots()}


def with_value(found, value):
    return next(candidate for candidate in found if candidate.value == value)


@pytest.mark.parametrize("caption", ["Order #", "ORDER NO.", "Order-Nr.", "Ordernummer", "order N°", "Orders number"])
def test_spellings_of_a_caption_are_one(caption):
    assert terms(caption) == name_terms("orderNumber")


@pytest.mark.parametrize(
    ("text", "relation"),
    [
        ("Net weight: 412", "left"),
        ("Net weight          412", "left"),
        ("Net weight     Crates\n412            7", "above"),
        ("Net weight     Crates\n300            7\n412            2", "column"),
        ("412\nNet weight", "below"),
        ("NETWEIGHT 412", "left"),
        ("Net weigbt: 412", "left"),
    ],
)
def test_a_caption_is_found_wherever_it_stands(text, relation):
    features = with_value(candidates(text, "net_weight number")["net_weight"], 412).features
    assert features[f"{relation}:score"] > 0.6


def test_a_caption_counts_for_the_field_that_it_fits_best():
    found = candidates("Gross weight: 500\nNet weight: 412", "net_weight number, gross_weight number")
    assert "left:best" in with_value(found["net_weight"], 412).features
    assert "left:beaten" in with_value(found["net_weight"], 500).features


def test_an_address_is_gathered_from_its_own_column():
    text = "Fenwick Ltd      Invoice 12\n8 Mill Road      Date 1 May 2025\nLeeds LS2 7HZ    Page 1\nEngland"
    address = with_value(candidates(text, "invoice")["vendor_address"], "8 Mill Road, Leeds LS2 7HZ")
    assert [text[start:end] for start, end in address.spans] == ["8 Mill Road", "Leeds LS2 7HZ"]


def test_arithmetic_marks_the_part_that_each_amount_plays():
    found = candidates("Pens   30.00\nInk    50.00\n80.00\n25%    20.00\n100.00", "total number")["total"]
    assert {"trait:column_sum", "trait:rate_base"} <= with_value(found, 80).span_features.keys()
    assert "trait:rate_part" in with_value(found, 20).span_features
    assert "trait:rate_whole" in with_value(found, 100).span_features


def test_change_that_equals_the_bill_is_still_change():
    found = candidates("Total   10.00\nCash   20.00\nChange   10.00", "total number")["total"]
    assert "trait:payment_whole" in with_value(found, 20).span_features


def test_a_legal_form_alone_is_no_name():
    names = {candidate.value for candidate in candidates("Fenwick Looms\nPty Ltd", "invoice")["vendor_name"]}
    assert "Fenwick Looms Pty Ltd" in names and "Pty Ltd" not in names


def test_a_caption_deep_in_a_long_text_is_found():
    filler = "These conditions apply to every delivery unless agreed otherwise in writing.\n" * 400
    text = f"{filler}Berth number: 4471\n{filler}"
    (span,) = with_value(candidates(text, "berth_number int")["berth_number"], 4471).spans
    assert text[span.start : span.end] == "4471"
