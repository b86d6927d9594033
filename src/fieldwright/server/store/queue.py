"""Hand out the documents that wait, so that each gets exactly one result.

A claim is a version of the document. Whoever takes it next makes another, and the earlier holder's result is dropped.
So a document may be extracted twice after a crash, or by two servers, but only one outcome is ever stored.
"""

from collections.abc import Collection, Sequence
from dataclasses import asdict, dataclass, field, replace
from datetime import timedelta
from uuid import uuid4

from sqlalchemy import insert, select, update

from fieldwright.errors import FieldwrightError
from fieldwright.server.schemas import NamedSchema
from fieldwright.server.store.database import Database
from fieldwright.server.store.documents import advance, identify, named
from fieldwright.server.store.listings import relist
from fieldwright.server.store.records import Extracted, Json, Options
from fieldwright.server.store.tables import (
    FILE_DIGEST,
    SCHEMA_COLUMNS,
    SOURCE_COLUMNS,
    WHOLE,
    contents,
    documents,
    files,
    listings,
    now,
    options_of,
    schema_of,
    source_of,
)
from fieldwright.server.store.thresholds import approve_unread


@dataclass(frozen=True, slots=True)
class Claim:
    """The right to store the results of one file, or of one document in it."""

    id: str
    version: int
    schema: NamedSchema
    source: str | bytes = field(repr=False)
    options: Options
    part: Json | None
    """Which document it is, if the file has been split before."""
    file_digest: str | None


class Claims:
    """The store as a queue."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def resume(self) -> None:
        """Put back what was under way when a server stopped."""
        running = update(documents).where(documents.c.status == "running")
        running = running.values(status="queued", version=documents.c.version + 1, updated_at=now())
        with self._database.transaction() as connection:
            relist(connection, *connection.scalars(running.returning(documents.c.id)))

    def claim(self, patience: timedelta, postponed: Collection[str] = ()) -> Claim | None:
        """A document that was claimed longer ago than `patience`, or else the oldest of a schema not `postponed`."""
        oldest = select(documents.c.id, documents.c.version).order_by(documents.c.created_at).limit(1)
        abandoned = oldest.where(documents.c.status == "running", documents.c.updated_at < now() - patience)
        waiting = oldest.where(documents.c.status == "queued", documents.c.schema_id.not_in(postponed))
        content = select(*SCHEMA_COLUMNS, *SOURCE_COLUMNS, FILE_DIGEST, contents.c.options, documents.c.part)
        with self._database.transaction() as connection:
            while found := connection.execute(abandoned).first() or connection.execute(waiting).first():
                if advance(connection, found.id, found.version, status="running"):
                    row = connection.execute(content.select_from(WHOLE).where(documents.c.id == found.id)).one()
                    order = schema_of(row), source_of(row), options_of(row)
                    return Claim(found.id, found.version + 1, *order, row.part, row.digest)
        return None

    def finish(self, claim: Claim, found: Sequence[Extracted]) -> None:
        """The first document takes the claimed one's place, and the others join it in the same step."""
        upload = select(documents.c.created_at, files.c.id, files.c.name).select_from(WHOLE)
        with self._database.transaction() as connection:
            # The schema may have been renamed meanwhile.
            name = connection.scalar(select(documents.c.schema_name).where(documents.c.id == claim.id))
            schema = replace(claim.schema, name=name or claim.schema.name)
            found = [replace(each, schema=schema) if each.schema == claim.schema else each for each in found]
            if not advance(connection, claim.id, claim.version, result_version=claim.version + 1, **_outcome(found[0])):
                return
            file = connection.execute(upload.where(documents.c.id == claim.id)).one()
            for index, each in enumerate(found):
                # Extracting one of them again must leave the others alone.
                options = replace(claim.options, pages=each.pages, split=False) if found[1:] else claim.options
                content = {
                    "schema_definition": each.schema.definition,
                    "layout": each.layout,
                    "options": asdict(options),
                }
                id = str(uuid4()) if index else claim.id
                if index:
                    times = {"created_at": file.created_at + timedelta(microseconds=index), "updated_at": now()}
                    fresh = {"id": id, "name": f"{file.name}#{index + 1}", "version": 1, "spans": {}}
                    connection.execute(insert(documents).values(**fresh, **times, **_outcome(each)))
                    connection.execute(insert(contents).values(document_id=id, file_id=file.id, **content))
                    relist(connection, id)
                else:
                    connection.execute(update(contents).where(contents.c.document_id == id).values(**content))
                identify(connection, id, each.identity)
                approve_unread(connection, listings.c.document_id == id)

    def fail(self, claim: Claim, error: FieldwrightError) -> None:
        reason = {"code": error.code, "message": str(error)}
        with self._database.transaction() as connection:
            advance(connection, claim.id, claim.version, status="failed", error=reason)

    def release(self, claim: Claim) -> None:
        with self._database.transaction() as connection:
            advance(connection, claim.id, claim.version, status="queued")


def _outcome(found: Extracted) -> Json:
    part = found.result.get("part")
    return {
        "status": "review",
        "result": found.result,
        "confidence": found.result["confidence"],
        "validation_errors": found.result["validation_errors"],
        "part": part if part and part["count"] > 1 else None,
        **named(found.schema),
    }
