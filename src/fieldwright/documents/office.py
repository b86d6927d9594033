"""The ZIP packages that Word, Excel and LibreOffice save."""

import io
import posixpath
import re
from typing import NamedTuple
from urllib.parse import unquote
from xml.parsers import expat
from zipfile import ZipFile

from lxml import etree
from lxml.etree import _Element

from fieldwright.documents.attachments import Attachment
from fieldwright.errors import DocumentError
from fieldwright.limits import Limits

EMUS_A_PIXEL = 9525
_TEXT_PART = re.compile(
    r"(?:word/(?:document|\w+notes|header|footer)\d*|xl/(?:sharedStrings|worksheets/[^/]+)|content)\.xml"
)
_MANIFEST = "META-INF/manifest.xml"
_BLOCK_SIZE = 1 << 18


class Relation(NamedTuple):
    kind: str
    path: str


class Package(ZipFile):
    def __init__(self, data: bytes, limits: Limits) -> None:
        super().__init__(io.BytesIO(data))
        # Older .NET programs write the paths as Windows does.
        self.has_backslashes = any("\\" in name for name in self.NameToInfo)
        self.NameToInfo = {name.replace("\\", "/"): part for name, part in self.NameToInfo.items()}
        size = sum(part.file_size for part in self.infolist())
        limits.enforce("max_unpacked_bytes", size, "The unpacked size in bytes")
        if _MANIFEST in self.NameToInfo and b"encryption-data" in self.read(_MANIFEST):
            raise DocumentError("The file is locked by a password. Save it without.", "unsupported_type")
        self._enforce_text_size(limits)
        self._files: dict[str, bytes] = {}

    def xml(self, path: str, *, lenient: bool = False) -> _Element:
        parser = etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True, recover=lenient)
        return etree.fromstring(self.read(path), parser)

    def relations(self, path: str) -> dict[str, Relation]:
        """The other parts that a part refers to, by their identifiers."""
        folder, name = posixpath.split(path)
        if (listing := posixpath.join(folder, "_rels", f"{name}.rels")) not in self.NameToInfo:
            return {}
        found = {}
        for link in self.xml(listing):
            target = posixpath.normpath(posixpath.join(folder, unquote(link.get("Target", "")))).lstrip("/")
            if target in self.NameToInfo:
                found[link.get("Id")] = Relation(link.get("Type").rpartition("/")[2], target)
        return found

    def attachment(self, path: str, shown_at: tuple[float, float] | None = None) -> Attachment:
        if path not in self._files:
            self._files[path] = self.read(path)
        return Attachment(posixpath.basename(path), self._files[path], shown_at)

    def _enforce_text_size(self, limits: Limits) -> None:
        """Count the stored text first, which takes a small part of the time that reading it needs."""
        characters = 0
        for name in filter(_TEXT_PART.fullmatch, self.NameToInfo):
            texts: list[str] = []
            parser = expat.ParserCreate()
            parser.CharacterDataHandler = texts.append
            with self.open(name) as part:
                while block := part.read(_BLOCK_SIZE):
                    parser.Parse(block)
                    characters += sum(len(text) + 1 for text in texts if not text.isspace())
                    texts.clear()
                    limits.enforce("max_characters", characters, "The number of characters read so far")


def name_of(element: _Element) -> str:
    """The tag without its namespace, which differs between versions of the formats."""
    return str(element.tag).rpartition("}")[2]


def attributes(element: _Element | None) -> dict[str, str]:
    return {} if element is None else {name.rpartition("}")[2]: value for name, value in element.items()}


def find(element: _Element, path: str) -> _Element | None:
    """The element at a path of tags, in any namespace."""
    return element.find("{*}" + path.replace("/", "/{*}"))
