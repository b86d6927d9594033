"""HTML gives what a browser shows."""

from base64 import b64encode

import pytest

from fieldwright.documents import read_file
from tests.documents.samples import cells_of, saved, slip


def page(style, body="<span class=x>900</span>"):
    return read_file(f"<!doctype html><style>{style}</style><p id=p>Total: {body} 120".encode())


@pytest.mark.parametrize(
    "style",
    [
        ".x {display: none}",
        "#p > span:first-child {visibility: hidden}",
        "[class^=x] {font-size: 0}",
        ".x {font: 1px/1 serif}",
        ".x {opacity: 0.0}",
        ".x {color: #FEFEFE}",
        ".x {color: transparent}",
        ".x {background: black}",
        "p {background-color: rgb(10, 20, 30); color: white} .x {color: #0a141e}",
        ".x {max-height: 0; overflow: hidden}",
        ".x {position: absolute; left: -9999px}",
        ".x {display: none !important} #p .x {display: inline}",
        "@media screen and (min-width: 600px) {.x {display: none}}",
        "@media not print {.x {display: none}}",
        ".x {text-decoration: underline line-through}",
    ],
)
def test_what_a_style_sheet_hides_or_strikes_is_no_text(style):
    document = page(style)
    assert (document.text, [erasure.text for erasure in document.erasures]) == ("Total: 120", ["900"])


@pytest.mark.parametrize(
    "style",
    [
        "@media print {.x {display: none}}",
        "@media only screen and (max-width: 600px) {.x {display: none !important}}",
        ".x {display: none} #p .x {display: inline}",
        ".x:hover, .x::after {display: none}",
        "p {background: url(band.png)} .x {color: white}",
        "p {background: var(--brand)} .x {color: white}",
        ".x {opacity: 0; animation: appear 1s forwards}",
        "body {display: none}",
        ".x {display: inline-block; width: 5%; overflow: hidden}",
        ".x {display: table-cell; max-width: 0; overflow: hidden}",
        ".x {color: white} .x::before {content: ''; position: absolute; inset: 0; background: navy; z-index: -1}",
        ".x {color: white; box-shadow: inset 0 0 0 2em navy}",
        ".x {color: white; -webkit-text-stroke: 1px black}",
        ".x {color: white; margin: -2em 0 0}",
    ],
)
def test_what_may_be_seen_stays(style):
    assert page(style).text == "Total: 900 120"


@pytest.mark.parametrize(
    ("html", "text"),
    [
        ("<p>Total <del>900</del> <ins>120</ins>", "Total 120"),
        ("<p>$34<sup>99</sup> and $940<sup>1</sup>", "$34.99 and $940"),
        ("<p>$940<sup><a href=#n>12</a></sup>", "$940"),
        ("<p>$940<sup>12</sup><table><td><sup>12</sup>Net</table>", "$940 ¹²\n¹² Net"),
        ("<p>Age: <sup>42</sup>", "Age: 42"),
        ("<div><img style='position: absolute'><h1 style='position: relative; color: white'>Acme</h1></div>", "Acme"),
        ("<div style='font-size: 0'><font size=2>Acme</font> <b style='font: small Arial'>Ltd</b></div>", "Acme Ltd"),
        ("<p>$34<span style='font-size: 60%; vertical-align: top'>99</span>", "$34.99"),
        ("<div style='font-size: 0'>x<b style='font-size: 9pt'>2</b> <b style='font-size: 9pt'>30</b>", "2 30"),
        ("<div style='visibility: hidden'>x<b style='visibility: visible'>Total</b>", "Total"),
        ("<table bgcolor=navy><tr><td><font color=white>Total</font><td hidden>9<td>5", "Total  5"),
        ("<link rel=stylesheet href=a.css><div class=band><b style='color: white'>Total</b><i class=d-none>9", "Total"),
        ("<style>b::before {content: '€'}</style><p><b>5</b>", "€5"),
        ("<title>Bill</title><main>Total <b>5</b></main>", "Total 5"),
        ("<!doctype html><style></style><article><h1>Total</h1>5</article>", "Total\n5"),
        ("<p hidden>9<section>Total<o:p @x=1>\x0c5&#1;</o:p><!-- a -- b --></section>", "Total 5"),
        ("<style>tbody > tr:first-child {display: none}</style><table><tr><td>9<tr><td>5", "5"),
        ("<html><head><title/></head><body><p>5</p></body></html>", "5"),
        ("<link rel=stylesheet href=a.css><p><font color=white>Total", "Total"),
        ("<tr><td>Total<td>5", "Total  5"),
        ("<b>Invoice</b> 7\nTotal 5", "Invoice 7\nTotal 5"),
        ("<p><input type=checkbox checked>Yes <input type=radio>No", "☑ Yes ☐ No"),
        ("<header><id>7</id><total>5</total></header>", "<header><id>7</id><total>5</total></header>"),
    ],
)
def test_reads_what_is_shown(html, text):
    assert read_file(html.encode()).text == text


@pytest.mark.parametrize(
    ("start", "encoding", "text"),
    [
        ("<meta charset=iso-8859-2><p>", "iso-8859-2", "Łódź 5 zł"),
        ("<html><meta http-equiv=Content-Type content='text/html; charset=windows-1251'><p>", "cp1251", "Итого"),
        ("<meta charset=iso-2022-jp><p>", "iso-2022-jp", "請求書"),
        ("<meta charset=latin1><p>", "cp1252", "5 €"),
        ("<meta charset=windows-1250><p>", "utf-8", "Łódź 5 zł"),
        ("<p>", "utf-16", "Łódź 5 zł"),
        ("<?xml version='1.0' encoding='windows-1250'?><town>", "cp1250", "Łódź"),
    ],
)
def test_reads_the_encoding_that_is_declared(start, encoding, text):
    assert read_file((start + text).encode(encoding)).text.endswith(text)


def test_reads_an_embedded_picture_unless_it_is_small_or_hidden():
    source = "data:image/png;base64," + b64encode(saved(slip(["Total", "6.35"]).save, "PNG")).decode()
    assert cells_of(read_file(f"<img src='{source}'>".encode())) == [["Total", "6.35"]]
    assert read_file(f"<p>Hi<img width=90 src='{source}'><img hidden src='{source}'>".encode()).text == "Hi"
