"""E-mail messages, taken apart into their text and their attachments."""

from codecs import BOM_UTF8
from collections.abc import Iterator
from dataclasses import dataclass, field
from email import message_from_bytes, policy
from email.message import EmailMessage
from typing import NamedTuple

from fieldwright.documents.content import Content
from fieldwright.documents.encoding import decode
from fieldwright.documents.grid import typeset
from fieldwright.documents.kinds import is_mail
from fieldwright.documents.text import read_text
from fieldwright.errors import DocumentError, FieldwrightError
from fieldwright.limits import Limits

_SHOWN_HEADERS = ["From", "To", "Cc", "Date", "Subject"]
_LARGEST_LOGO = 30_000
_NOT_CONTENT = ("signature", "text/calendar", "vcard")


class Attachment(NamedTuple):
    name: str
    data: bytes


@dataclass(slots=True)
class Mail:
    """A message together with those that it forwards."""

    texts: list[Content] = field(default_factory=list)
    attachments: list[Attachment] = field(default_factory=list)


def open_mail(data: bytes, limits: Limits) -> Mail:
    mail = Mail()
    try:
        _add(_parsed(data), mail, limits, depth=0)
    except FieldwrightError:
        raise
    except Exception as error:  # The parser is lenient, and what it lets through fails later in many ways.
        raise DocumentError(
            "The e-mail is damaged. Save it again from the mail program.", "corrupt_document"
        ) from error
    return mail


def _parsed(data: bytes) -> EmailMessage:
    data = data.removeprefix(BOM_UTF8).lstrip()
    return message_from_bytes(data if b"\n" in data else data.replace(b"\r", b"\n"), policy=policy.default)


def _add(message: EmailMessage, mail: Mail, limits: Limits, depth: int) -> None:
    headers = [f"{name}: {_header(message, name)}" for name in _SHOWN_HEADERS if name in message]
    if message.get_content_maintype() == "multipart" and not message.is_multipart():
        raise ValueError("the boundary between its parts is missing")
    body = message.get_body(("html", "plain"))
    mail.texts.append(_text(headers, body, message, limits))
    for part in _leaves(message, body):
        limits.enforce("max_attachment_depth", depth + 1, "The depth of attachments")
        if part.get_content_type() == "message/rfc822":
            _add(part.get_content(), mail, limits, depth + 1)
        elif is_mail(data := _bytes(part)):
            _add(_parsed(data), mail, limits, depth + 1)
        elif (data or part.get_filename()) and not _is_decoration(part, data):
            mail.attachments.append(Attachment(part.get_filename() or part.get_content_type(), data))


def _header(message: EmailMessage, name: str) -> str:
    header = message[name]
    addresses = getattr(header, "addresses", ())
    people = [f"{one.display_name} <{one.addr_spec}>" if one.display_name else one.addr_spec for one in addresses]
    return ", ".join(people) or str(header)


def _leaves(part: EmailMessage, body: object) -> Iterator[EmailMessage]:
    """Every part but the body and its versions in other formats."""
    if part.get_content_maintype() != "multipart":
        if part is not body:
            yield part
        return
    for child in part.iter_parts():
        is_version = part.get_content_subtype() == "alternative" and child.get_content_maintype() == "text"
        if isinstance(child, EmailMessage) and not is_version:
            yield from _leaves(child, body)


def _is_decoration(part: EmailMessage, data: bytes) -> bool:
    is_logo = part.get_content_maintype() == "image" and "Content-ID" in part and not part.is_attachment()
    return (is_logo and len(data) < _LARGEST_LOGO) or part.get_content_type().endswith(_NOT_CONTENT)


def _bytes(part: EmailMessage) -> bytes:
    payload = part.get_payload(decode=True)
    return payload if isinstance(payload, bytes) else b""


def _text(headers: list[str], body: object, message: EmailMessage, limits: Limits) -> Content:
    if not isinstance(body, EmailMessage):
        return typeset(headers)
    text = _decoded(body)
    if body.get_content_subtype() == "html":
        from fieldwright.documents.html import blocks_of_html

        page = typeset([*headers, "", *blocks_of_html(text, limits)])
        if len(page.pages[0]) > len(typeset(headers).pages[0]):
            return page
        # HTML that is all pictures often has its words in the plain version.
        return _text(headers, message.get_body(("plain",)), message, limits)
    return Content.of(read_text("\n".join([*headers, "", text]), limits))


def _decoded(body: EmailMessage) -> str:
    charset = body.get_content_charset("ascii")
    try:
        # Senders label Windows-1252 as ISO 8859-1, which lacks its euro sign, dashes and quotes.
        return _bytes(body).decode("windows-1252" if charset == "iso-8859-1" else charset)
    except (LookupError, UnicodeError):
        return decode(_bytes(body))
