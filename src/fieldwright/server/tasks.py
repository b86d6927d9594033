"""What the worker processes do with documents. The server's own process never parses one."""

from __future__ import annotations

import json
from collections import defaultdict
from dataclasses import asdict, dataclass, replace
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from fieldwright.documents import Document, render_page
from fieldwright.errors import FieldwrightError, Problem
from fieldwright.extraction.sources import open_source
from fieldwright.server.schemas import NamedSchema, compiled
from fieldwright.server.store.records import Lesson
from fieldwright.settings import Settings

if TYPE_CHECKING:
    from fieldwright.evaluation.cases import Case
    from fieldwright.extraction.extractor import Extractor

_WARM_UP_TEXT = "Alder Ltd\nInvoice 1001 of 4 March 2025\nTotal 10.00 EUR"


@dataclass(frozen=True, slots=True)
class Setup:
    """How to treat the documents of one schema just now."""

    settings: Settings
    schema: NamedSchema
    reader_loading: bool = False


def warm_up(setup: Setup) -> None:
    """Load the libraries before the first request, without a model or the reader."""
    offline = replace(setup.settings, model=None, escalate_below=None, reader=False)
    _extractor(offline, setup.schema).extract(_WARM_UP_TEXT)


def extract(setup: Setup, source: str | bytes, password: str | None, details: bool) -> tuple[bytes, list[Problem]]:
    """The answer as JSON, and its warnings."""
    result = _ready_extractor(setup).extract(source, password=password or setup.settings.password)
    return json.dumps(result.to_dict() if details else result.flat()).encode(), result.warnings


def extract_for_review(setup: Setup, source: str | bytes) -> tuple[dict[str, Any], str]:
    """The result, and as JSON the text and word boxes that the review page shows."""
    extractor = _ready_extractor(setup)
    document = open_source(source, setup.settings.password, setup.settings.limits)
    return extractor._extract_document(document).to_dict(), _layout(document)


def draw(settings: Settings, source: bytes, page: int) -> bytes:
    return render_page(source, page, password=settings.password, limits=settings.limits)


def generate(
    settings: Settings, reader_loading: bool, schema: NamedSchema | None, arguments: dict[str, Any]
) -> dict[str, Any]:
    from fieldwright import generation
    from fieldwright.models.reader.store import location

    generated = generation.generate(
        **arguments,
        schema=compiled(schema, settings.limits) if schema else None,
        model=settings.llm(),
        # Only trying shows whether a prompt needs the reader. A folder that is named is never waited for.
        reader=location(None).parent if reader_loading else settings.reader,
        limits=settings.limits,
    )
    if reader_loading and any(warning.code == "reader_unavailable" for warning in generated.warnings):
        raise _reader_loading()
    return asdict(generated)


def grade(arguments: dict[str, Any]) -> dict[str, Any]:
    from fieldwright import generation

    return asdict(generation.grade(**arguments))


def learn(setup: Setup, cases: list[Case]) -> Lesson:
    from fieldwright import learning

    settings = replace(setup.settings, model=None, escalate_below=None, profile=None)
    schema = _ready_extractor(replace(setup, settings=settings)).schema
    learned = learning.learn(
        [replace(case, schema=schema) for case in cases],
        locale=settings.locale,
        password=settings.password,
        reader=settings.reader,
        limits=settings.limits,
    )
    # Without its cases, so that a deleted document leaves no text in the store.
    content = learned.profile.to_bytes(with_cases=False)
    return Lesson(content, learned.cases, len(learned.unfound), learned.f1_before, learned.f1_after)


def _ready_extractor(setup: Setup) -> Extractor:
    extractor = _extractor(setup.settings, setup.schema)
    if setup.reader_loading and extractor.needs_reader:
        raise _reader_loading()
    return extractor


@lru_cache(maxsize=32)
def _extractor(settings: Settings, schema: NamedSchema) -> Extractor:
    return settings.extractor(compiled(schema, settings.limits))


def _reader_loading() -> FieldwrightError:
    return FieldwrightError(
        "This needs the local reader, which the server is still fetching. Try again shortly.", "reader_loading"
    )


def _layout(document: Document) -> str:
    pages = defaultdict(list)
    for line in document.lines:
        for word in (word for cell in line.cells for word in cell.words):
            if word.box:
                pages[line.page].append([word.start, word.end, *(round(edge, 4) for edge in word.box)])
    listed = [{"page": page, "words": words} for page, words in pages.items()]
    return json.dumps({"text": document.source_text, "pages": listed}, separators=(",", ":"))
