import pytest

from fieldwright.engines.reader.questions import menu, question
from fieldwright.schemas import load_schema


@pytest.mark.parametrize(
    ("name", "definition", "asked"),
    [
        ("checkInTime", {"type": "string"}, "What is the check in time?"),
        ("start", {"type": "string", "format": "date"}, "What is the start date?"),
        ("seats", {"type": "integer", "description": "Seats"}, "What number is the seats?"),
        ("is_paid", {"type": "boolean"}, "Is it true: is paid?"),
        ("tags", {"type": "array", "items": {"type": "string"}}, "What are all the tags?"),
        ("owner", {"type": "object", "properties": {"city": {"type": "string"}}}, "What is the owner city?"),
        ("unit", {"type": "string", "description": "Unit used. Default is kg."}, "What is the unit? Unit used"),
    ],
)
def test_a_field_becomes_a_question(name, definition, asked):
    assert question(load_schema({"type": "object", "properties": {name: definition}}).leaves[0]) == asked


def test_the_menu_knows_where_each_choice_stands():
    text, places = menu(["in_transit", 3, False])
    assert [text[start:end] for start, end in places] == ["in transit", "3", "no"]
