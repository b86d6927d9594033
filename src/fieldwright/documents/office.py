"""The ZIP packages that Word and Excel save."""

import io
import re
from xml.parsers import expat
from zipfile import ZipFile

from fieldwright.documents.content import Content
from fieldwright.documents.grid import typeset
from fieldwright.errors import DocumentError, FieldwrightError
from fieldwright.limits import Limits

_TEXT_PART = re.compile(r"word/document\d*\.xml|xl/(?:sharedStrings|worksheets/[^/]+)\.xml")
_BLOCK_SIZE = 1 << 18


def read_office(data: bytes, limits: Limits) -> Content:
    """Read a DOCX or XLSX file."""
    try:
        with ZipFile(io.BytesIO(data)) as package:
            limits.enforce(
                "max_unpacked_bytes", sum(part.file_size for part in package.infolist()), "The unpacked size in bytes"
            )
            _enforce_text_size(package, limits)
            folders = {name.partition("/")[0] for name in package.namelist()}
        if "word" in folders:
            from fieldwright.documents.word import blocks_of_docx

            return typeset(blocks_of_docx(data))
        if "xl" in folders:
            from fieldwright.documents.sheets import read_xlsx

            return read_xlsx(data, limits)
    except FieldwrightError:
        raise
    except Exception as error:  # The libraries for ZIP, XML and each format raise a dozen types on damaged data.
        message = "The Office or ZIP file is damaged, or a variant such as DOCM or XLSB. Save it again as DOCX or XLSX."
        raise DocumentError(message, "corrupt_document") from error
    message = "The file is a ZIP archive or an office file other than DOCX and XLSX. Unpack it, or save it as PDF."
    raise DocumentError(message, "unsupported_type")


def _enforce_text_size(package: ZipFile, limits: Limits) -> None:
    """Count the stored text first, which takes a small part of the time that the libraries need to read it."""
    characters = 0
    for name in filter(_TEXT_PART.fullmatch, package.namelist()):
        texts: list[str] = []
        parser = expat.ParserCreate()
        parser.CharacterDataHandler = texts.append
        with package.open(name) as part:
            while block := part.read(_BLOCK_SIZE):
                parser.Parse(block)
                characters += sum(len(text) + 1 for text in texts if not text.isspace())
                texts.clear()
                limits.enforce("max_characters", characters, "The number of characters read so far")
