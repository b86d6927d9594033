"""What the store takes and gives."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

from fieldwright.errors import FieldwrightError
from fieldwright.server.schemas import NamedSchema

Status = Literal["queued", "running", "review", "approved", "failed"]
Reason = Literal["changed", "deleted", "corrected", "approved", "unextracted"]
Json = dict[str, Any]


@dataclass(frozen=True, slots=True)
class Options:
    """How to extract a file. They are stored under these names."""

    offered: tuple[NamedSchema, ...] = ()
    """The schemas to choose among, if there are several."""
    pages: str | None = None
    check_type: bool = True
    split: bool = True


@dataclass(frozen=True, slots=True)
class Extracted:
    """One document that was found in a file."""

    schema: NamedSchema
    result: Json
    layout: str
    pages: str | None = None
    """Its own pages, unless it is the whole file."""
    identity: Sequence[str] = ()


@dataclass(frozen=True, slots=True)
class Summary:
    """A document without its content."""

    id: str
    name: str
    status: Status
    version: int
    schema_name: str
    schema_id: str
    confidence: float | None
    corrected: bool
    validation_errors: list[Json]
    error: Json | None
    created_at: str
    updated_at: str
    part: Json | None
    duplicate_of: str | None
    approved_unread: bool
    key_values: dict[str, str]


@dataclass(frozen=True, slots=True)
class Stored:
    """A document with its extraction, and its data as corrected."""

    summary: Summary
    schema: NamedSchema
    result: Json | None
    result_version: int
    """The version that brought this extraction."""
    data: Json | None
    spans: Json
    form: Json | None
    """None until it is first edited."""
    options: Options
    file_id: str
    file_digest: str | None


@dataclass(frozen=True, slots=True)
class Review:
    """A reviewer's verdict. `corrections` is the whole of the data, or None where the extraction stands."""

    status: Status
    corrections: Json | None
    spans: Json
    validation_errors: list[Json]
    identity: Sequence[str] = ()
    form: Json | None = None


@dataclass(frozen=True, slots=True)
class Approved:
    """A document with data that a reviewer vouches for."""

    id: str
    name: str
    schema: NamedSchema
    source: str | bytes
    data: Json
    pages: str | None
    text: str | None
    """That of its own pages, unless it is the whole file."""


@dataclass(frozen=True, slots=True)
class SchemaUse:
    """How many documents of one schema there are in each state."""

    schema_id: str
    schema_name: str
    label: str
    counts: dict[Status, int]


@dataclass(frozen=True, slots=True)
class Lesson:
    """What learning gave."""

    content: bytes
    documents: int
    unfound: Sequence[tuple[str, str, Any]]
    """Each value that is not in its document: the document's id, the field and the value."""
    f1_before: float
    f1_after: float
    is_better: bool


@dataclass(frozen=True, slots=True)
class ProfileSummary:
    """A learned profile without its weights."""

    id: int
    schema_id: str
    schema_name: str
    documents: int
    unfound: int
    f1_before: float
    f1_after: float
    is_better: bool
    active: bool
    created_at: str


def stale() -> FieldwrightError:
    return FieldwrightError(
        "The document was changed after you opened it. Load it again, and repeat your edit.", "edit_conflict"
    )


def missing(what: str) -> FieldwrightError:
    return FieldwrightError(f"There is no such {what}. It may have been deleted.", "not_found")
