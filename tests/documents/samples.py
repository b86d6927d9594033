"""The example invoice in every type of file, and small PDFs drawn to order."""

import csv
import io
from datetime import date
from email.message import EmailMessage

import docx
import openpyxl
from PIL import Image
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas

from examples.make_invoice import COLUMNS, CUSTOMER, DETAILS, ITEMS, PAYMENT, TOTALS, VENDOR, invoice_pdf
from fieldwright.documents import render_page

PAGE = (600, 800)
TABLES = [
    [[VENDOR[0], "INVOICE"], *([line] for line in VENDOR[1:])],
    [[line, *detail] for line, detail in zip(CUSTOMER, DETAILS, strict=True)],
    [COLUMNS, *ITEMS, *(["", "", *total] for total in TOTALS)],
    [[line] for line in PAYMENT],
]
ROWS = [[text for text in row if text] for table in TABLES for row in table]


def cells_of(document):
    return [[document.text[cell.start : cell.end] for cell in line.cells] for line in document.lines]


def saved(save, *args, **options):
    output = io.BytesIO()
    save(output, *args, **options)
    return output.getvalue()


def drawn(*pages):
    """A PDF with one page for each function of a canvas."""
    output = io.BytesIO()
    canvas = Canvas(output, pagesize=PAGE, invariant=True)
    for draw in pages:
        canvas.setFont("Helvetica", 10)
        draw(canvas)
        canvas.showPage()
    canvas.save()
    return output.getvalue()


def picture_of(pdf):
    return Image.open(io.BytesIO(render_page(pdf, 1)))


def slip(*rows):
    """A small picture of rows of a caption and a value, which is quick to read."""

    def draw(canvas):
        canvas.setPageSize((220, 160))
        for index, (caption, value) in enumerate(reversed(rows)):
            canvas.drawString(20, 50 + 20 * index, caption)
            canvas.drawRightString(200, 50 + 20 * index, value)

    return picture_of(drawn(draw)).reduce(2)


def draw_picture(canvas, picture):
    canvas.setPageSize((picture.width / 2, picture.height / 2))
    canvas.drawImage(ImageReader(picture), 0, 0, picture.width / 2, picture.height / 2)


def invoice_png(degrees=0):
    return saved(picture_of(invoice_pdf()).resize((850, 1202)).rotate(degrees, expand=True).save, "PNG")


def invoice_html():
    rows = ("".join(f"<tr>{''.join(f'<td>{text}</td>' for text in row)}</tr>" for row in table) for table in TABLES)
    return f"<!doctype html><body>{''.join(f'<table>{table}</table>' for table in rows)}".encode()


def invoice_docx():
    document = docx.Document()
    for rows in TABLES:
        table = document.add_table(len(rows), max(map(len, rows)))
        for row, texts in zip(table.rows, rows, strict=True):
            for cell, text in zip(row.cells, texts, strict=False):
                cell.text = text
    return saved(document.save)


def invoice_xlsx():
    workbook = openpyxl.Workbook()
    sheet = workbook.active
    typed = {"14 March 2025": date(2025, 3, 14), "13 April 2025": date(2025, 4, 13)}
    for table in TABLES:
        for row in [*table, []]:
            sheet.append([typed.get(text, text) or None for text in row])
    for row in sheet.iter_rows():
        for cell in row:
            if str(cell.value).startswith("£"):
                cell.value, cell.number_format = float(cell.value[1:].replace(",", "")), '"£"#,##0.00'
    return saved(workbook.save)


def invoice_csv(delimiter=","):
    output = io.StringIO()
    rows = [[*row, *[""] * (len(COLUMNS) - len(row))] for table in TABLES for row in [*table, []]]
    csv.writer(output, delimiter=delimiter).writerows(rows)
    return output.getvalue().encode()


def message(body="Hello,\n\nplease find our invoice attached.", subject="Your invoice", **attachments):
    mail = EmailMessage()
    mail["From"], mail["To"], mail["Subject"] = "Ada Moss <ada@larkspur.example>", "pay@books.example", subject
    mail.set_content(body)
    for name, data in attachments.items():
        mail.add_attachment(data, "application", "octet-stream", filename=name)
    return mail


def invoice_eml():
    return message(invoice=invoice_pdf()).as_bytes()
