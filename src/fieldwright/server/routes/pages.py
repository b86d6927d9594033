"""The routes that hold no data: the two pages, and the sign of life."""

from pathlib import Path

from fastapi import APIRouter, Request, Response
from fastapi.responses import FileResponse

from fieldwright.server.access import has_access
from fieldwright.server.errors import documented
from fieldwright.server.routes import Running
from fieldwright.server.shapes import Health

STATIC = Path(__file__).parents[1] / "static"

router = APIRouter()


@router.head("/health", include_in_schema=False)
@router.get("/health", tags=["Operation"], responses=documented(403))
async def health() -> Health:
    """Answers at once, however busy the workers are."""
    return Health(status="ok")


@router.get("/", include_in_schema=False)
async def review_page(request: Request, service: Running) -> Response:
    # A browser cannot send a header with its first request. The page is empty, and asks for the key.
    if has_access(request.headers, service.config.keys):
        return FileResponse(STATIC / "index.html")
    return FileResponse(STATIC / "index.html", 401, {"WWW-Authenticate": "APIKey"})


@router.get("/docs", include_in_schema=False)
async def api_page() -> Response:
    return FileResponse(STATIC / "docs.html")
