"""Move the boundaries between documents. Those that change are extracted again."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from datetime import timedelta
from uuid import uuid4

from sqlalchemy import Connection, delete, insert, select, update

from fieldwright.evaluation.provenance import digest
from fieldwright.server.store.database import Database
from fieldwright.server.store.documents import UNEXTRACTED, change, named
from fieldwright.server.store.listings import relist
from fieldwright.server.store.records import Json, Stored
from fieldwright.server.store.tables import WHOLE, AnyRow, contents, documents, files, now

_NEAREST = 10


class Parts:
    """Each step is whole or not at all, and fails if a document has moved on since it was read."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def neighbours(self, stored: Stored) -> tuple[list[AnyRow], list[AnyRow]]:
        """The nearest that it can be merged with, before and after it: those of its file, or else other whole files."""
        own = select(documents.c.created_at).where(documents.c.id == stored.summary.id).scalar_subquery()
        columns = documents.c["id", "name", "status", "version", "part"]
        query = select(*columns, documents.c.corrections.is_not(None).label("corrected")).select_from(WHOLE)
        query = query.where(documents.c.status.in_(["review", "approved"]))
        with self._database.transaction() as connection:
            if part := stored.summary.part:
                rows = connection.execute(query.where(contents.c.file_id == stored.file_id)).all()
                ordered = sorted((row for row in rows if row.part), key=lambda row: row.part["index"])
                before = [row for row in ordered if row.part["index"] < part["index"]]
                return before[-_NEAREST:], [row for row in ordered if row.part["index"] > part["index"]][:_NEAREST]
            time, whole = documents.c.created_at, query.where(documents.c.part.is_(None)).limit(_NEAREST)
            before = [*connection.execute(whole.where(time < own).order_by(time.desc()))]
            return before[::-1], [*connection.execute(whole.where(time > own).order_by(time))]

    def split(self, stored: Stored, kept: Sequence[int], rest: Sequence[int]) -> str:
        """The id of the new document, which has the `rest` of the pages."""
        id, own = str(uuid4()), stored.summary
        with self._database.transaction() as connection:
            _lock(connection, stored)
            _redo(connection, stored, kept)
            created = connection.execute(select(documents.c.created_at).where(documents.c.id == own.id)).scalar_one()
            fresh = {"id": id, "name": own.name, "status": "queued", "version": 1, "part": _part(stored, rest)}
            times = {"created_at": created + timedelta(microseconds=1), "updated_at": now()}
            connection.execute(insert(documents).values(**fresh, **times, **named(stored.schema), **UNEXTRACTED))
            content = {"document_id": id, "file_id": stored.file_id, "schema_definition": stored.schema.definition}
            connection.execute(insert(contents).values(**content, options=_options(stored, rest)))
            _renumber(connection, stored.file_id)
        return id

    def merge(self, stored: Stored, other: Stored, pages: Sequence[int]) -> None:
        """Give these pages of their file to the first document, or with none the whole file, and drop the other."""
        with self._database.transaction() as connection:
            _lock(connection, stored)
            _redo(connection, stored, pages)
            _drop(connection, other)
            _renumber(connection, stored.file_id)

    def merge_files(self, stored: Stored, other: Stored, source: bytes) -> None:
        """Give the first document a file that holds both of theirs, and drop the other."""
        with self._database.transaction() as connection:
            _lock(connection, stored, other)
            _redo(connection, stored, ())
            _drop(connection, other)
            connection.execute(delete(files).where(files.c.id == other.file_id))
            file = update(files).where(files.c.id == stored.file_id)
            connection.execute(file.values(is_text=False, digest=digest(source), source=source))
            _renumber(connection, stored.file_id)


def _lock(connection: Connection, *stored: Stored) -> None:
    """One change to a file's documents at a time, since each renumbers them all."""
    own = select(files.c.id).where(files.c.id.in_([each.file_id for each in stored])).order_by(files.c.id)
    connection.execute(own.with_for_update(key_share=True))


def _redo(connection: Connection, stored: Stored, pages: Sequence[int]) -> None:
    id, part = stored.summary.id, _part(stored, pages)
    change(connection, id, stored.summary.version, (), status="queued", part=part, **UNEXTRACTED)
    own = update(contents).where(contents.c.document_id == id)
    connection.execute(own.values(options=_options(stored, pages), layout=None))


def _drop(connection: Connection, stored: Stored) -> None:
    change(connection, stored.summary.id, stored.summary.version, ())
    connection.execute(delete(documents).where(documents.c.id == stored.summary.id))


def _options(stored: Stored, pages: Sequence[int]) -> Json:
    return asdict(replace(stored.options, pages=",".join(map(str, pages)) or None, split=False))


def _part(stored: Stored, pages: Sequence[int]) -> Json:
    return (stored.summary.part or {"index": 1, "count": 1, "attachment": None}) | {"pages": [*pages] or None}


def _renumber(connection: Connection, file_id: str) -> None:
    query = select(documents.c.id, documents.c.part, files.c.name).select_from(WHOLE).where(files.c.id == file_id)
    rows = sorted(connection.execute(query), key=lambda row: (row.part["index"], row.part["pages"] or []))
    for index, row in enumerate(rows, 1):
        part = row.part | {"index": index, "count": len(rows)} if rows[1:] else None
        name = row.name if index == 1 else f"{row.name}#{index}"
        connection.execute(update(documents).where(documents.c.id == row.id).values(part=part, name=name))
    relist(connection, *(row.id for row in rows))
