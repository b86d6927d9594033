"""Add, find, review and delete documents."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import asdict, replace
from typing import Any, get_args
from uuid import uuid4

from sqlalchemy import ColumnElement, Connection, delete, func, insert, select, update

from fieldwright.batch.lines import duplicate_error, is_other_type
from fieldwright.errors import FieldwrightError
from fieldwright.evaluation.provenance import digest
from fieldwright.server.schemas import NamedSchema
from fieldwright.server.store.census import census
from fieldwright.server.store.database import Database
from fieldwright.server.store.listings import Filter, Order, ordering, relist
from fieldwright.server.store.records import (
    Approved,
    Json,
    Options,
    Review,
    SchemaUse,
    Status,
    Stored,
    Summary,
    missing,
    stale,
)
from fieldwright.server.store.tables import (
    FILE_DIGEST,
    SCHEMA_COLUMNS,
    SOURCE_COLUMNS,
    WHOLE,
    AnyRow,
    contents,
    data_of,
    documents,
    files,
    identities,
    label,
    listings,
    now,
    options_of,
    schema_of,
    source_of,
    timestamp,
)

_CONTENT = "corrections", "spans", "form", "result", "result_version"
_SUMMARY_COLUMNS = (
    *(column for column in documents.c if column.name not in _CONTENT),
    documents.c.corrections.is_not(None).label("corrected"),
    select(listings.c.key_values).where(listings.c.document_id == documents.c.id).label("key_values"),
)
_DATA_COLUMNS = documents.c.corrections, documents.c.result
UNEXTRACTED: Json = {
    **dict.fromkeys(("confidence", "error", "corrections", "form", "result")),
    "validation_errors": [],
    "spans": {},
}


class Documents:
    """Every change names the version that it was made on, and fails if the document has moved on."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def add(
        self,
        name: str,
        source: str | bytes,
        schema: NamedSchema,
        options: Options | None = None,
        mark: str | None = None,
    ) -> Summary:
        """`mark` is the digest of the file as it came, if that was locked."""
        id, time = str(uuid4()), now()
        document = insert(documents).values(
            id=id,
            name=label(name),
            status="queued",
            version=1,
            created_at=time,
            updated_at=time,
            **named(schema),
            **UNEXTRACTED,
        )
        file = {
            "id": id,
            "name": label(name),
            "is_text": isinstance(source, str),
            "digest": mark or digest(source),
            "source": source.encode(errors="surrogatepass") if isinstance(source, str) else source,
        }
        content = {"document_id": id, "file_id": id, "schema_definition": schema.definition}
        with self._database.transaction() as connection:
            connection.execute(document)
            connection.execute(insert(files), file)
            connection.execute(insert(contents), content | {"options": options and asdict(options)})
            relist(connection, id)
            return _summary(_row(connection, id, *_SUMMARY_COLUMNS), None)

    def find(self, filter: Filter, limit: int, offset: int = 0, order: Order = "priority") -> list[Summary]:
        query = select(listings.c.document_id).where(*filter.conditions()).order_by(*ordering(order))
        with self._database.transaction() as connection:
            ids = connection.scalars(query.limit(limit).offset(offset)).all()
            rows = {row.id: row for row in connection.execute(select(*_SUMMARY_COLUMNS).where(documents.c.id.in_(ids)))}
            originals = _originals(connection, [*rows])
        return [_summary(rows[id], originals.get(id)) for id in ids if id in rows]

    def count(self, filter: Filter) -> dict[Status, int]:
        """How many match in each state, whatever the filter says of states."""
        query = select(listings.c.status, func.count()).where(*replace(filter, statuses=()).conditions())
        with self._database.transaction() as connection:
            found = connection.execute(query.group_by(listings.c.status)).all()
        return dict.fromkeys(get_args(Status), 0) | dict(found)

    def holding(self, file_digest: str, schemas: Sequence[NamedSchema]) -> str | None:
        """The name of this same file, if it is here under one of these schemas."""
        wanted = {schema.fingerprint for schema in schemas}
        query = select(files.c.name, documents.c.schema_id).select_from(WHOLE).distinct()
        with self._database.transaction() as connection:
            rows = connection.execute(query.where(files.c.digest == file_digest, documents.c.status != "failed")).all()
        return next((row.name for row in rows if row.schema_id in wanted), None)

    def census(self) -> list[SchemaUse]:
        with self._database.transaction() as connection:
            return census(connection)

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
        names = "status", "corrections", "spans", "validation_errors", "form"
        values = {name: getattr(review, name) for name in names}
        with self._database.transaction() as connection:
            change(connection, id, version, review.identity, **values)
            return _stored(connection, id)

    def requeue(self, stored: Stored, options: Options, schema: NamedSchema | None, unlocked: bytes | None) -> Stored:
        """Extract it again, perhaps under another schema or from its file without the lock."""
        with self._database.transaction() as connection:
            if not requeue(connection, stored.summary.id, stored.summary.version, options, schema):
                raise stale()
            if unlocked:
                connection.execute(update(files).where(files.c.id == stored.file_id).values(source=unlocked))
            return _stored(connection, stored.summary.id)

    def delete(self, id: str) -> None:
        with self._database.transaction() as connection:
            if not remove(connection, id):
                raise missing("document")
        self._database.scrub()

    def approved_lines(self, schema_id: str | None) -> list[tuple[Json, NamedSchema, str | None]]:
        """Each approved document as a line of batch output, with its schema and its file's digest, oldest first."""
        own = (
            documents.c.id,
            documents.c.name,
            documents.c.validation_errors,
            files.c.name.label("file"),
            FILE_DIGEST,
        )
        query = select(*own, *SCHEMA_COLUMNS, *_DATA_COLUMNS).select_from(WHOLE).where(*_approved(schema_id))
        lines, schemas = [], dict[NamedSchema, NamedSchema]()
        with self._database.transaction() as connection:
            for row in connection.execute(query.order_by(documents.c.created_at).execution_options(yield_per=100)):
                kept = {key: row.result.get(key) for key in ("confidence", "warnings", "part", "document_type")}
                line = {"id": row.id, "name": row.name, "source_file": row.file, "schema": row.schema_name, **kept}
                line |= {"data": data_of(row), "validation_errors": row.validation_errors}
                lines.append((line, schemas.setdefault(schema_of(row), schema_of(row)), row.digest))
        return lines

    def approved(self, schema_id: str | None) -> Iterator[Approved]:
        """Those that a person approved and that fit their schema, newest first. Each is loaded in its turn."""
        conditions = *_approved(schema_id), ~documents.c.approved_unread
        with self._database.transaction() as connection:
            listed = select(documents.c.id).where(*conditions).order_by(documents.c.created_at.desc())
            ids = connection.scalars(listed).all()
        own = documents.c.name, documents.c.validation_errors, contents.c.options, contents.c.layout
        query = select(*own, *SCHEMA_COLUMNS, *SOURCE_COLUMNS, *_DATA_COLUMNS).select_from(WHOLE).where(*conditions)
        for id in ids:
            with self._database.transaction() as connection:
                row = connection.execute(query.where(documents.c.id == id)).first()
            if row is not None and not is_other_type({"validation_errors": row.validation_errors}):
                text = json.loads(row.layout)["text"] if (pages := options_of(row).pages) else None
                yield Approved(id, row.name, schema_of(row), source_of(row), data_of(row), pages, text)


