"""A PDF is read as it is seen."""

import re
from random import Random

import pypdfium2
import pytest
from reportlab.lib.utils import ImageReader

from fieldwright.documents import read_file
from fieldwright.documents.raised import raised_text
from tests.documents.samples import cells_of, drawn, picture_of, saved

HEADING = "BT /F 10 Tf 20 170 Td (Order confirmation) Tj ET "


def written(content, annotations="", *more, catalog="", resources="", font=""):
    """A PDF of one small page, whose further objects are numbered from 6."""
    objects = [
        f"<</Type/Catalog/Pages 2 0 R{catalog}>>",
        "<</Type/Pages/Count 1/Kids[3 0 R]/MediaBox[0 0 300 200]>>",
        f"<</Type/Page/Parent 2 0 R/Contents 4 0 R/Annots[{annotations}]/Resources<</Font<</F 5 0 R>>{resources}>>>>",
        stream(content),
        f"<</Type/Font/Subtype/Type1/BaseFont/Helvetica{font}>>",
        *more,
    ]
    body = "".join(f"{number} 0 obj\n{text}\nendobj\n" for number, text in enumerate(objects, 1))
    return f"%PDF-1.6\n{body}trailer<</Root 1 0 R>>".encode()


def stream(content, entries=""):
    return f"<<{entries}/Length {len(content)}>>stream\n{content}\nendstream"


def xobject(content, size="300 200", entries=""):
    return stream(content, f"/Subtype/Form/BBox[0 0 {size}]/Resources<</Font<</F 5 0 R>>>>{entries}")


def text(words, x=20, y=100, size=10, state=""):
    return f"q {state} BT /F {size} Tf {x} {y} Td ({words}) Tj ET Q "


def layered(content, state="OFF"):
    return written(
        HEADING + content,
        "",
        "<</Type/OCG/Name(Draft)>>",
        xobject(text("Total 99.00"), entries="/OC 6 0 R"),
        catalog=f"/OCProperties<</OCGs[6 0 R]/D<</{state}[6 0 R]>>>>",
        resources="/Properties<</L 6 0 R>>/XObject<</X 7 0 R>>/ExtGState<</Clear<</ca 0>>/Half<</ca 0.4>>>>",
    )


def body_of(data):
    return [" ".join(row) for row in cells_of(read_file(data))[1:]]


def box(colour, place="15 95 100 16"):
    return f"q {colour} rg {place} re f Q "


TOTAL = text("Total 99.00")
HIDDEN = {
    "under a white box": TOTAL + box("1 1 1"),
    "under a black box": TOTAL + box("0 0 0"),
    "under a thick white line": TOTAL + "1 G 14 w 15 103 m 120 103 l S",
    "under a picture": TOTAL + "q 100 0 0 16 15 95 cm BI /W 1 /H 1 /BPC 8 /CS /G /F /AHx ID f0> EI Q",
    "white on white": text("Total 99.00", state="1 g"),
    "nearly white": text("Total 99.00", state="0.99 g"),
    "blue on blue": box("0 0 0.6") + text("Total 99.00", state="0 0 0.6 rg"),
    "transparent": text("Total 99.00", state="/Clear gs"),
    "not painted": text("Total 99.00", state="3 Tr"),
    "in a layer that is off": f"/OC /L BDC {TOTAL} EMC",
    "in an XObject that is off": "/X Do",
    "white on a box that is off": f"/OC /L BDC {box('0 0 0')} EMC " + text("Total 99.00", state="1 g"),
    "clipped away": text("Total 99.00", state="200 10 20 20 re W n"),
    "microscopic": text("Total 99.00", size=0.8),
}
SHOWN = {
    "on a white box": box("1 1 1") + TOTAL,
    "white on black": box("0 0 0") + text("Total 99.00", state="1 g"),
    "white on a picture": "q 100 0 0 16 15 95 cm BI /W 1 /H 1 /BPC 8 /CS /G /F /AHx ID 20> EI Q "
    + text("Total 99.00", state="1 g"),
    "pale grey": text("Total 99.00", state="0.85 g"),
    "outlined": text("Total 99.00", state="1 g 1 Tr"),
    "under a highlighter": TOTAL + "/Half gs " + box("1 1 0"),
    "in a layer that is on": f"/OC /L BDC {TOTAL} EMC",
    "with its last digit cut off": text("Total 99.00", state="15 95 49 16 re W n"),
    "typed again over itself": TOTAL + box("1 1 1") + TOTAL,
    "over its white shadow": text("Total 99.00", 20.3, state="1 g") + TOTAL,
    "underlined": TOTAL + "20 98.5 m 70 98.5 l S",
    "printed across a form's line": TOTAL + "10 103 m 290 103 l S",
    "circled": TOTAL + "16 103 m 16 112 74 112 74 103 c 74 95 16 95 16 103 c S",
}


