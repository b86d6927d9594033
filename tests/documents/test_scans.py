from pathlib import Path

import pypdfium2
import pytest
from PIL import Image, ImageDraw, ImageFont, ImageOps
from reportlab.lib.utils import ImageReader
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.ttfonts import TTFont

from fieldwright.documents import Span, read_file
from fieldwright.documents.image import ImageFile
from fieldwright.documents.ocr import Glyph
from fieldwright.documents.scan import _with_faint_points
from fieldwright.limits import DEFAULT_LIMITS
from tests.documents.samples import cells_of, draw_picture, drawn, picture_of, saved, slip

ROWS = [["Corner Bakery", "14/03/2025"], ["Rye bread", "4.20"], ["Butter croissant", "2.15"], ["Total", "6.35"]]


@pytest.fixture(scope="module")
def picture():
    return slip(*ROWS)


def assert_reads_and_boxes_its_ink(data):
    document = read_file(data)
    assert cells_of(document) == ROWS
    assert [warning.code for warning in document.warnings] == ["ocr_used"]
    words = document.words(Span(0, len(document.text)))
    assert all(0.5 < word.quality < 1 for word in words)
    ink = ImageOps.invert(picture_of(data).convert("L")).point(lambda level: 255 * (level > 100))
    before = ink.histogram()[255]
    for word in words:
        ink.paste(0, [round(edge * side) for edge, side in zip(word.box, ink.size * 2, strict=True)])
    assert ink.histogram()[255] < 0.05 * before
    assert sum((w.box[2] - w.box[0]) * (w.box[3] - w.box[1]) for w in words) < 0.25


@pytest.mark.parametrize("degrees", [0, 90, 180, 270, 4])
def test_reads_a_turned_or_skewed_scan(picture, degrees):
    turned = picture.rotate(degrees, Image.Resampling.BICUBIC, expand=True, fillcolor="white")
    assert_reads_and_boxes_its_ink(saved(turned.save, "PNG"))


def test_follows_a_photo_s_exif_orientation(picture):
    exif = Image.Exif()
    exif[0x0112] = 6
    data = saved(picture.rotate(90, expand=True).save, "JPEG", exif=exif, quality=90)
    assert picture_of(data).size == picture.size
    assert_reads_and_boxes_its_ink(data)


def test_reads_black_type_on_a_transparent_ground(picture):
    transparent = Image.new("RGBA", picture.size)
    transparent.putalpha(ImageOps.invert(picture.convert("L")))
    assert cells_of(read_file(saved(transparent.save, "WEBP", lossless=True))) == ROWS


def test_reads_every_page_of_a_tiff():
    first, second = slip(["Page one", "10.00"]), slip(["Page two", "20.00"])
    document = read_file(saved(first.save, "TIFF", save_all=True, append_images=[second]))
    assert cells_of(document) == [["Page one", "10.00"], ["Page two", "20.00"]]
    assert [line.page for line in document.lines] == [1, 2]


def test_reads_a_rotated_scanned_pdf(picture):
    with pypdfium2.PdfDocument(drawn(lambda canvas: draw_picture(canvas, picture))) as pdf:
        pdf[0].set_rotation(90)
        assert_reads_and_boxes_its_ink(saved(pdf.save))


def test_replaces_a_scanner_s_text_layer_and_decides_page_by_page(picture):
    def scanned(canvas):
        draw_picture(canvas, picture)
        canvas.drawString(20, 25, "Tota1 G.3S", mode=3)

    document = read_file(drawn(lambda canvas: canvas.drawString(50, 700, "Covering note"), scanned))
    assert cells_of(document) == [["Covering note"], *ROWS]
    assert document.warnings[0].message.startswith("Page 2 ")


def test_reads_the_page_when_its_font_maps_to_nonsense():
    mapping = "/CIDInit /ProcSet findresource begin begincmap 1 beginbfrange <41> <7A> <E041> endbfrange endcmap end"
    content = "BT /F 10 Tf 20 25 Td (Total amount payable) Tj ET"
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        "<</Type/Pages/Count 1/Kids[3 0 R]>>",
        "<</Type/Page/Parent 2 0 R/MediaBox[0 0 200 60]/Contents 4 0 R/Resources<</Font<</F 5 0 R>>>>>>",
        f"<</Length {len(content)}>>stream\n{content}\nendstream",
        "<</Type/Font/Subtype/Type1/BaseFont/Helvetica/ToUnicode 6 0 R>>",
        f"<</Length {len(mapping)}>>stream\n{mapping}\nendstream",
    ]
    body = "".join(f"{number} 0 obj\n{text}\nendobj\n" for number, text in enumerate(objects, 1))
    document = read_file(f"%PDF-1.4\n{body}trailer<</Root 1 0 R>>".encode())
    assert document.text == "Total amount payable"
    assert [warning.code for warning in document.warnings] == ["ocr_used"]


@pytest.mark.parametrize(
    ("digits", "trace", "expected"), [("1250", 0.1, "12.50"), ("1250", 0, "1250"), ("12500", 0.1, "12500")]
)
def test_restores_a_faded_decimal_point(digits, trace, expected):
    glyphs = [Glyph(digit, index / 5, 1.0, 0.0, (trace * (index == 2), ".")) for index, digit in enumerate(digits)]
    assert "".join(glyph.character for glyph in _with_faint_points(glyphs)) == expected


