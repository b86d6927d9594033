import gzip
import warnings
import zipfile
from datetime import datetime

import docx
import openpyxl
import pytest
from PIL import Image

from examples.make_invoice import COLUMNS, ITEMS, invoice_pdf
from fieldwright import DocumentError, LimitError, Limits
from fieldwright.documents import read_file, render_page
from tests.documents import samples
from tests.documents.offices import compound_file
from tests.documents.samples import ROWS, cells_of, drawn, message, saved


@pytest.mark.parametrize(
    "make", [samples.invoice_html, samples.invoice_docx, samples.invoice_csv, lambda: samples.invoice_csv(";")]
)
def test_tables_keep_their_cells_and_columns(make):
    document = read_file(make())
    assert cells_of(document) == ROWS
    top = ROWS.index(list(COLUMNS))
    header, *items, subtotal = ([cell.left for cell in line.cells] for line in document.lines[top:][: len(ITEMS) + 2])
    assert all(item == header for item in items)
    assert subtotal == header[2:]


@pytest.mark.parametrize(
    ("html", "expected"),
    [
        ("<p>To<b>tal</b>:\n 5&nbsp;&euro;<br>Paid<script>x</script><!-- y --></p>", [["Total: 5 €"], ["Paid"]]),
        ('<div style="display: none">Preview</div><div>Shown</div>', [["Shown"]]),
        ("<style>.r{display:flex}</style><div class=r><span>Total</span><span>5</span></div>", [["Total", "5"]]),
        ("<table><tr><td>From<br>Acme<td><table><tr><td>No.<td>7</table></table>", [["From", "No.", "7"], ["Acme"]]),
        ("<html><body><p>Invoice</p></body></html><p>Total 5</p>", [["Invoice"], ["Total 5"]]),
        ("<p>Name <input value=Ada> <input type=hidden value=x></p>", [["Name Ada"]]),
    ],
)
def test_reads_html_as_a_browser_shows_it(html, expected):
    assert cells_of(read_file(html.encode())) == expected


def test_spanning_html_cells_keep_the_others_in_their_columns():
    html = b"<table><tr><td rowspan=2>A<td>B<td>C<tr><td>b<td>c<tr><td colspan=2>Total<td>5</table>"
    assert len({line.cells[-1].left for line in read_file(html).lines}) == 1


def test_reads_docx_headers_footers_and_tabs():
    document = docx.Document()
    document.sections[0].header.paragraphs[0].text = "Acme Ltd"
    document.sections[0].footer.paragraphs[0].text = "Registered in Leeds"
    document.add_paragraph("Total\t\t5.00")
    assert cells_of(read_file(saved(document.save))) == [["Acme Ltd"], ["Total", "5.00"], ["Registered in Leeds"]]


@pytest.mark.parametrize(
    ("value", "number_format", "shown"),
    [
        (0.1 + 0.2, "General", "0.3"),
        (1.125, "General", "1.1250"),
        (1540, '"£"#,##0.00', "£1540.00"),
        (231.875, "#,##0.00\\ [$€-407];[Red]-#,##0.00\\ [$€-407]", "231.88 €"),
        (12, '_($* #,##0.00_);_($* (#,##0.00);_($* "-"??_)', "$12.00"),
        (0.2, "0%", "20%"),
        (42, "00000", "00042"),
        (1234.5, '#\\ ##0.00\\ "€"', "1234.50 €"),
        (1234567, '#,##0,"k"', "1235k"),
        (12345, "00\\-00\\-00", "01-23-45"),
        (7, '"INV-"General', "INV-7"),
        (12.5, '0.00" €/h"', "12.50 €/h"),
        (datetime(2025, 3, 4), "dd/mm/yyyy", "2025-03-04"),
    ],
)
def test_shows_xlsx_cells_in_their_format(value, number_format, shown):
    workbook = openpyxl.Workbook()
    workbook.active.cell(3, 2, value).number_format = number_format
    assert read_file(saved(workbook.save)).text == shown


def test_xlsx_skips_hidden_sheets_and_reports_formulas_without_results():
    workbook = openpyxl.Workbook()
    workbook.active.append(["Total", "=1+1"])
    hidden = workbook.create_sheet()
    hidden.append(["Margin"])
    hidden.sheet_state = "hidden"
    document = read_file(saved(workbook.save))
    assert document.text == "Total"
    assert [(warning.code, "Sheet!B1" in warning.message) for warning in document.unread] == [
        ("formula_not_calculated", True)
    ]


