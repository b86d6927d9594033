"""Draw invoice.pdf. The parties are invented. Needs reportlab: `python examples/make_invoice.py`."""

import io
from pathlib import Path

from reportlab.lib.colors import HexColor, white
from reportlab.lib.pagesizes import A4
from reportlab.pdfgen.canvas import Canvas

VENDOR = ["Larkspur Joinery Ltd", "14 Tannery Lane", "Bristol BS3 4QT", "VAT number: GB 372 8104 57"]
CUSTOMER = ["Bill to", "Harbourlight Books Ltd", "52 Quay Street", "Falmouth TR11 3HH"]
DETAILS = [
    ("Invoice number", "INV-2025-0417"),
    ("Invoice date", "14 March 2025"),
    ("Due date", "13 April 2025"),
    ("Purchase order", "PO-88213"),
]
COLUMNS = ("Description", "Quantity", "Unit price", "Amount")
ITEMS = [
    ("Oak bookcase, five shelves", "4", "£385.00", "£1,540.00"),
    ("Walnut display table", "2", "£612.50", "£1,225.00"),
    ("Brass shelf label holders", "60", "£3.20", "£192.00"),
    ("Delivery and fitting", "1", "£240.00", "£240.00"),
]
TOTALS = [("Subtotal", "£3,197.00"), ("VAT 20%", "£639.40"), ("Total", "£3,836.40")]
PAYMENT = [
    "Payment details",
    "IBAN: GB82 WEST 1234 5698 7654 32",
    "Please pay by bank transfer and quote the invoice number.",
]

_INK, _ACCENT, _GREY, _TINT = map(HexColor, ["#1f2933", "#1d5c63", "#616e7c", "#eaf2f2"])
_WIDTH, _HEIGHT = A4
_LEFT, _RIGHT, _CAPTIONS = 56, _WIDTH - 56, 350


def invoice_pdf(**options):
    """The invoice as bytes. The options go to reportlab's Canvas."""
    output = io.BytesIO()
    canvas = Canvas(output, pagesize=A4, invariant=True, **options)
    canvas.setTitle("Invoice")
    _heading(canvas)
    _items(canvas, top=290)
    _block(canvas, PAYMENT, top=590)
    canvas.save()
    return output.getvalue()


def _heading(canvas):
    _bar(canvas, 0, 0, _WIDTH, 14, _ACCENT)
    _write(canvas, VENDOR[0], _LEFT, 80, size=18, bold=True, colour=_ACCENT)
    _write(canvas, "INVOICE", _RIGHT, 80, size=22, bold=True, flush_right=True)
    for index, line in enumerate(VENDOR[1:]):
        _write(canvas, line, _LEFT, 102 + 15 * index, colour=_GREY)
    _block(canvas, CUSTOMER, top=190)
    for index, (caption, value) in enumerate(DETAILS):
        _write(canvas, caption, _CAPTIONS, 190 + 16 * index, colour=_GREY)
        _write(canvas, value, _RIGHT, 190 + 16 * index, flush_right=True)


def _items(canvas, top):
    for index, row in enumerate([COLUMNS, *ITEMS]):
        y = top + 28 * index
        if index % 2 == 0:
            _bar(canvas, _LEFT, y, _RIGHT - _LEFT, 28, _TINT if index else _ACCENT)
        for column, (text, x) in enumerate(zip(row, [_LEFT + 10, 350, 440, _RIGHT - 10], strict=True)):
            _write(canvas, text, x, y + 18, bold=not index, colour=_INK if index else white, flush_right=column > 0)
    for index, (caption, value) in enumerate(TOTALS):
        y, is_last = top + 28 * (len(ITEMS) + 2) + 22 * index, index == len(TOTALS) - 1
        _write(canvas, caption, _CAPTIONS, y, size=12 if is_last else 10, bold=is_last)
        _write(canvas, value, _RIGHT - 10, y, size=12 if is_last else 10, bold=is_last, flush_right=True)


def _block(canvas, lines, top):
    for index, line in enumerate(lines):
        _write(canvas, line, _LEFT, top + 16 * index, bold=not index, colour=_INK if index else _ACCENT)


def _bar(canvas, left, top, width, height, colour):
    canvas.setFillColor(colour)
    canvas.rect(left, _HEIGHT - top - height, width, height, stroke=False, fill=True)


def _write(canvas, text, x, y, *, size=10, bold=False, colour=_INK, flush_right=False):
    canvas.setFont("Helvetica-Bold" if bold else "Helvetica", size)
    canvas.setFillColor(colour)
    (canvas.drawRightString if flush_right else canvas.drawString)(x, _HEIGHT - y, text)


if __name__ == "__main__":
    Path(__file__).with_name("invoice.pdf").write_bytes(invoice_pdf())
