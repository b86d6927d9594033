"""Read or draw a file of any supported type, with the files inside it."""

from __future__ import annotations

import io
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from enum import IntEnum, auto
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from fieldwright.documents.attachments import Attachment, Opened
from fieldwright.documents.content import Content
from fieldwright.documents.document import Document, Origin
from fieldwright.documents.encoding import decode
from fieldwright.documents.kinds import HTML, IMAGE, PDF, TEXT, backend_of
from fieldwright.errors import DocumentError, Problem, UsageError
from fieldwright.limits import DEFAULT_LIMITS, Limits

if TYPE_CHECKING:
    from fieldwright.documents.image import ImageFile
    from fieldwright.documents.pdf import PdfFile

_PREVIEW_PIXELS = 2_200_000
_FATAL_IN_ATTACHMENTS = ("locked_document", "wrong_password")
_LONGEST_COVER_NOTE = 300


class _Place(IntEnum):
    """The order of a file's parts. Those that are usually the document come first."""

    PAGED = auto()
    MAIN_PICTURE = auto()
    TEXT = auto()
    MESSAGE = auto()
    PICTURE = auto()


class _Part(NamedTuple):
    place: _Place
    file: tuple[int, ...]
    """The way to it through the attachments. A picture among a file's text belongs to that file."""
    name: str
    content: Content | bytes
    """A PDF or image stays as bytes until it is read or drawn."""


class _Budget:
    """Archives in archives multiply, so all that a file unpacks counts together."""

    def __init__(self, limits: Limits) -> None:
        self.limits, self._bytes = limits, 0

    def spend(self, attachment: Attachment) -> None:
        self._bytes += len(attachment.data) if isinstance(attachment.data, bytes) and not attachment.shown_at else 0
        self.limits.enforce("max_unpacked_bytes", self._bytes, "The size in bytes of the files unpacked so far")


def read_file(data: bytes, *, password: str | None = None, limits: Limits = DEFAULT_LIMITS) -> Document:
    """Read a file, which is recognised by its content."""
    render = partial(render_page, data, password=password, limits=limits)
    return replace(_read(data, password, limits), render=render)


def _read(data: bytes, password: str | None, limits: Limits) -> Document:
    limits.enforce("max_bytes", len(data), "The file's size in bytes")
    opened, budget = _open(data, limits), _Budget(limits)
    if isinstance(opened, bytes):
        with _open_paged(data, password, limits) as file:
            if not (content := file.read()).enclosed:
                return content.document(limits)
        parts = [_Part(_Place.PAGED, (), "", content)]
    elif isinstance(opened.text, Document) and not opened.attachments:
        return opened.text
    else:
        parts = _ordered_parts(opened, budget)
    contents = []
    pages = 0
    for part in parts:
        contents.append(_content(part, password, limits))
        pages += len(contents[-1].pages)
        limits.enforce("max_pages", pages, "The number of pages")
        if files := [Attachment(*each) for each in contents[-1].enclosed]:
            # They are read last, so that the pages that can be drawn keep their numbers.
            parts.extend(_ordered_parts(Opened(Content(), files), budget, part.name, part.file))
    whole = Content.joined(contents)
    if whole.unread and not any(whole.pages):
        raise DocumentError(f"No text was found in the document. {whole.unread[0].message}", "empty_document")
    return whole.document(limits, _origins(parts, contents))


def _origins(parts: list[_Part], contents: list[Content]) -> list[Origin]:
    origins: dict[tuple[int, ...], Origin] = {}
    first = 1
    for part, content in zip(parts, contents, strict=True):
        known = origins.get(part.file, Origin(None, ()))
        is_picture = part.place in (_Place.MAIN_PICTURE, _Place.PICTURE)
        origins[part.file] = Origin(
            (known.name if is_picture and part.file in origins else part.name) if part.file else None,
            (*known.pages, *range(first, first + len(content.pages))),
            known.is_message or part.place is _Place.MESSAGE,
            known.xml or content.xml,
            (*known.unread, *content.unread),
        )
        first += len(content.pages)
    return list(origins.values())