@pytest.mark.parametrize(
    "text",
    [
        "Dear Ada, thanks\nWe owe 1,200.00, as agreed\nYours, Bo",
        "Subtotal 1,200.00\nTotal 1,440.00",
        "From: Acme Ltd\nTo: Bo Berg\nSubject: Invoice 7\n\nTotal 5",
        "The file starts with %PDF-1.7 and does not open.",
    ],
)
def test_text_that_resembles_another_type_stays_text(text):
    assert read_file(text.encode()).text == text


@pytest.mark.parametrize(
    "text",
    [
        "Item;Price\nNail;1,50\nBolt;2,00\nNut;0,10",
        'Item;Price\nNail\t;="1,50"',
        "sep=|\nItem|Price\nNail|1,50",
        'Item\tPrice\n"Nail"\t"1,50"',
        'Item, Price, \nNail, "1,50", \nBolt, 2, \nNut, 1, ',
    ],
)
def test_reads_csv_in_its_dialects(text):
    assert cells_of(read_file(text.encode()))[:2] == [["Item", "Price"], ["Nail", "1,50"]]


@pytest.mark.parametrize("last", ["Nut,1,3", '"Nut",1,3', 'Nut 5",1,3'])
def test_an_unclosed_quote_takes_no_other_row(last):
    rows = cells_of(read_file(f'Item,Qty,Price\n"Nail,5,1\nBolt,2,2\n{last}\n'.encode()))
    assert rows[1:3] == [["Nail", "5", "1"], ["Bolt", "2", "2"]] and rows[3][1:] == ["1", "3"]


def test_a_quoted_field_may_have_several_lines():
    rows = cells_of(read_file(b'Item,Qty,Price\n"Nail, long\nzinc" ,5,1\nBolt,2,2\n'))
    assert rows[1:3] == [["Nail, long", "5", "1"], ["zinc"]]


def test_decodes_an_email_s_headers_and_reads_one_version_of_its_body():
    mail = message("Plain version", subject="Größe – März")
    mail.add_alternative("<p>Gesamt: <b>5 €</b></p>", subtype="html", charset="iso-8859-15", cte="base64")
    lines = read_file(mail.as_bytes()).text.splitlines()
    assert lines == [f"From: {mail['From']}", f"To: {mail['To']}", "Subject: Größe – März", "Gesamt: 5 €"]


def test_attachments_come_first_and_keep_their_pages():
    forwarded = message("See below", notes=b"Call me")
    forwarded.add_attachment(message(invoice=invoice_pdf()))
    data = forwarded.as_bytes()
    document = read_file(data)
    assert cells_of(document)[: len(ROWS) + 1] == [*ROWS, ["Call me"]]
    assert "See below" in document.text
    assert render_page(data, 1) == render_page(invoice_pdf(), 1)


def test_reports_an_attachment_that_cannot_be_read():
    [warning] = read_file(message(logs=gzip.compress(b"x")).as_bytes()).unread
    assert (warning.code, "'logs'" in warning.message) == ("attachment_skipped", True)


def test_a_locked_attachment_needs_its_password():
    data = message(invoice=invoice_pdf(encrypt="sesame")).as_bytes()
    with pytest.raises(DocumentError, match=r"'invoice'.*locked"):
        read_file(data)
    assert cells_of(read_file(data, password="sesame"))[0] == ROWS[0]


def archive(output):
    with zipfile.ZipFile(output, "w") as package:
        package.writestr("ppt/presentation.xml", "x")


@pytest.mark.parametrize(
    "data",
    [saved(archive), compound_file({"WordDocument": b"x"}), b"\0\0\0\x18ftypmp42", bytes(range(256))],
    ids=len,
)
def test_names_the_remedy_for_other_types(data):
    with pytest.raises(DocumentError) as caught:
        read_file(data)
    assert caught.value.code == "unsupported_type"


def forwarded_twice():
    return message(outer=message(inner=message(note=b"x").as_bytes()).as_bytes()).as_bytes()


