"""The bodies of requests and answers. Later releases may add to them, and change nothing."""

from dataclasses import dataclass
from typing import Annotated, Any, Literal

from fastapi import Query, UploadFile
from pydantic import BaseModel, ConfigDict, Field

from fieldwright.documents.document import Evidence
from fieldwright.errors import Problem
from fieldwright.formats import Format
from fieldwright.models.usage import Usage

Offered = Annotated[
    str | list[str] | None,
    Field(
        description="One of `GET /schemas`, or several for each document to get the one that fits.",
        examples=["invoice"],
    ),
]


@dataclass
class Choices:
    """How to read a file."""

    pages: Annotated[str | None, Query(max_length=1000, description="Only these pages, such as `2-4,7`.")] = None
    check_type: Annotated[bool, Query(description="Refuse a document of a type that no schema is for.")] = True
    split: Annotated[bool, Query(description="Tell apart the documents in a file.")] = True


class Strict(BaseModel):
    """A misspelt key is refused, so that it cannot silently leave a default in force."""

    model_config = ConfigDict(extra="forbid")


class WithSchemas(Strict):
    schema_name: Offered = None
    inline: dict[str, Any] | str | None = Field(
        None,
        alias="schema",
        description="A JSON Schema, or shorthand such as `name, age int`, in place of `schema_name`.",
        examples=[None],
    )


class TextRequest(WithSchemas):
    """A text. With no schema, it is read as an invoice."""

    text: str = Field(examples=["Invoice 7719 from Thistledown Ltd, total £2,460.00, due 3 April 2025"])


class Upload(Strict):
    """A file. With no schema, it is read as an invoice."""

    file: UploadFile
    schema_name: Offered = None
    inline: str | None = Field(
        None, alias="schema", description="JSON Schema text or shorthand, in place of `schema_name`.", examples=[""]
    )


class FileRequest(Upload):
    password: str | None = Field(None, description="For a locked PDF.", examples=[""])


class GenerateRequest(WithSchemas):
    schema_name: str | None = Field(None, description="One of `GET /schemas`, to give the shape.", examples=[None])
    prompt: str = Field(examples=["Describe a person with person.name (string) and person.age (integer)."])
    format: Format
    require: list[str] = Field([], description="Paths that the document must have.", examples=[["person.name"]])
    source: str | None = Field(None, description="A text to take values from.", examples=[None])


class GradeRequest(Strict):
    response: str = Field(description="A document, or a reply with one in a code block.", examples=['{"name": "Ada"}'])
    format: Format
    require: list[str] = Field([], description="Paths that the document must have.", examples=[["name"]])
    rules: Literal["strict", "structeval"] = "strict"


class FieldResult(BaseModel):
    """How sure one value is, and where it came from."""

    confidence: float
    engine: str
    evidence: list[Evidence]


class Alternative(BaseModel):
    """A value that a field may have in place of the one given, or of null."""

    value: Any
    confidence: float
    evidence: list[Evidence]


class Part(BaseModel):
    """Which of a file's documents this is."""

    index: int
    count: int
    pages: list[int] | None
    attachment: str | None


class DocumentType(BaseModel):
    name: str
    confidence: float


class Result(BaseModel):
    """The data of one document, with evidence and a confidence for each value."""

    name: str = Field(alias="schema")
    data: dict[str, Any]
    confidence: float
    calibrated: bool
    fields: dict[str, FieldResult]
    alternatives: dict[str, list[Alternative]] = {}
    validation_errors: list[Problem]
    warnings: list[Problem]
    partial: bool
    usage: Usage
    part: Part | None = None
    document_type: DocumentType | None = None


class FlatResult(BaseModel):
    """Every field of the schema, beside these two."""

    model_config = ConfigDict(extra="allow")

    confidence: float
    validation_errors: list[Problem]


class SchemaNames(BaseModel):
    available_schemas: list[str]


class Health(BaseModel):
    status: Literal["ok"]


class Error(BaseModel):
    code: str = Field(description="Stable, for programs.")
    message: str = Field(description="The cause and the remedy, for people.")


class ErrorResponse(BaseModel):
    error: Error
