import openpyxl
import pytest

from fieldwright.documents import read_file
from tests.documents.samples import saved


def workbook(*rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    return book


@pytest.mark.parametrize("error", ["#DIV/0!", "#REF!"])
def test_a_formula_that_failed_is_reported_and_no_text(error):
    document = read_file(saved(workbook(["Net", 100], ["Total", error]).save))
    [problem] = document.unread
    assert (document.text, problem.code) == ("Net  100\nTotal", "formula_not_calculated")
    assert "B2" in problem.message


def test_a_filter_on_the_headings_alone_keeps_the_rows_under_them():
    book = workbook(["Item"], ["Bolt"], ["Nut"])
    book.active.auto_filter.ref = "A1:A1"
    book.active.auto_filter.add_filter_column(0, ["Nut"])
    book.active.row_dimensions[2].hidden = True
    assert read_file(saved(book.save)).text == "Item\nBolt\nNut"
