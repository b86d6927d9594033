"""Word processors' and spreadsheets' files give what their pages show."""

import io
import random
import re
import zipfile
from datetime import datetime
from decimal import Decimal

import docx
import openpyxl
import pytest
from docx.shared import Inches, RGBColor
from openpyxl.drawing.image import Image as SheetImage
from openpyxl.styles import Font
from openpyxl.worksheet.table import Table

from fieldwright import LimitError, Limits
from fieldwright.documents import Span, read_file, render_page
from fieldwright.documents.number_formats import shown
from tests.documents.offices import SAVED, ledger, letter, word_xml
from tests.documents.samples import cells_of, saved, slip
from tests.documents.test_grid import MERGED, tiles

EPOCH = datetime(1899, 12, 30)


def erased(document):
    return {word for erasure in document.erasures for word in erasure.text.split()}


def rewritten(data, part, old, new):
    output = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as source, zipfile.ZipFile(output, "w") as target:
        for name in source.namelist():
            target.writestr(
                name, re.sub(old, new, source.read(name), flags=re.S) if part in name else source.read(name)
            )
    return output.getvalue()


@pytest.mark.parametrize("suffix", ["docx", "odt", "rtf"])
def test_a_letter_reads_alike_in_every_format(suffix):
    document = read_file(letter() if suffix == "docx" else (SAVED / f"letter.{suffix}").read_bytes())
    assert document.text.splitlines()[:5] == [
        "Żuraw Łódź",
        "Price: $34.99",
        "Deposit: $940",
        # LibreOffice saves no tick box in RTF.
        "Post  Mail" if suffix == "rtf" else "☐ Post ☑ Mail",
        "Name:",
    ]
    assert tiles(document) == MERGED
    assert {"900", "111", "333"} <= erased(document)


@pytest.mark.parametrize("suffix", ["xlsx", "ods", "xls"])
def test_a_workbook_reads_alike_in_every_format(suffix):
    document = read_file(ledger() if suffix == "xlsx" else (SAVED / f"ledger.{suffix}").read_bytes())
    assert cells_of(document) == [
        *(["Item", "Value"], ["Nails", "1.1250"], ["Bolts", "180"], ["Old"], ["Note"], ["Phone", "0555-0123"]),
        *(["Hours", "37:30"], ["Due", "2025-03-04"], ["Town", "Staff"], ["Łódź", "5"], ["York", "6"]),
    ]
    assert {"111", "222", "333", "444", "900"} <= erased(document)


@pytest.mark.parametrize("name", ["letter.odt", "letter.rtf", "ledger.ods", "ledger.xls"])
def test_the_limits_hold_in_every_format(name):
    with pytest.raises(LimitError, match="max_characters"):
        read_file((SAVED / name).read_bytes(), limits=Limits(max_characters=50))


def test_a_cell_repeated_past_the_limit_is_refused_before_it_is_repeated():
    repeated = b'<table:table-row table:number-rows-repeated="999999999"'
    with pytest.raises(LimitError):
        read_file(rewritten((SAVED / "ledger.ods").read_bytes(), "content", b"<table:table-row [^>]*", repeated))


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ("<w:r><w:sym w:font='Wingdings' w:char='F0FE'/><w:t>Yes</w:t></w:r>", "A ☑ Yes"),
        ("<w:r><w:rPr><w:rFonts w:ascii='Wingdings 2'/></w:rPr><w:t>£</w:t></w:r>", "A ☐"),
        ("<w:r><w:rPr><w:sz w:val='2'/></w:rPr><w:t>7</w:t></w:r>", "A"),
        ("<w:r><w:rPr><w:color w:val='FFFFFF'/><w:highlight w:val='blue'/></w:rPr><w:t>7</w:t></w:r>", "A7"),
        ("<w:r><w:rPr><w:dstrike/><w:strike w:val='0'/></w:rPr><w:t>7</w:t></w:r>", "A"),
        (
            "<w:sdt><w:sdtPr><w14:checkbox><w14:checked w14:val='1'/></w14:checkbox></w:sdtPr>"
            "<w:sdtContent><w:r><w:t>☒</w:t></w:r></w:sdtContent></w:sdt>",
            "A ☑",
        ),
        (
            "<w:sdt><w:sdtPr><w:showingPlcHdr/></w:sdtPr>"
            "<w:sdtContent><w:r><w:rPr><w:sz w:val='20'/></w:rPr><w:t>Ihr Name</w:t></w:r></w:sdtContent></w:sdt>",
            "A",
        ),
        (
            "<w:r><w:fldChar><w:ffData><w:ddList><w:result w:val='1'/><w:listEntry w:val='1'/><w:listEntry w:val='2'/>"
            "</w:ddList></w:ffData></w:fldChar></w:r>",
            "A2",
        ),
        ("<w:r><w:t xml:space='preserve'> $940</w:t><w:footnoteReference w:id='2'/></w:r>", "A $940"),
    ],
)
def test_reads_word_s_controls_and_marks(markup, text):
    document = docx.Document()
    document.add_paragraph("A")._p.append(word_xml(markup))
    assert read_file(saved(document.save)).text == text


def test_reads_the_form_fields_of_rtf():
    field = rb"{\field{\*\fldinst FORMCHECKBOX {\*\formfield{\fftype1\ffres%d{\*\ffname a}\ffdefres0}}}{\fldrslt}}"
    assert read_file(rb"{\rtf1 %s Post %s Mail}" % (field % 25, field % 1)).text == "☐ Post ☑ Mail"


