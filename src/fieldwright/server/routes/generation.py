"""Write and grade structured documents."""

from fastapi import APIRouter, Response

from fieldwright.generation.generating import Generated
from fieldwright.generation.grading import Grade
from fieldwright.server import tasks
from fieldwright.server.errors import AsciiJSONResponse, documented
from fieldwright.server.routes import Running
from fieldwright.server.shapes import GenerateRequest, GradeRequest

router = APIRouter(tags=["Generation"], responses=documented(400, 408, 413))


@router.post("/generate", response_model=Generated, responses=documented(502))
async def generate(body: GenerateRequest, service: Running) -> Response:
    """Write a document that is valid in its format and has the required paths."""
    given = body.schema_name or body.inline
    schema = await service.schema(body.schema_name, body.inline) if given else None
    arguments = {"prompt": body.prompt, "format": body.format, "require": body.require, "source": body.source}
    async with service.extractors.turn:
        answer = await service.extractors.run(
            tasks.generate, service.settings, service.reader_loading, schema, arguments
        )
    return AsciiJSONResponse(answer)


@router.post("/grade", response_model=Grade)
async def grade(body: GradeRequest, service: Running) -> Response:
    """Score 1.0 if the response parses and has every required path, and else 0.0."""
    service.limits.enforce("max_characters", len(body.response), "The length of the response")
    return AsciiJSONResponse(await service.helpers.run(tasks.grade, dict(body)))
