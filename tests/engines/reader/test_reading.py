"""Whole extractions with the real reader, which `fieldwright download` fetches."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from fieldwright import Extractor, extract
from fieldwright.models.reader import is_ready

pytestmark = pytest.mark.skipif(not is_ready(), reason="run `fieldwright download` first")

FILLER = "Members are reminded that the usual arrangements continue to apply until further notice is given. "


def schema(**properties):
    return {"type": "object", "properties": properties}


def cited(result, path):
    (evidence,) = result.fields[path].evidence
    return evidence.start, evidence.end


def test_bare_field_names_are_answered_from_prose():
    text = "Ottilie Brandt, a 52-year-old violin maker, moved her workshop to Cremona last spring."
    assert extract(text, "name, age int, occupation, city, email").data == {
        "name": "Ottilie Brandt",
        "age": 52,
        "occupation": "violin maker",
        "city": "Cremona",
        "email": None,
    }


def test_a_name_finds_a_caption_that_shares_no_word_with_it():
    text = "Pine Lodge\nBooked: 2 May 2027\nCheck-in: 9 July 2027\nCheck-out: 12 July 2027"
    data = extract(text, "arrival_date date, departure_date date").data
    assert data == {"arrival_date": "2027-07-09", "departure_date": "2027-07-12"}


@pytest.mark.parametrize(
    ("text", "verdict", "derived"),
    [
        ("I adored this kettle, best thing I ever bought.", "positive", True),
        ("Awful kettle, it broke on day one.", "negative", True),
        ("Awful kettle, it broke on day one.", "negative", False),
        pytest.param(
            "I adored this kettle, best thing I ever bought.",
            "positive",
            False,
            marks=pytest.mark.xfail(reason="The reader is unsure of choices that are only implied."),
        ),
    ],
)
def test_a_choice_goes_by_meaning(text, verdict, derived):
    sentiment = {"enum": ["positive", "negative"], "x-derived": derived}
    assert extract(text, schema(sentiment=sentiment)).data == {"sentiment": verdict}


@pytest.mark.parametrize(
    ("text", "allowed"), [("Dogs are welcome in the cottage.", True), ("No dogs in the cottage.", False)]
)
def test_a_boolean_follows_a_negation(text, allowed):
    assert extract(text, schema(dogs_allowed={"type": "boolean"})).data == {"dogs_allowed": allowed}


def test_a_required_field_is_not_filled_from_its_neighbour():
    dates = schema(order_date={"type": "string", "format": "date"}, delivery_date={"type": "string", "format": "date"})
    result = extract(
        "Ordered on 4 April 2027. We will tell you when it ships.", dates | {"required": ["delivery_date"]}
    )
    assert result.data == {"order_date": "2027-04-04", "delivery_date": None}
    assert [problem.path for problem in result.validation_errors] == ["delivery_date"]


def test_a_postcode_stays_apart_from_the_date_beside_it():
    assert extract("Salem OR 97301 04/22/2025", "zip, date date").data == {"zip": "97301", "date": "2025-04-22"}


def test_a_full_name_is_split_between_the_fields_that_ask_for_its_parts():
    data = extract("Please register Ngozi Bergstrom for the course.", "first_name, last_name").data
    assert data == {"first_name": "Ngozi", "last_name": "Bergstrom"}


def test_equal_strings_in_different_roles_cite_their_own_places():
    result = extract("Carriage 18 has space for 18 bicycles.", "carriage, bicycles int")
    assert result.data == {"carriage": "18", "bicycles": 18}
    assert (cited(result, "carriage"), cited(result, "bicycles")) == ((9, 11), (26, 28))


def test_offsets_count_code_points_after_emoji_and_accents():
    text = "🚲🚲 Zoë's repair ticket RT-9052 is ready"
    result = extract(text, "ticket_number str")
    assert text[slice(*cited(result, "ticket_number"))] == result.data["ticket_number"] == "RT-9052"


def test_a_script_without_spaces_gives_the_right_value_or_none():
    assert extract("联系人是林海燕，邮箱暂缺。", "contact_person, email").data in (
        {"contact_person": "林海燕", "email": None},
        {"contact_person": None, "email": None},
    )


@pytest.mark.parametrize("before", [0, 150, 300])
def test_a_value_is_found_wherever_it_lies_in_a_long_text(before):
    text = f"{FILLER * before}\n\nThe new treasurer is Halima Osei.\n\n{FILLER * (300 - before)}"
    result = extract(text, "treasurer str")
    assert text[slice(*cited(result, "treasurer"))] == result.data["treasurer"] == "Halima Osei"


@pytest.mark.parametrize(
    ("text", "value"),
    [("The new treasurer is Halima Osei.", "Halima Osei"), ("Treasurer: Tom Reed Jr.", "Tom Reed Jr.")],
)
def test_a_value_keeps_the_point_of_an_abbreviation_but_not_of_a_sentence(text, value):
    assert extract(text, "treasurer str").data == {"treasurer": value}


def test_a_text_with_many_tokens_to_a_character_is_read():
    assert extract("Ada Byron stays in Rome " + "🎉😀" * 200, "guest, city").data == {
        "guest": "Ada Byron",
        "city": "Rome",
    }


def test_a_list_covers_the_whole_text():
    tags = [f"HF-{number}" for number in range(300, 390)]
    text = " ".join(f"Heifer {tag} was weighed today." for tag in tags)
    assert extract(text, "heifer_tags list").data == {"heifer_tags": tags}


def test_one_extractor_serves_many_threads():
    extractor, names = Extractor("name, city"), ["Ana Lopes", "Bo Nilsson", "Chidi Eze", "Dora Katz"]
    with ThreadPoolExecutor(4) as pool:
        found = pool.map(lambda name: extractor.extract(f"{name} lives in Porto.").data, names)
    assert list(found) == [{"name": name, "city": "Porto"} for name in names]


def test_a_ticket_is_read():
    text = "Since Tuesday my password is rejected. I use Firefox 140 on Windows 11. Write to zed@example.org."
    data = extract(text, "support_ticket").data
    assert (data["issue_category"], data["browser"], data["os"]) == ("login", "Firefox 140", "Windows 11")
    assert (data["customer_email"], data["account_id"]) == ("zed@example.org", None)


def test_a_job_is_read():
    text = (
        "Moor Cycles is hiring a part-time mechanic in Otley. Pay is £24,000 to £27,000. You need 2 years' experience."
    )
    data = extract(text, "job_description").data
    assert (data["company_name"], data["location"], data["employment_type"]) == ("Moor Cycles", "Otley", "part-time")
    assert (data["salary_min"], data["salary_max"], data["years_experience"]) == (24000, 27000, 2)


def test_a_contract_is_read():
    text = (
        "STORAGE AGREEMENT\n\nThis Agreement between Ebb Cold Stores Ltd and Rowan Dairy LLC is effective 3 May 2027 "
        "and runs for four years. It is governed by the laws of Ireland."
    )
    assert extract(text, "contract").data == {
        "title": "STORAGE AGREEMENT",
        "parties": ["Ebb Cold Stores Ltd", "Rowan Dairy LLC"],
        "effective_date": "2027-05-03",
        "term": "four years",
        "governing_law": "Ireland",
    }
