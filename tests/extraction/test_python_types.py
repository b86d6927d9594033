import io
import pickle
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import Annotated, Literal, NotRequired, TypedDict

import pytest
from pydantic import BaseModel, Field

from fieldwright import DocumentError, LimitError, Limits, SchemaError, UsageError, extract

EXAMPLES = Path(__file__).parents[2] / "examples"
PEOPLE = "Name    Age\nAda     36\nKarl    31"


class Booking(BaseModel):
    guest: str
    nights: int


@dataclass
class Parcel:
    tracking_number: str
    sent: date | None = None


class Person(TypedDict):
    name: str
    age: NotRequired[int]


class Team(TypedDict):
    team: str
    members: list[Person] | None


class Cat(BaseModel):
    kind: Literal["cat"]
    lives: int


class Dog(BaseModel):
    kind: Literal["dog"]
    breed: str


class Invoice(BaseModel):
    invoice_number: str


@pytest.mark.parametrize(
    ("text", "schema", "value"),
    [
        ("Tracking number: AB123456\nSent: 4 March 2025", Parcel, Parcel("AB123456", date(2025, 3, 4))),
        ("Name: Ada", Person, {"name": "Ada"}),
        (
            f"Team: Owls\n\n{PEOPLE}",
            Team,
            {"team": "Owls", "members": [{"name": "Ada", "age": 36}, {"name": "Karl", "age": 31}]},
        ),
        (PEOPLE, list[Person], [{"name": "Ada", "age": 36}, {"name": "Karl", "age": 31}]),
        ("Thank you.", list[Booking], []),
        ("Guest: Ada Byron\nNights: 3", Parcel | Booking, Booking(guest="Ada Byron", nights=3)),
        ("Tracking number: AB123456", Booking | Parcel, Parcel("AB123456")),
        ("Breed: Collie", Annotated[Cat | Dog, Field(discriminator="kind")], Dog(kind="dog", breed="Collie")),
        ("Lives: 9", Dog | Cat | None, Cat(kind="cat", lives=9)),
        ("Thank you.", Booking | None, None),
    ],
)
def test_the_value_has_the_type_that_was_asked_for(text, schema, value):
    result = extract(text, schema, reader=False)
    assert result.validation_errors == []
    assert result.value == pickle.loads(pickle.dumps(result)).value == value


def test_a_list_of_documents_has_an_item_for_each():
    result = extract(EXAMPLES / "inbox" / "bundle.pdf", list[Invoice])
    assert [each.invoice_number for each in result.value] == ["0037519", "TP-2291", "TP-2304"]
    assert result.fields["items[1].invoice_number"].evidence[0].text == "TP-2291"


def test_a_dataclass_may_reject_its_values():
    @dataclass
    class Stay:
        nights: int

        def __post_init__(self):
            if self.nights > 2:
                raise ValueError("too long")

    assert "too long" in extract("Nights: 3", Stay, reader=False).validation_errors[0].message


@pytest.mark.parametrize("schema", [int, int | str, list[io.BytesIO], Literal["a", "b"]])
def test_other_types_are_refused(schema):
    with pytest.raises(SchemaError):
        extract("Nights: 3", schema)


def test_a_binary_file_is_read_and_left_open():
    with (EXAMPLES / "invoice.pdf").open("rb") as file:
        result = extract(file, "invoice")
        assert (result.data["total_amount"], result.source) == (3836.4, file.name)
        with pytest.raises(DocumentError, match="seek"):
            extract(file, "invoice")
    with pytest.raises(DocumentError, match="closed"):
        extract(file, "invoice")
    with pytest.raises(UsageError, match="'rb'"):
        extract(io.StringIO("Total 5"), "invoice")
    with pytest.raises(LimitError):
        extract(io.BytesIO(b"Total 5.00"), "invoice", limits=Limits(max_bytes=5))
