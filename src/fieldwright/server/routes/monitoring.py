"""Metrics."""

import asyncio
from contextlib import suppress
from typing import get_args

from fastapi import APIRouter, Response
from fastapi.responses import PlainTextResponse
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest

from fieldwright.errors import FieldwrightError
from fieldwright.server.routes import Running
from fieldwright.server.store.records import Status

router = APIRouter(tags=["Operation"])


@router.get("/metrics", response_class=PlainTextResponse)
async def metrics(service: Running) -> Response:
    """Counts and timings in Prometheus's text format."""
    # The other metrics matter most when the database is down.
    with suppress(FieldwrightError):
        uses = await asyncio.to_thread(service.store.documents.census)
        for status in get_args(Status):
            service.metrics.documents.labels(status).set(sum(use.counts[status] for use in uses))
    return Response(generate_latest(service.metrics.registry), media_type=CONTENT_TYPE_LATEST)