@pytest.mark.parametrize(
    ("make", "limit", "size"),
    [
        (invoice_pdf, "max_bytes", 1000),
        (invoice_pdf, "max_characters", 100),
        (lambda: b"a\fb\fc\f", "max_pages", 2),
        (lambda: b"x" * 101, "max_characters", 100),
        (samples.invoice_html, "max_characters", 100),
        (samples.invoice_xlsx, "max_characters", 100),
        (lambda: drawn(*[lambda canvas: canvas.drawString(9, 9, "x")] * 3), "max_pages", 2),
        (lambda: saved(Image.new("1", (2000, 2000)).save, "PNG"), "max_pixels", 1_000_000),
        (lambda: saved(Image.new("L", (2000, 2000)).save, "PDF"), "max_pixels", 1_000_000),
        (samples.invoice_docx, "max_unpacked_bytes", 100_000),
        (forwarded_twice, "max_attachment_depth", 2),
    ],
)
def test_refuses_input_past_a_limit(make, limit, size):
    with pytest.raises(LimitError, match=limit):
        read_file(make(), limits=Limits(**{limit: size}))


@pytest.mark.parametrize(
    ("html", "text"),
    [
        (
            "<p>Total <b>120</b><sup>1</sup> for 4 m<sup>2</sup> on the 1<sup>st</sup>",
            "Total 120 for 4 m² on the 1st",
        ),
        ("<div><pre>Order 12<br>34 boxes</pre>", "Order 12\n34 boxes"),
        ('<div><span style="display:block">Order 12</span>34 boxes', "Order 12\n34 boxes"),
        ('<div class="flex flex-col"><span>Order 12</span><span>34 boxes</span>', "Order 12\n34 boxes"),
        ('<div class="d-flex"><span>2</span><span>30.00</span>', "2  30.00"),
        ('<div style="display:grid"><span>2</span><span>30.00</span>', "2 30.00"),
        ('<p>2<span style="float:right">30.00</span>', "2 30.00"),
        ("<p><s>10.00</s>8.00", "8.00"),
        ("<p><span>1</span><span>20.00</span>", "120.00"),
    ],
)
def test_html_does_not_run_two_numbers_together(html, text):
    assert read_file(html.encode()).text == text


def test_an_email_labelled_latin_1_keeps_its_euro_sign():
    mail = b"From: ada@larkspur.example\nContent-Type: text/plain; charset=ISO-8859-1\n\nTotal \x80 5"
    assert read_file(mail).text.endswith("Total € 5")


def test_an_email_whose_html_has_no_words_is_read_from_its_plain_version():
    mail = message("Total 5.00")
    mail.add_alternative('<p><img src="receipt.png"></p>', subtype="html")
    assert read_file(mail.as_bytes()).text.endswith("Total 5.00")


def test_reports_an_empty_attachment():
    [warning] = read_file(message(invoice=b"").as_bytes()).unread
    assert warning.code == "attachment_skipped" and "empty" in warning.message


def test_an_email_whose_parts_cannot_be_told_apart_is_damaged():
    mail = message(notes=b"Total 5.00").as_bytes().replace(b'boundary="', b'boundary="other')
    with pytest.raises(DocumentError, match="damaged"):
        read_file(mail)


def test_docx_keeps_hidden_and_raised_digits_out_of_a_number():
    document = docx.Document()
    paragraph = document.add_paragraph("Total $")
    paragraph.add_run("9").font.hidden = True
    paragraph.add_run("120")
    for digit in "50":
        paragraph.add_run(digit).font.superscript = True
    assert read_file(saved(document.save)).text == "Total $120.50"


@pytest.mark.parametrize(
    ("make", "reader"),
    [
        (invoice_pdf, "pdf_page.pieces_of"),
        (samples.invoice_docx, "word._Reader"),
        (samples.invoice_xlsx, "xlsx.openpyxl.load_workbook"),
    ],
)
def test_counts_characters_before_the_slow_reading(make, reader, monkeypatch):
    monkeypatch.setattr(f"fieldwright.documents.{reader}", lambda *_: pytest.fail("The file was read."))
    with pytest.raises(LimitError, match="max_characters"):
        read_file(make(), limits=Limits(max_characters=100))


def test_reading_never_swaps_the_warning_filters_that_all_threads_share(monkeypatch):
    workbook, picture = samples.invoice_xlsx(), saved(Image.new("L", (9, 9)).save, "PNG")
    with monkeypatch.context() as patch:
        patch.delattr(warnings, "catch_warnings")
        assert "Larkspur" in read_file(workbook).text
        assert render_page(picture, 1).startswith(b"\x89PNG")
