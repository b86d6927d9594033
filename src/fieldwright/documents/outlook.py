"""Outlook's MSG files."""

import io
from email import message_from_string, policy
from email.utils import format_datetime

import compressed_rtf
from olefile import OleFileIO
from oxmsg.domain import constants as tags
from oxmsg.properties import Properties
from oxmsg.storage import Storage

from fieldwright.documents.attachments import Attachment, Opened
from fieldwright.documents.encoding import decode
from fieldwright.documents.html import blocks_of_html
from fieldwright.documents.mail import message_text
from fieldwright.documents.rtf import blocks_of_rtf
from fieldwright.limits import Limits

# Where the properties start in a message, in a message within it, and in an attachment or recipient.
_MESSAGE, _INNER_MESSAGE, _MEMBER = 32, 24, 8
_INNER_STORAGE = "__substg1.0_3701000D"


def read(data: bytes, limits: Limits) -> Opened:
    with OleFileIO(io.BytesIO(data)) as file:
        size = sum(entry.size for entry in file.direntries if entry and entry is not file.root)
        limits.enforce("max_unpacked_bytes", size, "The unpacked size in bytes")
        return _opened(Storage.from_ole(file), _MESSAGE, limits)


def _opened(storage: Storage, offset: int, limits: Limits) -> Opened:
    message = Properties(storage, offset)
    attachments: list[Attachment] = []
    pictures: dict[str, Attachment] = {}
    for member in storage.iter_attachment_storages():
        file = Properties(member, _MEMBER)
        name = _first(file, tags.PID_ATTACH_LONG_FILENAME, tags.PID_ATTACH_FILENAME, tags.PID_DISPLAY_NAME)
        inner = next((inner for inner in member.storages if inner.name == _INNER_STORAGE), None)
        if inner and any(stream.name == "__properties_version1.0" for stream in inner.streams):
            attachments.append(Attachment(name, _opened(inner, _INNER_MESSAGE, limits)))
            continue
        attachments.append(Attachment(name, file.binary_prop_value(tags.PID_ATTACH_DATA_BINARY) or b""))
        if identifier := _first(file, tags.PID_ATTACH_CONTENT_ID):
            pictures[f"cid:{identifier}"] = attachments[-1]
    files = {address: picture.data for address, picture in pictures.items() if isinstance(picture.data, bytes)}
    html = decode(message.binary_prop_value(tags.PID_HTML) or b"", message.body_encoding)
    html = html or _first(message, tags.PID_BODY_HTML)
    if not html and (packed := message.binary_prop_value(tags.PID_RTF_COMPRESSED)):
        limits.enforce("max_unpacked_bytes", 8 * len(packed), "The unpacked size in bytes")
        blocks, shown = blocks_of_rtf(compressed_rtf.decompress(packed), limits, files)
    else:
        blocks, shown = blocks_of_html(html, limits, files)
    names = {picture.name for picture in shown}
    placed = {id(picture) for name, picture in pictures.items() if name in names or name in html}
    text = message_text(_headers(storage, message), blocks, _first(message, tags.PID_BODY), limits)
    return Opened(text, [*(file for file in attachments if id(file) not in placed), *shown], is_message=True)


def _headers(storage: Storage, message: Properties) -> list[str]:
    recipients = [Properties(member, _MEMBER) for member in storage.iter_recipient_storages()]
    to, copied = (
        ", ".join(
            _person(one, tags.PID_DISPLAY_NAME, tags.PID_SMTP_ADDRESS, tags.PID_EMAIL_ADDRESS)
            for one in recipients
            if one.int_prop_value(tags.PID_RECIPIENT_TYPE) == kind
        )
        for kind in (1, 2)
    )
    # Only the headers as they were sent have the sender's time zone, and so the sender's date.
    sent = message_from_string(_first(message, tags.PID_TRANSPORT_MESSAGE_HEADERS), policy=policy.default)["Date"]
    time = message.date_prop_value(tags.PID_CLIENT_SUBMIT_TIME)
    headers = {
        "From": _person(message, tags.PID_SENDER_NAME, tags.PID_SENDER_SMTP_ADDRESS, tags.PID_SENDER_EMAIL_ADDRESS),
        "To": to,
        "Cc": copied,
        "Date": sent or (time and time.year > 1601 and format_datetime(time)),
        "Subject": _first(message, tags.PID_SUBJECT),
    }
    return [f"{name}: {value}" for name, value in headers.items() if value]


def _person(properties: Properties, name_tag: int, *address_tags: int) -> str:
    name, address = _first(properties, name_tag), _first(properties, *address_tags)
    return f"{name} <{address}>".lstrip() if "@" in address and address != name else name


def _first(properties: Properties, *choices: int) -> str:
    return next(filter(None, map(properties.str_prop_value, choices)), "").rstrip("\0")
