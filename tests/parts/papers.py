"""Small business documents, as text with a form feed between pages."""

import io
import zipfile

from tests.documents.samples import drawn

TERMS = """General Terms and Conditions
1. The goods remain our property until they are paid for in full, and the buyer shall insure them until then.
2. Our liability is limited to the price of the goods, and we give no warranty beyond what the law requires of us.
3. Complaints shall be made in writing within 14 days of delivery, and the courts of England have jurisdiction."""
PAYSLIP = {
    "title": "Payslip",
    "type": "object",
    "properties": {"employee": {"type": "string"}, "gross_pay": {"type": "number"}, "net_pay": {"type": "number"}},
}


def bill(number="A-1001", price=50, title="INVOICE", sender="Larkspur Tools Ltd", minus=""):
    """Its total is 2.4 times the price."""
    return f"""{sender}                          {title}
14 Mill Lane, Leeds LS1 4AB

Bill to:                                    {title.capitalize()} no.: {number}
Harbour Books Ltd                           Date: 4 March 2025
2 Quay Street, Hull HU1 2AA

Description            Qty     Unit price       Amount
Steel bracket            2     {price:10.2f}   {minus}{2 * price:.2f}

                               Subtotal         {minus}{2 * price:.2f}
                               VAT 20%          {minus}{0.4 * price:.2f}
                               Total GBP        {minus}{2.4 * price:.2f}"""


def payslip(name, net):
    return f"""Harbour Books Ltd                 PAYSLIP
2 Quay Street, Hull HU1 2AA
Employee: {name}
Pay date: 28 March 2025
Pay period: March 2025
Gross pay:     {net + 400}.00
Deductions:    400.00
Net pay:       {net}.00"""


def printed(*pages):
    def drawing(text):
        def draw(canvas):
            canvas.setFont("Courier", 9)
            for at, line in enumerate(text.splitlines()):
                canvas.drawString(30, 740 - 14 * at, line[:100])

        return draw

    return drawn(*map(drawing, pages))


def zipped(files):
    output = io.BytesIO()
    with zipfile.ZipFile(output, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return output.getvalue()
