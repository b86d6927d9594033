import pytest

from fieldwright.schemas import load_schema

SCHEMA = load_schema(
    {
        "properties": {
            "id": {"type": "string", "pattern": "^(?=.*\\d)[A-Z\\d]+$"},
            "note": {"type": ["string", "null"]},
            "at": {"type": "string", "format": "time"},
            "day": {"type": "string", "format": "date"},
            "payer": {"type": "object", "properties": {"name": {}, "city": {}}, "required": ["name"]},
            "sizes": {"type": "array", "items": {"type": "integer", "minimum": 1}, "minItems": 1},
        },
        "required": ["id", "note"],
    }
)
BLANK = {"id": "A1", "note": None, "at": None, "day": None, "payer": {"name": None, "city": None}, "sizes": []}


@pytest.mark.parametrize(
    ("values", "problems"),
    [
        ({}, []),
        ({"at": "09:30"}, []),
        ({"id": None}, [("id", "missing_required")]),
        ({"id": "AB"}, [("id", "invalid_value")]),
        ({"day": "2025-02-30"}, [("day", "invalid_value")]),
        ({"payer": {"name": None, "city": "Linz"}}, [("payer.name", "missing_required")]),
        ({"sizes": [2, 0]}, [("sizes[1]", "invalid_value")]),
    ],
)
def test_what_was_not_found_counts_as_absent(values, problems):
    assert [(problem.path, problem.code) for problem in SCHEMA.validate(BLANK | values)] == problems


def test_an_old_draft_is_recognised_without_being_named():
    schema = load_schema({"properties": {"n": {"type": "number", "minimum": 0, "exclusiveMinimum": True}}})
    assert [problem.path for problem in schema.validate({"n": 0})] == ["n"]


@pytest.mark.parametrize(("pattern", "message"), [("^(a+)+$", "does not match"), ("^((?=a)a+)+$", "takes too long")])
def test_a_pattern_cannot_run_for_ever(pattern, message):
    [problem] = load_schema({"properties": {"code": {"pattern": pattern}}}).validate({"code": "a" * 60 + "!"})
    assert message in problem.message
