"""The table of file types. Each is recognised by its content, and read by one module."""

import io
import re
from collections.abc import Callable
from importlib import import_module
from typing import NamedTuple
from zipfile import ZipFile

from fieldwright.documents.attachments import Opened
from fieldwright.documents.encoding import decode
from fieldwright.errors import DocumentError, FieldwrightError
from fieldwright.limits import Limits

_HEAD = 16_384
_ZIP, _COMPOUND = rb"PK\x03\x04", rb"\xd0\xcf\x11\xe0"
_PDF = re.compile(rb"(?:\A|[^\x20-\x7e])\s?%PDF-\d\.\d")
_IMAGE = (
    rb"\x89PNG|\xff\xd8\xff|RIFF....WEBP|II[*+]\0|MM\0[*+]|GIF8[79]a|BM....\0\0\0\0"
    rb"|\0...ftyp(?:hei[cxms]|hev[cxms]|m[is]f1|avi[fs])"
)
_HEADERS = re.compile(rb"(?:\xef\xbb\xbf)?\s*(?:From .*\n)?(?:[!-9;-~]++:.*+\n(?:[ \t].*+\n)*+)++")
_TRANSPORT_HEADER = re.compile(rb"^(?:mime-version|received|message-id|return-path|content-type):", re.I | re.M)
_MESSAGE_HEADER = re.compile(rb"^(?:from:|to:|subject:|received:|content-type: *multipart/)", re.I | re.M)
_ENCODED_WORD = re.compile(rb"=\?[\w-]+\?[bq]\?", re.I)
_FIRST_TAG = re.compile(r"\s*+(?:<\?xml[^>]*+>\s*+)?(?:<!--.*?-->\s*+)*+<(!doctype\s+html|\w+)[\s/>]", re.I | re.S)
_HTML_TAG = re.compile(
    r"!doctype\s+html|html|head|body|title|base|meta|link|style|script|noscript|main|header|footer|nav|article|section"
    r"|aside|address|div|p|h[1-6r]|br|pre|blockquote|center|figure|figcaption|details|summary|[oud]l|li|d[dt]|table"
    r"|caption|col|colgroup|t[rdh]|thead|tbody|tfoot|form|fieldset|legend|label|input|select|option|textarea|button"
    r"|span|font|[abius]|em|strong|small|big|su[bp]|del|ins|strike|mark|code|tt|time|img|svg|path",
    re.IGNORECASE,
)
_PACKAGE_PART = re.compile(
    r"\[Content_Types\]\.xml|mimetype|content\.xml|encrypted-package|(?:word|xl|ppt)/\w+\.(?:xml|bin)|Index/.*\.iwa",
    re.I,
)
_BYTE_ORDER_MARKS = (b"\xff\xfe", b"\xfe\xff", b"\0\0\xfe\xff")
_CONTROL = re.compile(rb"[\0-\x08\x0e-\x19]")


class Backend(NamedTuple):
    name: str
    recognises: Callable[[bytes], object]
    module: str
    """Imported when such a file comes, since its libraries are slow to load."""

    def read(self, data: bytes, limits: Limits) -> Opened:
        read: Callable[[bytes, Limits], Opened] = import_module(f"{__package__}.{self.module}").read
        try:
            return read(data, limits)
        except FieldwrightError:
            raise
        except Exception as error:  # The libraries for ZIP, XML and each format raise a dozen types on damaged data.
            raise _damaged(self.name) from error


def _starts(signature: bytes) -> Callable[[bytes], object]:
    return re.compile(signature, re.DOTALL).match


def _holds(part: str) -> Callable[[bytes], object]:
    return lambda data: any(re.fullmatch(part, name, re.IGNORECASE) for name in _part_names(data))


def _part_names(data: bytes) -> list[str]:
    """The names in a ZIP archive, or in one of the compound files of older Office programs."""
    try:
        if re.match(_ZIP, data):
            return [name.replace("\\", "/") for name in ZipFile(io.BytesIO(data)).namelist()]
        if re.match(_COMPOUND, data):
            from olefile import OleFileIO

            return [entry.name for entry in OleFileIO(io.BytesIO(data)).root.kids]
    except Exception as error:
        raise _damaged("Office or ZIP") from error
    return []


