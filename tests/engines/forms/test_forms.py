import pytest
from pydantic import BaseModel

from fieldwright import Extractor
from fieldwright.documents import read_text
from fieldwright.engines.forms.binding import BINDER, Binder
from fieldwright.models.network import load_network
from fieldwright.schemas import load_schema
from fieldwright.structure.features import FEATURES
from fieldwright.structure.pairs import SCORER
from fieldwright.structure.sheet import Sheet
from fieldwright.values import Conventions
from tests.documents.samples import drawn, picture_of, saved

TEXT, YES_NO = {"type": "string"}, {"type": "boolean"}
KENNEL = """\
BOARDING KENNEL BOOKING

OWNER
Name:        Petra Lindqvist            Telephone:   0117 496 0321
Address:     8 Mallow Close             Email:
             Bristol BS9 4TT

VET
Name:        Dr Anil Rao                Telephone:   0117 496 0900

Size of dog:   [ ] Small   [x] Medium   [ ] Large
Is the dog vaccinated?   [x] Yes   [ ] No
Is the dog insured?      [ ] Yes   [x] No
Extras:   [x] Grooming   [ ] Training   [x] Collection
[ ] Send me the newsletter
"""


def extract(source, **properties):
    return Extractor({"type": "object", "properties": properties}, reader=False).extract(source)


def test_one_caption_under_two_sections():
    result = extract(
        KENNEL, owner_name=TEXT, owner_phone=TEXT, vet={"type": "object", "properties": {"name": TEXT, "phone": TEXT}}
    )
    assert result.data == {
        "owner_name": "Petra Lindqvist",
        "owner_phone": "0117 496 0321",
        "vet": {"name": "Dr Anil Rao", "phone": "0117 496 0900"},
    }
    assert result.fields["vet.name"].evidence[0].text == "Dr Anil Rao"


def test_a_value_runs_over_lines_and_an_empty_field_is_null():
    data = extract(KENNEL, address=TEXT, email=TEXT).data
    assert data == {"address": "8 Mallow Close, Bristol BS9 4TT", "email": None}


def test_ticks_fill_enums_booleans_and_lists():
    extras = {"type": "array", "items": {"enum": ["grooming", "training", "collection"]}}
    size = {"enum": ["small", "medium", "large"]}
    data = extract(KENNEL, dog_size=size, vaccinated=YES_NO, insured=YES_NO, extras=extras, newsletter=YES_NO).data
    assert data == {
        "dog_size": "medium",
        "vaccinated": True,
        "insured": False,
        "extras": ["grooming", "collection"],
        "newsletter": False,
    }


def test_english_names_meet_captions_in_another_language():
    text = "Vermieter:   Hanna Brückner\nMieter:      Jonas Falk\nKaution:     1.500,00 €\nGeburtsort:  Kassel\n"
    data = extract(text, tenant=TEXT, landlord=TEXT, deposit={"type": "number"}, place_of_birth=TEXT).data
    assert data == {"tenant": "Jonas Falk", "landlord": "Hanna Brückner", "deposit": 1500, "place_of_birth": "Kassel"}


def boxed_form(canvas):
    canvas.setPageSize((420, 200))
    for at, (caption, value) in enumerate([("1 Surname", "Okafor"), ("2 Middle name", ""), ("3 Town", "Leeds")]):
        canvas.rect(20 + 125 * at, 140, 125, 36)
        canvas.setFontSize(8)
        canvas.drawString(24 + 125 * at, 166, caption)
        canvas.setFontSize(12)
        canvas.drawString(28 + 125 * at, 147, value)
    for y, label in [(100, "Needs parking"), (70, "Needs a locker")]:
        canvas.rect(20, y - 1, 11, 11)
        canvas.drawString(42, y, label)
    # The tick runs out of its box, as a pen's does.
    canvas.lines([(22, 75, 25, 71), (25, 71, 34, 84)])


@pytest.mark.parametrize("as_scan", [False, True])
def test_captions_inside_boxes_and_drawn_ticks(as_scan):
    source = saved(picture_of(drawn(boxed_form)).save, "PNG") if as_scan else drawn(boxed_form)
    data = extract(source, last_name=TEXT, middle_name=TEXT, city=TEXT, parking=YES_NO, locker=YES_NO).data
    assert data == {"last_name": "Okafor", "middle_name": None, "city": "Leeds", "parking": False, "locker": True}


