"""The bodies of the routes for stored documents and profiles. Later releases may add to them, and change nothing."""

from __future__ import annotations

from datetime import datetime
from typing import Annotated, Any, Literal
from uuid import UUID

from pydantic import AfterValidator, BaseModel, Field, NonNegativeInt

from fieldwright.errors import Problem
from fieldwright.schemas.field import FieldType
from fieldwright.server.form import Action
from fieldwright.server.shapes import Error, Part, Result, Strict, TextRequest
from fieldwright.server.store.records import Reason, Status
from fieldwright.server.store.thresholds import LEAST_PERCENT
from fieldwright.values.mention import Scalar

LARGEST_INTEGER = 2**31 - 1
SCHEMA_ID = "^[0-9a-f]{16}$"

SchemaId = Annotated[
    str, Field(pattern=SCHEMA_ID, description="Shared by all schemas with the same field names and types.")
]
Number = Annotated[int, Field(ge=1, le=LARGEST_INTEGER)]
Span = tuple[NonNegativeInt, NonNegativeInt]
RowId = Annotated[int, Field(ge=0, lt=2**53, strict=True)]
Spans = Annotated[
    dict[str, list[Span]],
    Field(description="For corrected values, keyed like `line_items[0].total`, their starts and ends in the text."),
]


def _as_name(name: str) -> str:
    """It stands in a URL's path."""
    if not name.isprintable() or "/" in name or not any(map(str.isalnum, name)):
        raise ValueError("write a name with a letter or digit in it, and no slash")
    return name.strip()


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
    approved_unread: bool = Field(description="Whether a threshold approved it, and no person.")
    key_values: dict[str, str] = Field(description="A few values by which to know it, as text.")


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


class Node(BaseModel):
    """An object with `fields`, a list with `rows`, or a `value`. One that is absent is empty."""

    fields: dict[str, Node] | None = None
    rows: list[Node] | None = None
    value: Scalar | None = None
    spans: list[Span] | None = None
    id: RowId | None = Field(None, description="Of a row. That of an extracted row is its index in `result`.")
    removed: bool = False


class Document(DocumentSummary):
    """A stored document."""

    outline: list[FieldOutline]
    result: Result | None = Field(description="The extraction, which corrections never change.")
    result_version: int = Field(description="The version that brought this extraction.")
    data: dict[str, Any] | None = Field(description="The data with its corrections.")
    spans: Spans
    form: Node | None = Field(description="The same data with ids for its rows, and with those that were removed.")


class SchemaUse(BaseModel):
    schema_id: SchemaId
    schema_name: str
    label: str = Field(description="Tells it from other schemas of that name, or without one.")
    counts: dict[Status, int]


class DocumentList(BaseModel):
    documents: list[DocumentSummary]
    total: int = Field(description="How many match, whatever the limit.")
    counts: dict[Status, int] = Field(description="How many match in each state, whatever `status` asks for.")
    schemas: list[SchemaUse] = Field(description="How many documents the whole store has, by schema and status.")


class Change(Strict):
    """Set a value, or add, remove or restore a row. Sending it twice does no harm."""

    action: Action = "set"
    keys: tuple[RowId | str, ...] = Field(
        min_length=1, description="Names and row ids. A new row's id is yours to choose.", examples=[["total_amount"]]
    )
    was: Scalar | None = Field(None, description="The value that you saw. If it is now a third one, you get 409.")
    value: Scalar | None = None
    spans: list[Span] | None = None
    before: RowId | None = Field(None, description="The row to add one above. With none, it comes last.")


class Edit(Strict):
    version: Number = Field(description="The version that this edit was made on. Only `changes` allow an older one.")
    changes: list[Change] | None = Field(None, max_length=1000, description="In place of `data` and `spans`.")
    data: dict[str, Any] | None = Field(None, description="The top-level fields to replace.")
    spans: Spans | None = None
    status: Literal["review", "approved", "queued"] = Field(
        "review", description="`queued` extracts a document without corrections again."
    )
    check_type: bool | None = Field(None, description="With `queued`, false extracts a document of another type.")
    schema_name: str | None = Field(None, description="With `queued`, the schema to change to.")
    password: str | None = Field(None, description="With `queued`, unlocks a PDF. It is not stored.")
    discard_corrections: bool = Field(False, description="With `queued`, go on even if that loses a reviewer's work.")


