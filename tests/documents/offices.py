"""Office files with text that their reader would not take.

`python -m tests.documents.offices` has LibreOffice save them in its own and the older formats, in `saved/`.
"""

import struct
import subprocess
import tempfile
from datetime import date, timedelta
from pathlib import Path

import docx
import openpyxl
from docx.enum.style import WD_STYLE_TYPE
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from docx.shared import RGBColor
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from openpyxl.styles import Font, PatternFill

from tests.documents.samples import saved

SAVED = Path(__file__).with_name("saved")
_END = 0xFFFFFFFE


def word_xml(source):
    tag, _, rest = source.partition(">")
    return parse_xml(f"{tag} {nsdecls('w', 'w14')}>{rest}")


def add_tick_box(paragraph, state):
    field = f"<w:ffData><w:name w:val='box'/><w:checkBox><w:sizeAuto/>{state}</w:checkBox></w:ffData>"
    for part in [
        f"<w:fldChar w:fldCharType='begin'>{field}</w:fldChar>",
        "<w:instrText>FORMCHECKBOX</w:instrText>",
        "<w:fldChar w:fldCharType='separate'/>",
        "<w:fldChar w:fldCharType='end'/>",
    ]:
        paragraph._p.append(word_xml(f"<w:r>{part}</w:r>"))


def letter():
    document = docx.Document()
    document.sections[0].header.paragraphs[0].text = "Żuraw Łódź"
    for name, kind in [("Unseen", WD_STYLE_TYPE.CHARACTER), ("Pale", WD_STYLE_TYPE.PARAGRAPH)]:
        document.styles.add_style(name, kind)
    document.styles["Unseen"].font.hidden = True
    document.styles["Pale"].font.color.rgb = RGBColor(255, 255, 255)
    document.styles.add_style("Paler", WD_STYLE_TYPE.PARAGRAPH).base_style = document.styles["Pale"]
    price = document.add_paragraph("Price: ")
    price.add_run("900").font.strike = True
    price.add_run("111", "Unseen")
    price._p.append(word_xml("<w:del w:id='1' w:author='A'><w:r><w:delText>222</w:delText></w:r></w:del>"))
    price.add_run(" $34")
    price.add_run("99").font.superscript = True
    document.add_paragraph("Price: 333", "Paler")
    document.add_paragraph("Deposit: $940").add_run("1").font.superscript = True
    choice = document.add_paragraph()
    for label, state in [(" Post ", "<w:default w:val='0'/>"), (" Mail", "<w:default w:val='0'/><w:checked/>")]:
        add_tick_box(choice, state)
        choice.add_run(label)
    prompt = "<w:sdtContent><w:r><w:t>Click or tap here to enter text.</w:t></w:r></w:sdtContent>"
    document.add_paragraph("Name: ")._p.append(
        word_xml(f"<w:sdt><w:sdtPr><w:showingPlcHdr/></w:sdtPr>{prompt}</w:sdt>")
    )
    table = document.add_table(3, 3)
    corner = table.cell(0, 0).merge(table.cell(1, 0))
    corner._tc.get_or_add_tcPr().append(word_xml("<w:shd w:val='clear' w:fill='003366'></w:shd>"))
    corner.paragraphs[0].add_run("Region").font.color.rgb = RGBColor(255, 255, 255)
    table.cell(0, 1).merge(table.cell(0, 2)).text = "Pupils enrolled"
    for row, column, text in [(1, 1, "Girls"), (1, 2, "Boys"), (2, 0, "North"), (2, 2, "7")]:
        table.cell(row, column).text = text
    return saved(document.save)


