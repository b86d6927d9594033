"""The bodies of the routes for stored documents and profiles. Later releases may add to them, and change nothing."""

from __future__ import annotations

from datetime import datetime
from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field, NonNegativeInt

from fieldwright.errors import Problem
from fieldwright.schemas.field import FieldType
from fieldwright.server.shapes import Error, Part, Result, Strict, TextRequest
from fieldwright.server.store.records import Status
from fieldwright.values.mention import Scalar

LARGEST_INTEGER = 2**31 - 1
SCHEMA_ID = "^[0-9a-f]{16}$"

SchemaId = Annotated[
    str, Field(pattern=SCHEMA_ID, description="Shared by all schemas with the same field names and types.")
]
Number = Annotated[int, Field(ge=1, le=LARGEST_INTEGER)]
Spans = Annotated[
    dict[str, list[tuple[NonNegativeInt, NonNegativeInt]]],
    Field(description="For corrected values, keyed like `line_items[0].total`, their starts and ends in the text."),
]


class NamedText(TextRequest):
    name: str = Field("Text", description="What the queue calls it.")


class DocumentSummary(BaseModel):
    """A stored document, without its content."""

    id: str
    name: str
    status: Status
    version: int = Field(description="Grows with every change.")
    schema_name: str
    schema_id: SchemaId
    confidence: float | None = Field(description="That of the extraction.")
    corrected: bool
    validation_errors: list[Problem] = Field(description="The rules that the data breaks as it now stands.")
    error: Error | None = Field(description="Why the extraction failed.")
    created_at: datetime
    updated_at: datetime
    part: Part | None = Field(description="Its place in a file of several documents.")
    duplicate_of: str | None = Field(description="The id of an older document that it repeats.")


class FieldOutline(BaseModel):
    """A field of a schema, with references and unions resolved."""

    name: str
    path: str
    type: FieldType
    kind: str
    description: str
    choices: list[Scalar]
    children: list[FieldOutline]
    item: FieldOutline | None


class Document(DocumentSummary):
    """A stored document."""

    outline: list[FieldOutline]
    result: Result | None = Field(description="The extraction, which corrections never change.")
    data: dict[str, Any] | None = Field(description="The data with its corrections.")
    spans: Spans


class SchemaUse(BaseModel):
    schema_id: SchemaId
    schema_name: str
    counts: dict[Status, int]


class DocumentList(BaseModel):
    documents: list[DocumentSummary]
    total: int = Field(description="How many match, whatever the limit.")
    schemas: list[SchemaUse] = Field(description="How many documents the whole store has, by schema and status.")


class Edit(Strict):
    version: Number = Field(description="The version that this edit was made on.")
    data: dict[str, Any] | None = Field(None, description="The top-level fields to replace.")
    spans: Spans | None = None
    status: Literal["review", "approved", "queued"] = Field(
        "review", description="`queued` extracts a document without corrections again."
    )
    check_type: bool | None = Field(None, description="With `queued`, false extracts a document of another type.")


class Page(BaseModel):
    page: int
    words: list[tuple[int, int, float, float, float, float]] = Field(
        description="Start and end in the text, then left, top, right and bottom as fractions of the page."
    )


class Layout(BaseModel):
    text: str = Field(description="The text that evidence points into.")
    pages: list[Page] = Field(description="The pages that have a picture and words.")


class Words(Strict):
    path: str = Field(description="The field's path in the outline.", examples=["line_items[].total"])
    text: str = Field(max_length=100_000, examples=["1.408,60"])


class Value(BaseModel):
    value: Scalar


class Profile(BaseModel):
    """What was learned from the approved documents of one schema."""

    id: int
    schema_id: SchemaId
    schema_name: str
    documents: int
    unfound: int = Field(description="Approved values that are not in their documents, and so taught nothing.")
    f1_before: float = Field(description="With the shipped profile.")
    f1_after: float = Field(description="Cross-validated.")
    active: bool
    created_at: datetime


class ProfileList(BaseModel):
    profiles: list[Profile]


class LearnRequest(Strict):
    schema_id: SchemaId


class ProfileChoice(Strict):
    active: bool
