"""The routes, one module for each subject."""

from typing import Annotated

from fastapi import Depends, Request

from fieldwright.errors import UsageError
from fieldwright.server.service import Service


async def _service(request: Request) -> Service:
    service: Service = request.app.state.service
    return service


Running = Annotated[Service, Depends(_service)]


async def refuse_unknown_query(request: Request) -> None:
    """As with a body's keys, a misspelt or misplaced parameter must not silently leave a default in force."""
    known = {parameter.alias for parameter in request.scope["route"].dependant.query_params}
    if unknown := request.query_params.keys() - known:
        raise UsageError(
            f"The route takes no {min(unknown)[:80]!r} in its query. See /docs for what it takes, and where.",
            "invalid_request",
        )
