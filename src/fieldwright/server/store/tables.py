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
)

from fieldwright.server.schemas import NamedSchema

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
    Index("ix_documents_queue", "status", "created_at"),
    Index("ix_documents_census", "schema_id", "schema_name", "status"),
)

# Apart from `documents`, so that a correction does not rewrite a large file.
contents = Table(
    "contents",
    metadata,
    Column("document_id", ForeignKey("documents.id", ondelete="CASCADE"), primary_key=True),
    Column("is_text", Boolean, nullable=False),
    # The document's own copy, since a named schema may change or go.
    Column("schema_definition", Text, nullable=False),
    Column("layout", Text),
    Column("source", LargeBinary, nullable=False),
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
    sqlite_autoincrement=True,
)

SCHEMA_COLUMNS = documents.c.schema_name, documents.c.schema_id, contents.c.schema_definition
SOURCE_COLUMNS = contents.c.is_text, contents.c.source


def schema_of(row: AnyRow) -> NamedSchema:
    return NamedSchema(row.schema_name, row.schema_id, row.schema_definition)


def source_of(row: AnyRow) -> str | bytes:
    source: bytes = row.source
    return source.decode(errors="surrogatepass") if row.is_text else source


def label(text: str) -> str:
    """A name from a client as one short line, which both databases can hold."""
    return "".join(character if character.isprintable() else " " for character in text[:_LONGEST_LABEL])


def now() -> datetime:
    """Times are stored in UTC without a zone, since SQLite keeps none."""
    return datetime.now(UTC).replace(tzinfo=None)


def timestamp(stored: datetime) -> str:
    return f"{stored.isoformat(timespec='milliseconds')}Z"
