"""Which files of a folder are documents."""

import os
import re
import zlib
from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from pathlib import Path
from zipfile import BadZipFile, ZipFile

from fieldwright.disk import identity
from fieldwright.errors import UsageError

_LITTER = re.compile(
    r"desktop\.ini|(eh)?thumbs(_vista)?\.db|icon\r|.*\.lnk|.*\Wzone\.identifier"  # What file managers leave
    r"|~\$.*|~.*\.tmp|.*~|#.*#"  # Editors' locks and backups
    r"|.*\.(part|partial|crdownload|download)"  # Unfinished downloads
    r"|__macosx|__pycache__|\$recycle\.bin|#recycle|system volume information|@eadir|lost\+found",
    re.IGNORECASE,
)
_HEAD_BYTES = 1 << 18
# A line of a batch or a profile, under any name.
_OWN_START = re.compile(rb'\{"id": .*(?:"fingerprint": |"error": \{"code": ")|\{"format": ?"fieldwright-profile"')
# A result or an export in any of the formats, also as a spreadsheet saves it again, or the report of `eval`.
_OWN_CONTENT = re.compile(
    rb"\bconfidence\W[\W\d]{0,40}(?:confidence\W{1,20})?(?:calibrated|validation_errors)\b"
    rb"|\bdocument_id\W[\W\da-f]{0,60}(?:document_id\W{1,20})?document_name\b"
    rb"|'unsafe-inline'\">\s<title>Evaluation of "
)
# Spreadsheets keep a workbook's author when they save it again.
_OWN_WORKBOOK = b">Fieldwright</dc:creator>"
_OWN_SUFFIXES = frozenset({".csv", ".json", ".jsonl", ".yaml", ".yml", ".xml", ".toml", ".html", ".htm"})


def documents_in(root: Path, ignored: Collection[Path], on_skip: Callable[[str], None]) -> Iterator[tuple[str, Path]]:
    """Each document at any depth, with its path in the folder. Hidden and `ignored` files go unmentioned."""
    known = set(map(identity, ignored))

    def refuse(error: OSError) -> None:
        raise UsageError(f"Cannot list {error.filename}: {error.strerror}. Allow it, or move it away.") from error

    def is_wanted(path: Path) -> bool:
        if path.name.startswith(".") or identity(path) in known:
            return False
        if _LITTER.fullmatch(path.name) or _is_output(path) or (path.is_symlink() and path.is_dir()):
            on_skip(path.relative_to(root).as_posix())
            return False
        return True

    for folder, subfolders, names in os.walk(root, onerror=refuse):
        subfolders[:] = [name for name in sorted(subfolders) if is_wanted(Path(folder, name))]
        for file in filter(is_wanted, (Path(folder, name) for name in sorted(names))):
            yield file.relative_to(root).as_posix(), file


def _is_output(path: Path) -> bool:
    with suppress(OSError, BadZipFile, KeyError, RuntimeError, EOFError, zlib.error):  # The file's job will report it.
        if path.is_file() and path.suffix.lower() == ".xlsx":
            with ZipFile(path) as archive, archive.open("docProps/core.xml") as properties:
                return _OWN_WORKBOOK in properties.read(_HEAD_BYTES)
        if path.is_file():
            with path.open("rb") as file:
                head = file.read(_HEAD_BYTES)
            return bool(_OWN_START.match(head) or (path.suffix.lower() in _OWN_SUFFIXES and _OWN_CONTENT.search(head)))
    return False
