"""Checked by mypy in CI, and never run."""

from dataclasses import dataclass
from io import BytesIO
from typing import Any, BinaryIO, TypedDict, assert_type

from pydantic import BaseModel

from fieldwright import Extractor, Result, extract, extract_all


class Booking(BaseModel):
    guest: str


@dataclass
class Parcel:
    weight: float


class Film(TypedDict):
    title: str


async def usage(text: str, file: BinaryIO, name: str, schema: dict[str, Any]) -> None:
    assert_type(extract(text, Booking), Result[Booking])
    assert_type(extract(text, Booking).value, Booking)
    assert_type(extract(file, Parcel).value, Parcel)
    assert_type(extract(BytesIO(), Film).value, Film)
    assert_type(extract(text, list[Booking]).value, list[Booking])
    assert_type(extract(text, Booking | Parcel).value, Booking | Parcel)
    assert_type(extract(text, Booking | None).value, Booking | None)
    assert_type(extract_all(text, Booking)[0].value, Booking)
    assert_type(extract(text, "invoice").value, Any)
    assert_type(extract(text, "name, age int").value, Any)
    assert_type(extract(text, name).value, Any)
    assert_type(extract(text, schema).value, Any)
    assert_type(extract(text, {"type": "object"}).value, Any)
    assert_type(extract(text, ["invoice", Booking]).value, Any)
    assert_type(Extractor("invoice").extract(text).value, Any)
    extractor = Extractor(Booking)
    assert_type((await extractor.extract_async(text)).value, Booking)
    assert_type([result.value for result in extractor.extract_many([text])], list[Booking])
    assert_type([result.value async for result in extractor.extract_many_async([text])], list[Booking])