def test_running_text_is_left_to_the_other_engines():
    result = extract(
        "Could you ring Petra Lindqvist about the dog before Friday? Her name is on the door.", name=TEXT, size=TEXT
    )
    assert all(field.engine != "forms" for field in result.fields.values())


class Product(BaseModel):
    model: str | None
    dimensions: dict[str, float]
    other: dict[str, str]


def test_open_maps_take_their_section_or_what_is_left():
    text = "Model: KX-200\nColour: Slate grey\nFinish: Matt\n\nDIMENSIONS\nHeight: 41.5\nWidth: 30\nDepth: 22\n"
    result = Extractor(Product, reader=False).extract(text)
    assert result.data == {
        "model": "KX-200",
        "dimensions": {"Height": 41.5, "Width": 30, "Depth": 22},
        "other": {"Colour": "Slate grey", "Finish": "Matt"},
    }
    assert result.fields["other.Colour"].evidence[0].text == "Slate grey"
    assert not result.warnings


def test_the_shipped_networks_were_fitted_on_todays_features():
    [readings] = Binder(load_schema("name str").leaves).readings(Sheet(read_text(KENNEL)), Conventions())
    assert load_network(BINDER).names == tuple(readings.names)
    assert load_network(SCORER).names == FEATURES


def test_a_value_may_start_under_the_first_line_of_its_caption():
    text = "Date on which the goods\narrived:  4 March 2025\nCarrier:  Swift Haulage\n"
    assert extract(text, date_goods_arrived=TEXT).data == {"date_goods_arrived": "4 March 2025"}


LETTER = """\
Northgate Mutual Bank
12 Foundry Street
Leeds LS1 4AB

Annual Interest Certificate 2023

Maria Okafor
8 Mallow Close
Bristol BS9 4TT

Account number:   40118822
Interest paid:    112.40
"""


def test_a_letterhead_title_and_addressee_need_no_caption():
    data = extract(LETTER, bank_name=TEXT, customer_name=TEXT, tax_year={"type": "integer"}).data
    assert list(data.values()) == ["Northgate Mutual Bank", "Maria Okafor", 2023]
    assert type(data["tax_year"]) is int


@pytest.mark.xfail(strict=True, reason="A name that no one bears takes the title, at a confidence below 0.4.")
def test_an_unstated_name_takes_no_uncaptioned_line():
    data = extract(LETTER, bank_name=TEXT, customer_name=TEXT, tax_year={"type": "integer"}, witness_name=TEXT).data
    assert data["witness_name"] is None


def test_a_name_is_joined_from_its_parts():
    text = "First name:  Petra      Last name:  Lindqvist\nCity:  Bristol    Postcode:  BS9 4TT\n"
    assert extract(text, full_name=TEXT, city=TEXT).data == {"full_name": "Petra Lindqvist", "city": "Bristol"}


def circled_form(canvas):
    canvas.setPageSize((420, 160))
    canvas.drawString(20, 120, "Name: Petra Lindqvist")
    for y, words in [(90, ["Meal:", "Breakfast", "Lunch", "Dinner"]), (55, ["Vegetarian?", "Yes", "No"])]:
        for at, word in enumerate(words):
            canvas.drawString(20 + 90 * at, y, word)
    canvas.ellipse(192, 83, 236, 104)
    canvas.ellipse(192, 48, 222, 68)


@pytest.mark.parametrize("as_scan", [False, True])
def test_a_circled_option_is_chosen(as_scan):
    source = saved(picture_of(drawn(circled_form)).save, "PNG") if as_scan else drawn(circled_form)
    data = extract(source, meal={"enum": ["breakfast", "lunch", "dinner"]}, vegetarian=YES_NO).data
    assert data == {"meal": "lunch", "vegetarian": False}


def test_a_value_ends_at_an_ideographic_comma():
    assert extract("名前:山田太郎、電話:03-1234-5678\n", 名前=TEXT).data == {"名前": "山田太郎"}
