from datetime import timedelta
from decimal import Decimal

import pytest
from pydantic import AwareDatetime, BaseModel, Field, HttpUrl, field_validator, model_validator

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


def test_a_fault_inside_an_optional_model_is_reported_on_its_own_field():
    class Room(BaseModel):
        name: str
        beds: int | None = Field(None, le=4)

    class Booking(BaseModel):
        rooms: list[Room] | None = None

    too_many, missing = sorted(
        load_schema(Booking).validate({"rooms": [{"name": None, "beds": 9}]}), key=lambda problem: problem.path
    )
    assert (too_many.path, "maximum of 4" in too_many.message) == ("rooms[0].beds", True)
    assert (missing.path, missing.code) == ("rooms[0].name", "missing_required")


def test_a_value_that_fits_no_alternative_of_its_type_is_reported_once():
    either = {"oneOf": [{"type": "integer", "maximum": 1}, {"type": "integer", "minimum": 9}]}
    assert [problem.path for problem in load_schema({"properties": {"n": either}}).validate({"n": 5})] == ["n"]


def test_an_iso_duration_is_reported_as_beyond_extraction():
    class Lease(BaseModel):
        term: timedelta | None

    [note] = load_schema(Lease).notes
    assert (note.path, note.code, "x-kind" in note.message) == ("term", "unsupported_keyword", True)


def test_choices_of_several_types_fit_the_built_class():
    assert load_schema({"properties": {"size": {"enum": ["small", 3]}}}).instance({"size": 3}).size == 3


@pytest.mark.parametrize("name", ["2024", "01"])
def test_a_property_named_by_a_number_is_no_list_index(name):
    schema = load_schema({"properties": {"rows": {"items": {"properties": {name: {"maximum": 1}}}}}})
    assert [problem.path for problem in schema.validate({"rows": [{name: 2}]})] == [f"rows[0].{name}"]


class Stay(BaseModel):
    guest: str
    site: HttpUrl | None = None
    at: AwareDatetime | None = None
    nights: int | None = None
    rooms: list[HttpUrl | int] = []

    @field_validator("nights")
    @classmethod
    def is_short(cls, nights):
        if nights > 30:
            raise ValueError("a stay lasts 30 nights at most")
        return nights

    @model_validator(mode="after")
    def is_welcome(self):
        if self.guest == "Mallory":
            raise ValueError("barred")
        return self


@pytest.mark.parametrize("guest", ["Ada", None])
def test_what_the_class_rejects_is_reported_even_if_a_required_value_is_missing(guest):
    data = {"guest": guest, "site": "www.example.com", "at": "2025-03-04T10:00:00", "nights": 45, "rooms": [1, "x"]}
    problems = {problem.path: problem for problem in load_schema(Stay).validate(data)}
    assert set(problems) - {"guest"} == {"site", "at", "nights", "rooms[1]"}
    assert problems["nights"].message == "45 is rejected: a stay lasts 30 nights at most."


def test_a_model_validator_rejects_the_record():
    assert [(each.path, each.code) for each in load_schema(Stay).validate({"guest": "Mallory"})] == [
        (None, "invalid_value")
    ]


def test_a_validator_that_needs_a_missing_value_hides_no_other():
    class Term(BaseModel):
        first: int
        last: int
        site: HttpUrl = Field(alias="Site")

        @field_validator("last")
        @classmethod
        def follows(cls, last, info):
            return max(last, info.data["first"])

    problems = load_schema(Term).validate({"first": None, "last": 3, "Site": "example"})
    assert {problem.path for problem in problems} == {"first", None, "Site"}


def test_a_union_with_text_is_filled_as_text_but_a_decimal_is_a_number():
    class Part(BaseModel):
        code: int | str | None
        weight: Decimal | None

    assert [(field.type, field.number_type) for field in load_schema(Part).fields] == [
        ("string", "integer"),
        ("number", None),
    ]


def test_a_check_passes_over_text_in_a_union():
    schema = load_schema({"properties": {"n": {"type": ["integer", "string"]}}, "x-checks": ["n * 2 < 5"]})
    assert [len(schema.failed_checks({"n": n})) for n in (1, 3, "AB")] == [0, 1, 0]