def render_page(data: bytes, page: int, *, password: str | None = None, limits: Limits = DEFAULT_LIMITS) -> bytes:
    """A PNG of the page as displayed, which is what evidence boxes refer to. Only PDFs and images have such pages."""
    limits.enforce("max_bytes", len(data), "The file's size in bytes")
    opened = _open(data, limits)
    index = page - 1
    parts = [] if isinstance(opened, bytes) else _ordered_parts(opened, _Budget(limits))
    for content in [part.content for part in parts] or [data]:
        if isinstance(content, Content):
            index -= len(content.pages)
            continue
        with suppress(*[] if content is data else [DocumentError]), _open_paged(content, password, limits) as file:
            if 0 <= index < len(file):
                png = io.BytesIO()
                file.render(index, _PREVIEW_PIXELS).save(png, "PNG", compress_level=3)
                return png.getvalue()
            index -= len(file)
    raise UsageError(f"The document has no picture of page {page}. Show its text instead.", "no_such_page")


def _open(data: bytes, limits: Limits) -> Opened | bytes:
    backend = backend_of(data)
    return data if backend in (PDF, IMAGE) else backend.read(data, limits)


def _open_paged(data: bytes, password: str | None, limits: Limits) -> PdfFile | ImageFile:
    if backend_of(data) is PDF:
        from fieldwright.documents.pdf import PdfFile

        return PdfFile(data, password, limits)
    from fieldwright.documents.image import ImageFile

    return ImageFile(data, limits)


def _ordered_parts(opened: Opened, budget: _Budget, name: str = "", file: tuple[int, ...] = ()) -> list[_Part]:
    parts, limits = [], budget.limits
    characters = 0
    for part in _parts(opened, name, budget, file):
        parts.append(part)
        characters += _characters(part.content) if isinstance(part.content, Content) else 0
        limits.enforce("max_characters", characters, "The number of characters read so far")
    limits.enforce("max_pages", sum(isinstance(part.content, bytes) for part in parts), "The number of pages")
    if any(part.place is _Place.PAGED for part in parts):
        for *_, content in parts:
            if isinstance(content, Content) and content.xml:
                # The XML beside a printed invoice is checked against it, as if it were embedded.
                content.pages.clear()
    return sorted(parts, key=lambda part: part.place)


def _parts(opened: Opened, name: str, budget: _Budget, file: tuple[int, ...]) -> Iterator[_Part]:
    limits = budget.limits
    text = Content.of(opened.text) if isinstance(opened.text, Document) else opened.text
    yield _Part(_Place.MESSAGE if opened.is_message else _Place.TEXT, file, name, text)
    characters = _characters(text) if opened.attachments else 0
    seen = set()
    for number, attachment in enumerate(opened.attachments):
        if (characters and attachment.is_decoration) or (attachment.shown_at and attachment.data in seen):
            continue
        limits.enforce("max_attachment_depth", len(file) + 1, "The depth of attachments")
        budget.spend(attachment)
        own = file if attachment.shown_at and not opened.is_message else (*file, number)
        try:
            inner = _inner(attachment, limits)
        except DocumentError as error:
            yield _Part(_Place.TEXT, own, attachment.name, _skipped(attachment.name, error))
        else:
            if isinstance(inner, Opened):
                yield from _parts(inner, attachment.name, budget, (*file, number))
            elif attachment.shown_at is None:
                yield _Part(_Place.PAGED, own, attachment.name, inner)
            else:
                place = _Place.PICTURE if characters > _LONGEST_COVER_NOTE else _Place.MAIN_PICTURE
                yield _Part(place, own, attachment.name, inner)
        if attachment.shown_at:
            seen.add(attachment.data)


def _inner(attachment: Attachment, limits: Limits) -> Opened | bytes:
    if isinstance(attachment.data, Opened):
        return attachment.data
    if attachment.shown_at and backend_of(attachment.data) not in (PDF, IMAGE):
        raise DocumentError("It is a drawing. Save the document as PDF.", "unsupported_type")
    # Senders give a charset to files of every type.
    is_text = attachment.charset and ("16" in attachment.charset or backend_of(attachment.data) in (HTML, TEXT))
    return _open(decode(attachment.data, attachment.charset).encode() if is_text else attachment.data, limits)


def _content(part: _Part, password: str | None, limits: Limits) -> Content:
    if isinstance(part.content, Content):
        return part.content
    try:
        with _open_paged(part.content, password, limits) as file:
            return file.read()
    except DocumentError as error:
        return _skipped(part.name, error)


def _skipped(name: str, error: DocumentError) -> Content:
    message = f"The attachment or picture {name!r} was not read. {error}"
    if error.code in _FATAL_IN_ATTACHMENTS:
        raise DocumentError(message, error.code) from error
    return Content(unread=[Problem(None, "attachment_skipped", message)])


def _characters(content: Content) -> int:
    return sum(len(token.text) for page in content.pages for row in page for phrase in row for token in phrase)
