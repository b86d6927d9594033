"""The parts of a running server, and the steps that several routes share."""

from __future__ import annotations

import asyncio
import json
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeVar

from fieldwright.errors import FieldwrightError, SchemaError
from fieldwright.extraction.profile import Profile
from fieldwright.models import reader
from fieldwright.parts import parse_pages
from fieldwright.server import tasks
from fieldwright.server.config import Config
from fieldwright.server.errors import log
from fieldwright.server.metrics import Metrics
from fieldwright.server.schemas import NamedSchema, vet
from fieldwright.server.shapes import Choices, Upload, WithSchemas
from fieldwright.server.store.records import Options
from fieldwright.server.store.store import Store
from fieldwright.server.workers import Workers, run_alone

T = TypeVar("T")

DEFAULT_SCHEMA = "invoice"
_HELPERS = 2
_HELPER_SECONDS = 60
_FETCH_SECONDS = 6 * 3600


class Service:
    """Holds the store and the workers."""

    def __init__(self, config: Config) -> None:
        self.config = config
        self.settings = replace(config.settings, profile=None)
        self.limits = config.settings.limits
        self._given_profiles = _by_fingerprint(config.settings.profile)
        self.store = Store(config.database)
        self.metrics = Metrics()
        self.extractors = Workers(config.workers, config.time_limit)
        self.helpers = Workers(_HELPERS, min(config.time_limit, _HELPER_SECONDS))
        """For the short jobs that a person waits on, which must not queue behind a thousand documents."""
        self.reader_loading = self.settings.reader is True and not reader.is_ready()
        self.queued = asyncio.Event()
        """Set when a document joins the queue."""
        self.learning: str | None = None
        """The id of the schema whose profile is being learned."""
        self.learning_failures: dict[str, str] = {}
        """Why the last attempt for a schema failed, for whoever did not wait for its answer."""
        self.exporting = asyncio.Lock()

    async def warm_up(self) -> None:
        setup = tasks.Setup(self.settings, (self.config.schemas[DEFAULT_SCHEMA],))
        with suppress(FieldwrightError):
            await self.extractors.run(tasks.warm_up, setup)

    async def fetch_reader(self) -> None:
        if not self.reader_loading:
            return
        log.info("Fetching the local reader in the background. Invoices and receipts do not wait for it.")
        try:
            await run_alone(_FETCH_SECONDS, reader.fetch)
            log.info("The local reader is ready.")
        except FieldwrightError as error:
            log.warning("Going on without the reader. %s", error)
        self.reader_loading = False

    async def schema(self, name: str | None, inline: dict[str, Any] | str | None) -> NamedSchema:
        """The schema that a request names or carries."""
        if inline is None or inline == "":
            if (name := name or DEFAULT_SCHEMA) in self.config.schemas:
                return self.config.schemas[name]
            if saved := await asyncio.to_thread(self.store.schemas.get, name):
                return saved[0]
            names = [*self.config.schemas, *await asyncio.to_thread(self.store.schemas.names)]
            raise SchemaError(
                f"There is no schema named {name[:80]!r}. Use one of {', '.join(names)}, "
                "or send a JSON Schema as `schema`.",
                "unknown_schema",
            )
        if name:
            raise SchemaError("The request has two schemas. Give `schema_name` or `schema`, not both.")
        text = inline if isinstance(inline, str) else json.dumps(inline, ensure_ascii=False, separators=(",", ":"))
        text = text.removeprefix("\ufeff")  # A file that is sent as a form's field keeps its byte order mark.
        return self.config.schemas.get(text) or await self.helpers.run(vet, text, self.limits)

    async def order(self, body: WithSchemas | Upload, choices: Choices) -> tuple[NamedSchema, Options]:
        """The first schema of a request, and all else that it says about how to extract."""
        if choices.pages is not None:
            parse_pages(choices.pages)
        names = body.schema_name if isinstance(body.schema_name, list) else [body.schema_name]
        schemas = tuple([await self.schema(name, body.inline) for name in dict.fromkeys(names or [None])])
        return schemas[0], Options(schemas if schemas[1:] else (), choices.pages, choices.check_type, choices.split)

    async def setup(self, schema: NamedSchema, options: Options) -> tasks.Setup:
        """A profile learned in review comes before the operator's, and that before the shipped one."""
        schemas, profiles = options.offered or (schema,), []
        for each in schemas:
            learned = await asyncio.to_thread(self.store.profiles.in_use, each.fingerprint)
            profiles.append(learned or self._given_profiles.get(each.fingerprint))
        chosen = tuple(filter(None, profiles)) or None
        settings = replace(self.settings, profile=chosen, check_type=options.check_type, split=options.split)
        return tasks.Setup(settings, schemas, self.reader_loading, options.pages)

    async def extract(self, task: Callable[..., T], schema: NamedSchema, options: Options, *args: Any) -> T:
        """Run one of the extraction tasks, and count how it ends."""
        try:
            outcome = await self.extractors.run(task, await self.setup(schema, options), *args)
        except FieldwrightError as error:
            self.metrics.extractions.labels(error.code).inc()
            raise
        self.metrics.extractions.labels("ok").inc()
        return outcome

    def close(self) -> None:
        self.extractors.close()
        self.helpers.close()
        self.store.close()


def _by_fingerprint(file: Path | tuple[bytes, ...] | None) -> dict[str | None, bytes]:
    if not isinstance(file, Path):
        return {}
    profile = Profile.load(file)
    return {profile.fingerprint: profile.to_bytes(with_cases=False)}
