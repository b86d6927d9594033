"""E-mail messages, taken apart into their text and their attachments."""

import re
from codecs import BOM_UTF8
from collections.abc import Iterator
from email import message_from_bytes, policy
from email.message import EmailMessage

from fieldwright.documents.attachments import Attachment, Opened
from fieldwright.documents.content import Content
from fieldwright.documents.encoding import decode
from fieldwright.documents.grid import Block, text_of, typeset
from fieldwright.documents.text import read_text
from fieldwright.limits import Limits

_SHOWN_HEADERS = ["From", "To", "Cc", "Date", "Subject"]
_NOT_CONTENT = ("signature", "text/calendar", "vcard", "delivery-status", "rfc822-headers")
_LINK = re.compile(r"(?:https?|cid|mailto):\S+")
_SOFT_BREAK = re.compile(r"^(?!>|-- \r?$)(.* )\r?\n(?=[^\s>])", re.MULTILINE)


class _Part(EmailMessage):
    def get_content_type(self) -> str:
        # The parser would look for an attached message's headers in its encoded bytes.
        is_encoded = str(self.get("Content-Transfer-Encoding")).strip().lower() in ("base64", "quoted-printable")
        kind = super().get_content_type()
        return "application/octet-stream" if is_encoded and kind.startswith("message/") else kind


def read(data: bytes, limits: Limits) -> Opened:
    data = data.removeprefix(BOM_UTF8).lstrip()
    data = data if b"\n" in data else data.replace(b"\r", b"\n")
    return _opened(message_from_bytes(data, _Part, policy=policy.default), limits)


def message_text(headers: list[str], formatted: list[Block], plain: str, limits: Limits) -> Content:
    """The headers and the formatted body. The plain body follows if the other is only a stub, such as a link."""
    words, plain_words = (set(re.findall(r"\w+", _LINK.sub("", text))) for text in (text_of(formatted), plain))
    if plain_words and not words:
        return Content.of(read_text("\n".join([*headers, "", plain]), limits))
    text = typeset([*headers, "", *formatted])
    numbers, plain_numbers = (sum(not word.isalpha() for word in some) for some in (words, plain_words))
    missing = plain_words - words
    says_more = plain_numbers > numbers or len(plain_words) > 2 * len(words)
    if says_more and 2 * len(missing) > len(plain_words):
        return Content.joined([Content.of(read_text(plain, limits)), text])
    return text


def _opened(message: EmailMessage, limits: Limits) -> Opened:
    if message.get_content_maintype() == "multipart" and not message.is_multipart():
        raise ValueError("the boundary between its parts is missing")
    html, plain = message.get_body(("html",)), message.get_body(("plain",))
    parts = [part for part in _leaves(message) if part is not html and part is not plain]
    source = _text(html)
    linked = {
        address: part for part in parts if _is_picture(part) and (address := _address(part)) and address in source
    }
    blocks: list[Block] = []
    attachments: list[Attachment] = []
    if source:
        from fieldwright.documents.html import blocks_of_html

        blocks, attachments = blocks_of_html(source, limits, {name: _bytes(part) for name, part in linked.items()})
    for part in parts:
        name = part.get_filename() or part.get_content_type()
        if part.get_content_type().endswith(_NOT_CONTENT) or (_is_picture(part) and _address(part) in linked):
            continue
        if part.get_content_type() in ("message/rfc822", "message/global"):
            attachments.append(Attachment(name, _opened(part.get_content(), limits)))
        elif (data := _bytes(part)).strip() or part.get_filename():
            attachments.append(
                Attachment(name, data, (0, 0) if _is_picture(part) else None, part.get_content_charset())
            )
    headers = [f"{name}: {_header(message, name)}" for name in _SHOWN_HEADERS if name in message]
    if html and plain and not any(part.get_content_subtype() == "alternative" for part in message.walk()):
        # They are two parts of the message, and not two versions of it.
        attachments += [Attachment("text/plain", text.encode()) for text in [_text(plain)] if text.strip()]
        plain = None
    return Opened(message_text(headers, blocks, _text(plain), limits), attachments, is_message=True)


def _header(message: EmailMessage, name: str) -> str:
    header = message[name]
    addresses = getattr(header, "addresses", ())
    people = [f"{one.display_name} <{one.addr_spec}>" if one.display_name else one.addr_spec for one in addresses]
    return ", ".join(people) or str(header)


def _leaves(part: EmailMessage) -> Iterator[EmailMessage]:
    """Every part but the versions of the body."""
    if part.get_content_maintype() != "multipart":
        yield part
        return
    for child in part.iter_parts():
        is_version = part.get_content_subtype() == "alternative" and child.get_content_maintype() == "text"
        if isinstance(child, EmailMessage) and (child.is_attachment() or not is_version):
            yield from _leaves(child)


def _address(part: EmailMessage) -> str:
    name = part["Content-ID"]
    return f"cid:{name.strip('<> ')}" if name else str(part.get("Content-Location", ""))


def _is_picture(part: EmailMessage) -> bool:
    return part.get_content_maintype() == "image" and bool(_address(part)) and not part.is_attachment()


def _bytes(part: EmailMessage) -> bytes:
    payload = part.get_payload(decode=True)
    return payload if isinstance(payload, bytes) else b""


def _text(part: object) -> str:
    if not isinstance(part, EmailMessage):
        return ""
    text = decode(_bytes(part), part.get_content_charset())
    if str(part.get_param("format")).lower() != "flowed":
        return text
    return _SOFT_BREAK.sub(lambda line: line[1][:-1] if part.get_param("delsp") == "yes" else line[1], text)