@pytest.mark.parametrize("content", HIDDEN.values(), ids=HIDDEN)
def test_hidden_text_is_erased(content):
    document = read_file(layered(content))
    assert document.text == "Order confirmation"
    assert document.erasures == (("hidden", 1, "Total 99.00"),)
    assert document.warnings == ()


@pytest.mark.parametrize("content", SHOWN.values(), ids=SHOWN)
def test_shown_text_stays(content):
    assert body_of(layered(content, "ON")) == ["Total 99.00"]


@pytest.mark.parametrize(
    ("cover", "retyped", "expected"),
    [
        ("44 97 40 11", text("1,350.00", 45), "Total 1,350.00 EUR"),
        ("44 99.5 40 9", text("1,350.00", 45), "Total 1,350.00 EUR"),
        ("53.4 97 5.5 11", text("7", 53.4), "Total 1,750.00 EUR"),
    ],
    ids=["a word", "all but the comma's tail", "one digit"],
)
def test_what_is_retyped_over_part_of_a_line_replaces_it(cover, retyped, expected):
    assert body_of(written(HEADING + text("Total 1,250.00 EUR") + box("1 1 1", cover) + retyped)) == [expected]


def test_reads_a_patch_that_was_pasted_over_a_value():
    def patch(canvas):
        canvas.setPageSize((60, 16))
        canvas.drawString(4, 4, "785.40")

    def draw(canvas):
        canvas.drawString(50, 700, "Total")
        canvas.drawString(104, 700, "123.00")
        canvas.drawImage(ImageReader(picture_of(drawn(patch))), 100, 696, 60, 16)

    assert cells_of(read_file(drawn(draw))) == [["Total", "785.40"]]


PRICES = HEADING + text("Price") + text("50.00", 60) + text("40.00", 90)


@pytest.mark.parametrize(
    ("content", "annotation"),
    [
        ("59 103 m 86 103 l S", ""),
        ("60 102.5 25 0.6 re f", ""),
        ("58 100 m 87 107 l S", ""),
        ("", "<</Subtype/StrikeOut/Rect[59 97 86 109]/QuadPoints[59 109 86 109 59 97 86 97]>>"),
        ("", "<</Subtype/Ink/Rect[55 95 90 110]/C[1 0 0]/InkList[[58 102 70 104 87 102.5]]>>"),
    ],
    ids=["line", "thin box", "slanted", "annotation", "pen"],
)
def test_struck_text_is_erased(content, annotation):
    document = read_file(written(PRICES + content, annotation))
    assert cells_of(document)[1] == ["Price", "40.00"]
    assert document.erasures == (("struck", 1, "50.00"),)
    assert document.shapes == ()


def test_a_row_may_be_struck_from_edge_to_edge():
    rows = "".join(text("Chair", 40, y) + text("2", 120, y) + text(price, 200, y) for y, price in [(120, 9), (100, 8)])
    assert body_of(written(HEADING + rows + "20 123 m 230 123 l S")) == ["Chair 2 8"]


@pytest.mark.parametrize(
    ("annotation", "expected"),
    [
        ("/Subtype/Stamp/AP<</N 6 0 R>>", "Date 4 May 2025"),
        ("/Subtype/Stamp/AP<</N 6 0 R>>/F 2", "Date"),
        ("/Subtype/FreeText/Contents(4 May 2025)", "Date 4 May 2025"),
        ("/Subtype/Widget/FT/Tx/T(date)/V(4 May 2025)", "Date 4 May 2025"),
        ("/Subtype/Widget/AP<</N 6 0 R>>", "Date 4 May 2025"),
        ("/Subtype/Widget/FT/Tx/T(pin)/V(1234)/Ff 8192", "Date"),
        ("/Subtype/Widget/FT/Btn/AS/Yes", "Date ☑"),
        ("/Subtype/Widget/FT/Btn/AS/Off", "Date ☐"),
    ],
)
def test_reads_stamps_notes_and_the_widgets_of_a_page_without_its_form(annotation, expected):
    appearance = xobject(text("4 May 2025", 2, 4), "80 16")
    assert body_of(written(HEADING + text("Date"), f"<<{annotation}/Rect[60 96 140 112]>>", appearance)) == [expected]


def test_a_note_with_a_white_ground_covers_what_is_under_it():
    note = "<</Subtype/FreeText/Contents(45.00)/AP<</N 6 0 R>>/Rect[58 96 88 112]>>"
    appearance = xobject(box("1 1 1", "0 0 30 16") + text("45.00", 2, 4), "30 16")
    assert body_of(written(HEADING + text("Price") + text("50.00", 60), note, appearance)) == ["Price 45.00"]


