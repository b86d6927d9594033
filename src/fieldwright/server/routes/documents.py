"""The queue, and the review of its documents."""

import asyncio
import json
from dataclasses import asdict, replace
from typing import Annotated, get_args
from uuid import UUID

from fastapi import APIRouter, Depends, Path, Query, Request, Response
from fastapi.exceptions import RequestValidationError
from pydantic import ValidationError
from starlette.requests import ClientDisconnect

from fieldwright.errors import DocumentError, FieldwrightError, UsageError
from fieldwright.evaluation.provenance import digest
from fieldwright.server import corrections, reading, tasks
from fieldwright.server.errors import AsciiJSONResponse, documented
from fieldwright.server.form import Change
from fieldwright.server.gate import form_limits
from fieldwright.server.review_shapes import (
    LARGEST_INTEGER,
    SCHEMA_ID,
    BulkOutcome,
    BulkRequest,
    Document,
    DocumentList,
    DocumentSummary,
    Edit,
    Layout,
    NamedText,
    Value,
    Words,
)
from fieldwright.server.routes import Running
from fieldwright.server.service import Service
from fieldwright.server.shapes import Choices, FileRequest
from fieldwright.server.store.listings import Filter, Order
from fieldwright.server.store.records import Status, Stored, stale

router = APIRouter(prefix="/documents", tags=["Review"])

_BODY_FAILURES = documented(400, 408, 413)
_EITHER_BODY = {
    "required": True,
    "content": {
        "multipart/form-data": {"schema": FileRequest.model_json_schema()},
        "application/json": {"schema": NamedText.model_json_schema()},
    },
}


@router.post(
    "",
    status_code=202,
    response_model=DocumentSummary,
    responses=_BODY_FAILURES | documented(409),
    openapi_extra={"requestBody": _EITHER_BODY},
)
async def add_document(
    request: Request,
    service: Running,
    choices: Annotated[Choices, Depends()],
    once: Annotated[bool, Query(description="Refuse a file or text that is already here under this schema.")] = False,
) -> Response:
    """Queue a file or a text. The answer comes once it is safely stored. Each further document in it gets an entry."""
    try:
        if "json" in request.headers.get("content-type", "").partition(";")[0].lower():
            text = NamedText.model_validate(await _json(request))
            return await _queue(request, service, text, choices, once)
        async with request.form(**form_limits(service.limits)) as form:
            upload = FileRequest.model_validate(dict(form) | {"schema_name": form.getlist("schema_name")})
            return await _queue(request, service, upload, choices, once)
    except ValidationError as error:
        raise RequestValidationError([{**fault, "loc": ("body", *fault["loc"])} for fault in error.errors()]) from None


@router.get("", response_model=DocumentList)
async def list_documents(
    service: Running,
    status: Annotated[list[Status], Query(default_factory=list, description="Only documents in these states.")],
    schema_id: Annotated[str | None, Query(pattern=SCHEMA_ID)] = None,
    search: Annotated[str, Query(max_length=200, description="Words that must each be in its name or a value.")] = "",
    sort: Annotated[Order, Query(description="`priority` is failed checks, then the least confident.")] = "priority",
    limit: Annotated[int, Query(ge=1, le=1000)] = 100,
    offset: Annotated[int, Query(ge=0, le=LARGEST_INTEGER)] = 0,
) -> Response:
    """The queue. A search ignores case, accents and punctuation."""
    documents, wanted = service.store.documents, Filter(tuple(status), schema_id, search)
    uses = await asyncio.to_thread(documents.census)
    if search:
        counts = await asyncio.to_thread(documents.count, wanted)
    else:
        own = [use for use in uses if schema_id in (None, use.schema_id)]
        counts = {state: sum(use.counts[state] for use in own) for state in get_args(Status)}
    total = sum(count for state, count in counts.items() if state in status or not status)
    found = await asyncio.to_thread(documents.find, wanted, limit, offset, sort) if total else []
    listed = {"documents": [*map(asdict, found)], "schemas": [*map(asdict, uses)]}
    return AsciiJSONResponse(listed | {"total": total, "counts": counts})


