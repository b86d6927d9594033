"""Recognise a file by its content."""

import re
from typing import Literal

from fieldwright.errors import DocumentError

FileKind = Literal["pdf", "image", "office", "mail", "text"]

_HEAD = 16_384
_PDF = re.compile(rb"(?:\A|[^\x20-\x7e])\s?%PDF-\d\.\d")
_IMAGE = re.compile(rb"\x89PNG|\xff\xd8\xff|RIFF....WEBP|II[*+]\0|MM\0[*+]|GIF8[79]a|BM....\0\0\0\0", re.DOTALL)
_HEADERS = re.compile(rb"(?:\xef\xbb\xbf)?\s*(?:From .*\n)?(?:[!-9;-~]++:.*+\n(?:[ \t].*+\n)*+)++")
_TRANSPORT_HEADER = re.compile(rb"^(?:mime-version|received|message-id|return-path|content-type):", re.I | re.M)
_ADDRESS_HEADER = re.compile(rb"^(?:from|to|subject|received):", re.I | re.M)
_ENCODED_WORD = re.compile(rb"=\?[\w-]+\?[bq]\?", re.I)
_HTML = re.compile(
    r"\s*+(?:<\?xml[^>]*+>\s*+)?(?:<!--.*?-->\s*+)*+"
    r"<(?:!doctype\s+html|html|head|body|meta|style|table|div|p|h[1-6]|section|center|span)[\s>]",
    re.IGNORECASE | re.DOTALL,
)
_UNSUPPORTED = {
    rb"\xd0\xcf\x11\xe0": "an old or password-protected Office file, or an Outlook message. "
    "Save it as DOCX, XLSX, EML or PDF without a password",
    rb"....ftyp": "a HEIC or AVIF photo, or a video. Save it as JPEG or PNG",
    rb"\{\\rtf": "RTF. Save it as DOCX or PDF",
    rb"\x1f\x8b|7z\xbc\xaf|Rar!\x1a": "a compressed archive. Unpack it",
}
_BYTE_ORDER_MARKS = (b"\xff\xfe", b"\xfe\xff", b"\0\0\xfe\xff")
_CONTROL = re.compile(rb"[\0-\x08\x0e-\x19]")


def kind_of(data: bytes) -> FileKind:
    """What the file is, whatever its name. Raises if it is empty or of a type that cannot be read."""
    if not data:
        raise DocumentError("The file is empty. Check that it was saved or uploaded in full.", "empty_document")
    head = data[:_HEAD]
    if _IMAGE.match(head):
        return "image"
    if head.startswith(b"PK\x03\x04"):
        return "office"
    if is_mail(head):
        return "mail"
    if _PDF.search(head, 0, 1024):
        return "pdf"
    for signature, explanation in _UNSUPPORTED.items():
        if re.match(signature, head, re.DOTALL):
            raise DocumentError(f"The file is {explanation}.", "unsupported_type")
    if not head.startswith(_BYTE_ORDER_MARKS) and len(_CONTROL.findall(head)) > 1 + len(head) // 50:
        raise DocumentError(
            "The file is not of a type that can be read. Give a PDF, an image, a DOCX, XLSX, HTML, XML or EML file, "
            "or text saved as UTF-8.",
            "unsupported_type",
        )
    return "text"


def is_html(text: str) -> bool:
    return _HTML.match(text, 0, _HEAD) is not None


def is_mail(data: bytes) -> bool:
    """Text that only starts with "From:" and "To:", as letters and invoices do, needs no decoding and stays text."""
    headers = _HEADERS.match(b"\n".join(data[:_HEAD].splitlines()))
    if headers is None or not _ADDRESS_HEADER.search(headers[0]):
        return False
    return bool(_TRANSPORT_HEADER.search(headers[0]) or _ENCODED_WORD.search(headers[0]))
