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
from fieldwright.server.review_shapes import LARGEST_INTEGER, LearnRequest, Profile, ProfileChoice, ProfileList
from fieldwright.server.routes import Running
from fieldwright.server.store.records import Approved, Options
from fieldwright.server.workers import run_alone

router = APIRouter(prefix="/profiles", tags=["Learning"])

ProfileId = Annotated[int, Path(ge=1, le=LARGEST_INTEGER)]
_MOST_DOCUMENTS = 1_000
_MOST_BYTES = 500_000_000
_LEARNING_SECONDS = 4 * 3600


@router.get("", response_model=ProfileList)
async def list_profiles(service: Running) -> Response:
    """Every profile that was learned here, newest first."""
    profiles = await asyncio.to_thread(service.store.profiles.all)
    return AsciiJSONResponse({"profiles": [asdict(profile) for profile in profiles]})


@router.post("", status_code=201, response_model=Profile, responses=documented(400, 408, 413, 502))
async def learn_profile(body: LearnRequest, service: Running) -> Response:
    """Learn from a schema's approved documents, and put the profile to use. It goes on if the client leaves."""
    if service.learning.locked():
        raise FieldwrightError("Another profile is being learned. Try again when it is done.", "overloaded")
    async with service.learning:
        approved = await asyncio.to_thread(_latest, service.store.documents.approved(body.schema_id))
        if len(approved) < 2:
            raise UsageError(
                f"Learning needs 2 approved documents of the schema, and has {len(approved)}. Approve more."
            )
        schema = approved[0].schema
        lesson = await run_alone(_LEARNING_SECONDS, tasks.learn, await service.setup(schema, Options()), approved)
        profile = await asyncio.to_thread(service.store.profiles.add, schema, lesson)
    return AsciiJSONResponse(asdict(profile), 201)


@router.patch("/{id}", response_model=Profile, responses=documented(400, 404, 408, 413))
async def choose_profile(id: ProfileId, choice: ProfileChoice, service: Running) -> Response:
    """Put a profile to use in place of its schema's others, or take it out of use."""
    return AsciiJSONResponse(asdict(await asyncio.to_thread(service.store.profiles.choose, id, choice.active)))


@router.delete("/{id}", status_code=204, response_class=Response, responses=documented(404))
async def delete_profile(id: ProfileId, service: Running) -> None:
    """Remove a profile, and with it the words that it learned."""
    await asyncio.to_thread(service.store.profiles.delete, id)


def _latest(documents: Iterable[Approved]) -> list[Approved]:
    """As many as can be held in memory."""
    taken, size = [], 0
    for document in islice(documents, _MOST_DOCUMENTS):
        if (size := size + len(document.source)) > _MOST_BYTES:
            break
        taken.append(document)
    return taken
