import io
from concurrent.futures import ThreadPoolExecutor

import pypdfium2
import pytest
from PIL import Image, ImageOps
from reportlab.lib.pdfencrypt import StandardEncryption

from examples.make_invoice import invoice_pdf
from fieldwright import DocumentError, UsageError
from fieldwright.documents import Span, read_file, render_page
from tests.documents.samples import ROWS, cells_of, drawn, picture_of, saved


def read(*pages):
    return read_file(drawn(*pages))


def test_reads_rows_and_cells():
    document = read_file(invoice_pdf())
    assert cells_of(document) == ROWS
    assert document.warnings == ()


def test_reads_in_visual_order_whatever_the_order_of_drawing():
    def draw(canvas):
        canvas.drawString(300, 680, "12.50")
        canvas.drawString(50, 680, "Total")
        canvas.drawString(50, 700, "Rec")
        canvas.drawString(50, 650, "Thanks")
        canvas.drawString(50 + canvas.stringWidth("Rec"), 700, "eipt")

    assert cells_of(read(draw)) == [["Receipt"], ["Total", "12.50"], ["Thanks"]]


def test_closes_up_a_letter_spaced_heading():
    assert read(lambda canvas: canvas.drawString(50, 700, "I N V O I C E")).text == "INVOICE"
    assert read(lambda canvas: canvas.drawString(50, 700, "INVOICE", charSpace=3)).text == "INVOICE"


def test_overprinted_text_counts_once():
    def draw(canvas):
        for shift in (0, 0.4):
            for row in range(8):
                canvas.drawString(50 + shift, 700 - 20 * row, f"Total {row}")

    assert cells_of(read(draw)) == [[f"Total {row}"] for row in range(8)]


def test_text_up_the_margin_follows_the_page():
    def draw(canvas):
        canvas.drawString(50, 700, "First line of the letter")
        canvas.drawString(50, 685, "Second line of the letter")
        canvas.rotate(90)
        canvas.drawString(670, -30, "Form 12 B")

    assert cells_of(read(draw)) == [["First line of the letter"], ["Second line of the letter"], ["Form 12 B"]]


def test_a_leader_is_a_gap():
    assert cells_of(read(lambda canvas: canvas.drawString(50, 700, "Total .......... 5.00"))) == [["Total", "5.00"]]


def test_justified_prose_stays_one_cell():
    sentence = "the parties agree to keep it secret"
    assert cells_of(read(lambda canvas: canvas.drawString(50, 700, sentence, wordSpace=9))) == [[sentence]]


def test_reads_two_columns_of_prose_one_after_the_other():
    left, right = ([f"this is line {n} of the {side} column" for n in range(8)] for side in ("left", "right"))

    def draw(canvas):
        canvas.drawCentredString(300, 730, "A heading across both of the columns")
        for index, texts in enumerate(zip(left, right, strict=True)):
            for x, text in zip((120, 310), texts, strict=True):
                canvas.drawString(x, 700 - 12 * index, text)

    assert read(draw).text.splitlines() == ["A heading across both of the columns", *left, *right]


def test_reads_filled_form_fields_beside_their_captions():
    def draw(canvas):
        for y, caption in [(700, "Name: ____________"), (670, "Insured"), (640, "Plan"), (610, "Note")]:
            canvas.drawString(50, y, caption)
        canvas.acroForm.textfield(name="a", value="Zoë Adler", x=82, y=695, width=200, height=16)
        canvas.acroForm.checkbox(name="b", checked=True, x=120, y=667, size=12)
        canvas.acroForm.choice(name="c", value="g", options=[("Gold", "g"), ("Tin", "t")], x=120, y=635, height=16)
        canvas.acroForm.textfield(name="d", x=120, y=605, height=16)

    assert [" ".join(row) for row in cells_of(read(draw))] == ["Name: Zoë Adler", "Insured ☑", "Plan Gold", "Note"]


@pytest.mark.parametrize("rotation", [0, 90, 180, 270])
def test_a_box_holds_its_ink_on_the_page_as_displayed(rotation):
    with pypdfium2.PdfDocument(drawn(lambda canvas: canvas.drawString(100, 600, "Paying 12.50"))) as pdf:
        pdf[0].set_cropbox(40, 60, 500, 700)
        pdf[0].set_rotation(rotation)
        data = saved(pdf.save)
    picture = picture_of(data)
    ink = ImageOps.invert(picture.convert("L")).getbbox()
    box = read_file(data).cite(Span(0, len("Paying 12.50"))).box
    assert box == pytest.approx([edge / side for edge, side in zip(ink, picture.size * 2, strict=True)], abs=0.004)


def test_a_value_over_two_pages_is_boxed_on_the_first():
    document = read(lambda canvas: canvas.drawString(50, 50, "Acme"), lambda canvas: canvas.drawString(400, 700, "Ltd"))
    evidence = document.cite(Span(0, len(document.text)))
    assert (evidence.page, evidence.box) == (1, document.cite(Span(0, 4)).box)
    assert document.cite(Span(len(document.text) - 3, len(document.text))).page == 2


def test_opens_with_the_password():
    locked = invoice_pdf(encrypt=StandardEncryption("sesame"))
    assert cells_of(read_file(locked, password="sesame")) == ROWS
    assert Image.open(io.BytesIO(render_page(locked, 1, password="sesame"))).format == "PNG"


@pytest.mark.parametrize(
    ("data", "password", "code"),
    [
        (invoice_pdf(encrypt=StandardEncryption("sesame")), None, "locked_document"),
        (invoice_pdf(encrypt=StandardEncryption("sesame")), "barley", "wrong_password"),
        (invoice_pdf()[:600], None, "corrupt_document"),
        (drawn(lambda canvas: None), None, "empty_document"),
        (b"", None, "empty_document"),
    ],
    ids=["locked", "wrong password", "truncated", "blank", "no bytes"],
)
def test_each_failure_has_its_own_error(data, password, code):
    with pytest.raises(DocumentError) as caught:
        read_file(data, password=password)
    assert caught.value.code == code


def test_a_needless_password_does_no_harm():
    assert cells_of(read_file(invoice_pdf(encrypt=StandardEncryption("", "owner")), password="other")) == ROWS


@pytest.mark.parametrize(
    ("data", "page"), [(invoice_pdf(), 0), (invoice_pdf(), 2), (b"text", 1)], ids=["0", "2", "text"]
)
def test_cannot_draw_a_page_that_is_not_there(data, page):
    with pytest.raises(UsageError):
        render_page(data, page)


def test_reads_from_many_threads():
    with ThreadPoolExecutor(8) as pool:
        assert all(cells_of(document) == ROWS for document in pool.map(read_file, [invoice_pdf()] * 40))
