"""Extract one document, and keep nothing."""

from typing import Annotated

from fastapi import APIRouter, Form, Query, Response

from fieldwright.server import tasks
from fieldwright.server.errors import documented
from fieldwright.server.routes import Running
from fieldwright.server.shapes import FileRequest, FlatResult, Result, SchemaNames, TextRequest

router = APIRouter(tags=["Extraction"])

Details = Annotated[bool, Query(description="Answer with the whole result in place of the flat form.")]
_FAILURES = documented(400, 408, 413, 415, 502)


@router.post("/extract/text", response_model=FlatResult | Result, responses=_FAILURES)
async def extract_text(body: TextRequest, service: Running, details: Details = False) -> Response:
    """Extract a schema's fields from a text."""
    schema = await service.schema(body.schema_name, body.inline)
    async with service.extractors.turn:
        answer = await service.extract(tasks.extract, schema, body.text, None, details)
    return Response(answer, media_type="application/json")


@router.post("/extract/file", response_model=FlatResult | Result, responses=_FAILURES)
async def extract_file(
    form: Annotated[FileRequest, Form(media_type="multipart/form-data")], service: Running, details: Details = False
) -> Response:
    """Extract a schema's fields from a file, which is recognised by its content."""
    schema = await service.schema(form.schema_name, form.inline)
    async with service.extractors.turn:
        answer = await service.extract(tasks.extract, schema, await form.file.read(), form.password, details)
    return Response(answer, media_type="application/json")


@router.get("/schemas")
async def list_schemas(service: Running) -> SchemaNames:
    """The names that `schema_name` takes."""
    return SchemaNames(available_schemas=list(service.config.schemas))
