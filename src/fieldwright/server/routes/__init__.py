"""The routes, one module for each subject."""

from typing import Annotated

from fastapi import Depends, Request

from fieldwright.errors import UsageError
from fieldwright.server.service import Service


async def _service(request: Request) -> Service:
    service: Service = request.app.state.service
    return service


Running = Annotated[Service, Depends(_service)]


async def refuse_schema_in_query(request: Request) -> None:
    """Ignoring it would silently read the document as an invoice."""
    if misplaced := request.query_params.keys() & {"schema", "schema_name"}:
        raise UsageError(f"`{min(misplaced)}` stands in the query. Put it in the body.", "invalid_request")