@router.post("/bulk", responses=_BODY_FAILURES)
async def change_documents(body: BulkRequest, service: Running) -> BulkOutcome:
    """Approve, extract again or delete many documents. One that has changed since you saw it is left as it is."""
    bulk, versions = service.store.bulk, {str(id): version for id, version in body.documents.items()}
    if body.action == "extract":
        schema = await service.schema(body.schema_name, None) if body.schema_name else None
        skipped = await asyncio.to_thread(bulk.extract, versions, schema, discard_corrections=body.discard_corrections)
        service.queued.set()
    else:
        skipped = await asyncio.to_thread(bulk.approve if body.action == "approve" else bulk.delete, versions)
    return BulkOutcome(done=len(versions) - len(skipped), skipped=skipped)


@router.get("/{id}", response_model=Document, responses=documented(404))
async def get_document(id: UUID, service: Running) -> Response:
    """A document's extraction, and its data as corrected."""
    return await _whole(service, await asyncio.to_thread(service.store.documents.get, str(id)))


@router.patch("/{id}", response_model=Document, responses=_BODY_FAILURES | documented(404, 409))
async def edit_document(id: UUID, edit: Edit, service: Running) -> Response:
    """Correct, approve, reopen or extract again.

    An edit that was made on an older version is refused, unless it is `changes` to values that nobody else has changed.
    """
    documents = service.store.documents
    if edit.changes is not None:
        return await _whole(service, await _change(service, str(id), edit))
    stored = await asyncio.to_thread(documents.get, str(id))
    if stored.summary.version != edit.version:
        raise stale()
    if edit.status == "queued":
        stored = await _requeue(service, stored, edit)
    elif edit.schema_name or edit.password:
        raise UsageError("A schema or password needs a new extraction. Set `status` to `queued`.", "invalid_request")
    else:
        arguments = stored, service.limits, edit.status, edit.data or {}, edit.spans
        review = await service.helpers.run(corrections.replaced, *arguments)
        stored = await asyncio.to_thread(documents.review, str(id), edit.version, review)
    return await _whole(service, stored)


@router.delete("/{id}", status_code=204, response_class=Response, responses=documented(404))
async def delete_document(id: UUID, service: Running) -> None:
    """Remove the document with its text, extraction and corrections. A file goes with its last document."""
    await asyncio.to_thread(service.store.documents.delete, str(id))


@router.get("/{id}/layout", response_model=Layout, responses=documented(404, 409))
async def get_layout(id: UUID, service: Running) -> Response:
    """The document's text, and where its words stand on the pages."""
    return Response(await asyncio.to_thread(service.store.documents.layout, str(id)), media_type="application/json")


@router.get(
    "/{id}/pages/{page}",
    response_class=Response,
    responses={200: {"content": {"image/png": {}}}} | documented(404, 413, 415),
)
async def get_page(id: UUID, page: Annotated[int, Path(ge=1)], service: Running) -> Response:
    """A picture of one page of a PDF or an image."""
    async with service.helpers.turn:
        source = await asyncio.to_thread(service.store.documents.source, str(id))
        if isinstance(source, str):
            raise UsageError("A text has no pages. Ask for its layout instead.", "no_such_page")
        return Response(await service.helpers.run(tasks.draw, service.settings, source, page), media_type="image/png")


@router.post("/{id}/parse", response_model=Value, responses=_BODY_FAILURES | documented(404, 409))
async def parse_value(id: UUID, words: Words, service: Running) -> Response:
    """Read words as a field's value, by the document's own way of writing dates and numbers. Nothing is saved."""
    stored = await asyncio.to_thread(service.store.documents.get, str(id))
    text = json.loads(await asyncio.to_thread(service.store.documents.layout, str(id)))["text"]
    arguments = service.settings, stored, words.path, words.text, text, words.span
    value, span = await service.helpers.run(reading.read_value, *arguments)
    return AsciiJSONResponse({"value": value} | ({"span": span} if span else {}))