def _is_archive(data: bytes) -> bool:
    return bool(re.match(_ZIP, data)) and not any(map(_PACKAGE_PART.fullmatch, _part_names(data)))


def _is_mail(data: bytes) -> bool:
    """Text that only starts with "From:" and "To:", as letters and invoices do, needs no decoding and stays text."""
    headers = _HEADERS.match(b"\n".join(data[:_HEAD].splitlines()))
    if headers is None or not _MESSAGE_HEADER.search(headers[0]):
        return False
    return bool(_TRANSPORT_HEADER.search(headers[0]) or _ENCODED_WORD.search(headers[0]))


def _is_text(data: bytes) -> bool:
    head = data[:_HEAD]
    return head.startswith(_BYTE_ORDER_MARKS) or len(_CONTROL.findall(head)) <= 1 + len(head) // 50


def _is_html(data: bytes) -> bool:
    """XML has elements called `title` and `header` too, so most of the tags must be HTML's."""
    head = decode(data[:_HEAD]) if data.startswith(_BYTE_ORDER_MARKS) else data[:_HEAD].decode("ascii", "ignore")
    first = _FIRST_TAG.match(head)
    if not first or not _HTML_TAG.fullmatch(first[1]):
        return False
    tags = re.findall(r"<(\w+)[\s/>]", head)
    return first[1].lower().endswith("html") or 2 * sum(bool(_HTML_TAG.fullmatch(tag)) for tag in tags) > len(tags)


IMAGE = Backend("image", _starts(_IMAGE), "image")
PDF = Backend("PDF", lambda data: not re.match(_ZIP, data) and _PDF.search(data, 0, 1024), "pdf")
HTML = Backend("HTML", _is_html, "html")
TEXT = Backend("text", _is_text, "text")
_BACKENDS = [
    IMAGE,
    Backend("ZIP", _is_archive, "archive"),
    Backend("Word", _holds(r"word/document\d*\.xml"), "word"),
    Backend("Excel", _holds(r"xl/workbook\d*\.xml"), "xlsx"),
    Backend("OpenDocument", _holds(r"content\.xml|encrypted-package"), "opendocument"),
    Backend("Excel", _holds("Workbook|Book"), "xls"),
    Backend("Outlook", _holds(r"__properties_version1\.0"), "outlook"),
    Backend("RTF", _starts(rb"(?:\xef\xbb\xbf)?\s*\{\\rtf"), "rtf"),
    Backend("e-mail", _is_mail, "mail"),
    PDF,
    HTML,
]
_REFUSED: dict[str, Callable[[bytes], object]] = {
    "an Office file that is locked by a password. Save it without": _holds("EncryptedPackage"),
    "an old Office file such as DOC. Save it as DOCX or PDF": _starts(_COMPOUND),
    "a binary workbook. Save it as XLSX": _holds(r"xl/workbook\.bin"),
    "an office file such as PPTX. Save it as PDF": _starts(_ZIP),
    "a compressed archive. Unpack it": _starts(rb"\x1f\x8b|7z\xbc\xaf|Rar!\x1a"),
    "a drawing in EMF or WMF. Save it as PNG or PDF": _starts(rb"\x01\0\0\0.{36} EMF|\xd7\xcd\xc6\x9a|\x01\0\t\0"),
    "of an unknown type. Give a PDF, an image, an office document, an e-mail, or text saved as UTF-8": (
        lambda data: not TEXT.recognises(data)
    ),
}


def backend_of(data: bytes) -> Backend:
    """What reads the file, whatever its name. Raises if it is empty or of a type that cannot be read."""
    if not data:
        raise DocumentError("The file is empty. Check that it was saved or uploaded in full.", "empty_document")
    if backend := next((backend for backend in _BACKENDS if backend.recognises(data)), None):
        return backend
    for explanation, recognises in _REFUSED.items():
        if recognises(data):
            raise DocumentError(f"The file is {explanation}.", "unsupported_type")
    return TEXT


def _damaged(name: str) -> DocumentError:
    return DocumentError(f"The {name} file is damaged or incomplete. Save it again.", "corrupt_document")
