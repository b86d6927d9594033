import pytest

from fieldwright import Extractor
from fieldwright.documents import read_text
from fieldwright.engines.layout import Layout, captions_of
from fieldwright.schemas import load_schema
from fieldwright.values import settle


def features(schema, text, value):
    """Those of the first candidate with this value, for the schema's first field."""
    schema, document = load_schema(schema), read_text(text)
    slot = Layout(document, schema, captions_of(schema), settle(document.text)).slots()[0]
    return next({**each.span_features, **each.features} for each in slot.candidates if each.value == value)


@pytest.mark.parametrize(
    ("text", "old", "new"),
    [
        ("Send 4 crates by noon. Sorry, make that 6.", 4, 6),
        ("Bitte 6 Kisten statt 4.", 4, 6),
        ("Quiero 4 cajas, perdón, 6.", 4, 6),
        ("Send 6 crates.\n\n> Aisle: 9\n> Crates: 4", 4, 6),
    ],
)
def test_a_new_value_supersedes_the_old(text, old, new):
    assert "superseded" in features("crates int", text, old)
    assert {"supersedes", "superseded"} & features("crates int", text, new).keys() == {"supersedes"}


def test_a_new_value_inherits_the_caption_of_the_old():
    assert features("rent amount", "I can do £950.\n> Rent: £1,100", 950)["left:score"] > 0.9


@pytest.mark.parametrize(
    ("text", "is_negated"),
    [
        ("She isn't allergic to latex.", True),
        ("Elle n'a aucune allergie au latex.", True),
        ("Nie mam alergii na latex.", True),
        ("No fever, but allergic to latex.", False),
        ("Ward no. 4 stocks latex.", False),
        ("A alergia que ela tem é no latex.", False),
    ],
)
def test_a_negation_reaches_to_the_end_of_its_clause(text, is_negated):
    assert ("negated" in features("allergy str", text, "latex")) == is_negated


@pytest.mark.parametrize(
    "text",
    [
        "ALDER MILLS LTD\nas Borrower\nOAK BANK PLC\nas Lender",
        'It is made by ALDER MILLS LTD, a company of Leeds (the "Borrower"), and Oak Bank.',
        '"Borrower" means ALDER MILLS LTD or its successor.',
    ],
)
def test_a_role_serves_as_a_caption(text):
    assert features("borrower str", text, "ALDER MILLS LTD")["left:score"] > 0.9


def test_a_name_runs_over_the_end_of_a_line():
    text = "The deed is made by the seller, Harrow\nLane Holdings Limited, for the land."
    assert "trait:legal_form" in features("seller str", text, "Harrow Lane Holdings Limited")
    assert "cut_by_line" in features("seller str", text, "Harrow")


def test_text_without_spaces_has_candidates():
    assert features("姓名 str", "我叫王小明，住在北京。", "王小明")
    assert features("name str", "山田太郎と申します。", "山田太郎")


def test_a_description_that_asks_for_a_standard_form_gets_it():
    asked = {"signed": "Day of signing, as YYYY-MM-DD", "currency": "ISO 4217 code", "due": "The due date"}
    schema = {"properties": {name: {"type": "string", "description": about} for name, about in asked.items()}}
    result = Extractor(schema, reader=False).extract("Signed: 4 March 2026\nDue: 9 May 2026\nCurrency: €")
    assert (result.data["signed"], result.data["due"]) == ("2026-03-04", "9 May 2026")
    assert features({"properties": {"unit": schema["properties"]["currency"]}}, "It costs 4 €.", "EUR")
