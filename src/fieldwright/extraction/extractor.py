"""A file and schemas in, a result for each of its documents out."""

from __future__ import annotations

import hashlib
import json
import traceback
from collections.abc import AsyncGenerator, AsyncIterable, Callable, Generator, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Generic, TypedDict, Unpack, overload

from fieldwright.documents import Document, select_pages
from fieldwright.engines.llm.guidance import Guidance
from fieldwright.errors import DocumentError, ModelError, Problem, UsageError, fails_every_document
from fieldwright.extraction.choosing import Choice, ask
from fieldwright.extraction.collecting import collected, item_schema
from fieldwright.extraction.profile import Profile
from fieldwright.extraction.reporting import failure, place_of, refusal, several, type_of
from fieldwright.extraction.result import Result, T
from fieldwright.extraction.sources import Source, name_of, open_source, without_stream
from fieldwright.extraction.target import Target
from fieldwright.limits import DEFAULT_LIMITS, Limits
from fieldwright.parts import Pages
from fieldwright.parts.division import Divider
from fieldwright.parts.einvoices import einvoice_document
from fieldwright.parts.part import Part
from fieldwright.parts.ranges import chosen_pages
from fieldwright.schemas import Schema, SchemaSpec
from fieldwright.schemas.annotations import ITEMS
from fieldwright.schemas.loading import load_union
from fieldwright.values import settle

if TYPE_CHECKING:
    from pydantic_ai.models import Model
    from typing_extensions import TypeForm

    from fieldwright.models.llm import LLM

Untyped = str | Path | Mapping[str, Any] | Schema | Sequence[SchemaSpec]
Profiles = Profile | str | Path | Sequence[Profile | str | Path] | None


class Options(TypedDict, total=False):
    """The keyword arguments of `Extractor`."""

    model: str | LLM | Model | None
    profile: Profiles
    locale: str | None
    escalate_below: float | None
    instructions: str
    examples: Sequence[tuple[Source, Any]]
    reader: bool | str | Path
    limits: Limits
    check_type: bool
    split: bool


class OneOffOptions(Options, total=False):
    password: str | None
    pages: Pages | None


