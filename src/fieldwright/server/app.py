"""Put the server together, and run it."""

import asyncio
import gc
import logging
import os
import socket
import tempfile
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from importlib.metadata import version

import uvicorn
from fastapi import Depends, FastAPI, Security
from fastapi.concurrency import run_in_threadpool
from fastapi.security import APIKeyHeader
from fastapi.staticfiles import StaticFiles

from fieldwright.server.access import KEY_HEADER
from fieldwright.server.config import Config
from fieldwright.server.errors import HANDLERS, AsciiJSONResponse, documented, log
from fieldwright.server.gate import Gate, form_limits
from fieldwright.server.queue import Queue
from fieldwright.server.routes import (
    documents,
    exports,
    extraction,
    generation,
    monitoring,
    pages,
    parts,
    profiles,
    refuse_schema_in_query,
    schemas,
    thresholds,
)
from fieldwright.server.service import Service

_SHUTDOWN_SECONDS = 10


def serve(config: Config, listener: socket.socket) -> None:
    """Answer on a bound socket until the process is interrupted."""
    logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s")
    log.setLevel(logging.INFO)
    # The warnings of parsers, here and in the workers, may quote what they parse.
    os.environ.setdefault("PYTHONWARNINGS", "ignore")
    logging.getLogger("python_multipart").setLevel(logging.CRITICAL)
    # The folder is chosen by trying to write to it, which a full disk would turn into having no folder.
    tempfile.gettempdir()
    service = Service(config)
    host, port = listener.getsockname()[:2]
    log.info("Storing documents in %s", service.store.location)
    log.info("Serving on http://%s:%d", f"[{host}]" if ":" in host else host, port)
    options = uvicorn.Config(
        create_app(service),
        log_config=None,
        access_log=False,
        server_header=False,
        ws="none",
        timeout_graceful_shutdown=_SHUTDOWN_SECONDS,
    )
    with suppress(KeyboardInterrupt):
        uvicorn.Server(options).run([listener])


def create_app(service: Service) -> FastAPI:
    app = FastAPI(
        title="Fieldwright",
        summary="Turn documents into validated data, with evidence and a confidence for every value.",
        version=version("fieldwright"),
        docs_url=None,
        redoc_url=None,
        lifespan=_lifespan,
        exception_handlers=HANDLERS,
        default_response_class=AsciiJSONResponse,
        generate_unique_id_function=lambda route: route.name,
        form_limits=form_limits(service.limits),
        # These would carry the messages of exceptions, which may quote a document.
        telemetry={"logs": False, "tracing": False},
    )
    app.state.service = service
    # The gate checks the key. This only describes it.
    key = APIKeyHeader(name=KEY_HEADER, auto_error=False, description="Needed when the server has keys.")
    guards = [Security(key), Depends(refuse_schema_in_query)]
    for routes in (extraction, generation, schemas, exports, documents, parts, thresholds, profiles, monitoring):
        app.include_router(routes.router, dependencies=guards, responses=documented(401, 403, 422, 503, 507))
    app.include_router(pages.router)
    app.mount("/static/swagger", StaticFiles(packages=[("fastapi_offline", "static")]))
    app.mount("/static", StaticFiles(directory=pages.STATIC))
    app.add_middleware(Gate, config=service.config, metrics=service.metrics)
    return app


@asynccontextmanager
async def _lifespan(app: FastAPI) -> AsyncIterator[None]:
    service: Service = app.state.service
    await run_in_threadpool(service.store.queue.resume)
    # Each would otherwise stall the event loop under load: building the routes, and collecting among the libraries.
    app.openapi()
    gc.freeze()
    jobs = [asyncio.create_task(job) for job in (service.warm_up(), service.fetch_reader(), Queue(service).run())]
    try:
        yield
    finally:
        # Before the workers are killed, or their documents would be recorded as having crashed them.
        for job in jobs:
            job.cancel()
        await asyncio.wait(jobs)
        service.close()
