"""What users pass as a document."""

import re
from dataclasses import replace
from os import PathLike
from pathlib import Path

from fieldwright.documents import Document, read_file, read_text
from fieldwright.errors import DocumentError, Problem, UsageError
from fieldwright.limits import Limits

Source = str | bytes | PathLike[str]

_FILE_NAME = re.compile(
    r"[^\n]{1,250}\.(pdf|txt|md|png|jpe?g|webp|tiff?|heic|avif|eml|msg|html?|doc[xm]|xls[xm]?|od[ts]|rtf|csv|xml|zip)",
    re.I,
)


def open_source(source: Source | Document, password: str | None, limits: Limits) -> Document:
    """A `str` is always text, and a path or bytes a file."""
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
    if not isinstance(source, bytes | bytearray):
        raise UsageError(
            f"Cannot extract from a {type(source).__name__}. Pass text as a str, or a file as a Path or bytes."
        )
    return read_file(bytes(source), password=password, limits=limits)


def _content(path: Path, limits: Limits) -> bytes:
    try:
        return limits.read(path)
    except OSError as error:
        raise DocumentError(f"Cannot read {path}: {error.strerror}. Check the path.", "file_not_readable") from None
