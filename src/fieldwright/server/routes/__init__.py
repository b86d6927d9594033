"""The routes, one module for each subject."""

from typing import Annotated

from fastapi import Depends, Request

from fieldwright.server.service import Service


async def _service(request: Request) -> Service:
    service: Service = request.app.state.service
    return service


Running = Annotated[Service, Depends(_service)]
