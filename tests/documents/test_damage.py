"""A damaged file gives a document or a FieldwrightError, and nothing else."""

import io
import random
import zipfile

import pytest

from examples.make_invoice import invoice_pdf
from fieldwright import FieldwrightError
from fieldwright.documents import Span, read_file
from fieldwright.engines.einvoice import EinvoiceEngine
from fieldwright.schemas import load_schema
from tests.documents import einvoices, offices, samples
from tests.extraction.by_hand import decided


def image(kind):
    return lambda: samples.saved(samples.slip(["Total", "6.35"]).crop((0, 150, 130, 280)).save, kind)


def form(canvas):
    canvas.drawString(50, 700, "Name")
    canvas.acroForm.textfield(name="name", value="Ada", x=90, y=695)


FILES = {
    "pdf": lambda: invoice_pdf(pageCompression=0),
    "locked pdf": lambda: invoice_pdf(encrypt="sesame"),
    "form": lambda: samples.drawn(form),
    "hybrid pdf": einvoices.hybrid_pdf,
    "cii": einvoices.CII.encode,
    "ubl": einvoices.UBL.encode,
    "html": samples.invoice_html,
    "csv": samples.invoice_csv,
    "utf-16": lambda: "Müller\tGmbH\r\n**Total** 5 €".encode("utf-16"),
    "eml": lambda: samples.message(subject="Größe", page=samples.invoice_html()).as_bytes(),
    "docx": samples.invoice_docx,
    "xlsx": samples.invoice_xlsx,
    **{path.suffix[1:]: path.read_bytes for path in sorted(offices.SAVED.iterdir())},
    "msg": lambda: offices.compound_file(offices.outlook_item({0x37: "Bill", 0x1000: "Total 5"})),
    **{kind.lower(): image(kind) for kind in ["PNG", "JPEG", "WEBP", "TIFF"]},
}
SLOW = {"docx", "rtf", "png", "jpeg", "webp", "tiff", "pdf", "locked pdf", "form", "hybrid pdf"}


def damaged(data, chance):
    data = bytearray(data)
    at = chance.randrange(len(data))
    match chance.randrange(4):
        case 0:
            del data[at:]
        case 1:
            del data[at : at + chance.randint(1, 40)]
        case 2:
            data[at:at] = data[chance.randrange(len(data)) :][:40]
        case 3:
            for _ in range(chance.randint(1, 8)):
                data[chance.randrange(len(data))] = chance.randrange(256)
    return bytes(data)


def damaged_inside(data, chance):
    """A sound ZIP package with one damaged part, which gets past the checksums."""
    output = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as source, zipfile.ZipFile(output, "w") as target:
        victim = chance.choice([name for name in source.namelist() if name.endswith(("document.xml", "sheet1.xml"))])
        for name in source.namelist():
            target.writestr(name, damaged(source.read(name), chance) if name == victim else source.read(name))
    return output.getvalue()


def assert_read_or_refused(data):
    try:
        document = read_file(data, password="sesame")
        values = decided(document, load_schema("invoice"), [], {}, [EinvoiceEngine()])[0].values
    except FieldwrightError as error:
        assert str(error).endswith(".")
        return
    spans = [Span(line.start, line.end) for line in document.lines]
    for evidence in map(document.cite, spans + [span for value in values.values() for span in value.spans]):
        assert document.source_text[evidence.start : evidence.end] == evidence.text
        assert evidence.box is None or all(0 <= edge <= 1 for edge in evidence.box)


@pytest.mark.parametrize("kind", FILES)
def test_truncated_or_scrambled_files(kind):
    data, chance = FILES[kind](), random.Random(kind)
    for _ in range(12 if kind in SLOW else 40):
        assert_read_or_refused(damaged(data, chance))


@pytest.mark.parametrize("kind", ["docx", "xlsx"])
def test_office_files_with_a_damaged_part(kind):
    data, chance = FILES[kind](), random.Random(kind)
    for _ in range(12):
        assert_read_or_refused(damaged_inside(data, chance))
