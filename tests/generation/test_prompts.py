import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fieldwright import FieldwrightError, UsageError, generate
from fieldwright.formats import FORMATS
from fieldwright.generation.prompts import read_outline
from fieldwright.generation.prompts.hints import Hint, read_hint

LIBRARY = "a library with a name and a list of books, each with a title and a year"


def paths(prompt, format):
    found = (re.sub(r"\[\d+\]", "[*]", path) for path in generate(prompt, format, reader=False).origins)
    return " ".join(dict.fromkeys(path.removeprefix("[*].") if format == "csv" else path for path in found))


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
        (
            "json",
            "interface Car { id: number; tags: string[]; doors?: { side: string }[] }",
            "id tags[*] doors[*].side",
        ),
        ("json", 'Return {"make": "<maker>", "doors": [{"side": ...}]}', "make doors[*].side"),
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
        (
            "xml",
            "A list of countries, each with a code attribute and a name",
            "countries.country[*].@code countries.country[*].name",
        ),
        ("json", "A task with a rank from 1 to 5 and a due date", "rank due_date"),
        ("json", "Generate 3 users w/ name and age", "[*].name [*].age"),
        ("json", "The hours field under shop is a string giving the times from Monday to Friday.", "shop.hours"),
        ("json", "The contact node under shop must include an email field, as a string.", "shop.contact.email"),
        ("xml", "XML with shop.tills[0].number (integer)", "shop.tills[*].number"),
        ("json", "A shop with a name, a list of brands and a phone number", "name brands[*] phone_number"),
        ("xml", "Root element car, with a vin attribute and make and year children", "car.@vin car.make car.year"),
        ("json", "For each car, the doors list must include a side field, as a string.", "car[*].doors[*].side"),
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


PEOPLE = [{"name": "Ana", "age": 31}, {"name": "Ben", "age": 45}]


@pytest.mark.parametrize(
    ("format", "prompt", "data"),
    [
        (
            "json",
            "Turn this into JSON: Ottilie is 34 and lives in Ghent",
            {"name": "Ottilie", "age": 34, "city": "Ghent"},
        ),
        (
            "toml",
            "database host is db.internal, database port is 5432",
            {"database": {"host": "db.internal", "port": 5432}},
        ),
        ("json", "name: Foo\nversion: 1.10\ntags: a, b", {"name": "Foo", "version": "1.10", "tags": ["a", "b"]}),
        (
            "yaml",
            "host localhost, timeout 30 seconds, verbose off",
            {"host": "localhost", "timeout": "30 seconds", "verbose": False},
        ),
        ("yaml", "Under web put port 80; under log put level info", {"web": {"port": 80}, "log": {"level": "info"}}),
        (
            "json",
            "A product called Trail Mug, in stock, colours red and blue",
            {"name": "Trail Mug", "in_stock": True, "colours": ["red", "blue"]},
        ),
        ("json", "Ana is 31. Ben is 45. JSON please.", PEOPLE),
        ("json", "Pressure is 30", {"pressure": 30}),
        ("toml", "Set cache_mode to lazy", {"cache_mode": "lazy"}),
        ("toml", "config.toml with port 80 and retries 3", {"port": 80, "retries": 3}),
        ("json", "name kiln, BSD licence", {"name": "kiln", "licence": "BSD"}),
        ("json", "Map the codes to names: NL is Netherlands, PT is Portugal", {"NL": "Netherlands", "PT": "Portugal"}),
        ("json", "Write our soup recipe as JSON. It serves 6.", {"name": "soup", "serves": 6}),
        (
            "json",
            'A poem titled "Bees" by Ana Costa, dated 2024-05-02',
            {"title": "Bees", "author": "Ana Costa", "date": "2024-05-02"},
        ),
        (
            "csv",
            "Results: the Owls won 3 and drew 1, the Foxes won 2 and drew 4",
            [{"name": "Owls", "won": "3", "drew": "1"}, {"name": "Foxes", "won": "2", "drew": "4"}],
        ),
        ("json", "The temperature in Oslo is -3", {"temperature": -3, "location": "Oslo"}),
        ("json", "I have 2 dogs and 1 cat", {"dogs": 2, "cat": 1}),
        ("json", "zone: Europe/Paris, date: 12/03/2025", {"zone": "Europe/Paris", "date": "12/03/2025"}),
        ("json", "An array of the colours red, green and blue", ["red", "green", "blue"]),
        ("yaml", "dev uses port 3000 and prod uses port 80", {"dev": {"port": 3000}, "prod": {"port": 80}}),
        ("yaml", "The host is a.example on port 587", {"host": "a.example", "port": 587}),
        ("xml", "XML for a hotel called Ritz with 42 rooms", {"hotel": {"name": "Ritz", "rooms": "42"}}),
        ("csv", "Scores: Ali 14, Bea 17", [{"name": "Ali", "score": "14"}, {"name": "Bea", "score": "17"}]),
        ("json", "Turn these rows into JSON:\nname, age\nAna, 31\nBen, 45", PEOPLE),
        ("json", "Make it JSON\n| name | age |\n|--|--|\n| Ana | 31 |\n| Ben | 45 |", PEOPLE),
        ("json", "JSON with the keys name and age: Ben 45, Ana 31. Sort them by age.", PEOPLE),
        ("json", "Ana is 31. Use the keys name, age and email.", {"name": "Ana", "age": 31, "email": None}),
        (
            "csv",
            "A rota with day and person\nMonday - Al\nFriday - Bo",
            [{"day": "Monday", "person": "Al"}, {"day": "Friday", "person": "Bo"}],
        ),
        ("yaml", "A shopping list: milk, eggs, brown bread", ["milk", "eggs", "brown bread"]),
        ("json", "Make JSON of {name: Ada, pets: [cat, dog]}", {"name": "Ada", "pets": ["cat", "dog"]}),
        (
            "xml",
            'XML with root car, attribute vin="X1" and a year element with the value 2019',
            {"car": {"@vin": "X1", "year": "2019"}},
        ),
        (
            "xml",
            'An RSS feed titled "Notes" with two items: "Roses" and "Bulbs"',
            {
                "rss": {
                    "@version": "2.0",
                    "channel": {"title": "Notes", "item": [{"title": "Roses"}, {"title": "Bulbs"}]},
                }
            },
        ),
    ],
)
def test_keeps_the_facts(format, prompt, data):
    assert generate(prompt, format, reader=False).data == data


