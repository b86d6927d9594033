"""Hand out the documents that wait, so that each gets exactly one result.

A claim is a version of the document. Whoever takes it next makes another, and the earlier holder's result is dropped.
So a document may be extracted twice after a crash, or by two servers, but only one outcome is ever stored.
"""

from collections.abc import Collection
from dataclasses import dataclass, field
from datetime import timedelta

from sqlalchemy import select, update

from fieldwright.errors import FieldwrightError
from fieldwright.server.schemas import NamedSchema
from fieldwright.server.store.database import Database
from fieldwright.server.store.documents import advance
from fieldwright.server.store.records import Json
from fieldwright.server.store.tables import (
    SCHEMA_COLUMNS,
    SOURCE_COLUMNS,
    contents,
    documents,
    now,
    schema_of,
    source_of,
)


@dataclass(frozen=True, slots=True)
class Claim:
    """The right to store one document's result."""

    id: str
    version: int
    schema: NamedSchema
    source: str | bytes = field(repr=False)


class Claims:
    """The store as a queue."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def resume(self) -> None:
        """Put back what was under way when a server stopped."""
        running = update(documents).where(documents.c.status == "running")
        with self._database.transaction() as connection:
            connection.execute(running.values(status="queued", version=documents.c.version + 1, updated_at=now()))

    def claim(self, patience: timedelta, postponed: Collection[str] = ()) -> Claim | None:
        """A document that was claimed longer ago than `patience`, or else the oldest of a schema not `postponed`."""
        oldest = select(documents.c.id, documents.c.version).order_by(documents.c.created_at).limit(1)
        abandoned = oldest.where(documents.c.status == "running", documents.c.updated_at < now() - patience)
        waiting = oldest.where(documents.c.status == "queued", documents.c.schema_id.not_in(postponed))
        content = select(*SCHEMA_COLUMNS, *SOURCE_COLUMNS).join_from(documents, contents)
        with self._database.transaction() as connection:
            while found := connection.execute(abandoned).first() or connection.execute(waiting).first():
                if advance(connection, found.id, found.version, status="running"):
                    row = connection.execute(content.where(documents.c.id == found.id)).one()
                    return Claim(found.id, found.version + 1, schema_of(row), source_of(row))
        return None

    def finish(self, claim: Claim, result: Json, layout: str) -> None:
        values = {
            "result": result,
            "confidence": result["confidence"],
            "validation_errors": result["validation_errors"],
        }
        with self._database.transaction() as connection:
            if advance(connection, claim.id, claim.version, status="review", **values):
                connection.execute(update(contents).where(contents.c.document_id == claim.id).values(layout=layout))

    def fail(self, claim: Claim, error: FieldwrightError) -> None:
        reason = {"code": error.code, "message": str(error)}
        with self._database.transaction() as connection:
            advance(connection, claim.id, claim.version, status="failed", error=reason)

    def release(self, claim: Claim) -> None:
        with self._database.transaction() as connection:
            advance(connection, claim.id, claim.version, status="queued")