def named(schema: NamedSchema) -> Json:
    return {"schema_id": schema.fingerprint, "schema_name": label(schema.name)}


def identify(connection: Connection, id: str, identity: Sequence[str]) -> None:
    connection.execute(delete(identities).where(identities.c.document_id == id))
    for each in identity:
        connection.execute(insert(identities).values(document_id=id, digest=each))


def change(connection: Connection, id: str, version: int, identity: Sequence[str], **values: Any) -> None:
    if not advance(connection, id, version, **values):
        _row(connection, id, documents.c.id)
        raise stale()
    identify(connection, id, identity)


def requeue(connection: Connection, id: str, version: int, options: Options, schema: NamedSchema | None) -> bool:
    if not advance(connection, id, version, status="queued", **UNEXTRACTED, **(named(schema) if schema else {})):
        return False
    identify(connection, id, ())
    content = {"options": asdict(options)} | ({"schema_definition": schema.definition} if schema else {})
    connection.execute(update(contents).where(contents.c.document_id == id).values(content))
    return True


def remove(connection: Connection, id: str) -> bool:
    file_id = connection.scalar(select(contents.c.file_id).where(contents.c.document_id == id))
    # Its documents go one at a time, so that the last to go sees that it is the last.
    file = files.c.id == file_id
    connection.execute(select(files.c.id).where(file).with_for_update(key_share=True))
    removed = connection.execute(delete(documents).where(documents.c.id == id)).rowcount
    connection.execute(delete(files).where(file, ~select(contents).where(contents.c.file_id == file_id).exists()))
    return removed == 1