def test_reads_text_that_runs_up_the_margin_after_the_page():
    def draw(canvas):
        canvas.setPageSize((240, 160))
        for index, (caption, value) in enumerate(ROWS):
            canvas.drawString(50, 120 - 20 * index, caption)
            canvas.drawRightString(220, 120 - 20 * index, value)
        canvas.rotate(90)
        canvas.drawString(50, -25, "Serial 884512")

    document = read_file(saved(picture_of(drawn(draw)).reduce(2).save, "PNG"))
    assert cells_of(document) == [*ROWS, ["Serial 884512"]]
    assert document.lines[-1].cells[0].words[0].box[2] < 0.15


def test_reads_an_avif_photo_upright(picture):
    exif = Image.Exif()
    exif[0x0112] = 6
    data = saved(picture.rotate(90, expand=True).save, "AVIF", exif=exif, speed=10)
    with ImageFile(data, DEFAULT_LIMITS) as file:
        assert cells_of(file.read().document(DEFAULT_LIMITS)) == ROWS
        assert file.render(0, 10**6).size == picture.size


def test_reads_a_heic_photo_upright():
    with ImageFile((Path(__file__).parent / "sideways.heic").read_bytes(), DEFAULT_LIMITS) as file:
        assert cells_of(file.read().document(DEFAULT_LIMITS)) == ROWS
        assert file.render(0, 10**6).width > file.render(0, 10**6).height


LONG = [*ROWS[:3], ["Sparkling water", "1.80"], ["Total", "8.15"]]


def letter(picture):
    def draw(canvas):
        for row in range(8):
            canvas.drawString(50, 740 - 14 * row, f"This is line {row} of a letter that has plenty of text of its own")
        canvas.drawImage(ImageReader(picture), 50, 300, 220, 160)
        canvas.drawString(50, 200, "Yours faithfully")

    return drawn(draw)


def test_reads_a_receipt_that_is_pasted_into_a_letter():
    document = read_file(letter(slip(*LONG)))
    assert cells_of(document)[8:] == [*LONG, ["Yours faithfully"]]
    assert [warning.code for warning in document.warnings] == ["ocr_used"]
    left, top, right, bottom = document.cite(Span(document.lines[-2].start, document.lines[-2].end)).box
    assert (left, right, (top + bottom) / 2) == pytest.approx((70 / 600, 250 / 600, 446 / 800), abs=0.01)


def test_leaves_a_logo_and_a_photo_alone():
    photo = Image.effect_mandelbrot((440, 320), (-2, -1, 1, 1), 60)
    for picture in slip(["ACME", ""], ["Trading", ""]), photo:
        assert read_file(letter(picture)).warnings == ()


def in_two_scripts(*lines):
    try:
        font = ImageFont.truetype("DejaVuSans.ttf", 22)
    except OSError:
        pytest.skip("The font DejaVu Sans is not installed.")
    picture = Image.new("RGB", (420, 60 + 40 * len(lines)), "white")
    for row, line in enumerate(["Invoice number 4411", *lines]):
        ImageDraw.Draw(picture).text((20, 15 + 40 * row), line, "black", font)
    return picture


@pytest.mark.parametrize(
    ("lines", "codes"),
    [
        (["Поставщик: Южный двор", "Итого 1250,00"], ["text_not_read"]),
        (["המרכז לציוד משרדי בעמ", "סכום לתשלום 120.00"], ["text_not_read"]),
        (["- - - - - - - - - - - - - - - - - -", "*************************", "▌▍▏▌▎▍▌▏▎▌▍▏▌▎▍▌▏▎"], []),
    ],
    ids=["Cyrillic", "Hebrew", "ornaments"],
)
def test_reports_lines_in_a_script_that_ocr_lacks(lines, codes):
    document = read_file(saved(in_two_scripts(*lines).save, "PNG"))
    assert "4411" in document.text
    assert [problem.code for problem in document.unread] == codes


def test_erases_what_is_struck_out_but_not_what_a_form_s_line_runs_through():
    def draw(canvas):
        canvas.setPageSize((220, 120))
        canvas.setLineWidth(0.7)
        canvas.drawString(20, 90, "Price 150.00 120.00")
        canvas.line(45, 93.3, 76, 93.3)
        canvas.drawString(60, 60, "Marta Lind")
        canvas.line(10, 63, 210, 63)
        canvas.drawString(20, 30, "Thank you")
        canvas.line(20, 28.5, 66, 28.5)

    document = read_file(saved(picture_of(drawn(draw)).save, "PNG"))
    assert document.text.split() == ["Price", "120.00", "Marta", "Lind", "Thank", "you"]
    assert document.erasures == (("struck", 1, "150.00"),)


def test_keeps_a_scanner_s_text_layer_for_a_script_that_ocr_lacks():
    line = "Поставщик: Южный двор"
    picture = in_two_scripts(line)
    pdfmetrics.registerFont(TTFont("Cyrillic", ImageFont.truetype("DejaVuSans.ttf").path))

    def draw(canvas):
        draw_picture(canvas, picture)
        canvas.setFont("Cyrillic", 11)
        canvas.drawString(10, 32, "Invoice number 4411", mode=3)
        canvas.drawString(10, 12, line, mode=3)

    document = read_file(drawn(draw))
    assert (document.text.splitlines(), document.unread) == (["Invoice number 4411", line], ())
