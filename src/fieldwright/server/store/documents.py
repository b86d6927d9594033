"""Add, find, review and delete documents."""

from collections.abc import Collection, Iterator
from typing import Any, get_args
from uuid import uuid4

from sqlalchemy import ColumnElement, Connection, delete, func, insert, select, update

from fieldwright.errors import FieldwrightError
from fieldwright.server.schemas import NamedSchema
from fieldwright.server.store.database import Database
from fieldwright.server.store.records import Approved, Json, Review, SchemaUse, Status, Stored, Summary, missing, stale
from fieldwright.server.store.tables import (
    SCHEMA_COLUMNS,
    SOURCE_COLUMNS,
    AnyRow,
    contents,
    documents,
    label,
    now,
    schema_of,
    source_of,
    timestamp,
)

_SUMMARY_COLUMNS = (
    *(column for column in documents.c if column.name not in ("corrections", "spans", "result")),
    documents.c.corrections.is_not(None).label("corrected"),
)
_DATA_COLUMNS = documents.c.corrections, documents.c.result
_UNEXTRACTED: Json = {"confidence": None, "error": None, "validation_errors": [], "spans": {}, "result": None}


class Documents:
    """Every change names the version that it was made on, and fails if the document has moved on."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def add(self, name: str, source: str | bytes, schema: NamedSchema) -> Summary:
        id, time = str(uuid4()), now()
        document = insert(documents).values(
            id=id,
            name=label(name),
            status="queued",
            version=1,
            schema_id=schema.fingerprint,
            schema_name=label(schema.name),
            created_at=time,
            updated_at=time,
            **_UNEXTRACTED,
        )
        content = {
            "document_id": id,
            "is_text": isinstance(source, str),
            "schema_definition": schema.definition,
            "source": source.encode(errors="surrogatepass") if isinstance(source, str) else source,
        }
        with self._database.transaction() as connection:
            connection.execute(document)
            connection.execute(insert(contents), content)
            return _summary(_row(connection, id, *_SUMMARY_COLUMNS))

    def find(self, statuses: Collection[Status], schema_id: str | None, limit: int, offset: int) -> list[Summary]:
        order = documents.c.confidence.asc().nulls_last(), documents.c.created_at, documents.c.id
        query = select(*_SUMMARY_COLUMNS).where(*_matching(statuses, schema_id)).order_by(*order)
        with self._database.transaction() as connection:
            return [_summary(row) for row in connection.execute(query.limit(limit).offset(offset))]

    def census(self) -> list[SchemaUse]:
        groups = documents.c.schema_id, documents.c.schema_name, documents.c.status
        uses: dict[str, SchemaUse] = {}
        with self._database.transaction() as connection:
            for id, name, status, count in connection.execute(
                select(*groups, func.count()).group_by(*groups).order_by(*groups)
            ):
                uses.setdefault(id, SchemaUse(id, name, dict.fromkeys(get_args(Status), 0))).counts[status] += count
        return list(uses.values())

    def get(self, id: str) -> Stored:
        with self._database.transaction() as connection:
            return _stored(connection, id)

    def source(self, id: str) -> str | bytes:
        with self._database.transaction() as connection:
            return source_of(_row(connection, id, *SOURCE_COLUMNS))

    def layout(self, id: str) -> str:
        with self._database.transaction() as connection:
            layout: str | None = _row(connection, id, contents.c.layout).layout
        if layout is None:
            raise FieldwrightError("The document has not been read. Wait, or extract it again.", "wrong_status")
        return layout

    def review(self, id: str, version: int, review: Review) -> Stored:
        return self._change(
            id,
            version,
            status=review.status,
            corrections=review.corrections,
            spans=review.spans,
            validation_errors=review.validation_errors,
        )

    def requeue(self, id: str, version: int) -> Stored:
        return self._change(id, version, status="queued", **_UNEXTRACTED)

    def delete(self, id: str) -> None:
        with self._database.transaction() as connection:
            if not connection.execute(delete(documents).where(documents.c.id == id)).rowcount:
                raise missing("document")
        self._database.scrub()

    def approved_data(self, schema_id: str | None) -> list[tuple[str, str, Json, list[Json]]]:
        """The id, name, data, and errors and warnings of each approved document, oldest first."""
        columns = documents.c.id, documents.c.name, documents.c.validation_errors, *_DATA_COLUMNS
        query = select(*columns).where(*_matching(["approved"], schema_id))
        with self._database.transaction() as connection:
            rows = connection.execute(query.order_by(documents.c.created_at).execution_options(yield_per=100))
            return [(row.id, row.name, _data(row), row.validation_errors + row.result["warnings"]) for row in rows]

    def approved(self, schema_id: str | None) -> Iterator[Approved]:
        """The approved documents, newest first. Each is loaded when its turn comes, in a transaction of its own."""
        conditions = _matching(["approved"], schema_id)
        with self._database.transaction() as connection:
            listed = select(documents.c.id).where(*conditions).order_by(documents.c.created_at.desc())
            ids = connection.scalars(listed).all()
        columns = documents.c.name, *SCHEMA_COLUMNS, *SOURCE_COLUMNS, *_DATA_COLUMNS
        query = select(*columns).join_from(documents, contents).where(*conditions)
        for id in ids:
            with self._database.transaction() as connection:
                row = connection.execute(query.where(documents.c.id == id)).first()
            if row is not None:
                yield Approved(id, row.name, schema_of(row), source_of(row), _data(row))

    def _change(self, id: str, version: int, **values: Any) -> Stored:
        with self._database.transaction() as connection:
            changed = advance(connection, id, version, **values)
            stored = _stored(connection, id)
        if not changed:
            raise stale()
        return stored


def advance(connection: Connection, id: str, version: int, **values: Any) -> bool:
    """Write the next version of a document, unless someone else already has."""
    current = update(documents).where(documents.c.id == id, documents.c.version == version)
    return connection.execute(current.values(version=version + 1, updated_at=now(), **values)).rowcount == 1


def _matching(statuses: Collection[Status], schema_id: str | None) -> list[ColumnElement[bool]]:
    conditions: list[ColumnElement[bool]] = [documents.c.status.in_(statuses)] if statuses else []
    return [*conditions, documents.c.schema_id == schema_id] if schema_id else conditions


def _row(connection: Connection, id: str, *columns: ColumnElement[Any]) -> AnyRow:
    row = connection.execute(select(*columns).join_from(documents, contents).where(documents.c.id == id)).first()
    if row is None:
        raise missing("document")
    return row


def _stored(connection: Connection, id: str) -> Stored:
    row = _row(connection, id, *_SUMMARY_COLUMNS, *_DATA_COLUMNS, documents.c.spans, contents.c.schema_definition)
    return Stored(_summary(row), schema_of(row), row.result, row.result and _data(row), row.spans)


def _summary(row: AnyRow) -> Summary:
    values = {column.name: getattr(row, column.name) for column in _SUMMARY_COLUMNS}
    values.update(created_at=timestamp(row.created_at), updated_at=timestamp(row.updated_at))
    return Summary(**values)


def _data(row: AnyRow) -> Json:
    data: Json = row.result["data"] if row.corrections is None else row.corrections
    return data