class BulkRequest(Strict):
    action: Literal["approve", "extract", "delete"]
    documents: dict[UUID, Number] = Field(max_length=1000, description="Each id, with the version that you saw.")
    schema_name: str | None = Field(None, description="With `extract`, the schema to change to.")
    discard_corrections: bool = Field(False, description="With `extract`, take corrected and approved ones too.")


class BulkOutcome(BaseModel):
    done: int
    skipped: dict[str, Reason] = Field(description="Each id that was left as it is, and why.")


class ThresholdStep(BaseModel):
    confidence: float
    above: int = Field(description="How many it would approve unread.")
    reviewed: int = Field(description="How many of those a person has approved or corrected.")
    corrected: int = Field(description="How many of those needed a correction.")


class Threshold(BaseModel):
    confidence: float | None
    documents: int = Field(description="How many extracted documents the steps are counted on.")
    steps: list[ThresholdStep]


class ThresholdChoice(Strict):
    confidence: float | None = Field(ge=LEAST_PERCENT / 100, le=1, description="With null, none is approved unread.")
    approve_waiting: bool = Field(False, description="Also approve those that already wait for review.")


class Approvals(BaseModel):
    approved: int


class WrittenSchema(Strict):
    inline: dict[str, Any] | Annotated[str, Field(min_length=1)] = Field(
        alias="schema", description="A JSON Schema, or shorthand.", examples=["tenant name, rent amount"]
    )


class NewSchema(WrittenSchema):
    name: Annotated[str, Field(min_length=1, max_length=60, examples=["Lease"]), AfterValidator(_as_name)]


class SchemaEdit(NewSchema):
    version: Number


class SchemaShown(BaseModel):
    name: str
    schema_id: SchemaId
    definition: dict[str, Any] = Field(alias="schema")
    version: int | None = Field(description="Only a saved schema has one, and can be edited.")


class PreviewRequest(WrittenSchema):
    document: UUID | None = None


class Preview(BaseModel):
    definition: dict[str, Any] = Field(alias="schema", description="As JSON Schema.")
    outline: list[FieldOutline]
    data: dict[str, Any] | None


class Neighbour(BaseModel):
    id: str
    name: str
    status: Status
    version: int
    corrected: bool
    part: Part | None


class Neighbours(BaseModel):
    before: list[Neighbour]
    after: list[Neighbour]


class Regrouping(Strict):
    version: Number
    discard_corrections: bool = Field(False, description="Go on even if that loses corrections or an approval.")


class Split(Regrouping):
    page: Number = Field(description="The first page of the new document, as the file counts.")


class Merge(Regrouping):
    other: UUID
    other_version: Number


class Page(BaseModel):
    page: int
    words: list[tuple[int, int, float, float, float, float]] = Field(
        description="Start and end in the text, then left, top, right and bottom as fractions of the page."
    )


class Layout(BaseModel):
    text: str = Field(description="The text that evidence points into.")
    pages: list[Page] = Field(description="The pages that have a picture and words.")
    page_numbers: list[int] = Field([], description="Its pages that have text.")
    file_page_numbers: list[int] = Field([], description="Those of its whole file.")


class Words(Strict):
    path: str = Field(description="The field's path in the outline.", examples=["line_items[].total"])
    text: str = Field(max_length=100_000, examples=["1.408,60"])
    span: Span | None = Field(None, description="Where the words stand, to read the whole value that they are part of.")


class Value(BaseModel):
    value: Scalar
    span: list[int] | None = Field(None, description="The start and end of the value that the words were part of.")


class Profile(BaseModel):
    """What was learned from the approved documents of one schema."""

    id: int
    schema_id: SchemaId
    schema_name: str
    documents: int
    unfound: int = Field(description="Approved values that are not in their documents, and so taught nothing.")
    f1_before: float = Field(description="With the profile that was in use.")
    f1_after: float = Field(description="Cross-validated.")
    is_better: bool = Field(description="Whether it mends errors and does no harm. Only then is it put to use.")
    active: bool
    created_at: datetime


class ProfileList(BaseModel):
    profiles: list[Profile]
    learning: SchemaId | None = Field(description="The schema that this server is learning just now.")
    failures: dict[str, str] = Field(description="By `schema_id`, why the last attempt to learn failed.")


class Unfound(BaseModel):
    """An approved value that is not in its document."""

    document_id: str
    document_name: str
    field: str
    value: Any


class LearnRequest(Strict):
    schema_id: SchemaId


class ProfileChoice(Strict):
    active: bool
