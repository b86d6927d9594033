"""Draw a month's mail into inbox/. The parties are invented. Needs reportlab: `python examples/make_inbox.py`."""

import io
from datetime import date, timedelta
from decimal import Decimal
from email.message import EmailMessage
from pathlib import Path
from random import Random
from typing import NamedTuple

from reportlab.lib.pagesizes import A4
from reportlab.pdfgen.canvas import Canvas

CUSTOMER = ["Harbourlight Books Ltd", "52 Quay Street", "Falmouth TR11 3HH"]
JOINER = ["Larkspur Joinery Ltd", "14 Tannery Lane", "Bristol BS3 4QT"]
PRINTER = ["Thistledown Print Ltd", "8 Foundry Road", "Exeter EX2 8LB"]
ROASTER = ["Copperkettle Coffee Ltd", "31 Mill Yard", "Truro TR1 2XN"]
CLEANER = ["Marram Cleaning Ltd", "5 Dune Court", "Newquay TR7 1PP"]
GOODS = {
    JOINER[0]: ["Oak shelf, 90 cm", "Walnut book stand", "Brass label holders", "Step stool"],
    PRINTER[0]: ["Bookmarks, box of 500", "Window posters", "Gift vouchers", "Spring catalogue"],
    ROASTER[0]: ["House blend, 1 kg", "Decaffeinated, 1 kg", "Paper cups, sleeve", "Filter papers"],
    CLEANER[0]: ["Shop floor, weekly", "Windows, outside", "Carpet shampoo", "Stock room"],
}
_WIDTH, _HEIGHT = A4


class Page(NamedTuple):
    title: str
    sender: list[str]
    recipient: list[str]
    details: list[tuple[str, str]]
    rows: list[tuple[str, ...]]
    totals: list[tuple[str, Decimal]]
    note: str


def inbox(seed=3):
    """Each file's content by its name, and the total of each bill by its number."""
    random, totals = Random(seed), {}

    def priced(title, supplier, number, note="Please pay by bank transfer within 30 days."):
        day = date(2025, 3, random.randint(1, 28))
        goods = random.sample(GOODS[supplier[0]], 1 if title == "Credit note" else 3)
        items = [(name, random.randint(1, 6), Decimal(random.randrange(800, 9000, 25)) / 100) for name in goods]
        net = sum(count * price for _, count, price in items)
        details = [(f"{title} number", number), (f"{title} date", f"{day.day} {day:%B %Y}")]
        if title == "Invoice":
            details.append(("Due date", f"{day + timedelta(30):%d %B %Y}".lstrip("0")))
        if title != "Purchase order":
            totals[number] = float(net * Decimal("1.2") * (1 if title == "Invoice" else -1))
        rows = [("Description", "Quantity", "Unit price", "Amount")]
        rows += [(name, str(count), _pounds(price), _pounds(count * price)) for name, count, price in items]
        sums = [("Subtotal", net), ("VAT 20%", net / 5), ("Total", net * Decimal("1.2"))]
        if title == "Purchase order":
            return Page(title, CUSTOMER, ["Supplier", *supplier], details, rows, sums, note)
        return Page(title, supplier, ["Bill to", *CUSTOMER], details, rows, sums, note)

    bundle = [priced("Invoice", JOINER, "0037519"), priced("Invoice", PRINTER, "TP-2291")]
    bundle.append(priced("Invoice", PRINTER, "TP-2304"))
    attached = [priced("Invoice", ROASTER, "CK-10482"), priced("Invoice", CLEANER, "M-7731")]
    credit = priced("Credit note", JOINER, "CN-0412", "For goods returned. The amount is credited to your account.")
    order = priced("Purchase order", JOINER, "PO-88213", "Please confirm this order and deliver to the shop.")
    files = {
        "bundle.pdf": _pdf(*bundle),
        "credit-note.pdf": _pdf(credit),
        "mail.eml": _mail({"coffee.pdf": _pdf(attached[0]), "cleaning.pdf": _pdf(attached[1])}),
        "order.pdf": _pdf(order),
        "resent.pdf": _pdf(bundle[1]._replace(note="This is a copy. Please pay by bank transfer.")),
        "statement.pdf": _pdf(_statement(bundle[1:])),
    }
    return files, totals


def _statement(invoices):
    rows, balance = [("Date", "Reference", "Amount", "Balance")], 0
    for invoice in invoices:
        balance += (total := invoice.totals[-1][1])
        rows.append((invoice.details[1][1], invoice.details[0][1], _pounds(total), _pounds(balance)))
    details = [("Account number", "HB-204"), ("Statement date", "31 March 2025")]
    note = "These items are open on your account."
    return Page("Statement of account", invoices[0].sender, CUSTOMER, details, rows, [("Balance due", balance)], note)


def _pounds(amount):
    return f"£{amount:,.2f}"


def _mail(attachments):
    mail = EmailMessage()
    mail["From"], mail["To"], mail["Subject"] = "shop@harbourlight.example", "accounts@harbourlight.example", "March"
    mail.set_content("Hello,\n\nThese two came to the shop's address. Could you pay them?\n\nThanks,\nIsla\n")
    for name, content in attachments.items():
        mail.add_attachment(content, "application", "pdf", filename=name)
    mail.set_boundary("attachments")
    return bytes(mail)


def _pdf(*pages):
    canvas = Canvas(output := io.BytesIO(), pagesize=A4, invariant=True)

    def write(text, x, y, size=10, bold=False):
        """A negative `x` counts from the right, and sets the text flush right."""
        canvas.setFont("Helvetica-Bold" if bold else "Helvetica", size)
        (canvas.drawString if x > 0 else canvas.drawRightString)(x % _WIDTH, _HEIGHT - y, text)

    for page in pages:
        write(page.sender[0], 56, 80, 16, bold=True)
        write(page.title.upper(), -56, 80, 16, bold=True)
        for top, lines in ((100, page.sender[1:]), (170, page.recipient), (520, [page.note])):
            for index, line in enumerate(lines):
                write(line, 56, top + 15 * index)
        for index, (caption, value) in enumerate(page.details):
            write(caption, 330, 170 + 15 * index)
            write(value, -56, 170 + 15 * index)
        for index, row in enumerate(page.rows):
            for text, x in zip(row, (56, -240, -150, -56), strict=True):
                write(text, x, 280 + 22 * index, bold=not index)
        canvas.line(56, _HEIGHT - 287, _WIDTH - 56, _HEIGHT - 287)
        for index, (caption, amount) in enumerate(page.totals, 1):
            write(caption, 330, 380 + 18 * index, bold=index == len(page.totals))
            write(_pounds(amount), -56, 380 + 18 * index, bold=index == len(page.totals))
        canvas.showPage()
    canvas.save()
    return output.getvalue()


if __name__ == "__main__":
    (folder := Path(__file__).with_name("inbox")).mkdir(exist_ok=True)
    for name, content in inbox()[0].items():
        (folder / name).write_bytes(content)
