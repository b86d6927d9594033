"""The tables as they are today. Every later release must open them, so each change here needs a migration."""

from datetime import UTC, datetime
from typing import Any

from sqlalchemy import (
    JSON,
    Boolean,
    Column,
    DateTime,
    Double,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Row,
    String,
    Table,
    Text,
    case,
    false,
    true,
)

from fieldwright.server.schemas import NamedSchema
from fieldwright.server.store.records import Json, Options

AnyRow = Row[*tuple[Any, ...]]

metadata = MetaData(naming_convention={"pk": "pk_%(table_name)s", "fk": "fk_%(table_name)s_%(column_0_name)s"})

# Not JSONB, which reorders keys and refuses the NUL character.
_JSON = JSON(none_as_null=True)
_LONGEST_LABEL = 255

documents = Table(
    "documents",
    metadata,
    Column("id", String(36), primary_key=True),
    Column("name", Text, nullable=False),
    Column("status", String(16), nullable=False),
    Column("version", Integer, nullable=False),
    Column("schema_id", String(64), nullable=False),
    Column("schema_name", Text, nullable=False),
    Column("confidence", Double),
    Column("created_at", DateTime, nullable=False),
    Column("updated_at", DateTime, nullable=False),
    Column("error", _JSON),
    Column("validation_errors", _JSON, nullable=False),
    Column("corrections", _JSON),
    Column("spans", _JSON, nullable=False),
    Column("result", _JSON),
    Column("part", _JSON),
    # What reviewers edit. `corrections` and `spans` are derived from it.
    Column("form", _JSON),
    Column("result_version", Integer, nullable=False, server_default="0"),
    Column("approved_unread", Boolean, nullable=False, server_default=false()),
    Index("ix_documents_queue", "status", "created_at"),
    Index("ix_documents_census", "schema_id", "schema_name", "status"),
)

# A file is kept once, for as long as any of its documents.
files = Table(
    "files",
    metadata,
    Column("id", String(36), primary_key=True),
    Column("name", Text, nullable=False),
    Column("is_text", Boolean, nullable=False),
    Column("digest", String(32)),
    Column("source", LargeBinary, nullable=False),
    Index("ix_files_digest", "digest"),
)

# Apart from `documents`, so that a correction does not rewrite a long layout.
contents = Table(
    "contents",
    metadata,
    Column("document_id", ForeignKey("documents.id", ondelete="CASCADE"), primary_key=True),
    # The document's own copy, since a named schema may change or go.
    Column("schema_definition", Text, nullable=False),
    Column("layout", Text),
    Column("file_id", ForeignKey("files.id"), nullable=False),
    Column("options", _JSON),
    Index("ix_contents_file", "file_id"),
)

# Documents that share a digest are duplicates of the oldest.
identities = Table(
    "identities",
    metadata,
    Column("document_id", ForeignKey("documents.id", ondelete="CASCADE"), primary_key=True),
    Column("digest", String(16), primary_key=True),
    Index("ix_identities_digest", "digest"),
)

# Narrow, so that a search can read all of it. That finds any part of a value on both databases, with no extension, and
# unlike SQLite's full-text index it keeps no word of a deleted document.
listings = Table(
    "listings",
    metadata,
    Column("document_id", ForeignKey("documents.id", ondelete="CASCADE"), primary_key=True),
    Column("status", String(16), nullable=False),
    Column("schema_id", String(64), nullable=False),
    Column("name", Text, nullable=False),
    Column("created_at", DateTime, nullable=False),
    # The confidence: 2 less with a failed check, and 2 without a result.
    Column("priority", Double, nullable=False),
    # Null if the extraction had an error or a warning.
    Column("clean_confidence", Double),
    Column("corrected", Boolean, nullable=False),
    Column("key_values", _JSON, nullable=False),
    Column("words", Text, nullable=False),
    Index("ix_listings_schema", "schema_id", "created_at"),
)

schemas = Table(
    "schemas",
    metadata,
    Column("name", Text, primary_key=True),
    Column("version", Integer, nullable=False),
    Column("schema_id", String(64), nullable=False),
    Column("definition", Text, nullable=False),
)

thresholds = Table(
    "thresholds",
    metadata,
    Column("schema_id", String(64), primary_key=True),
    Column("confidence", Double, nullable=False),
)

profiles = Table(
    "profiles",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("schema_id", String(64), nullable=False),
    Column("schema_name", Text, nullable=False),
    Column("active", Boolean, nullable=False),
    Column("documents", Integer, nullable=False),
    Column("unfound", Integer, nullable=False),
    Column("f1_before", Double, nullable=False),
    Column("f1_after", Double, nullable=False),
    Column("created_at", DateTime, nullable=False),
    Column("content", LargeBinary, nullable=False),
    Column("is_better", Boolean, nullable=False, server_default=true()),
    sqlite_autoincrement=True,
)

# The approved values that learning did not find. Apart from `profiles`, so that they go with their document.
unfound = Table(
    "unfound",
    metadata,
    Column("document_id", ForeignKey("documents.id", ondelete="CASCADE"), primary_key=True),
    Column("profile_id", ForeignKey("profiles.id", ondelete="CASCADE"), primary_key=True),
    Column("labels", _JSON, nullable=False),
)

SCHEMA_COLUMNS = documents.c.schema_name, documents.c.schema_id, contents.c.schema_definition
SOURCE_COLUMNS = files.c.is_text, files.c.source
# As in a batch, equal texts may be two records, such as two short messages.
FILE_DIGEST = case((~files.c.is_text, files.c.digest)).label("digest")
WHOLE = documents.join(contents).join(files)


def schema_of(row: AnyRow) -> NamedSchema:
    return NamedSchema(row.schema_name, row.schema_id, row.schema_definition)


def options_of(row: AnyRow) -> Options:
    stored = row.options or {}
    return Options(**stored | {"offered": tuple(NamedSchema(**each) for each in stored.get("offered", ()))})


def source_of(row: AnyRow) -> str | bytes:
    source: bytes = row.source
    return source.decode(errors="surrogatepass") if row.is_text else source


def data_of(row: AnyRow) -> Json:
    data: Json = row.result["data"] if row.corrections is None else row.corrections
    return data


def label(text: str) -> str:
    """A name from a client as one short line, which both databases can hold."""
    return "".join(character if character.isprintable() else " " for character in text[:_LONGEST_LABEL])


def now() -> datetime:
    """Times are stored in UTC without a zone, since SQLite keeps none."""
    return datetime.now(UTC).replace(tzinfo=None)


def timestamp(stored: datetime) -> str:
    return f"{stored.isoformat(timespec='milliseconds')}Z"
