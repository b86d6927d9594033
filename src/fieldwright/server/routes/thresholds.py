"""Approve confident documents unread."""

import asyncio
from typing import Annotated

from fastapi import APIRouter, Path, Response

from fieldwright.server.errors import AsciiJSONResponse, documented
from fieldwright.server.review_shapes import SCHEMA_ID, Approvals, Threshold, ThresholdChoice
from fieldwright.server.routes import Running

router = APIRouter(prefix="/thresholds", tags=["Review"], responses=documented(404))

SchemaId = Annotated[str, Path(pattern=SCHEMA_ID)]


@router.get("/{schema_id}", response_model=Threshold)
async def get_threshold(schema_id: SchemaId, service: Running) -> Response:
    """A schema's threshold, and what each would do to its newest 1,000 documents."""
    return AsciiJSONResponse(await asyncio.to_thread(service.store.thresholds.describe, schema_id))


@router.put("/{schema_id}", responses=documented(400, 408, 413))
async def set_threshold(schema_id: SchemaId, choice: ThresholdChoice, service: Running) -> Approvals:
    """Approve new documents of at least this confidence that have no error, warning or duplicate."""
    approved = await asyncio.to_thread(
        service.store.thresholds.set, schema_id, choice.confidence, approve_waiting=choice.approve_waiting
    )
    return Approvals(approved=approved)
