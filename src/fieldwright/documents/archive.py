"""ZIP archives, whose files are read like attachments."""

import io
import re
from zipfile import ZipFile

from fieldwright.documents.attachments import Attachment, Opened
from fieldwright.documents.content import Content
from fieldwright.errors import DocumentError
from fieldwright.limits import Limits

_LITTER = re.compile(r"(?:^|/)(?:__MACOSX/|\.[^./]|~\$|Thumbs\.db$|desktop\.ini$)", re.IGNORECASE)
_ENCRYPTED = 1


def read(data: bytes, limits: Limits) -> Opened:
    with ZipFile(io.BytesIO(data)) as archive:
        members = [each for each in archive.infolist() if not each.is_dir() and not _LITTER.search(each.filename)]
        limits.enforce("max_pages", len(members), "The number of files in the archive")
        limits.enforce("max_unpacked_bytes", sum(each.file_size for each in members), "The unpacked size in bytes")
        if any(each.flag_bits & _ENCRYPTED for each in members):
            raise DocumentError("The archive is locked by a password. Unpack it.", "unsupported_type")
        files = []
        for member in members:
            with archive.open(member) as file:
                # Without a size, a member that understates its own would be inflated whole before it is cut short.
                files.append(Attachment(member.filename, file.read(member.file_size)))
    return Opened(Content(), files)