def test_a_slanted_watermark_follows_the_page():
    watermark = "BT /F 30 Tf 0.8 0.6 -0.6 0.8 100 60 Tm (COPY) Tj ET"
    assert body_of(written(HEADING + TOTAL + text("Thanks", y=40) + watermark)) == ["Total 99.00", "Thanks", "COPY"]


@pytest.mark.parametrize(
    ("before", "raised", "after", "expected"),
    [
        ("Fee $940", "1", "", "Fee $940"),
        ("Fee $940.50", "12", " a year", "Fee $940.50 a year"),
        ("Acme Ltd", "2,3", ", Leeds", "Acme Ltd, Leeds"),
        ("30 days", "a", "", "30 days"),
        ("$34", "99", "", "$34.99"),
        ("$1,034.", "25", "", "$1,034.25"),
        ("1.034", "25", " €", "1.034,25 €"),
        ("Staff 34", "12", "", "Staff 34 ¹²"),
        ("12 m", "2", "", "12 m²"),
        ("4 x 10", "-3", "", "4 x 10⁻³"),
        ("4.5 x10", "12", "/L", "4.5 x10¹²/L"),
        ("in 2019", "45", "", "in 2019 ⁴⁵"),
        ("Pipe 1", "1", "/2 in", "Pipe 1 1/2 in"),
        ("$940", "1", "/month", "$940/month"),
        ("1", "st", " May", "1st May"),
        ("", "1", "940 were sold", "¹ 940 were sold"),
        ("", "$", "34", "$34"),
    ],
)
def test_raised_type_means_what_it_shows(before, raised, after, expected):
    assert before + raised_text(before, raised, after) + after == expected
    line = f"BT /F 10 Tf 20 100 Td ({before}) Tj /F 6 Tf 4 Ts ({raised}) Tj /F 10 Tf 0 Ts ({after}) Tj ET"
    assert body_of(written(HEADING + line.replace("€", "\\200"), font="/Encoding/WinAnsiEncoding")) == [expected]


def test_raised_digits_are_no_cents_where_the_page_has_such_notes():
    def line(y, before, raised, after):
        return f"BT /F 10 Tf 20 {y} Td ({before}) Tj /F 6 Tf 4 Ts ({raised}) Tj /F 10 Tf 0 Ts ({after}) Tj ET "

    prices = HEADING + line(140, "$940", "12", "") + line(120, "Fee: ", "$", "34")
    assert body_of(written(prices)) == ["$940.12", "Fee: $34"]
    assert body_of(written(prices + line(60, "", "1", "Net") + line(40, "", "2", "Yearly")))[0] == "$940 ¹²"


@pytest.mark.parametrize(
    ("ground", "expected"),
    [("1 g 0 0 80 16 re f", "Total 120.00"), ("0 0 80 16 re S", "Total 99.00 120.00"), ("", "Total 99.00 120.00")],
    ids=["filled", "framed", "clear"],
)
def test_a_field_with_a_background_covers_what_is_under_it(ground, expected):
    field = "<</Subtype/Widget/FT/Tx/T(sum)/V(120.00)/Rect[60 96 140 112]/AP<</N 6 0 R>>>>"
    data = written(HEADING + text("Total") + text("99.00", x=110), field, xobject(ground, "80 16"))
    assert sorted(" ".join(body_of(data)).split()) == sorted(expected.split())


def test_a_subscript_stays_in_its_word():
    line = "BT /F 10 Tf 20 100 Td (H) Tj /F 6 Tf -2 Ts (2) Tj /F 10 Tf 0 Ts (O level) Tj ET"
    assert body_of(written(HEADING + line)) == ["H2O level"]


def seen_as(*lines):
    """Lines of (x, text), with the glyphs given from left to right."""
    alphabet = sorted({character for line in lines for _, words in line for character in words} - {" "})
    codes = {" ": 32} | {character: code for code, character in enumerate(alphabet, 48)}
    pairs = " ".join(f"<{code:02x}> <{ord(character):04x}>" for character, code in codes.items())
    mapping = f"/CIDInit /ProcSet findresource begin begincmap {len(codes)} beginbfchar {pairs} endbfchar endcmap end"
    content = "".join(
        f"BT /F 10 Tf {x} {170 - 20 * row} Td <{bytes(codes[character] for character in words).hex()}> Tj ET "
        for row, line in enumerate(lines)
        for x, words in line
    )
    return read_file(written(content, "", stream(mapping), font="/ToUnicode 6 0 R"))


