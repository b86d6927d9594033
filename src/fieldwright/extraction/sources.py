"""What users pass as a document."""

import re
from dataclasses import replace
from io import TextIOBase
from os import PathLike, fspath
from pathlib import Path
from typing import IO, Any, BinaryIO, cast

from fieldwright.documents import Document, read_file, read_text
from fieldwright.errors import DocumentError, Problem, UsageError
from fieldwright.limits import Limits, read_stream

Source = str | bytes | PathLike[str] | IO[bytes]

_FILE_NAME = re.compile(
    r"[^\n]{1,250}\.(pdf|txt|md|png|jpe?g|webp|tiff?|heic|avif|eml|msg|html?|doc[xm]|xls[xm]?|od[ts]|rtf|csv|xml|zip)",
    re.I,
)


def open_source(source: Source | Document, password: str | None, limits: Limits) -> Document:
    """A `str` is always text, and a path, bytes or a binary file object a file."""
    if isinstance(source, Document):
        return source
    if isinstance(source, str):
        document = read_text(source, limits)
        if not _FILE_NAME.fullmatch(source):
            return document
        message = "The text looks like a file name. To read that file, pass a Path and not a string."
        return replace(document, warnings=(*document.warnings, Problem(None, "text_looks_like_path", message)))
    if isinstance(source, PathLike):
        source = _content(Path(source), limits)
    source = without_stream(source, limits)
    if not isinstance(source, bytes | bytearray | memoryview):
        raise UsageError(
            f"Cannot extract from a {type(source).__name__}. Pass text as a str, or a Path, bytes or a binary file."
        )
    return read_file(bytes(source), password=password, limits=limits)


def without_stream(source: Source, limits: Limits) -> Source:
    """A file object's content from where it stands, and any other source as it is. The file is left open."""
    if isinstance(source, PathLike) or not hasattr(source, "read"):
        return source
    try:
        if isinstance(source, TextIOBase) or isinstance(source.read(0), str):
            raise UsageError("The file is open as text. Open it with 'rb', or pass its text.")
        content = read_stream(cast(BinaryIO, source), limits)
    except (OSError, ValueError) as error:
        raise DocumentError(f"Cannot read the file object: {error}. Pass an open one.", "file_not_readable") from error
    if not content:
        raise DocumentError("The file object gave no bytes. If it was read before, call seek(0).", "empty_document")
    return content


def name_of(source: Any) -> str | None:
    """The path of a file, if the source has one."""
    name = source if isinstance(source, PathLike) else getattr(source, "name", None)
    return fspath(name) if isinstance(name, str | PathLike) else None


def _content(path: Path, limits: Limits) -> bytes:
    try:
        return limits.read(path)
    except OSError as error:
        raise DocumentError(f"Cannot read {path}: {error.strerror}. Check the path.", "file_not_readable") from None
