"""Download the approved records."""

import asyncio
from collections.abc import Iterator
from functools import partial
from typing import IO, Annotated, Literal

from fastapi import APIRouter, Query, Response
from fastapi.responses import StreamingResponse

from fieldwright.errors import FieldwrightError
from fieldwright.formats import Format
from fieldwright.server.errors import documented
from fieldwright.server.exports import write_cases, write_records
from fieldwright.server.headers import described, problems_header
from fieldwright.server.review_shapes import SCHEMA_ID
from fieldwright.server.routes import Running
from fieldwright.server.workers import run_alone

router = APIRouter(tags=["Review"])

_MEDIA_TYPES = {
    "json": "application/json",
    "yaml": "application/yaml",
    "xml": "application/xml",
    "toml": "application/toml",
    "csv": "text/csv",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "cases": "application/zip",
}
_LOSSES_HEADER = "X-Format-Losses"
_FILE = {
    "content": {media_type: {} for media_type in _MEDIA_TYPES.values()},
    **described(_LOSSES_HEADER, "What the format could not carry"),
}
_CHUNK_BYTES = 1 << 20


@router.get("/export", response_class=Response, responses={200: _FILE} | documented(404))
async def export(
    service: Running,
    format: Literal[Format, "xlsx", "cases"] = "json",
    schema_id: Annotated[str | None, Query(pattern=SCHEMA_ID)] = None,
) -> Response:
    """The approved records. `cases` is a ZIP archive of ground truth for `eval` and `learn`."""
    documents = service.store.documents
    approved = await asyncio.to_thread(documents.approved_lines, schema_id)
    if not approved:
        raise FieldwrightError("There is nothing to export. Approve a document first.", "not_found")
    if format == "cases" and not await asyncio.to_thread(next, documents.approved(schema_id), None):
        raise FieldwrightError("Ground truth needs a record that a person has approved. Review one.", "not_found")
    name = "cases.zip" if format == "cases" else f"records.{format}"
    headers = {"Content-Disposition": f'attachment; filename="{name}"'}
    if format == "cases":
        archive = await asyncio.to_thread(write_cases, documents.approved(schema_id))
        return StreamingResponse(_chunks(archive), headers=headers, media_type=_MEDIA_TYPES[format])
    # Thousands of records take longer as a workbook than the helpers allow, so it has a process of its own.
    run = partial(run_alone, service.config.time_limit) if format == "xlsx" else service.helpers.run
    async with service.exporting:
        content, losses = await run(write_records, approved, format, service.limits)
    headers[_LOSSES_HEADER] = problems_header(losses)
    return Response(content, headers=headers, media_type=_MEDIA_TYPES[format])


def _chunks(file: IO[bytes]) -> Iterator[bytes]:
    with file:
        while chunk := file.read(_CHUNK_BYTES):
            yield chunk
