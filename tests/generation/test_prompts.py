import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fieldwright.formats import FORMATS
from fieldwright.formats.paths import spell
from fieldwright.generation.prompts import read_outline
from fieldwright.generation.prompts.hints import Hint, read_hint

LIBRARY = "a library with a name and a list of books, each with a title and a year"


def paths(prompt, format):
    return " ".join(spell(place) for place, _ in read_outline(prompt, format).shape.leaves())


@pytest.mark.parametrize(
    ("format", "prompt", "expected"),
    [
        (
            "toml",
            "TOML with car.make (string), car.doors[0].side and `car.sold`.",
            "car.make car.doors[*].side car.sold",
        ),
        ("json", "Layout:\n- car\n  - make: string\n  - wheels (list)\n    - size", "car.make car.wheels[*].size"),
        (
            "json",
            "1. The make field under car is a string.\n2. The city key inside car.plant is text.",
            "car.make car.plant.city",
        ),
        ("json", "The side field in each element of the doors list under car is a string.", "car.doors[*].side"),
        ("json", "The kw field inside car's engine object is a number.", "car.engine.kw"),
        ("json", "The 'kw' key is a number giving the power, located inside the engine object.", "engine.kw"),
        ("json", "The key 'paint' in 'car.body' lists the colour as a string.", "car.body.paint"),
        ("json", "The optional field in car.extra is a boolean.", "car.extra.optional"),
        ("json", "Give a list called doors. Each one has side and width.", "doors[*].side doors[*].width"),
        ("json", "Make a JSON array of 3 cars with make and model.", "[*].make [*].model"),
        (
            "toml",
            "It has a [car] table with make and year, and a [dealer] table with city.",
            "car.make car.year dealer.city",
        ),
        ("yaml", "Under `car`, give `make` and `doors` (a list).", "car.make car.doors[*]"),
        ("xml", "The root element is car, with a vin attribute and a make element.", "car.@vin car.make"),
        ("xml", "The side element in the first door of the doors list under car is text.", "car.doors.door[*].side"),
        ("csv", "Use the columns make, date of sale and unit.price", "make date of sale `unit.price`"),
        ("json", "The make field is a string, such as 'Fiat' or 'Kia'.", "make"),
        ("json", "Describe a car, including price, age and history.\n- car.make\n- car.year", "car.make car.year"),
        ("toml", "car.make (string), car.year (integer) and car.sold", "car.make car.year car.sold"),
        ("json", "make: string, year: int, doors: list of strings", "make year doors[*]"),
        ("csv", "make,model,year", "make model year"),
        ("json", "| Field | Type | Note |\n|---|---|---|\n| make | string | Who built it |", "make"),
        ("json", "Give car.make and car.year. Do not include car.vin.", "car.make car.year"),
        (
            "json",
            "interface Car { id: number; tags: string[]; doors?: { side: string }[] }",
            "id tags[*] doors[*].side",
        ),
        ("json", 'Return {"make": "<maker>", "doors": [{"side": ...}]}', "make doors[*].side"),
        ("json", 'The keys make and year. Data: {"maker": "Kia"}', "make year"),
        ("json", LIBRARY, "name books[*].title books[*].year"),
        ("xml", LIBRARY, "library.name library.books.book[*].title library.books.book[*].year"),
        ("json", "A user with first name, date of birth and a list of tags", "first_name date_of_birth tags[*]"),
        ("csv", "Staff with their last name and start date", "last name start date"),
        ("json", "A post with an author with a name and an email, and a title", "author.name author.email title"),
        ("json", "A firm with several teams, each of which has a name and a size", "teams[*].name teams[*].size"),
        (
            "json",
            "An order with a buyer (name, email) and items (sku, price)",
            "buyer.name buyer.email items[*].sku items[*].price",
        ),
        ("json", "A shirt with a size (small, large), a price in euros and a sold flag", "size price sold"),
        (
            "yaml",
            "A zoo has a name and a list of pens. Each pen has a size and a keeper.",
            "name pens[*].size pens[*].keeper",
        ),
        ("xml", "A list of countries, each with a code attribute and a name", "countries[*].@code countries[*].name"),
        ("json", "A task with a rank from 1 to 5 and a due date", "rank due_date"),
        ("json", "Generate 3 users with name and age", "[*].name [*].age"),
        ("json", "Tell me about cats, dogs and birds.", ""),
        ("json", "Save it as out.json, e.g. for example.com or ada@mail.example.", ""),
    ],
)
def test_reads_the_shape(format, prompt, expected):
    assert paths(prompt, format) == expected


@pytest.mark.parametrize(
    ("text", "hint"),
    [
        ("(int)", Hint({"type": "integer"})),
        ("gives the phone number, as a string", Hint({"type": "string"})),
        ("is the number of seats, as a four-digit integer", Hint({"type": "integer"})),
        ("is a string in YYYY-MM-DD form", Hint({"type": "string", "format": "date"})),
        (": list of booleans", Hint({"type": "boolean"}, is_list=True)),
        ("(low, medium or high)", Hint({"type": "string", "enum": ["low", "medium", "high"]})),
        ("is an integer between 1 and 5", Hint({"type": "integer", "minimum": 1, "maximum": 5})),
        ("is the maker or whoever sold it", Hint()),
    ],
)
def test_reads_types(text, hint):
    assert read_hint(text) == hint


def test_knows_when_it_guessed():
    assert read_outline("JSON with car.make and car.year", "json").is_explicit
    assert not read_outline("A car with make and year", "json").is_explicit


def test_keeps_facts_apart_from_instructions():
    outline = read_outline("Write JSON with the keys make and year.\n\nI sold my 2009 Fiat.", "json")
    assert outline.facts == "I sold my 2009 Fiat."


WORDS = "the each first a of in under with has list root field attribute and , . : = it two `a` a.b[0] b's steps step"
WORDS += " { } [ ] 3 books which is to (id,name)"


@settings(max_examples=300, derandomize=True, database=None, deadline=None)
@given(st.lists(st.sampled_from([*WORDS.split(), "\n- ", "\n  - ", "(list)"]), max_size=25), st.sampled_from(FORMATS))
def test_any_wording_gives_a_consistent_shape(words, format):
    shape = read_outline(" ".join(words), format).shape
    assert not any(node.item and node.members for _, node in shape.walk())
