"""The ZIP packages that Word and Excel save."""

import io
from zipfile import ZipFile

from fieldwright.documents.content import Content
from fieldwright.documents.grid import typeset
from fieldwright.errors import DocumentError, FieldwrightError
from fieldwright.limits import Limits


def read_office(data: bytes, limits: Limits) -> Content:
    """Read a DOCX or XLSX file."""
    try:
        with ZipFile(io.BytesIO(data)) as package:
            limits.enforce(
                "max_unpacked_bytes", sum(part.file_size for part in package.infolist()), "The unpacked size in bytes"
            )
            folders = {name.partition("/")[0] for name in package.namelist()}
        if "word" in folders:
            from fieldwright.documents.word import blocks_of_docx

            return Content([typeset(blocks_of_docx(data))])
        if "xl" in folders:
            from fieldwright.documents.sheets import read_xlsx

            return read_xlsx(data, limits)
    except FieldwrightError:
        raise
    except Exception as error:  # The libraries for ZIP, XML and each format raise a dozen types on damaged data.
        raise DocumentError(
            "The Office or ZIP file is damaged or incomplete. Save it again.", "corrupt_document"
        ) from error
    message = "The file is a ZIP archive or an office file other than DOCX and XLSX. Unpack it, or save it as PDF."
    raise DocumentError(message, "unsupported_type")
