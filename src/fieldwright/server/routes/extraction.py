"""Extract one document, and keep nothing."""

from typing import Annotated

from fastapi import APIRouter, Form, Query, Response

from fieldwright.errors import Problem
from fieldwright.server import tasks
from fieldwright.server.errors import documented
from fieldwright.server.headers import described, problems_header
from fieldwright.server.routes import Running
from fieldwright.server.shapes import FileRequest, FlatResult, Result, SchemaNames, TextRequest

router = APIRouter(tags=["Extraction"])

Details = Annotated[bool, Query(description="Answer with the whole result in place of the flat form.")]
_WARNINGS_HEADER = "X-Warnings"
_RESPONSES = {200: described(_WARNINGS_HEADER, "The result's warnings")} | documented(400, 408, 413, 415, 502)


@router.post("/extract/text", response_model=FlatResult | Result, responses=_RESPONSES)
async def extract_text(body: TextRequest, service: Running, details: Details = False) -> Response:
    """Extract a schema's fields from a text."""
    schema = await service.schema(body.schema_name, body.inline)
    async with service.extractors.turn:
        answer = await service.extract(tasks.extract, schema, body.text, None, details)
    return _response(*answer)


@router.post("/extract/file", response_model=FlatResult | Result, responses=_RESPONSES)
async def extract_file(
    form: Annotated[FileRequest, Form(media_type="multipart/form-data")], service: Running, details: Details = False
) -> Response:
    """Extract a schema's fields from a file, which is recognised by its content."""
    schema = await service.schema(form.schema_name, form.inline)
    async with service.extractors.turn:
        answer = await service.extract(tasks.extract, schema, await form.file.read(), form.password, details)
    return _response(*answer)


@router.get("/schemas")
async def list_schemas(service: Running) -> SchemaNames:
    """The names that `schema_name` takes."""
    return SchemaNames(available_schemas=list(service.config.schemas))


def _response(body: bytes, warnings: list[Problem]) -> Response:
    return Response(body, headers={_WARNINGS_HEADER: problems_header(warnings)}, media_type="application/json")
