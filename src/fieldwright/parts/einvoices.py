"""Which document of a file each e-invoice belongs to."""

from fieldwright.documents import Document, read_text
from fieldwright.documents.markup import readable_einvoice
from fieldwright.parts.cues import Cues
from fieldwright.parts.document_types import Typing
from fieldwright.parts.part import Part


def attach_einvoices(document: Document, parts: list[Part], *, are_all: bool) -> list[Part]:
    """XML that is attached beside printed documents goes to the one that shows its number, or is a document itself."""
    sources = [(origin, origin.xml) for origin in document.origins if origin.xml]
    for origin, xml in sources or [(parts[0].origin, xml) for xml in [document.xml] if xml]:
        from fieldwright.engines.einvoice.facts import read_invoice

        if not (invoice := read_invoice(xml)):
            continue
        number, total = (invoice.header.get(name) for name in ("invoice_number", "total_amount"))
        files = [part for part in parts if not part.origin.is_message]
        own = [part for part in files if part.origin == origin or not origin.pages]
        shown = [part for part in own if number and any(_shows(page, str(number.value)) for page in part.cues)]
        # A reminder or a credit note shows the number too.
        shown.sort(key=lambda part: (bool(part.xml), not _is_numbered(part, str(number and number.value))))
        if shown or (own and (origin.pages or (len(own) == len(sources) == 1 and _may_be_twin(own[0])))):
            part = (shown or own)[0]
        elif are_all and not origin.pages:
            parts.append(part := Part(origin, [], [Cues(einvoice_document(xml), 1)]))
        else:
            continue
        part.xml = part.xml or xml
        part.typing = Typing.known("credit_note" if total and float(total.value) < 0 else "invoice")
    return parts


def einvoice_document(xml: str) -> Document:
    return read_text(readable_einvoice(xml))


def _shows(page: Cues, number: str) -> bool:
    return "".join(number.split()) in page.unspaced


def _is_numbered(part: Part, number: str) -> bool:
    return bool(part.cues[0].number) and number.lower().endswith(part.cues[0].number or "")


def _may_be_twin(part: Part) -> bool:
    """OCR may have misread the number, and a page may leave it out."""
    return part.typing.bill > 0.5 and (part.cues[0].is_scanned or not part.cues[0].number)
