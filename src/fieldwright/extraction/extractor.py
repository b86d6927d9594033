"""A document and a schema in, a result out."""

from __future__ import annotations

import hashlib
import json
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from fieldwright.documents import Document
from fieldwright.errors import UsageError
from fieldwright.extraction.pipeline import Pipeline
from fieldwright.extraction.profile import Profile
from fieldwright.extraction.result import Result
from fieldwright.extraction.sources import Source, open_source
from fieldwright.extraction.weights import weights_for
from fieldwright.limits import DEFAULT_LIMITS, Limits
from fieldwright.schemas import SchemaSpec, load_schema
from fieldwright.values import settle

if TYPE_CHECKING:
    from fieldwright.models.llm import LLM


class Extractor:
    """Extracts one schema from any number of documents, from any number of threads.

    Args:
        schema: A built-in name, shorthand, a JSON Schema or its file, or a Pydantic class.
        model: `provider:name` or an `LLM`. Without one, no document leaves the machine.
        profile: What `learn` fitted for this schema, or its file.
        locale: Such as `de-DE`. It settles the dates and numbers that the document itself leaves ambiguous.
        escalate_below: Ask the model only about fields whose offline confidence is below this.
        reader: False to do without the local reader, or the folder to load it from.
        limits: The sizes past which input is refused.
    """

    def __init__(
        self,
        schema: SchemaSpec,
        *,
        model: str | LLM | None = None,
        profile: Profile | str | Path | None = None,
        locale: str | None = None,
        escalate_below: float | None = None,
        reader: bool | str | Path = True,
        limits: Limits = DEFAULT_LIMITS,
    ) -> None:
        if escalate_below is not None and (model is None or not 0 <= escalate_below <= 1):
            raise UsageError(
                "Escalation needs a model and a confidence from 0 to 1, as in --model NAME --escalate-below 0.9."
            )
        settle("", locale)
        self.schema = load_schema(schema, limits=limits)
        self._profile = Profile.load(profile) if isinstance(profile, str | PathLike) else profile
        if self._profile:
            self._profile.require(self.schema)
        weights = weights_for(self.schema)
        self._llm = None if model is None else _as_llm(model)
        self._locale, self._escalate_below, self._limits = locale, escalate_below, limits
        # A model that is asked about every field leaves nothing for the reader to do.
        self._reader = (
            (self._profile or weights).uses_reader and (model is None or escalate_below is not None) and reader
        )
        self._pipeline = Pipeline(
            self.schema, weights, locale=locale, reader=self._reader, llm=self._llm, escalate_below=escalate_below
        )

    @property
    def needs_reader(self) -> bool:
        """Whether extraction will load the local reader."""
        return bool(self._reader)

    @property
    def fingerprint(self) -> str:
        """Differs between extractors whose schema, profile or settings could give different results."""
        model = self._llm and self._llm.identity
        settings = [
            self.schema.json,
            self._pipeline.weights.digest,
            self._profile and self._profile.digest,
            model,
            self._locale,
            self._escalate_below,
            self.needs_reader,
        ]
        return hashlib.sha256(json.dumps(settings, default=str).encode()).hexdigest()[:16]

    def extract(self, source: Source, *, password: str | None = None) -> Result:
        """Extract from a text (`str`) or a file (`Path` or `bytes`)."""
        return self._extract_document(open_source(source, password, self._limits))

    def _extract_document(self, document: Document) -> Result:
        """For the server, which needs the document itself too and must not run OCR twice."""
        pipeline = self._pipeline.adapted(self._profile, document) if self._profile else self._pipeline
        return pipeline.run(document)

    async def extract_async(self, source: Source, *, password: str | None = None) -> Result:
        """`extract`, without blocking the event loop."""
        import asyncio

        return await asyncio.to_thread(self.extract, source, password=password)


def extract(
    source: Source,
    schema: SchemaSpec,
    *,
    model: str | LLM | None = None,
    profile: Profile | str | Path | None = None,
    locale: str | None = None,
    password: str | None = None,
) -> Result:
    """Extract a schema's fields from a text (`str`) or a file (`Path` or `bytes`). See `Extractor` for more options."""
    return Extractor(schema, model=model, profile=profile, locale=locale).extract(source, password=password)


def _as_llm(model: str | LLM) -> LLM:
    from fieldwright.models.llm import as_llm

    return as_llm(model)
