"""Extract a text or a file, and keep nothing."""

from typing import Annotated

from fastapi import APIRouter, Depends, Form, Query, Response

from fieldwright.errors import Problem
from fieldwright.server import tasks
from fieldwright.server.errors import documented
from fieldwright.server.headers import described, problems_header
from fieldwright.server.routes import Running
from fieldwright.server.shapes import Choices, FileRequest, FlatResult, Result, TextRequest

router = APIRouter(tags=["Extraction"])

Details = Annotated[bool, Query(description="Answer with the whole result in place of the flat form.")]
Every = Annotated[bool, Query(alias="all", description="Answer with a list, of each document in the file.")]
Chosen = Annotated[Choices, Depends()]
_ANSWER = FlatResult | Result | list[FlatResult] | list[Result]
_WARNINGS_HEADER = "X-Warnings"
_RESPONSES = {200: described(_WARNINGS_HEADER, "The result's warnings")} | documented(400, 404, 408, 413, 415, 502)


@router.post("/extract/text", response_model=_ANSWER, responses=_RESPONSES)
async def extract_text(
    body: TextRequest, service: Running, choices: Chosen, details: Details = False, every: Every = False
) -> Response:
    """Extract a schema's fields from a text."""
    order = await service.order(body, choices)
    async with service.extractors.turn:
        answer = await service.extract(tasks.extract, *order, body.text, None, details, every)
    return _response(*answer)


@router.post("/extract/file", response_model=_ANSWER, responses=_RESPONSES)
async def extract_file(
    form: Annotated[FileRequest, Form(media_type="multipart/form-data")],
    service: Running,
    choices: Chosen,
    details: Details = False,
    every: Every = False,
) -> Response:
    """Extract a schema's fields from a file, which is recognised by its content."""
    order = await service.order(form, choices)
    async with service.extractors.turn:
        answer = await service.extract(tasks.extract, *order, await form.file.read(), form.password, details, every)
    return _response(*answer)


def _response(body: bytes, warnings: list[Problem]) -> Response:
    return Response(body, headers={_WARNINGS_HEADER: problems_header(warnings)}, media_type="application/json")
