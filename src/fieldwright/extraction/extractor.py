"""A file and schemas in, a result for each of its documents out."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from fieldwright.documents import Document, select_pages
from fieldwright.errors import DocumentError, Problem, UsageError
from fieldwright.extraction.profile import Profile
from fieldwright.extraction.result import Result
from fieldwright.extraction.sources import Source, open_source
from fieldwright.extraction.target import Target
from fieldwright.limits import DEFAULT_LIMITS, Limits
from fieldwright.parts import Pages
from fieldwright.parts.division import divide
from fieldwright.parts.ranges import chosen_pages
from fieldwright.schemas import Schema, SchemaSpec, load_schema
from fieldwright.values import settle

if TYPE_CHECKING:
    from fieldwright.models.llm import LLM

Schemas = SchemaSpec | Sequence[SchemaSpec]
Profiles = Profile | str | Path | Sequence[Profile | str | Path] | None


class Extractor:
    """Extracts from any number of files, from any number of threads.

    Args:
        schema: A built-in name, shorthand, a JSON Schema or its file, or a Pydantic class. Of a list of them, each
            document gets the one that fits it.
        model: `provider:name` or an `LLM`. Without one, no document leaves the machine.
        profile: What `learn` fitted for a schema, or its file; or a list of them.
        locale: Such as `de-DE`. It settles the dates and numbers that the document itself leaves ambiguous.
        escalate_below: Ask the model only about fields whose offline confidence is below this.
        reader: False to do without the local reader, or the folder to load it from.
        limits: The sizes past which input is refused.
        check_type: False to extract even from a document that is surely of another type than the schema.
        split: False to take each file for one document.
    """

    def __init__(
        self,
        schema: Schemas,
        *,
        model: str | LLM | None = None,
        profile: Profiles = None,
        locale: str | None = None,
        escalate_below: float | None = None,
        reader: bool | str | Path = True,
        limits: Limits = DEFAULT_LIMITS,
        check_type: bool = True,
        split: bool = True,
    ) -> None:
        if escalate_below is not None and (model is None or not 0 <= escalate_below <= 1):
            raise UsageError(
                "Escalation needs a model and a confidence from 0 to 1, as in --model NAME --escalate-below 0.9."
            )
        settle("", locale)
        specs = schema if isinstance(schema, list | tuple) else [schema]
        if not specs:
            raise UsageError("The list of schemas is empty. Give at least one.")
        self.schemas = tuple(load_schema(spec, limits=limits) for spec in specs)
        self.schema = self.schemas[0]
        profiles = _profiles(profile, self.schemas)
        self._llm = None if model is None else _as_llm(model)
        self._locale, self._escalate_below, self._limits = locale, escalate_below, limits
        self._check_type, self._split = check_type, split
        self._targets = [
            Target(each, profiles.get(each), locale=locale, reader=reader, llm=self._llm, escalate_below=escalate_below)
            for each in self.schemas
        ]

    @property
    def needs_reader(self) -> bool:
        """Whether extraction may load the local reader."""
        return any(target.needs_reader for target in self._targets)

    @property
    def fingerprint(self) -> str:
        """Differs between extractors whose schemas, profiles or settings could give different results."""
        settings = [
            *(setting for target in self._targets for setting in target.settings),
            self._llm and self._llm.identity,
            self._locale,
            self._escalate_below,
            self.needs_reader,
            self._check_type,
            self._split,
        ]
        return hashlib.sha256(json.dumps(settings, default=str).encode()).hexdigest()[:16]

    def extract(self, source: Source, *, password: str | None = None, pages: Pages | None = None) -> Result:
        """Extract from the first document that fits in a text (`str`) or a file (`Path` or `bytes`)."""
        document = open_source(source, password, self._limits)
        return self._extract(document, pages, first=True, keep_source=isinstance(source, str))[0][0]

    def extract_all(self, source: Source, *, password: str | None = None, pages: Pages | None = None) -> list[Result]:
        """A result for each document, also for those that fit no schema."""
        document = open_source(source, password, self._limits)
        return [each for each, _ in self._extract(document, pages, first=False, keep_source=isinstance(source, str))]

    def extract_parts(
        self, document: Document, *, pages: Pages | None = None, first: bool = False
    ) -> list[tuple[Result, Document]]:
        """For the server, which shows each document's text and must not run OCR twice."""
        return self._extract(document, pages, first=first, keep_source=False)

    def _extract_document(self, document: Document) -> Result:
        return self._targets[0].run(document)

    async def extract_async(self, source: Source, *, password: str | None = None, pages: Pages | None = None) -> Result:
        """`extract`, without blocking the event loop."""
        import asyncio

        return await asyncio.to_thread(self.extract, source, password=password, pages=pages)

    def _extract(
        self, document: Document, pages: Pages | None, *, first: bool, keep_source: bool
    ) -> list[tuple[Result, Document]]:
        chosen = chosen_pages(pages, document.page_count)
        if {line.page for line in document.lines}.isdisjoint(chosen):
            raise DocumentError("The pages chosen have no text. Choose others.", "empty_document")
        parts = divide(document, chosen, self.schemas, split=self._split)
        found = []
        for index, part in enumerate(parts[:1] if first else parts, 1):
            is_whole = len(part.pages) == document.page_count
            own = document if is_whole else select_pages(document, part.pages, keep_source=keep_source)
            place = {"index": index, "count": len(parts), "pages": list(part.pages), "attachment": part.attachment}
            result = replace(self._targets[0].run(own), part=place)
            if first and len(parts) > 1:
                message = f"The file holds {len(parts)} documents, and this is the first. Use extract_all or --all."
                result.validation_errors.append(Problem(None, "several_documents", message))
            found.append((result, own))
        return found


def extract(
    source: Source,
    schema: Schemas,
    *,
    model: str | LLM | None = None,
    profile: Profiles = None,
    locale: str | None = None,
    password: str | None = None,
    pages: Pages | None = None,
    check_type: bool = True,
) -> Result:
    """Extract a schema's fields from a text (`str`) or a file (`Path` or `bytes`). See `Extractor` for more options."""
    extractor = Extractor(schema, model=model, profile=profile, locale=locale, check_type=check_type)
    return extractor.extract(source, password=password, pages=pages)


def extract_all(
    source: Source,
    schema: Schemas,
    *,
    model: str | LLM | None = None,
    profile: Profiles = None,
    locale: str | None = None,
    password: str | None = None,
    pages: Pages | None = None,
    check_type: bool = True,
) -> list[Result]:
    """As `extract`, with a result for each document in the source."""
    extractor = Extractor(schema, model=model, profile=profile, locale=locale, check_type=check_type)
    return extractor.extract_all(source, password=password, pages=pages)


def _profiles(given: Profiles, schemas: Sequence[Schema]) -> dict[Schema, Profile]:
    """Each profile goes to the schema that it was learned for."""
    found = {}
    for each in [given] if isinstance(given, Profile | str | PathLike) else given or ():
        profile = each if isinstance(each, Profile) else Profile.load(each)
        schema = next((schema for schema in schemas if schema.fingerprint == profile.fingerprint), schemas[0])
        profile.require(schema)
        found[schema] = profile
    return found


def _as_llm(model: str | LLM) -> LLM:
    from fieldwright.models.llm import as_llm

    return as_llm(model)
