import pytest

from fieldwright.engines.reader.questions import choices_of, question_of
from fieldwright.models.reader.prompts import Question
from fieldwright.schemas import load_schema


@pytest.mark.parametrize(
    ("name", "definition", "asked"),
    [
        ("checkInTime", {"type": "string"}, Question("check in time?")),
        ("start", {"type": "string", "format": "date"}, Question("what date start?")),
        ("seats", {"type": "integer", "description": "Seats"}, Question("how much seats?")),
        ("is_paid", {"type": "boolean"}, Question("is paid?", ("yes", "no"))),
        ("state", {"enum": ["in_transit", "lost"]}, Question("state?", ("in transit", "lost"))),
        ("tags", {"type": "array", "items": {"type": "string"}}, Question("all tags?", is_list=True)),
        ("owner", {"type": "object", "properties": {"city": {"type": "string"}}}, Question("owner city?")),
        ("unit", {"type": "string", "description": "Unit used. Default is kg."}, Question("unit? Unit used")),
    ],
)
def test_a_field_becomes_a_question(name, definition, asked):
    (field,) = load_schema({"type": "object", "properties": {name: definition}}).leaves
    assert question_of(field, choices_of(field)) == asked