@pytest.mark.parametrize(
    ("parts", "expected"),
    [
        (["Name: ", "דוד בן לוי"[::-1]], "Name: דוד בן לוי"),
        (
            ["Address: ", "תל אביב"[::-1], " ,12 ", "רחוב הרצל"[::-1], " (north)"],
            "Address: רחוב הרצל 12, תל אביב (north)",
        ),
        (["14/03/2025 ", "מתאריך"[::-1], " INV-17 ", "חשבונית מס:"[::-1]], "חשבונית מס: INV-17 מתאריך 14/03/2025"),
        (["1,250.00 :(17% ", "לתשלום )כולל"[::-1]], "לתשלום (כולל 17%): 1,250.00"),
        (["Acme Trading Ltd ", "שם החברה:"[::-1]], "שם החברה: Acme Trading Ltd"),
        (["ريال"[::-1], " ١٢٥٠ ", "المبلغ:"[::-1]], "المبلغ: ١٢٥٠ ريال"),
        (["City: \ufee1\ufefc\ufeb4\ufedf\ufe8d \ufead\ufe8d\ufea9"], "City: دار السلام"),
    ],
    ids=["quoted", "with a number", "mixed", "brackets", "Latin name", "Arabic", "shaped forms"],
)
def test_right_to_left_text_is_in_logical_order(parts, expected):
    assert seen_as([(20, "".join(parts))]).text == expected


def test_a_right_to_left_page_is_read_from_the_right_and_boxed_where_it_is():
    document = seen_as([(20, "דוד לוי"[::-1]), (200, "שם:"[::-1])], [(20, "12"), (200, "כמות"[::-1])])
    assert cells_of(document) == [["שם:", "דוד לוי"], ["כמות", "12"]]
    [caption], [first, last] = (cell.words for cell in document.lines[0].cells)
    assert caption.right < first.left < last.left
    assert caption.box[0] > first.box[0] > last.box[0]


@pytest.mark.parametrize("font", ["Helvetica", "Courier"])
@pytest.mark.parametrize("draws_spaces", [True, False])
@pytest.mark.parametrize(("tracking", "pitch"), [(0, 0), (1.5, 0), (4, 0), (0, 9), (0, 15)])
def test_singly_placed_glyphs_make_words(font, draws_spaces, tracking, pitch):
    def draw(canvas):
        canvas.drawString(50, 730, "Please check that all of these details are right")
        canvas.drawString(50, 700, "Name:")
        canvas.setFont(font, 10)
        x = 150
        for character in "Mira Wilding-Lee 42":
            if character != " " or draws_spaces:
                (canvas.drawCentredString if pitch else canvas.drawString)(x, 700, character)
            x += pitch or canvas.stringWidth(character) + tracking

    assert cells_of(read_file(drawn(draw)))[1] == ["Name:", "Mira Wilding-Lee 42"]


def test_single_digits_in_a_table_stay_apart():
    row = "".join(text(digit, 20 + 18 * place) for place, digit in enumerate("314159"))
    assert cells_of(read_file(written(HEADING + row)))[1] == list("314159")


@pytest.mark.parametrize("rotation", [90, 180, 270])
def test_erases_on_a_turned_and_cropped_page(rotation):
    content = PRICES + "59 103 m 86 103 l S " + text("Total 99.00", y=60) + box("1 1 1", "44 57 40 11")
    with pypdfium2.PdfDocument(written(content)) as pdf:
        pdf[0].set_cropbox(10, 20, 250, 190)
        pdf[0].set_rotation(rotation)
        assert body_of(saved(pdf.save)) == ["Price 40.00", "Total"]


def test_any_mixture_of_directions_keeps_its_letters_and_numbers():
    random = Random(7)
    words = ["שלום", "בית:", "مرحبا", "Acme", "Ltd.", "12.50", "(17%)", "-", "A-7", "ב-2025", ":", "3/4"]
    for _ in range(60):
        line = " ".join(random.choices(words, k=random.randint(2, 6)))
        read = seen_as([(10, line)]).text
        assert sorted(filter(str.isalnum, read)) == sorted(filter(str.isalnum, line))
        assert sorted(re.findall(r"\d[\d./]*", read)) == sorted(re.findall(r"\d[\d./]*", line))


def test_a_small_stamp_is_a_mark():
    picture = xobject("12 0 0 12 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G /F /AHx ID 20> EI", "12 12")
    document = read_file(written(HEADING, "<</Subtype/Stamp/AP<</N 6 0 R>>/Rect[20 100 32 112]>>", picture))
    assert document.shapes == (("mark", 1, 20, 88, 32, 100),)