@pytest.mark.parametrize(
    ("prompt", "quoted"),
    [
        ("Bob is not a manager", "Bob is not a manager"),
        ("The port is 80 unless it is taken", "unless it is taken"),
        ("Ship it to 14 Elm Street", "Ship it"),
        ("Leeds beat Derby 3-1 on Saturday", "3-1"),
        ("The hours field under shop is a string that is always 'late'", "late"),
        ("Flight BA117 departs London at 08:25 and arrives in New York at 11:10", "arrives"),
        ("Ana and Ben are 30", "Ana|Ben"),
        ("A pizza with ham and olives", "olives"),
        (
            "The make field under car is a string. The kw field is required in the engine object under car, and "
            "is a number. The oil field under engine is a string.",
            "engine object under car",
        ),
        ("Alpha uses a.example, beta uses b.example", "Alpha uses"),
        ("A sample newsletter with 3 short articles", "3 short articles"),
        ("Tide report as JSON: at Dover it's 4 metres with 20% cloud and some fog", "at Dover"),
        ("vercel.json with output directory public and build command make", "output directory"),
        ("port 80, and a comment above it", "comment"),
        ("Write a Kubernetes manifest with name web", "Kubernetes"),
        ("3 fake users with name and age. Half of them should be retired.", "Half of them"),
    ],
)
def test_quotes_what_it_does_not_understand(prompt, quoted):
    with pytest.raises(UsageError, match=f"(?s){quoted}.*--require or --schema.*--model") as raised:
        generate(prompt, "json", reader=False)
    assert raised.value.code == "not_understood"


@pytest.mark.parametrize("prompt", ["5 fake German customers with name", "The 8 planets as a list with name and mass"])
def test_samples_do_not_stand_in_for_knowledge(prompt):
    with pytest.raises(UsageError, match="--model"):
        generate(f"Write {prompt}", "json", reader=False)


def test_values_keep_their_written_form():
    made = generate("python 3.10, version 2.0, zip 02134, price 19.90, retries 3, wait_for 30s", "json", reader=False)
    assert [*made.data.values()] == ["3.10", "2.0", "02134", 19.9, 3, "30s"]


@pytest.mark.parametrize(
    ("format", "prompt", "text"),
    [
        ("csv", "A semicolon-separated CSV with columns name, age: Tom 41, Lena 29", "name;age\nTom;41\nLena;29\n"),
        ("csv", 'Convert to CSV with tabs, no header: [{"a": 1, "b": "x"}]', "1\tx\n"),
        ("json", "Minified JSON with camelCase keys: user id 17", '{"userId":17}\n'),
        ("csv", "Only the CSV header with city and country", "city,country\n"),
        ("csv", 'Make it a CSV and sort it by n:\n[{"n": 2}, {"n": 1}]', "n\n1\n2\n"),
    ],
)
def test_meets_wishes_about_the_writing(format, prompt, text):
    assert generate(prompt, format, reader=False).text == text


def test_a_sample_in_a_unit_of_time_is_a_number():
    rows = generate("2 fake walks with name and walking time in minutes", "json", reader=False).data
    assert [type(row["walking_time"]) for row in rows] == [int, int]


def test_refuses_a_wish_that_it_cannot_meet():
    with pytest.raises(UsageError, match="indent"):
        generate("YAML with port 80, indented with 4 spaces", "yaml", reader=False)


def test_the_count_and_every_field_of_fake_records_are_kept():
    rows = generate("5 fake customers with id, full name, email and role set to admin", "csv").data
    assert [list(row) for row in rows] == [["id", "full name", "email", "role"]] * 5
    assert [(row["id"], row["role"]) for row in rows] == [(number, "admin") for number in range(1, 6)]


WORDS = "the each first a of in under with has list root field attribute and , . : = it two `a` a.b[0] b's steps step"
WORDS += " { } [ ] books which is to (id,name) name port called JSON for ; lives rows [t] <e>"
VALUES = ["Zelda", "7351", "x@y.example"]


@settings(max_examples=100, derandomize=True, database=None, deadline=None)
@given(
    st.lists(st.sampled_from([*WORDS.split(), *VALUES * 4, "\n", "\n- ", "\n  - ", "(list)"]), max_size=14),
    st.sampled_from(FORMATS),
)
def test_any_wording_keeps_its_values_or_is_refused(words, format):
    prompt = " ".join(["Write", *words])
    try:
        made = generate(prompt, format, reader=False)
    except FieldwrightError:
        return
    is_count = len(made.origins) >= 7351
    assert all(value.lower() in made.text.lower() or is_count for value in VALUES if value in words)
