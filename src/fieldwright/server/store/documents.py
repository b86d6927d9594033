"""Add, find, review and delete documents."""

import json
from collections.abc import Collection, Iterator, Sequence
from dataclasses import asdict
from typing import Any, get_args
from uuid import uuid4

from sqlalchemy import ColumnElement, Connection, delete, func, insert, select, update

from fieldwright.batch.lines import duplicate_error, is_other_type
from fieldwright.errors import FieldwrightError
from fieldwright.evaluation.provenance import digest
from fieldwright.server.schemas import NamedSchema
from fieldwright.server.store.database import Database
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
    SCHEMA_COLUMNS,
    SOURCE_COLUMNS,
    WHOLE,
    AnyRow,
    contents,
    documents,
    files,
    identities,
    label,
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

    def add(self, name: str, source: str | bytes, schema: NamedSchema, options: Options | None = None) -> Summary:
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
            "digest": None if isinstance(source, str) else digest(source),
            "source": source.encode(errors="surrogatepass") if isinstance(source, str) else source,
        }
        content = {"document_id": id, "file_id": id, "schema_definition": schema.definition}
        with self._database.transaction() as connection:
            connection.execute(document)
            connection.execute(insert(files), file)
            connection.execute(insert(contents), content | {"options": options and asdict(options)})
            return _summary(_row(connection, id, *_SUMMARY_COLUMNS), None)

    def find(self, statuses: Collection[Status], schema_id: str | None, limit: int, offset: int) -> list[Summary]:
        order = documents.c.confidence.asc().nulls_last(), documents.c.created_at, documents.c.id
        query = select(*_SUMMARY_COLUMNS).where(*_matching(statuses, schema_id)).order_by(*order)
        with self._database.transaction() as connection:
            rows = connection.execute(query.limit(limit).offset(offset)).all()
            originals = _originals(connection, [row.id for row in rows])
        return [_summary(row, originals.get(row.id)) for row in rows]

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
        names = "status", "corrections", "spans", "validation_errors", "form"
        values = {name: getattr(review, name) for name in names}
        with self._database.transaction() as connection:
            change(connection, id, version, review.identity, **values)
            return _stored(connection, id)

    def requeue(self, id: str, version: int, options: Options) -> Stored:
        with self._database.transaction() as connection:
            change(connection, id, version, (), status="queued", **UNEXTRACTED)
            connection.execute(update(contents).where(contents.c.document_id == id).values(options=asdict(options)))
            return _stored(connection, id)

    def delete(self, id: str) -> None:
        with self._database.transaction() as connection:
            file_id = _row(connection, id, files.c.id).id
            # Its documents go one at a time, so that the last to go sees that it is the last.
            file = files.c.id == file_id
            connection.execute(select(files.c.id).where(file).with_for_update(key_share=True))
            if not connection.execute(delete(documents).where(documents.c.id == id)).rowcount:
                raise missing("document")
            connection.execute(
                delete(files).where(file, ~select(contents).where(contents.c.file_id == file_id).exists())
            )
        self._database.scrub()

    def approved_lines(self, schema_id: str | None) -> list[tuple[Json, NamedSchema, str | None]]:
        """Each approved document as a line of batch output, with its schema and its file's digest, oldest first."""
        own = (
            documents.c.id,
            documents.c.name,
            documents.c.validation_errors,
            files.c.name.label("file"),
            files.c.digest,
        )
        query = (
            select(*own, *SCHEMA_COLUMNS, *_DATA_COLUMNS).select_from(WHOLE).where(*_matching(["approved"], schema_id))
        )
        lines, schemas = [], dict[NamedSchema, NamedSchema]()
        with self._database.transaction() as connection:
            for row in connection.execute(query.order_by(documents.c.created_at).execution_options(yield_per=100)):
                kept = {key: row.result.get(key) for key in ("confidence", "warnings", "part", "document_type")}
                line = {"id": row.id, "name": row.name, "source_file": row.file, "schema": row.schema_name, **kept}
                line |= {"data": _data(row), "validation_errors": row.validation_errors}
                lines.append((line, schemas.setdefault(schema_of(row), schema_of(row)), row.digest))
        return lines

    def approved(self, schema_id: str | None) -> Iterator[Approved]:
        """The approved documents that fit their schema, newest first. Each is loaded when its turn comes."""
        conditions = _matching(["approved"], schema_id)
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
                yield Approved(id, row.name, schema_of(row), source_of(row), _data(row), pages, text)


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
    return connection.execute(current.values(version=version + 1, updated_at=now(), **values)).rowcount == 1


def _matching(statuses: Collection[Status], schema_id: str | None) -> list[ColumnElement[bool]]:
    conditions: list[ColumnElement[bool]] = [documents.c.status.in_(statuses)] if statuses else []
    return [*conditions, documents.c.schema_id == schema_id] if schema_id else conditions


def _row(connection: Connection, id: str, *columns: ColumnElement[Any]) -> AnyRow:
    row = connection.execute(select(*columns).select_from(WHOLE).where(documents.c.id == id)).first()
    if row is None:
        raise missing("document")
    return row


def _stored(connection: Connection, id: str) -> Stored:
    own = documents.c.spans, documents.c.form, documents.c.result_version
    file = contents.c.schema_definition, contents.c.options, contents.c.file_id, files.c.digest
    row = _row(connection, id, *_SUMMARY_COLUMNS, *_DATA_COLUMNS, *own, *file)
    return Stored(
        summary=_summary(row, _originals(connection, [id]).get(id)),
        schema=schema_of(row),
        result=row.result,
        result_version=row.result_version,
        data=row.result and _data(row),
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


def _data(row: AnyRow) -> Json:
    data: Json = row.result["data"] if row.corrections is None else row.corrections
    return data
