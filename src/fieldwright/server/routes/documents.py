"""The queue, and the review of its documents."""

import asyncio
import json
from dataclasses import asdict, replace
from typing import Annotated
from uuid import UUID

from fastapi import APIRouter, Depends, Path, Query, Request, Response
from fastapi.exceptions import RequestValidationError
from pydantic import ValidationError

from fieldwright.errors import DocumentError, FieldwrightError, UsageError
from fieldwright.server import corrections, reading, tasks
from fieldwright.server.errors import AsciiJSONResponse, documented
from fieldwright.server.form import Change
from fieldwright.server.gate import form_limits
from fieldwright.server.review_shapes import (
    LARGEST_INTEGER,
    SCHEMA_ID,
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
from fieldwright.server.shapes import Choices, Upload
from fieldwright.server.store.records import Status, Stored, stale

router = APIRouter(prefix="/documents", tags=["Review"])

_BODY_FAILURES = documented(400, 408, 413)
_EITHER_BODY = {
    "required": True,
    "content": {
        "multipart/form-data": {"schema": Upload.model_json_schema()},
        "application/json": {"schema": NamedText.model_json_schema()},
    },
}


@router.post(
    "",
    status_code=202,
    response_model=DocumentSummary,
    responses=_BODY_FAILURES,
    openapi_extra={"requestBody": _EITHER_BODY},
)
async def add_document(request: Request, service: Running, choices: Annotated[Choices, Depends()]) -> Response:
    """Queue a file or a text. The answer comes once it is safely stored. Each further document in it gets an entry."""
    try:
        if "json" in request.headers.get("content-type", "").partition(";")[0].lower():
            text = NamedText.model_validate(await _json(request))
            return await _queue(service, text, text.name, choices)
        async with request.form(**form_limits(service.limits)) as form:
            upload = Upload.model_validate(dict(form) | {"schema_name": form.getlist("schema_name")})
            return await _queue(service, upload, upload.file.filename or "File", choices)
    except ValidationError as error:
        raise RequestValidationError([{**fault, "loc": ("body", *fault["loc"])} for fault in error.errors()]) from None


@router.get("", response_model=DocumentList)
async def list_documents(
    service: Running,
    status: Annotated[list[Status], Query(default_factory=list, description="Only documents in these states.")],
    schema_id: Annotated[str | None, Query(pattern=SCHEMA_ID)] = None,
    limit: Annotated[int, Query(ge=1, le=1000)] = 100,
    offset: Annotated[int, Query(ge=0, le=LARGEST_INTEGER)] = 0,
) -> Response:
    """The documents, least confident first. Those without a result follow, oldest first."""
    found = await asyncio.to_thread(service.store.documents.find, status, schema_id, limit, offset)
    uses = await asyncio.to_thread(service.store.documents.census)
    matching = (use.counts for use in uses if schema_id in (None, use.schema_id))
    total = sum(count for counts in matching for state, count in counts.items() if state in status or not status)
    listed = [asdict(summary) for summary in found]
    return AsciiJSONResponse({"documents": listed, "total": total, "schemas": [asdict(use) for use in uses]})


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
        _require_untouched(stored, edit)
        options = stored.options if edit.check_type is None else replace(stored.options, check_type=edit.check_type)
        stored = await asyncio.to_thread(documents.requeue, str(id), edit.version, options)
        service.queued.set()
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


async def _queue(service: Service, body: NamedText | Upload, name: str, choices: Choices) -> Response:
    schema, options = await service.order(body, choices)
    async with service.helpers.turn:
        source = body.text if isinstance(body, NamedText) else await body.file.read()
        if not source or source.isspace():
            raise DocumentError("The document is empty. Check that it was sent in full.", "empty_document")
        service.limits.enforce("max_characters" if isinstance(source, str) else "max_bytes", len(source), "Its size")
        summary = await asyncio.to_thread(service.store.documents.add, name, source, schema, options)
    service.queued.set()
    return AsciiJSONResponse(asdict(summary), 202, {"Location": f"/documents/{summary.id}"})


def _require_untouched(stored: Stored, edit: Edit) -> None:
    if edit.data is not None or stored.summary.corrected or stored.summary.status == "approved":
        raise FieldwrightError(
            "Extracting again would discard a reviewer's work. Add the document anew instead.", "wrong_status"
        )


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
