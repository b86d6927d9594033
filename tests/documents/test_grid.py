"""The cells of tables in markup become shapes that tile the table and enclose their words."""

import random

import docx
import openpyxl
import pytest
from openpyxl.styles import Font

from fieldwright.documents import Span, read_file
from tests.documents.samples import saved


def tiles(document):
    """Each cell's words, first row and column, and how many rows and columns it spans."""
    across = sorted({edge for shape in document.shapes for edge in (shape.left, shape.right)})
    down = sorted({edge for shape in document.shapes for edge in (shape.top, shape.bottom)})
    words = document.words(Span(0, len(document.text)))
    found = []
    for _, _, left, top, right, bottom in document.shapes:
        inside = [w for w in words if left <= w.left and w.right <= right and top <= w.top and w.bottom <= bottom]
        row, column = down.index(top), across.index(left)
        text = " ".join(document.text[word.start : word.end] for word in inside)
        found.append((row, column, down.index(bottom) - row, across.index(right) - column, text))
    return sorted(found)


def merged_html():
    return b"""<table><tr><th rowspan=2>Region<th colspan=2>Pupils enrolled<tr><td>Girls<td>Boys
        <tr><td>North<td><td>7</table>"""


def merged_docx():
    document = docx.Document()
    table = document.add_table(3, 3)
    table.cell(0, 0).merge(table.cell(1, 0)).paragraphs[0].add_run("Region").bold = True
    table.cell(0, 1).merge(table.cell(0, 2)).text = "Pupils enrolled"
    for row, column, text in [(1, 1, "Girls"), (1, 2, "Boys"), (2, 0, "North"), (2, 2, "7")]:
        table.cell(row, column).text = text
    return saved(document.save)


def merged_xlsx():
    workbook = openpyxl.Workbook()
    sheet = workbook.active
    for row in [["Region", "Pupils enrolled"], [None, "Girls", "Boys"], ["North", None, 7]]:
        sheet.append(row)
    sheet["A1"].font = Font(bold=True)
    sheet.merge_cells("A1:A2")
    sheet.merge_cells("B1:C1")
    return saved(workbook.save)


MERGED = [
    (0, 0, 2, 1, "Region"),
    (0, 1, 1, 2, "Pupils enrolled"),
    (1, 1, 1, 1, "Girls"),
    (1, 2, 1, 1, "Boys"),
    (2, 0, 1, 1, "North"),
    (2, 1, 1, 1, ""),
    (2, 2, 1, 1, "7"),
]


@pytest.mark.parametrize("make", [merged_html, merged_docx, merged_xlsx])
def test_merged_and_empty_cells_become_shapes(make):
    document = read_file(make())
    assert tiles(document) == MERGED
    assert [line.cells[0].words[0].style.bold for line in document.lines] == [True, False, False]


def test_the_cells_of_random_tables_hold_every_word_once():
    chance = random.Random(1)
    for _ in range(100):
        html = "<table>"
        for _ in range(chance.randint(1, 5)):
            html += "<tr><td>x"
            for _ in range(chance.randint(0, 4)):
                text = chance.choice(["", "x", "long words here", "two<br>lines"])
                html += f"<td colspan={chance.choice([1, 1, 2])} rowspan={chance.choice([1, 1, 3])}>{text}"
        document = read_file(html.encode())
        cells = tiles(document)
        assert sorted(word for *_, text in cells for word in text.split()) == sorted(document.text.split()), html
        places = [(r + i, c + j) for r, c, rows, columns, _ in cells for i in range(rows) for j in range(columns)]
        assert len(places) == len(set(places)) == (max(places)[0] + 1) * (max(places)[1] + 1), html
