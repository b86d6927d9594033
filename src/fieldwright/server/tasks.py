"""What the worker processes do with documents. The server's own process never parses one."""

from __future__ import annotations

import json
from collections import defaultdict
from dataclasses import asdict, dataclass, replace
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from fieldwright.batch.lines import identity
from fieldwright.documents import Document, render_page, select_pages
from fieldwright.errors import FieldwrightError, Problem
from fieldwright.extraction.sources import open_source
from fieldwright.parts.ranges import chosen_pages
from fieldwright.schemas import load_schema
from fieldwright.server.schemas import NamedSchema, compiled
from fieldwright.server.store.records import Approved, Extracted, Json, Lesson
from fieldwright.settings import Settings

if TYPE_CHECKING:
    from fieldwright.extraction.extractor import Extractor

_PDF_HEADER_BYTES = 1024
_WARM_UP_TEXT = "Alder Ltd\nInvoice 1001 of 4 March 2025\nTotal 10.00 EUR"


@dataclass(frozen=True, slots=True)
class Setup:
    """How to treat the documents of some schemas just now."""

    settings: Settings
    schemas: tuple[NamedSchema, ...]
    reader_loading: bool = False
    pages: str | None = None


def warm_up(setup: Setup) -> None:
    """Load the libraries before the first request, without a model or the reader."""
    offline = replace(setup.settings, model=None, escalate_below=None, reader=False)
    _extractor(offline, setup.schemas).extract(_WARM_UP_TEXT)


def extract(
    setup: Setup, source: str | bytes, password: str | None, details: bool, every: bool
) -> tuple[bytes, list[Problem]]:
    """The answer as JSON, and its warnings."""
    extractor = _ready_extractor(setup)
    options: dict[str, Any] = {"password": password or setup.settings.password, "pages": setup.pages}
    results = extractor.extract_all(source, **options) if every else [extractor.extract(source, **options)]
    answers = [result.to_dict() if details else result.flat() for result in results]
    warnings = dict.fromkeys(warning for result in results for warning in result.warnings)
    return json.dumps(answers if every else answers[0]).encode(), list(warnings)


def extract_for_review(
    setup: Setup, source: str | bytes, part: Json | None, file_digest: str | None
) -> list[Extracted]:
    """Each document's result, text and word boxes. `part` is the place that an earlier run gave it in the file."""
    extractor, found = _ready_extractor(setup), []
    whole = open_source(source, setup.settings.password, setup.settings.limits)
    for result, document in extractor.extract_parts(whole, pages=setup.pages):
        schema = next(schema for schema in setup.schemas if schema.name == result.schema)
        line = result.to_dict() | ({"part": part} if part else {})
        pages = ",".join(map(str, document.page_numbers)) or None
        keys = identity(line, compiled(schema, setup.settings.limits), file_digest)
        found.append(Extracted(schema, line, _layout(document, whole), pages, keys))
    return found


def draw(settings: Settings, source: bytes, page: int) -> bytes:
    return render_page(source, page, password=settings.password, limits=settings.limits)


def unlock(source: bytes, password: str) -> bytes | None:
    """A PDF without its lock, so that the password need not be stored. None for any other file."""
    from fieldwright.documents.pdf import unlocked

    return unlocked(source, password) if b"%PDF-" in source[:_PDF_HEADER_BYTES] else None


def draft(settings: Settings, source: str | bytes, pages: str | None) -> NamedSchema:
    from fieldwright.extraction.suggestion import suggest_schema

    document = _own_pages(open_source(source, settings.password, settings.limits), pages)
    suggested = suggest_schema(document, locale=settings.locale, limits=settings.limits)
    return NamedSchema.of(load_schema(suggested, limits=settings.limits))


def generate(
    settings: Settings, reader_loading: bool, schema: NamedSchema | None, arguments: dict[str, Any]
) -> dict[str, Any]:
    from fieldwright import generation
    from fieldwright.models.reader.store import home

    generated = generation.generate(
        **arguments,
        schema=compiled(schema, settings.limits) if schema else None,
        model=settings.llm(),
        # Only trying shows whether a prompt needs the reader. A folder that is named is never waited for.
        reader=home(None) if reader_loading else settings.reader,
        limits=settings.limits,
    )
    if reader_loading and any(warning.code == "reader_unavailable" for warning in generated.warnings):
        raise _reader_loading()
    return asdict(generated)


def grade(arguments: dict[str, Any]) -> dict[str, Any]:
    from fieldwright import generation

    return asdict(generation.grade(**arguments))


def learn(setup: Setup, approved: list[Approved]) -> Lesson:
    from fieldwright import learning
    from fieldwright.evaluation.cases import Case
    from fieldwright.extraction.profile import Profile

    settings = replace(setup.settings, model=None, escalate_below=None, profile=None)
    schema = _ready_extractor(replace(setup, settings=settings)).schema
    # The documents of a file follow each other, and it is read once for all of them.
    opened = lru_cache(maxsize=1)(lambda source: open_source(source, settings.password, settings.limits))

    def own(document: Approved) -> Any:
        return _own_pages(opened(document.source), document.pages) if document.pages else document.source

    learned = learning.learn(
        [Case(document.id, own(document), schema, document.data) for document in approved],
        in_use=Profile.from_bytes(given[0]) if isinstance(given := setup.settings.profile, tuple) else None,
        locale=settings.locale,
        password=settings.password,
        reader=settings.reader,
        limits=settings.limits,
    )
    # Without its cases, so that a deleted document leaves no text in the store.
    content = learned.profile.to_bytes(with_cases=False)
    return Lesson(content, learned.cases, learned.unfound, learned.f1_before, learned.f1_after, learned.is_better)


def _own_pages(whole: Document, pages: str | None) -> Document:
    return select_pages(whole, chosen_pages(pages, whole.page_count)) if pages else whole


def _ready_extractor(setup: Setup) -> Extractor:
    extractor = _extractor(setup.settings, setup.schemas)
    if setup.reader_loading and extractor.needs_reader:
        raise _reader_loading()
    return extractor


@lru_cache(maxsize=32)
def _extractor(settings: Settings, schemas: tuple[NamedSchema, ...]) -> Extractor:
    return settings.extractor([compiled(schema, settings.limits) for schema in schemas])


def _reader_loading() -> FieldwrightError:
    return FieldwrightError(
        "This needs the local reader, which the server is still fetching. Try again shortly.", "reader_loading"
    )


def _layout(document: Document, whole: Document) -> str:
    pages = defaultdict(list)
    for line in document.lines:
        for word in (word for cell in line.cells for word in cell.words):
            if word.box:
                pages[document.page_number(line.page)].append(
                    [word.start, word.end, *(round(edge, 4) for edge in word.box)]
                )
    listed = [{"page": page, "words": words} for page, words in pages.items()]
    numbers = {"page_numbers": _pages_with_text(document), "file_page_numbers": _pages_with_text(whole)}
    return json.dumps({"text": document.source_text, "pages": listed, **numbers}, separators=(",", ":"))


def _pages_with_text(document: Document) -> list[int]:
    return sorted({document.page_number(line.page) for line in document.lines})
