"""The profiles that were learned in review. Each schema has at most one in use."""

from collections import defaultdict
from dataclasses import asdict

from sqlalchemy import Connection, delete, insert, select, update

from fieldwright.server.schemas import NamedSchema
from fieldwright.server.store.database import Database
from fieldwright.server.store.records import Json, Lesson, ProfileSummary, missing
from fieldwright.server.store.tables import AnyRow, documents, label, now, profiles, timestamp, unfound

_NEWEST_FIRST = profiles.c.id.desc()
_SUMMARIES = select(*(column for column in profiles.c if column.name != "content"))


class Profiles:
    """Earlier profiles are kept, so that any of them can be restored."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def add(self, schema: NamedSchema, lesson: Lesson) -> ProfileSummary:
        """Store a profile, and put it to use if it is better than the one in use."""
        values = {"schema_id": schema.fingerprint, "schema_name": label(schema.name), "created_at": now()}
        values |= asdict(lesson) | {"unfound": len(lesson.unfound), "active": False}
        labels = defaultdict(list)
        for document_id, field, value in lesson.unfound:
            labels[document_id].append((field, value))
        with self._database.transaction() as connection:
            id = connection.execute(insert(profiles).returning(profiles.c.id), values).scalar_one()
            remaining = select(documents.c.id).where(documents.c.id.in_(labels)).with_for_update(key_share=True)
            for each in connection.scalars(remaining).all():
                connection.execute(insert(unfound).values(document_id=each, profile_id=id, labels=labels[each]))
            return _choose(connection, id, lesson.is_better)

    def all(self) -> list[ProfileSummary]:
        with self._database.transaction() as connection:
            return [_summary(row) for row in connection.execute(_SUMMARIES.order_by(_NEWEST_FIRST))]

    def in_use(self, schema_id: str) -> bytes | None:
        query = select(profiles.c.content).where(profiles.c.schema_id == schema_id, profiles.c.active)
        with self._database.transaction() as connection:
            content: bytes | None = connection.scalar(query.order_by(_NEWEST_FIRST).limit(1))
        return content

    def content(self, id: int) -> bytes:
        with self._database.transaction() as connection:
            content: bytes | None = connection.scalar(select(profiles.c.content).where(profiles.c.id == id))
        if content is None:
            raise missing("profile")
        return content

    def unfound(self, id: int) -> list[Json]:
        query = select(unfound, documents.c.name).join(documents).where(unfound.c.profile_id == id)
        with self._database.transaction() as connection:
            return [
                {"document_id": row.document_id, "document_name": row.name, "field": field, "value": value}
                for row in connection.execute(query.order_by(documents.c.created_at))
                for field, value in row.labels
            ]

    def choose(self, id: int, active: bool) -> ProfileSummary:
        with self._database.transaction() as connection:
            return _choose(connection, id, active)

    def delete(self, id: int) -> None:
        with self._database.transaction() as connection:
            if not connection.execute(delete(profiles).where(profiles.c.id == id)).rowcount:
                raise missing("profile")
        self._database.scrub()


def _choose(connection: Connection, id: int, active: bool) -> ProfileSummary:
    this = profiles.c.id == id
    if active:
        schema_id = connection.scalar(select(profiles.c.schema_id).where(this))
        connection.execute(update(profiles).where(profiles.c.schema_id == schema_id).values(active=this))
    else:
        connection.execute(update(profiles).where(this).values(active=False))
    row = connection.execute(_SUMMARIES.where(this)).first()
    if row is None:
        raise missing("profile")
    return _summary(row)


def _summary(row: AnyRow) -> ProfileSummary:
    values = row._asdict()
    values["created_at"] = timestamp(row.created_at)
    return ProfileSummary(**values)
