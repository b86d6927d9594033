"""Several files as one archive, which is read as their pages in turn."""

import io
import re
from zipfile import ZipFile

from fieldwright.documents import archive
from fieldwright.limits import Limits

_MARK = b"\0merged in review"
_FOLDERS = re.compile(r".*[/\\]")


def bundle(sources: list[tuple[str, str | bytes]], limits: Limits) -> bytes:
    """An earlier bundle gives its files, since archives may nest only a few deep."""
    members = []
    for name, source in sources:
        data = source.encode(errors="replace") if isinstance(source, str) else source
        if data.startswith(b"PK") and data.endswith(_MARK):
            members += [(each.name.partition(" ")[2], each.data) for each in archive.read(data, limits).attachments]
        else:
            members.append((_FOLDERS.sub("", name), data))
    with ZipFile(file := io.BytesIO(), "w") as written:
        written.comment = _MARK
        for number, (name, content) in enumerate(members, 1):
            assert isinstance(content, bytes)
            written.writestr(f"{number} {name}", content)
    limits.enforce("max_bytes", file.tell(), "Their size together")
    return file.getvalue()
