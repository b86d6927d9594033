"""Split a document in two, or merge two into one."""

import asyncio
import json
from dataclasses import asdict
from uuid import UUID

from fastapi import APIRouter, Response

from fieldwright.errors import FieldwrightError, UsageError
from fieldwright.server.bundles import bundle
from fieldwright.server.errors import AsciiJSONResponse, documented
from fieldwright.server.review_shapes import DocumentSummary, Merge, Neighbours, Split
from fieldwright.server.routes import Running
from fieldwright.server.service import Service
from fieldwright.server.store.records import Stored, stale

router = APIRouter(prefix="/documents", tags=["Review"], responses=documented(400, 404, 408, 409, 413))


@router.get("/{id}/neighbours", response_model=Neighbours)
async def list_neighbours(id: UUID, service: Running) -> Response:
    """The nearest documents that it can be merged with, in the order of their file or of their arrival."""
    stored = await asyncio.to_thread(service.store.documents.get, str(id))
    before, after = await asyncio.to_thread(service.store.parts.neighbours, stored)
    return AsciiJSONResponse({"before": [row._asdict() for row in before], "after": [row._asdict() for row in after]})


@router.post("/{id}/split", status_code=202, response_model=list[DocumentSummary])
async def split_document(id: UUID, split: Split, service: Running) -> Response:
    """Start a new document at one of its pages. Both are extracted again."""
    ids = await asyncio.to_thread(_split, service, str(id), split)
    return AsciiJSONResponse([await _queued(service, each) for each in ids], 202)


@router.post("/{id}/merge", status_code=202, response_model=DocumentSummary)
async def merge_documents(id: UUID, merge: Merge, service: Running) -> Response:
    """Take in another document of the same file, or another whole file. The result is extracted again."""
    if merge.other == id:
        raise UsageError("A document cannot be merged with itself. Name another.")
    stored = await asyncio.to_thread(_current, service, str(id), merge.version, merge.discard_corrections)
    other = await asyncio.to_thread(_current, service, str(merge.other), merge.other_version, merge.discard_corrections)
    if stored.file_id == other.file_id:
        await asyncio.to_thread(_merge, service, stored, other)
    else:
        await _merge_files(service, stored, other)
    return AsciiJSONResponse(await _queued(service, str(id)), 202)


async def _queued(service: Service, id: str) -> object:
    stored = await asyncio.to_thread(service.store.documents.get, id)
    service.queued.set()
    return asdict(stored.summary)


def _split(service: Service, id: str, split: Split) -> list[str]:
    stored = _current(service, id, split.version, split.discard_corrections)
    pages, _ = _pages(service, stored)
    if split.page not in pages[1:]:
        raise UsageError(f"No document can start at page {split.page}. Choose one of its pages after the first.")
    at = pages.index(split.page)
    return [id, service.store.parts.split(stored, pages[:at], pages[at:])]


def _merge(service: Service, stored: Stored, other: Stored) -> None:
    (own, in_file), (others, _) = _pages(service, stored), _pages(service, other)
    pages = sorted({*own, *others})
    service.store.parts.merge(stored, other, () if pages == in_file else pages)


async def _merge_files(service: Service, stored: Stored, other: Stored) -> None:
    if shared := next((each.summary for each in (stored, other) if each.options.pages or each.summary.part), None):
        raise UsageError(f"{shared.name} is only a part of its file. Merge it with other parts of that file.")
    async with service.helpers.turn:
        summaries = stored.summary, other.summary
        sources = [(each.name, await asyncio.to_thread(service.store.documents.source, each.id)) for each in summaries]
        source = await service.helpers.run(bundle, sources, service.limits)
        await asyncio.to_thread(service.store.parts.merge_files, stored, other, source)


def _current(service: Service, id: str, version: int, discard_corrections: bool) -> Stored:
    stored = service.store.documents.get(id)
    if stored.summary.version != version:
        raise stale()
    if stored.result is None:
        raise FieldwrightError(f"{stored.summary.name} has not been read. Wait, or extract it again.", "wrong_status")
    if (stored.summary.corrected or stored.summary.status == "approved") and not discard_corrections:
        raise FieldwrightError(
            f"This would discard a reviewer's work on {stored.summary.name}. Send `discard_corrections` to go on.",
            "wrong_status",
        )
    return stored


def _pages(service: Service, stored: Stored) -> tuple[list[int], list[int] | None]:
    """Its own pages with text, and its file's. The first release recorded only those with a picture."""
    if stored.summary.part and not stored.options.pages:
        raise UsageError(f"{stored.summary.name} is an e-invoice without pages, so it cannot be split or merged.")
    layout = json.loads(service.store.documents.layout(stored.summary.id))
    return layout.get("page_numbers") or [page["page"] for page in layout["pages"]], layout.get("file_page_numbers")
