"""Name, edit, preview and draft schemas."""

import asyncio
import json
from dataclasses import replace
from uuid import UUID

from fastapi import APIRouter, Response

from fieldwright.server import corrections, tasks
from fieldwright.server.errors import AsciiJSONResponse, documented
from fieldwright.server.review_shapes import NewSchema, Preview, PreviewRequest, SchemaEdit, SchemaShown
from fieldwright.server.routes import Running
from fieldwright.server.schemas import NamedSchema
from fieldwright.server.service import Service
from fieldwright.server.shapes import SchemaNames
from fieldwright.server.store.records import Options, missing
from fieldwright.server.store.saved_schemas import name_taken

router = APIRouter(tags=["Schemas"], responses=documented(400, 404, 408, 409, 413))


@router.get("/schemas")
async def list_schemas(service: Running) -> SchemaNames:
    """The names that `schema_name` takes."""
    saved = await asyncio.to_thread(service.store.schemas.names)
    return SchemaNames(available_schemas=list(dict.fromkeys([*service.config.schemas, *saved])))


@router.post("/schemas", status_code=201, response_model=SchemaShown)
async def save_schema(body: NewSchema, service: Running) -> Response:
    """Keep a schema under a name."""
    schema = await _named(service, body)
    await asyncio.to_thread(service.store.schemas.add, schema)
    return _shown(schema, 1, 201)


@router.get("/schemas/{name:path}", response_model=SchemaShown)
async def get_schema(name: str, service: Running) -> Response:
    """A built-in, the operator's or a saved schema."""
    if name in service.config.schemas:
        return _shown(service.config.schemas[name])
    if saved := await asyncio.to_thread(service.store.schemas.get, name):
        return _shown(*saved)
    raise missing("schema")


@router.put("/schemas/{name:path}", response_model=SchemaShown)
async def edit_schema(name: str, body: SchemaEdit, service: Running) -> Response:
    """Change or rename a saved schema. Documents keep the fields that they were extracted with."""
    schema = await _named(service, body)
    await asyncio.to_thread(service.store.schemas.replace, name, body.version, schema)
    return _shown(schema, body.version + 1)


@router.delete("/schemas/{name:path}", status_code=204, response_class=Response)
async def delete_schema(name: str, service: Running) -> None:
    """Forget a saved schema. Its documents and profiles stay."""
    await asyncio.to_thread(service.store.schemas.delete, name)


@router.post("/schema-preview", response_model=Preview, responses=documented(415, 502))
async def preview_schema(body: PreviewRequest, service: Running) -> Response:
    """A schema's fields, and with a stored `document` the values that it would give. Nothing is saved."""
    schema, data = await service.schema(None, body.inline), None
    if body.document:
        stored = await asyncio.to_thread(service.store.documents.get, str(body.document))
        options = Options(pages=stored.options.pages, check_type=False, split=False)
        async with service.extractors.turn:
            source = await asyncio.to_thread(service.store.documents.source, stored.summary.id)
            answer, _ = await service.extract(tasks.extract, schema, options, source, None, True, False)
        data = json.loads(answer)["data"]
    outline = await service.helpers.run(corrections.outline, schema, service.limits, [data])
    return AsciiJSONResponse({"schema": json.loads(schema.definition), "outline": outline, "data": data})


@router.get("/documents/{id}/schema", response_model=SchemaShown)
async def get_schema_of_document(id: UUID, service: Running) -> Response:
    """The schema that a document was extracted with."""
    return _shown((await asyncio.to_thread(service.store.documents.get, str(id))).schema)


@router.post("/documents/{id}/draft-schema", response_model=SchemaShown, responses=documented(415))
async def draft_schema(id: UUID, service: Running) -> Response:
    """A schema with the captions and tables that the document shows. Nothing is saved."""
    stored = await asyncio.to_thread(service.store.documents.get, str(id))
    async with service.extractors.turn:
        source = await asyncio.to_thread(service.store.documents.source, str(id))
        return _shown(await service.extractors.run(tasks.draft, service.settings, source, stored.options.pages))


async def _named(service: Service, body: NewSchema) -> NamedSchema:
    if body.name.casefold() in map(str.casefold, service.config.schemas):
        raise name_taken(body.name)
    return replace(await service.schema(None, body.inline), name=body.name)


def _shown(schema: NamedSchema, version: int | None = None, status: int = 200) -> Response:
    shown = {"name": schema.name, "schema_id": schema.fingerprint, "schema": json.loads(schema.definition)}
    return AsciiJSONResponse(shown | {"version": version}, status)