def _originals(connection: Connection, ids: list[str]) -> dict[str, AnyRow]:
    """Looked up each time, so that a duplicate stops being one when its original is corrected or deleted."""
    other, shared = documents.alias(), identities.alias()
    oldest = (
        select(other.c.id)
        .select_from(identities.join(shared, shared.c.digest == identities.c.digest))
        .join(other, other.c.id == shared.c.document_id)
        .where(identities.c.document_id == documents.c.id)
        .order_by(other.c.created_at, other.c.id)
        .limit(1)
        .correlate(documents)
        .scalar_subquery()
    )
    original = documents.alias()
    query = select(documents.c.id.label("copy"), original.c.id, original.c.name).join_from(
        documents, original, original.c.id == oldest
    )
    return {row.copy: row for row in connection.execute(query.where(documents.c.id.in_(ids))) if row.copy != row.id}


def advance(connection: Connection, id: str, version: int, **values: Any) -> bool:
    """Write the next version of a document, unless someone else already has."""
    current = update(documents).where(documents.c.id == id, documents.c.version == version)
    if not connection.execute(
        current.values(version=version + 1, updated_at=now(), approved_unread=False, **values)
    ).rowcount:
        return False
    relist(connection, id)
    return True


def _approved(schema_id: str | None) -> list[ColumnElement[bool]]:
    return [documents.c.status == "approved", *([documents.c.schema_id == schema_id] if schema_id else [])]


def _row(connection: Connection, id: str, *columns: ColumnElement[Any]) -> AnyRow:
    row = connection.execute(select(*columns).select_from(WHOLE).where(documents.c.id == id)).first()
    if row is None:
        raise missing("document")
    return row


def _stored(connection: Connection, id: str) -> Stored:
    own = documents.c.spans, documents.c.form, documents.c.result_version
    file = contents.c.schema_definition, contents.c.options, contents.c.file_id, FILE_DIGEST
    row = _row(connection, id, *_SUMMARY_COLUMNS, *_DATA_COLUMNS, *own, *file)
    return Stored(
        summary=_summary(row, _originals(connection, [id]).get(id)),
        schema=schema_of(row),
        result=row.result,
        result_version=row.result_version,
        data=row.result and data_of(row),
        spans=row.spans,
        form=row.form,
        options=options_of(row),
        file_id=row.file_id,
        file_digest=row.digest,
    )


def _summary(row: AnyRow, original: AnyRow | None) -> Summary:
    values = {column.name: getattr(row, column.name) for column in _SUMMARY_COLUMNS}
    values.update(created_at=timestamp(row.created_at), updated_at=timestamp(row.updated_at))
    if original:
        values["validation_errors"] = [*row.validation_errors, duplicate_error(original.name)]
    return Summary(**values, duplicate_of=original.id if original else None)
