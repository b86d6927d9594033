"""Approve confident documents unread, and tell what a threshold would do."""

from sqlalchemy import ColumnElement, Connection, delete, insert, select, update

from fieldwright.server.store.database import Database
from fieldwright.server.store.records import Json
from fieldwright.server.store.tables import documents, identities, listings, now, thresholds

LEAST_PERCENT = 50
_SAMPLE = 1000

_shared = identities.alias()
_HAS_DUPLICATE = (
    select(identities.c.digest)
    .join(_shared, _shared.c.digest == identities.c.digest)
    .where(identities.c.document_id == listings.c.document_id, _shared.c.document_id != listings.c.document_id)
    .exists()
)


class Thresholds:
    """A schema has one or none. A document with an error, a warning or a duplicate is always left to a person."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def describe(self, schema_id: str) -> Json:
        """The threshold, and for each whole percent what it gives on the schema's newest documents."""
        own = listings.c.clean_confidence, listings.c.corrected, _HAS_DUPLICATE.label("has_duplicate")
        was_read = (listings.c.status == "approved") & ~documents.c.approved_unread
        newest = (
            select(*own, was_read.label("was_read"))
            .join_from(listings, documents)
            .where(listings.c.schema_id == schema_id, listings.c.status.in_(["review", "approved"]))
            .order_by(listings.c.created_at.desc())
        )
        with self._database.transaction() as connection:
            rows = connection.execute(newest.limit(_SAMPLE)).all()
            current = connection.scalar(select(thresholds.c.confidence).where(thresholds.c.schema_id == schema_id))
        clean = [row for row in rows if row.clean_confidence is not None and not row.has_duplicate]

        def step(confidence: float) -> Json:
            above = [row for row in clean if row.clean_confidence >= confidence]
            reviewed = [row.corrected for row in above if row.was_read or row.corrected]
            return {
                "confidence": confidence,
                "above": len(above),
                "reviewed": len(reviewed),
                "corrected": sum(reviewed),
            }

        steps = [step(percent / 100) for percent in range(LEAST_PERCENT, 100)]
        return {"confidence": current, "documents": len(rows), "steps": steps}

    def set(self, schema_id: str, confidence: float | None, *, approve_waiting: bool) -> int:
        """The number of documents that this has approved."""
        with self._database.transaction() as connection:
            connection.execute(delete(thresholds).where(thresholds.c.schema_id == schema_id))
            if confidence is not None:
                connection.execute(insert(thresholds).values(schema_id=schema_id, confidence=confidence))
            return approve_unread(connection, listings.c.schema_id == schema_id) if approve_waiting else 0


def approve_unread(connection: Connection, among: ColumnElement[bool]) -> int:
    """Approve those that reach their schema's threshold, unless someone has edited or reopened them."""
    confident = (
        select(listings.c.document_id)
        .join(thresholds, thresholds.c.schema_id == listings.c.schema_id)
        .where(
            among,
            listings.c.status == "review",
            listings.c.clean_confidence >= thresholds.c.confidence,
            ~_HAS_DUPLICATE,
        )
        .correlate(None)
    )
    # Asked for `status == "review"`, SQLite would walk the whole queue for each new document.
    untouched = documents.c.corrections.is_(None), documents.c.form.is_(None), documents.c.result.is_not(None)
    approval = update(documents).where(documents.c.id.in_(confident), *untouched, documents.c.status != "approved")
    values = {"status": "approved", "approved_unread": True, "version": documents.c.version + 1, "updated_at": now()}
    if approved := connection.execute(approval.values(values)).rowcount:
        status = select(documents.c.status).where(documents.c.id == listings.c.document_id).scalar_subquery()
        connection.execute(update(listings).where(listings.c.document_id.in_(confident)).values(status=status))
    return approved