def ledger():
    workbook = openpyxl.Workbook()
    sheet = workbook.active
    reduced = CellRichText([TextBlock(InlineFont(strike=True), "222"), TextBlock(InlineFont(), " 180")])
    for row in [
        ["Item", "Cost", "Value"],
        ["Nails", 111, 1.125],
        ["Margin", 111, 333],
        ["Bolts", 111, reduced],
        ["Old", None, 900],
        ["Note", None, 444],
        ["Phone", None, 5550123],
        ["Hours", None, timedelta(hours=37.5)],
        ["Due", None, date(2025, 3, 4)],
        [],
        ["Town", None, "Staff"],
        ["Łódź", None, 5],
        ["York", None, 6],
    ]:
        sheet.append(row)
    sheet.column_dimensions["B"].hidden = sheet.row_dimensions[3].hidden = sheet.row_dimensions[13].hidden = True
    sheet.auto_filter.ref = "A11:C13"
    sheet.auto_filter.add_filter_column(0, ["Łódź"])
    sheet["A1"].font = sheet["C6"].font = Font(color="FFFFFF")
    sheet["A1"].fill = PatternFill("solid", fgColor="003366")
    sheet["C5"].font = Font(strike=True)
    sheet["C7"].number_format, sheet["C8"].number_format, sheet["C9"].number_format = (
        r"0000\-0000",
        "[h]:mm",
        "dd/mm/yy",
    )
    hidden = workbook.create_sheet()
    hidden.append(["Margin", 555])
    hidden.sheet_state = "hidden"
    return saved(workbook.save)


def outlook_item(properties, offset=32, **members):
    """The streams of a message, attachment or recipient, from its properties by their tags."""
    item, table = dict(members), bytes(offset)
    for tag, value in properties.items():
        kind = {int: 0x03, str: 0x1F, bytes: 0x102}[type(value)]
        if kind != 0x03:
            item[f"__substg1.0_{tag:04X}{kind:04X}"] = value.encode("utf-16-le") if kind == 0x1F else value
        table += struct.pack("<HHIQ", kind, tag, 6, value if kind == 0x03 else len(value))
    return {**item, "__properties_version1.0": table}


def compound_file(tree):
    """A compound file of nested dictionaries of bytes, of at most 55 kB."""
    big, small = (bytearray(512), [0xFFFFFFFD], 512), (bytearray(), [], 64)

    def store(data, area):
        content, links, size = area
        first, count = len(links), -(-len(data) // size)
        content += data.ljust(count * size, b"\0")
        links += [*range(first + 1, first + count), _END][:count]
        return first if count else _END

    entries = [["Root Entry", tree, -1, -1]]
    for entry in entries:
        if isinstance(entry[1], dict):
            entry[3], names = len(entries), sorted(entry[1], key=lambda name: (len(name), name.upper()))
            entries += [[name, entry[1][name], len(entries) + at, -1] for at, name in enumerate(names, 1)]
            entries[-1][2] = -1
    places = [
        (1, 0, 0) if isinstance(data, dict) else (2, store(data, big if len(data) >= 4096 else small), len(data))
        for _, data, *_ in entries
    ]
    places[0] = 5, store(bytes(small[0]), big), len(small[0])
    directory = b"".join(
        struct.pack(
            "<64sHBB3i36xIQ", name.encode("utf-16-le"), 2 * len(name) + 2, kind, 1, -1, right, child, start, size
        )
        for (name, _, right, child), (kind, start, size) in zip(entries, places, strict=True)
    )
    small_links = store(struct.pack(f"<{len(small[1])}I", *small[1]), big)
    starts = store(directory, big), 0, 4096, small_links, -(-len(small[1]) // 128), _END, 0, 0
    header = struct.pack("<8s16x5H10x9I", b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", 62, 3, 0xFFFE, 9, 6, 1, *starts)
    big[0][:512] = struct.pack(f"<{len(big[1])}I", *big[1]).ljust(512, b"\xff")
    return header.ljust(512, b"\xff") + big[0]


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        for name, data, formats in [
            ("letter.docx", letter(), ["odt", "rtf"]),
            ("ledger.xlsx", ledger(), ["ods", "xls"]),
        ]:
            (source := Path(folder, name)).write_bytes(data)
            for target in formats:
                subprocess.run(["soffice", "--headless", "--convert-to", target, "--outdir", SAVED, source], check=True)
