import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fieldwright.formats import FORMATS
from fieldwright.formats.paths import spell
from fieldwright.generation.prompts import read_outline
from fieldwright.generation.prompts.hints import Hint, read_hint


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


@settings(max_examples=300, derandomize=True, database=None, deadline=None)
@given(st.lists(st.sampled_from([*WORDS.split(), "\n- ", "\n  - ", "(list)"]), max_size=25), st.sampled_from(FORMATS))
def test_any_wording_gives_a_consistent_shape(words, format):
    shape = read_outline(" ".join(words), format).shape
    assert not any(node.item and node.members for _, node in shape.walk())
