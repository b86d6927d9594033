import io

import pypdfium2
import pytest
from PIL import Image
from reportlab.lib.pdfencrypt import StandardEncryption

from examples.make_invoice import invoice_pdf
from fieldwright import LimitError, Limits
from fieldwright.documents import read_file, render_page
from tests.documents.samples import drawn, saved, slip
from tests.documents.test_appearance import HEADING, stream, written


def note(text, size=(600, 800)):
    def draw(canvas):
        canvas.setPageSize(size)
        canvas.drawString(20, 50, text)

    return drawn(draw)


def carrying(outer, files):
    with pypdfium2.PdfDocument(outer) as pdf:
        for name, data in files.items():
            pdf.new_attachment(name).set_data(data)
        return saved(pdf.save)


def pages_of(document):
    return [(line.page, document.text[line.start : line.end]) for line in document.lines]


def test_the_pages_of_attached_pdfs_follow_and_are_drawn_by_their_numbers():
    inner = carrying(note("First", (200, 100)), {"deep.pdf": note("Second", (100, 100))})
    data = carrying(note("Cover"), {"a.pdf": inner, "b.pdf": note("Third", (300, 100)), "print.joboptions": b"<<>>"})
    document = read_file(data)
    assert pages_of(document) == [(1, "Cover"), (2, "First"), (3, "Second"), (4, "Third")]
    assert document.unread == ()
    sizes = [Image.open(io.BytesIO(render_page(data, page))).size for page in (2, 3, 4)]
    assert [round(width / height) for width, height in sizes] == [2, 1, 3]


def test_reads_attached_files_of_other_types_last():
    files = {"hours.rtf": rb"{\rtf1 Hours 12}", "a.pdf": note("Second"), "Original.odt": rb"{\rtf1 Cover}"}
    document = read_file(carrying(note("Cover"), files))
    assert (pages_of(document), document.unread) == ([(1, "Cover"), (2, "Second"), (3, "Hours 12")], ())


def test_reads_an_attached_picture():
    data = carrying(note("Cover"), {"slip.png": saved(slip(["Total", "6.35"]).save, "PNG")})
    assert pages_of(read_file(data)) == [(1, "Cover"), (2, "Total  6.35")]


def test_reads_a_pdf_that_is_pinned_to_a_page():
    pin = "<</Subtype/FileAttachment/Rect[10 10 30 30]/FS<</Type/Filespec/F(a.pdf)/EF<</F 6 0 R>>>>>>"
    data = written(HEADING, pin, stream(note("Pinned").hex() + ">", "/Type/EmbeddedFile/Filter/ASCIIHexDecode"))
    assert pages_of(read_file(data)) == [(1, "Order confirmation"), (2, "Pinned")]


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("a.pdf", invoice_pdf(encrypt=StandardEncryption("sesame"))),
        ("a.pdf", invoice_pdf()[:600]),
        ("a.xlsx", b"PK\3\4"),
    ],
    ids=["locked", "damaged", "a damaged workbook"],
)
def test_reports_an_attachment_that_is_not_read(name, data):
    document = read_file(carrying(note("Cover"), {name: data}))
    [problem] = document.unread
    assert (document.text, problem.code) == ("Cover", "attachment_skipped")
    assert name in problem.message


@pytest.mark.parametrize(
    "limits", [Limits(max_attachment_depth=1), Limits(max_pages=2), Limits(max_unpacked_bytes=999)]
)
def test_attachments_count_towards_the_limits(limits):
    data = carrying(note("Cover"), {"a.pdf": carrying(note("First"), {"b.pdf": note("Second")})})
    with pytest.raises(LimitError):
        read_file(data, limits=limits)