def test_white_text_is_kept_where_a_table_s_style_may_shade_it():
    document = docx.Document()
    run = document.add_table(1, 1, "Light List Accent 1").cell(0, 0).paragraphs[0].add_run("Total")
    run.font.color.rgb = RGBColor(255, 255, 255)
    workbook = openpyxl.Workbook()
    workbook.active.cell(1, 1, "Total").font = Font(color="FFFFFF")
    workbook.active.add_table(Table(displayName="Totals", ref="A1:A2"))
    assert read_file(saved(document.save)).text == read_file(saved(workbook.save)).text == "Total"


def test_opens_a_document_with_macros():
    usual, with_macros = (
        rb"openxmlformats-officedocument.wordprocessingml.document.main",
        b"ms-word.document.macroEnabled.main",
    )
    assert read_file(rewritten(letter(), "Content_Types", usual, with_macros)) == read_file(letter())


def test_opens_a_strict_workbook():
    usual, strict = rb"schemas.openxmlformats.org/(spreadsheetml|officeDocument)/2006", rb"purl.oclc.org/ooxml/\1"
    assert read_file(rewritten(ledger(), "", usual, strict)) == read_file(ledger())


def test_empty_styled_cells_far_to_the_right_count_for_nothing():
    workbook = openpyxl.Workbook()
    for row in range(1, 401):
        workbook.active.cell(row, 1, row)
        workbook.active.cell(row, 16_384).font = Font(bold=True)
    assert len(read_file(saved(workbook.save)).shapes) == 400


def with_picture(inches):
    document = docx.Document()
    document.add_paragraph("Our invoice:")
    document.add_picture(io.BytesIO(saved(slip(["Total", "6.35"]).save, "PNG")), Inches(inches))
    return saved(document.save)


def test_reads_a_pasted_picture_and_draws_its_page():
    document = read_file(data := with_picture(4))
    assert cells_of(document) == [["Total", "6.35"], ["Our invoice:"]]
    assert render_page(data, document.cite(Span(0, 5)).page).startswith(b"\x89PNG")


def test_reads_a_picture_in_a_sheet():
    workbook = openpyxl.Workbook()
    workbook.active.add_image(SheetImage(io.BytesIO(saved(slip(["Total", "6.35"]).save, "PNG"))), "B2")
    assert cells_of(read_file(saved(workbook.save))) == [["Total", "6.35"]]


def test_a_logo_is_not_read():
    document = read_file(with_picture(1))
    assert (document.text, document.warnings, document.unread) == ("Our invoice:", (), ())


def test_reports_a_large_picture_that_cannot_be_read():
    drawing = rewritten(with_picture(4), "media", b".+", b"\x01\0\0\0" + bytes(36) + b" EMF")
    [problem] = read_file(drawing).unread
    assert "image1.png" in problem.message and "EMF" in problem.message


@pytest.mark.parametrize(
    ("value", "number_format", "text"),
    [
        (5550123, r"0000\-0000", "0555-0123"),
        (2125550123, r"[<=9999999]###\-####;\(###\)\ ###\-####", "(212) 555-0123"),
        (5550123, r"[<=9999999]###\-####;\(###\)\ ###\-####", "555-0123"),
        (145556677, r'0#" "##" "##" "##" "##', "01 45 55 66 77"),
        (1234567, r"#\ ###\ ##0", "1234567"),
        (1234567, "#,##0", "1234567"),
        (-12.5, "#,##0.00;(#,##0.00)", "-12.50"),
        (-12.5, '0.00" Dr";[Red]0.00" Cr"', "-12.50 Cr"),
        (0, '_(* #,##0.00_);_(* (#,##0.00);_(* "-"??_)', "0.00"),
        (1, '"Yes";;"No"', "Yes"),
        (7, ";;;", ""),
        ("Margin", ";;;", ""),
        ("7", '"No. "@', "No. 7"),
        (0.5, ".00", "0.50"),
        (1.5, "# ?/?", "1.5"),
        (1.5, "# ?/4", "1.5"),
        (12345.5, "0.00E+00", "12345.5"),
        (1.5625, "[h]:mm", "37:30"),
        (-0.0625, "[h]:mm:ss", "-1:30:00"),
        (0.0625, "[mm]:ss", "90:00"),
        (0.75, "h:mm AM/PM", "18:00"),
        (45720.75, "d/m/yy", "2025-03-04"),
        (45720.75, "d/m/yy h:mm", "2025-03-04 18:00"),
        (45720, "[$-F800]dddd\\,\\ mmmm\\ dd\\,\\ yyyy", "2025-03-04"),
        (45720, "mmm-yy", "March 2025"),
    ],
)
def test_shows_a_value_in_its_format(value, number_format, text):
    assert shown(value, number_format, EPOCH) == text


def test_no_format_fails_and_plain_ones_keep_the_number():
    chance = random.Random(1)
    pieces = [
        "0",
        "#",
        "?",
        ",",
        ".",
        ";",
        "%",
        '"x"',
        "\\-",
        "[h]",
        "m",
        "d",
        "s",
        "@",
        "/",
        "General",
        "[>5]",
        "[",
        '"',
    ]
    for _ in range(2000):
        value = round(chance.uniform(-1e6, 1e6), 2)
        shown(value, "".join(chance.choices(pieces, k=chance.randint(1, 7))), EPOCH)
        assert Decimal(shown(value, "#,##0.00_);[Red](#,##0.00)", EPOCH)) == Decimal(str(value))