async def _json(request: Request) -> object:
    try:
        return await request.json()
    except ValueError:
        raise RequestValidationError([{"type": "json_invalid"}]) from None


async def _queue(
    request: Request, service: Service, body: NamedText | FileRequest, choices: Choices, once: bool
) -> Response:
    schema, options = await service.order(body, choices)
    documents = service.store.documents
    async with service.helpers.turn:
        source: str | bytes
        if isinstance(body, NamedText):
            name, source, password = body.name, body.text, None
        else:
            name, source, password = body.file.filename or "File", await body.file.read(), body.password
        if not source or source.isspace():
            raise DocumentError("The document is empty. Check that it was sent in full.", "empty_document")
        service.limits.enforce("max_characters" if isinstance(source, str) else "max_bytes", len(source), "Its size")
        mark = await asyncio.to_thread(digest, source)
        if once and (original := await asyncio.to_thread(documents.holding, mark, options.offered or [schema])):
            raise FieldwrightError(f"It is already here, as {original}.", "duplicate_file")
        if password:
            source = await service.helpers.run(tasks.unlock, source, password) or source
        if await request.is_disconnected():
            raise ClientDisconnect
        summary = await asyncio.to_thread(documents.add, name, source, schema, options, mark)
    service.queued.set()
    return AsciiJSONResponse(asdict(summary), 202, {"Location": f"/documents/{summary.id}"})


async def _requeue(service: Service, stored: Stored, edit: Edit) -> Stored:
    own, options, schema, unlocked = stored.summary, stored.options, None, None
    is_reviewed = own.corrected or (own.status == "approved" and not own.approved_unread)
    if edit.data is not None or (is_reviewed and not edit.discard_corrections):
        raise FieldwrightError(
            "Extracting again would discard a reviewer's work. Send `discard_corrections` to go on.", "wrong_status"
        )
    if edit.check_type is not None:
        options = replace(options, check_type=edit.check_type)
    if edit.schema_name:
        schema, options = await service.schema(edit.schema_name, None), replace(options, offered=())
    async with service.helpers.turn:
        if edit.password and isinstance(
            source := await asyncio.to_thread(service.store.documents.source, own.id), bytes
        ):
            unlocked = await service.helpers.run(tasks.unlock, source, edit.password)
        if edit.password and not unlocked:
            raise UsageError("This file is no locked PDF. If it holds one, save that and add it by itself.")
        stored = await asyncio.to_thread(service.store.documents.requeue, stored, options, schema, unlocked)
    service.queued.set()
    return stored


async def _change(service: Service, id: str, edit: Edit) -> Stored:
    """Make the changes on whichever version is the latest."""
    if edit.model_fields_set - {"version", "changes"}:
        raise UsageError("`changes` go with `version` alone. Send the rest in a request of its own.", "invalid_request")
    changes = [Change(**each.model_dump()) for each in edit.changes or ()]
    while True:
        stored = await asyncio.to_thread(service.store.documents.get, id)
        # A new extraction gives its rows the old ids.
        if edit.version < stored.result_version:
            raise stale()
        if not (review := await service.helpers.run(corrections.changed, stored, service.limits, changes)):
            return stored
        try:
            return await asyncio.to_thread(service.store.documents.review, id, stored.summary.version, review)
        except FieldwrightError as error:
            if error.code != "edit_conflict":
                raise


async def _whole(service: Service, stored: Stored) -> Response:
    content = {name: getattr(stored, name) for name in ("result", "result_version", "data", "spans")}
    shown = await service.helpers.run(corrections.describe, stored, service.limits)
    return AsciiJSONResponse(asdict(stored.summary) | content | shown)
