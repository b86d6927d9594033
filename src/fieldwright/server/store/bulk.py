"""Approve, extract again or delete many documents in one step."""

from collections.abc import Callable, Mapping
from dataclasses import replace

from sqlalchemy import Connection, select

from fieldwright.server.schemas import NamedSchema
from fieldwright.server.store.database import Database
from fieldwright.server.store.documents import advance, remove, requeue
from fieldwright.server.store.records import Reason
from fieldwright.server.store.tables import WHOLE, AnyRow, contents, documents, options_of

Versions = Mapping[str, int]
Skipped = dict[str, Reason]


class Bulk:
    """Each takes ids with the versions that were seen, and gives why it left some of them as they are."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def approve(self, versions: Versions) -> Skipped:
        def act(connection: Connection, row: AnyRow) -> Reason | None:
            if row.status != "review":
                return "approved" if row.status == "approved" else "unextracted"
            return None if advance(connection, row.id, versions[row.id], status="approved") else "changed"

        return self._each(versions, act)

    def extract(self, versions: Versions, schema: NamedSchema | None, *, discard_corrections: bool) -> Skipped:
        def act(connection: Connection, row: AnyRow) -> Reason | None:
            if not discard_corrections and (row.corrected or (row.status == "approved" and not row.approved_unread)):
                return "corrected" if row.corrected else "approved"
            options = replace(options_of(row), offered=()) if schema else options_of(row)
            return None if requeue(connection, row.id, versions[row.id], options, schema) else "changed"

        return self._each(versions, act)

    def delete(self, versions: Versions) -> Skipped:
        def act(connection: Connection, row: AnyRow) -> Reason | None:
            # Being extracted meanwhile is no reason to keep it, but someone's work on it is.
            if row.version != versions[row.id] and (row.corrected or row.status == "approved"):
                return "changed"
            return None if remove(connection, row.id) else "deleted"

        skipped = self._each(versions, act)
        self._database.scrub()
        return skipped

    def _each(self, versions: Versions, act: Callable[[Connection, AnyRow], Reason | None]) -> Skipped:
        own = *documents.c["id", "version", "status", "approved_unread"], contents.c.options
        query = select(*own, documents.c.corrections.is_not(None).label("corrected")).select_from(WHOLE)
        # In one order, so that two such steps cannot wait for each other's locks.
        query = query.where(documents.c.id.in_(versions)).order_by(contents.c.file_id, documents.c.id)
        with self._database.transaction() as connection:
            reasons = {row.id: act(connection, row) for row in connection.execute(query).all()}
        return {id: reason for id in versions if (reason := reasons.get(id, "deleted"))}
