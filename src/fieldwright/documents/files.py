"""Read or draw a file of any supported type. Each type's library is imported when such a file comes."""

from __future__ import annotations

import io
from collections.abc import Iterator
from contextlib import suppress
from typing import TYPE_CHECKING

from fieldwright.documents.content import Content
from fieldwright.documents.delimited import blocks_of_csv
from fieldwright.documents.document import Document
from fieldwright.documents.encoding import decode
from fieldwright.documents.grid import typeset
from fieldwright.documents.kinds import is_html, kind_of
from fieldwright.documents.markup import is_einvoice, readable_einvoice
from fieldwright.documents.text import read_text
from fieldwright.errors import DocumentError, Problem, UsageError
from fieldwright.limits import DEFAULT_LIMITS, Limits

if TYPE_CHECKING:
    from fieldwright.documents.image import ImageFile
    from fieldwright.documents.mail import Attachment
    from fieldwright.documents.pdf import PdfFile

_PREVIEW_PIXELS = 2_200_000
_FATAL_IN_ATTACHMENTS = ("locked_document", "wrong_password")


def read_file(data: bytes, *, password: str | None = None, limits: Limits = DEFAULT_LIMITS) -> Document:
    """Read a file, which is recognised by its content."""
    limits.enforce("max_bytes", len(data), "The file's size in bytes")
    found = _read(data, password, limits)
    return found if isinstance(found, Document) else found.document(limits)


def render_page(data: bytes, page: int, *, password: str | None = None, limits: Limits = DEFAULT_LIMITS) -> bytes:
    """A PNG of the page as displayed, which is what evidence boxes refer to. Only PDFs and images have such pages."""
    limits.enforce("max_bytes", len(data), "The file's size in bytes")
    index = page - 1
    for file in _paged_files(data, password, limits):
        with file:
            if 0 <= index < len(file):
                png = io.BytesIO()
                file.render(index, _PREVIEW_PIXELS).save(png, "PNG", compress_level=3)
                return png.getvalue()
            index -= len(file)
    raise UsageError(f"The document has no picture of page {page}. Show its text instead.", "no_such_page")


def _read(data: bytes, password: str | None, limits: Limits) -> Content | Document:
    match kind_of(data):
        case "pdf" | "image":
            with _open_paged(data, password, limits) as file:
                return file.read()
        case "office":
            from fieldwright.documents.office import read_office

            return read_office(data, limits)
        case "mail":
            return _read_mail(data, password, limits)
        case "text":
            return _read_decoded(decode(data), limits)


def _open_paged(data: bytes, password: str | None, limits: Limits) -> PdfFile | ImageFile:
    if kind_of(data) == "pdf":
        from fieldwright.documents.pdf import PdfFile

        return PdfFile(data, password, limits)
    from fieldwright.documents.image import ImageFile

    return ImageFile(data, limits)


def _read_decoded(text: str, limits: Limits) -> Content | Document:
    if is_html(text):
        from fieldwright.documents.html import blocks_of_html

        return typeset(blocks_of_html(text, limits))
    if is_einvoice(text):
        return read_text(readable_einvoice(text), limits)
    limits.enforce("max_characters", len(text), "The number of characters")
    rows = blocks_of_csv(text)
    return read_text(text, limits) if rows is None else typeset(rows)


def _read_mail(data: bytes, password: str | None, limits: Limits) -> Content:
    """The attachments come first, since they are usually the document, and the message follows."""
    from fieldwright.documents.mail import open_mail

    mail = open_mail(data, limits)
    parts: list[Content] = []
    for attachment in sorted(mail.attachments, key=lambda attachment: not _is_paged(attachment.data)):
        part = _read_attachment(attachment, password, limits)
        if part.xml and not _is_paged(attachment.data) and any(_is_paged(other.data) for other in mail.attachments):
            # The XML beside a printed invoice is checked against it, as if it were embedded.
            part.pages.clear()
        parts.append(part)
        limits.enforce("max_pages", sum(len(part.pages) for part in parts), "The number of pages")
    return Content.joined([*parts, *mail.texts])


def _read_attachment(attachment: Attachment, password: str | None, limits: Limits) -> Content:
    try:
        found = _read(attachment.data, password, limits)
    except DocumentError as error:
        message = f"The attachment {attachment.name!r} was not read. {error}"
        if error.code in _FATAL_IN_ATTACHMENTS:
            raise DocumentError(message, error.code) from error
        return Content(unread=[Problem(None, "attachment_skipped", message)])
    return Content.of(found) if isinstance(found, Document) else found


def _is_paged(data: bytes) -> bool:
    try:
        return kind_of(data) in ("pdf", "image")
    except DocumentError:
        return False


def _paged_files(data: bytes, password: str | None, limits: Limits) -> Iterator[PdfFile | ImageFile]:
    if kind_of(data) == "mail":
        from fieldwright.documents.mail import open_mail

        for attachment in open_mail(data, limits).attachments:
            if _is_paged(attachment.data):
                with suppress(DocumentError):
                    yield _open_paged(attachment.data, password, limits)
    elif _is_paged(data):
        yield _open_paged(data, password, limits)
