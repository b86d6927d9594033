"""No part of a message is dropped."""

import base64
import quopri

import compressed_rtf
import pytest
from PIL import Image

from examples.make_invoice import invoice_pdf
from fieldwright.documents import read_file, render_page
from tests.documents.offices import compound_file, outlook_item
from tests.documents.samples import ROWS, cells_of, message, saved, slip

SUBJECT, BODY, RTF, HTML, CODE_PAGE = 0x37, 0x1000, 0x1009, 0x1013, 0x3FDE


def test_reads_a_small_inline_picture_and_skips_the_logo():
    mail = message("")
    mail.add_alternative("<p>See below<img src='cid:bill'><img src='cid:logo' width=120>", subtype="html")
    for name, picture in [("bill", slip(["Total", "6.35"])), ("logo", Image.new("L", (900, 300)))]:
        mail.get_payload(1).add_related(saved(picture.save, "PNG"), "image", "png", cid=f"<{name}>")
    document = read_file(mail.as_bytes())
    assert cells_of(document)[0] == ["Total", "6.35"] and document.lines[-1].page == 2


@pytest.mark.parametrize(
    ("name", "encode"), [(b"base64", base64.encodebytes), (b"quoted-printable", quopri.encodestring)]
)
def test_opens_an_encoded_message(name, encode):
    start = b"From: bo@books.example\nContent-Type: message/rfc822\nContent-Transfer-Encoding: %s\n\n" % name
    assert cells_of(read_file(start + encode(message(invoice=invoice_pdf()).as_bytes())))[: len(ROWS)] == ROWS


def test_reads_the_plain_version_beside_a_stub():
    mail = message("Invoice 4417\nTotal 5.00")
    mail.add_alternative("<p>Please view this message in your browser.", subtype="html")
    assert "Total 5.00" in read_file(mail.as_bytes()).text


def test_the_plain_version_does_not_bring_back_what_the_html_strikes():
    mail = message("Total 900 120")
    mail.add_alternative("<p>Total <s>900</s> 120", subtype="html")
    assert "900" not in read_file(mail.as_bytes()).text


@pytest.mark.parametrize("charset", ["iso-8859-2", "utf-16-le"])
def test_reads_an_attachment_in_its_charset(charset):
    mail = message()
    mail.add_attachment("Łódź 5 zł".encode(charset), "text", "plain", filename="a.txt", params={"charset": charset})
    assert read_file(mail.as_bytes()).text.startswith("Łódź 5 zł")


def test_joins_flowed_lines():
    mail = b"From: a@b.example\nContent-Type: text/plain; format=flowed\n\nPay Larkspur \nLtd\nTotal 5"
    assert read_file(mail).text.endswith("Pay Larkspur Ltd\nTotal 5")


@pytest.mark.parametrize(
    "body",
    [
        {BODY: "Razem 5 zł"},
        {HTML: "<p>Razem <s>9</s> 5 zł".encode("cp1250"), CODE_PAGE: 1250},
        {RTF: compressed_rtf.compress(rb"{\rtf1\ansicpg1250 Razem {\strike 9} 5 z\'b3}")},
        {
            RTF: compressed_rtf.compress(
                rb"{\rtf1\fromhtml1{\*\htmltag <p>}Razem {\*\htmltag <s>}9{\*\htmltag </s>}"
                rb"\htmlrtf x\htmlrtf0  5 z\u322?}"
            )
        },
    ],
    ids=["plain", "html", "rtf", "html in rtf"],
)
def test_reads_an_outlook_message(body):
    recipient = outlook_item({0x3001: "Bo", 0x39FE: "bo@books.example", 0x0C15: 1}, 8)
    properties = {SUBJECT: "Faktura", 0x0C1A: "Ada", 0x0C1F: "ada@larkspur.example", **body}
    data = compound_file(outlook_item(properties, **{"__recip_version1.0_#00000000": recipient}))
    headers = ["From: Ada <ada@larkspur.example>", "To: Bo <bo@books.example>", "Subject: Faktura"]
    assert read_file(data).text.splitlines() == [*headers, "Razem 5 zł"]


def test_reads_the_attachment_of_a_message_within_an_outlook_message():
    slot = "__attach_version1.0_#00000000"
    inner = outlook_item({BODY: "Attached"}, 24, **{slot: outlook_item({0x3707: "a.pdf", 0x3701: invoice_pdf()}, 8)})
    holder = outlook_item({0x3001: "Fw"}, 8, **{"__substg1.0_3701000D": inner})
    data = compound_file(outlook_item({BODY: "See below"}, **{slot: holder}))
    assert cells_of(read_file(data)) == [*ROWS, ["See below"], ["Attached"]]
    assert render_page(data, 1) == render_page(invoice_pdf(), 1)
