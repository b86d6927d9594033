"""Derive for an earlier release's documents what new ones get when they are stored."""

from contextlib import suppress

from sqlalchemy import Connection, insert, select

from fieldwright.batch.lines import identity
from fieldwright.errors import FieldwrightError
from fieldwright.limits import DEFAULT_LIMITS
from fieldwright.server.schemas import compiled
from fieldwright.server.store.listings import relist
from fieldwright.server.store.tables import (
    FILE_DIGEST,
    SCHEMA_COLUMNS,
    WHOLE,
    data_of,
    documents,
    identities,
    listings,
    schema_of,
)


def catch_up(connection: Connection) -> None:
    """Documents without a listing are the old ones, so a migration that changes listings need only empty the table."""
    is_old = ~select(listings.c.document_id).where(listings.c.document_id == documents.c.id).exists()
    if not (old := connection.scalars(select(documents.c.id).where(is_old)).all()):
        return
    is_identified = select(identities).where(identities.c.document_id == documents.c.id).exists()
    own = documents.c["id", "validation_errors", "corrections", "result", "part"]
    query = select(*own, *SCHEMA_COLUMNS, FILE_DIGEST).select_from(WHOLE)
    query = query.where(is_old, ~is_identified, documents.c.result.is_not(None))
    found = []
    for row in connection.execute(query.execution_options(yield_per=100)):
        line = {"data": data_of(row), "validation_errors": row.validation_errors, "part": row.part}
        # A schema that is past today's limits must not keep the store from opening.
        with suppress(FieldwrightError):
            keys = identity(line, compiled(schema_of(row), DEFAULT_LIMITS), row.digest)
            found += [{"document_id": row.id, "digest": key} for key in keys]
    if found:
        connection.execute(insert(identities), found)
    relist(connection, *old)