class Extractor(Generic[T]):
    """Extracts from any number of files, from any number of threads.

    Args:
        schema: A built-in name, shorthand, a JSON Schema or its file, or a Python type. Of a list or union of them,
            each document gets the one that fits it.
        model: `provider:name`, an `LLM` or a pydantic-ai model. Without one, no document leaves the machine.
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

    # `TypeForm` adds unions, for the type checkers that know it. mypy misreads it as part of one wider annotation.
    @overload
    def __init__(self, schema: type[T], **options: Unpack[Options]) -> None: ...
    @overload
    def __init__(self: Extractor[Any], schema: Untyped, **options: Unpack[Options]) -> None: ...
    @overload
    def __init__(self, schema: TypeForm[T], **options: Unpack[Options]) -> None: ...
    def __init__(
        self,
        schema: Any,
        *,
        model: str | LLM | Model | None = None,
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
        self.schemas = tuple(each for spec in specs for each in load_union(spec, limits))
        self.schema = self.schemas[0]
        item = item_schema(self.schema) if len(self.schemas) == 1 else None
        profiles = _profiles(profile, [*self.schemas, *filter(None, [item])])
        self._llm = None if model is None else _as_llm(model)
        self._locale, self._escalate_below, self._limits = locale, escalate_below, limits
        self._check_type, self._split = check_type, split
        shown = [(open_source(source, None, limits).text, _as_object(data)) for source, data in examples]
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

    def extract(self, source: Source, *, password: str | None = None, pages: Pages | None = None) -> Result[T]:
        """Extract from the first document that fits in a text (`str`) or a file (`Path`, `bytes` or file object)."""
        return self._results(source, password, pages, first=True)[0]

    def extract_all(
        self, source: Source, *, password: str | None = None, pages: Pages | None = None
    ) -> list[Result[T]]:
        """A result for each document, also for those that fit no schema."""
        return self._results(source, password, pages, first=False)

    def extract_many(
        self,
        sources: Iterable[Source],
        *,
        concurrency: int = 4,
        progress: bool = False,
        every_document: bool = False,
        password: str | None = None,
    ) -> Generator[Result[T], None, None]:
        """A result for each source, in their order, or for `every_document` in each. A failure is in its `error`."""
        from fieldwright.extraction.many import in_order

        _check_many(sources, concurrency)
        return in_order(partial(self._prepare, password, not every_document), sources, concurrency, progress)

    def extract_many_async(
        self,
        sources: Iterable[Source] | AsyncIterable[Source],
        *,
        concurrency: int = 4,
        progress: bool = False,
        every_document: bool = False,
        password: str | None = None,
    ) -> AsyncGenerator[Result[T], None]:
        """`extract_many`, for `async for`."""
        from fieldwright.extraction.many import in_order_async

        _check_many(sources, concurrency)
        return in_order_async(partial(self._prepare, password, not every_document), sources, concurrency, progress)

    def extract_parts(
        self, document: Document, *, pages: Pages | None = None, first: bool = False
    ) -> list[tuple[Result, Document]]:
        """For the server, which shows each document's text and must not run OCR twice."""
        return self._extract(document, pages, first=first, keep_source=False)

    async def extract_async(
        self, source: Source, *, password: str | None = None, pages: Pages | None = None
    ) -> Result[T]:
        """`extract`, without blocking the event loop."""
        import asyncio

        return await asyncio.to_thread(self.extract, source, password=password, pages=pages)

    def _results(self, source: Source, password: str | None, pages: Pages | None, *, first: bool) -> list[Result]:
        document = open_source(source, password, self._limits)
        found = self._extract(document, pages, first=first, keep_source=isinstance(source, str))
        return [replace(result, source=name_of(source)) for result, _ in found]

    def _prepare(self, password: str | None, first: bool, position: int, source: Source) -> Callable[[], list[Result]]:
        """A file object is read at once, since whatever yielded it may close it next."""
        placed = partial(replace, source=name_of(source), position=position)
        try:
            content = without_stream(source, self._limits)
        except Exception as error:
            unread = [placed(failure(error, self.schema))]
            return lambda: unread

        def work() -> list[Result]:
            try:
                return [*map(placed, self._results(content, password, None, first=first))]
            except Exception as error:
                # A wrong key would fail every source. Later on, raising would cost the results so far.
                if position == 0 and isinstance(error, ModelError) and fails_every_document(error):
                    raise
                traceback.clear_frames(error.__traceback__)  # They hold the whole document.
                return [placed(failure(error, self.schema))]

        return work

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


@overload
def extract(source: Source, schema: type[T], **options: Unpack[OneOffOptions]) -> Result[T]: ...
@overload
def extract(source: Source, schema: Untyped, **options: Unpack[OneOffOptions]) -> Result[Any]: ...
@overload
def extract(source: Source, schema: TypeForm[T], **options: Unpack[OneOffOptions]) -> Result[T]: ...
def extract(
    source: Source, schema: Any, *, password: str | None = None, pages: Pages | None = None, **options: Any
) -> Result[Any]:
    """Extract a schema's fields from a text (`str`) or a file. The other options are those of `Extractor`."""
    return Extractor(schema, **options).extract(source, password=password, pages=pages)


@overload
def extract_all(source: Source, schema: type[T], **options: Unpack[OneOffOptions]) -> list[Result[T]]: ...
@overload
def extract_all(source: Source, schema: Untyped, **options: Unpack[OneOffOptions]) -> list[Result[Any]]: ...
@overload
def extract_all(source: Source, schema: TypeForm[T], **options: Unpack[OneOffOptions]) -> list[Result[T]]: ...
def extract_all(
    source: Source, schema: Any, *, password: str | None = None, pages: Pages | None = None, **options: Any
) -> list[Result[Any]]:
    """As `extract`, with a result for each document in the source."""
    return Extractor(schema, **options).extract_all(source, password=password, pages=pages)


def _check_many(sources: object, concurrency: int) -> None:
    if isinstance(sources, str | bytes | PathLike | Mapping) or hasattr(sources, "read"):
        raise UsageError("Give many sources, such as a list or Path('inbox').glob('*.pdf'). For one, use `extract`.")
    if concurrency < 1:
        raise UsageError(f"The concurrency is {concurrency}. Give 1 or more.")


def _as_object(data: Any) -> Any:
    return {ITEMS: data} if isinstance(data, list) else data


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


def _as_llm(model: Any) -> LLM:
    from fieldwright.models.llm import as_llm

    return as_llm(model)
