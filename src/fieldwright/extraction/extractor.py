"""A file and schemas in, a result for each of its documents out."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from fieldwright.documents import Document, select_pages
from fieldwright.engines.llm.guidance import Guidance
from fieldwright.errors import DocumentError, Problem, UsageError
from fieldwright.extraction.choosing import Choice, ask
from fieldwright.extraction.collecting import collected, item_schema
from fieldwright.extraction.profile import Profile
from fieldwright.extraction.reporting import place_of, refusal, several, type_of
from fieldwright.extraction.result import Result
from fieldwright.extraction.sources import Source, open_source
from fieldwright.extraction.target import Target
from fieldwright.limits import DEFAULT_LIMITS, Limits
from fieldwright.parts import Pages
from fieldwright.parts.division import Divider
from fieldwright.parts.einvoices import einvoice_document
from fieldwright.parts.part import Part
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
        instructions: What the model should know besides the schema.
        examples: Pairs of a source and its data, which the model is shown.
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
        instructions: str = "",
        examples: Sequence[tuple[Source, Any]] = (),
        reader: bool | str | Path = True,
        limits: Limits = DEFAULT_LIMITS,
        check_type: bool = True,
        split: bool = True,
    ) -> None:
        if escalate_below is not None and (model is None or not 0 <= escalate_below <= 1):
            raise UsageError(
                "Escalation needs a model and a confidence from 0 to 1, as in --model NAME --escalate-below 0.9."
            )
        if model is None and (instructions or examples):
            raise UsageError("Instructions and examples are for an LLM. Name a model, or use `learn` to teach offline.")
        if not all(isinstance(each, tuple | list) and len(each) == 2 for each in examples):
            raise UsageError('An example is a source and its data. Write examples=[("Ada, 36", {"age": 36})].')
        settle("", locale)
        specs = schema if isinstance(schema, Sequence) and not isinstance(schema, str | bytes) else [schema]
        if not specs:
            raise UsageError("The list of schemas is empty. Give at least one.")
        self.schemas = tuple(load_schema(spec, limits=limits) for spec in specs)
        self.schema = self.schemas[0]
        item = item_schema(self.schema) if len(self.schemas) == 1 else None
        profiles = _profiles(profile, [*self.schemas, *filter(None, [item])])
        self._llm = None if model is None else _as_llm(model)
        self._locale, self._escalate_below, self._limits = locale, escalate_below, limits
        self._check_type, self._split = check_type, split
        shown = [(open_source(source, None, limits).text, data) for source, data in examples]
        self._guidance = guidance = Guidance.of(instructions, shown, self.schemas) if model else Guidance()
        target = partial(
            Target, locale=locale, reader=reader, llm=self._llm, escalate_below=escalate_below, guidance=guidance
        )
        self._targets = [target(each, profiles.get(each)) for each in self.schemas]
        self._item = target(item, profiles.get(item)) if item else None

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
            *([self._guidance] if self._guidance != Guidance() else []),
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
        if self._item:
            return [self._collect(self._item, document, chosen, keep_source)]
        parts = self._divide(document, chosen, self._targets)
        choices = {part: self._choose(part) for part in parts}
        fitting = [part for part in parts if choices[part].offer]
        main = (fitting or parts)[0]
        found = []
        for index, part in enumerate(parts, 1):
            if first and part is not main:
                continue
            own = _document_of(part, document, is_only=len(parts) == 1, is_main=part is main, keep_source=keep_source)
            target, _, warnings = choices[part]
            result = _run(target, part, own) if isinstance(target, Target) else refusal(part, self.schemas, own)
            result = replace(
                result,
                part=place_of(part, index, len(parts)),
                document_type=type_of(part),
                validation_errors=[*result.validation_errors, *[several(len(fitting))] * (first and len(fitting) > 1)],
                warnings=[*result.warnings, *warnings],
                usage=sum((choices[each].usage for each in (parts if first else [part])), result.usage),
            )
            found.append((result, own))
        return found

    def _divide(self, document: Document, pages: list[int], targets: Sequence[Target]) -> list[Part]:
        learned = [target for target in targets if target.profile and target.profile.layouts]

        def familiar(some: Sequence[int]) -> list[Target]:
            own = select_pages(document, some) if learned and some else None
            return [target for target in learned if own and target.knows(own)]

        return Divider(targets, split=self._split, check_type=self._check_type).divide(document, pages, familiar)

    def _choose(self, part: Part) -> Choice:
        if self._llm is None or len(self._targets) == 1 or part.xml:
            return Choice(part.offer)
        if self._escalate_below is not None and part.offer and part.share(self._targets) >= self._escalate_below:
            return Choice(part.offer)
        return ask(self._llm, part, self._targets, may_refuse=self._check_type)

    def _collect(
        self, item: Target, document: Document, pages: list[int], keep_source: bool
    ) -> tuple[Result, Document]:
        """An item for each document. One that is of another type, such as a statement, may list them in a table."""
        whole = (
            document if len(pages) == document.page_count else select_pages(document, pages, keep_source=keep_source)
        )
        parts = self._divide(document, pages, [item])
        fitting = [part for part in parts if part.offer]
        if not fitting or (len(parts) == 1 and not parts[0].is_surely(item.type)):
            result = self._targets[0].run(whole)
        else:
            results: list[Result] = []
            for part in fitting:
                own = _document_of(part, document, is_only=len(parts) == 1, is_main=not results, keep_source=True)
                result = _run(item, part, own)
                results.append(result if part.pages else _without_evidence(result))
            result, whole = collected(self.schema, results, document.source_text), document
            for part in (part for part in parts if not part.offer):
                where = part.origin.name or f"The document on page {part.pages[0]}"
                result.warnings.append(Problem(None, "document_left_out", f"{where} is of another type."))
        place = place_of(parts[0], 1, 1)
        if len(parts) > 1:
            place |= {"pages": pages, "attachment": None}
        return replace(result, part=place, document_type=type_of(parts[0]) if len(parts) == 1 else None), whole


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


def _document_of(part: Part, document: Document, *, is_only: bool, is_main: bool, keep_source: bool) -> Document:
    """The main part also reports the attachments that could not be read."""
    pages = sorted([*part.pages, *part.context])
    if is_only and {line.page for line in document.lines} <= set(pages):
        return document
    own = select_pages(document, pages, keep_source=keep_source) if part.pages else einvoice_document(part.xml or "")
    has_text = {line.page for line in document.lines} if is_main else None
    lost = [each for each in document.origins if has_text and has_text.isdisjoint(each.pages)]
    unread = dict.fromkeys([*own.unread, *(problem for origin in lost for problem in origin.unread)])
    return replace(own, xml=part.xml, unread=tuple(unread))


def _run(target: Target, part: Part, document: Document) -> Result:
    return target.run(document, is_credit=part.is_credit)


def _without_evidence(result: Result) -> Result:
    """For XML that is attached beside printed documents, and so is no part of the file's text."""
    fields = {path: replace(found, evidence=[]) for path, found in result.fields.items()}
    return replace(result, fields=fields, alternatives={})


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
