"""Learn from approved documents, and choose among what was learned."""

import asyncio
from collections.abc import Iterable
from dataclasses import asdict
from itertools import islice
from typing import Annotated

from fastapi import APIRouter, Path, Response

from fieldwright.errors import FieldwrightError, UsageError
from fieldwright.server import tasks
from fieldwright.server.errors import AsciiJSONResponse, documented
from fieldwright.server.review_shapes import LARGEST_INTEGER, LearnRequest, Profile, ProfileChoice, ProfileList, Unfound
from fieldwright.server.routes import Running
from fieldwright.server.service import Service
from fieldwright.server.store.records import Approved, Options, ProfileSummary
from fieldwright.server.workers import run_alone

router = APIRouter(prefix="/profiles", tags=["Learning"])

ProfileId = Annotated[int, Path(ge=1, le=LARGEST_INTEGER)]
_MOST_DOCUMENTS = 1_000
_MOST_BYTES = 500_000_000
_LEARNING_SECONDS = 4 * 3600


@router.get("", response_model=ProfileList)
async def list_profiles(service: Running) -> Response:
    """Every profile that was learned here, newest first."""
    # First, so that an attempt that is over has its profile in the list.
    state = {"learning": service.learning, "failures": dict(service.learning_failures)}
    profiles = await asyncio.to_thread(service.store.profiles.all)
    return AsciiJSONResponse({"profiles": [asdict(profile) for profile in profiles], **state})


@router.post("", status_code=201, response_model=Profile, responses=documented(400, 408, 413, 502))
async def learn_profile(body: LearnRequest, service: Running) -> Response:
    """Learn from approved documents, and use the profile if it is better. It goes on if the client leaves."""
    if service.learning:
        raise FieldwrightError("Another profile is being learned. Try again when it is done.", "overloaded")
    service.learning = body.schema_id
    service.learning_failures.pop(body.schema_id, None)
    try:
        return AsciiJSONResponse(asdict(await _learn(service, body.schema_id)), 201)
    except FieldwrightError as error:
        service.learning_failures[body.schema_id] = str(error)
        raise
    finally:
        service.learning = None


@router.get("/{id}/unfound", response_model=list[Unfound])
async def list_unfound(id: ProfileId, service: Running) -> Response:
    """The approved values that taught a profile nothing, of the documents that are still here."""
    return AsciiJSONResponse(await asyncio.to_thread(service.store.profiles.unfound, id))


@router.get("/{id}/file", responses=documented(404))
async def download_profile(id: ProfileId, service: Running) -> Response:
    """The profile as a file for `--profile`."""
    content = await asyncio.to_thread(service.store.profiles.content, id)
    headers = {"Content-Disposition": f'attachment; filename="profile-{id}.json"'}
    return Response(content, headers=headers, media_type="application/json")


@router.patch("/{id}", response_model=Profile, responses=documented(400, 404, 408, 413))
async def choose_profile(id: ProfileId, choice: ProfileChoice, service: Running) -> Response:
    """Put a profile to use in place of its schema's others, or take it out of use."""
    return AsciiJSONResponse(asdict(await asyncio.to_thread(service.store.profiles.choose, id, choice.active)))


@router.delete("/{id}", status_code=204, response_class=Response, responses=documented(404))
async def delete_profile(id: ProfileId, service: Running) -> None:
    """Remove a profile, and with it the words that it learned."""
    await asyncio.to_thread(service.store.profiles.delete, id)


async def _learn(service: Service, schema_id: str) -> ProfileSummary:
    approved = await asyncio.to_thread(_latest, service.store.documents.approved(schema_id))
    if len(approved) < 2:
        raise UsageError(
            f"Learning needs 2 documents of the schema that a person approved, and has {len(approved)}. Approve more."
        )
    schema = approved[0].schema
    lesson = await run_alone(_LEARNING_SECONDS, tasks.learn, await service.setup(schema, Options()), approved)
    return await asyncio.to_thread(service.store.profiles.add, schema, lesson)


def _latest(documents: Iterable[Approved]) -> list[Approved]:
    """As many as can be held in memory."""
    taken, size = [], 0
    for document in islice(documents, _MOST_DOCUMENTS):
        if (size := size + len(document.source)) > _MOST_BYTES:
            break
        taken.append(document)
    return taken
