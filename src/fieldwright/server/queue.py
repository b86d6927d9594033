"""Extract the stored documents that wait, oldest first."""

import asyncio
from contextlib import suppress
from datetime import timedelta

from fieldwright.errors import FieldwrightError
from fieldwright.server import tasks
from fieldwright.server.errors import log, unexpected
from fieldwright.server.service import Service
from fieldwright.server.store.queue import Claim

# Another server on the same database cannot wake this one.
_POLL_SECONDS = 2
_GRACE_SECONDS = 60


class Queue:
    """Runs until it is cancelled. Work that is cut short is taken up again at the next start."""

    def __init__(self, service: Service) -> None:
        self._service, self._store = service, service.store.queue
        self._patience = timedelta(seconds=service.config.time_limit + _GRACE_SECONDS)
        self._need_reader: set[str] = set()

    async def run(self) -> None:
        async with asyncio.TaskGroup() as running:
            while True:
                await self._service.extractors.turn.acquire()
                self._service.queued.clear()
                if claim := await self._claim():
                    running.create_task(self._take(claim))
                    continue
                self._service.extractors.turn.release()
                with suppress(TimeoutError):
                    async with asyncio.timeout(_POLL_SECONDS):
                        await self._service.queued.wait()

    async def _claim(self) -> Claim | None:
        postponed = list(self._need_reader) if self._service.reader_loading else []
        try:
            return await asyncio.to_thread(self._store.claim, self._patience, postponed)
        except Exception as error:
            _report(error)
            return None

    async def _take(self, claim: Claim) -> None:
        try:
            await self._extract(claim)
        except Exception as error:
            # The claim lapses, and the document is taken again.
            _report(error)
        finally:
            self._service.extractors.turn.release()

    async def _extract(self, claim: Claim) -> None:
        try:
            found = await self._service.extract(
                tasks.extract_for_review, claim.schema, claim.options, claim.source, claim.part, claim.file_digest
            )
        except FieldwrightError as error:
            if error.code == "reader_loading":
                self._need_reader.add(claim.schema.fingerprint)
            if error.code in ("reader_loading", "store_unavailable"):
                await asyncio.to_thread(self._store.release, claim)
            else:
                log.warning("Document %s failed: %s", claim.id, error.code)
                await asyncio.to_thread(self._store.fail, claim, error)
        else:
            await asyncio.to_thread(self._store.finish, claim, found)


def _report(error: Exception) -> None:
    log.warning("The queue is held up. %s", error if isinstance(error, FieldwrightError) else unexpected(error))
