from dataclasses import replace
from datetime import date
from pathlib import Path

import pytest
from bs4 import BeautifulSoup

from fieldwright import Extractor, UsageError, extract, to_pandas, to_polars

INVOICE = Path(__file__).parents[2] / "examples" / "invoice.pdf"


@pytest.fixture(scope="module")
def results():
    return [*Extractor("invoice").extract_many([INVOICE, b""])]


@pytest.fixture(params=["pandas", "polars"])
def records(request):
    def of(results, **options):
        if request.param == "polars":
            return to_polars(results, **options).to_dicts()
        frame = to_pandas(results, **options)
        for name in frame.select_dtypes("datetime"):
            frame[name] = frame[name].dt.date
        return frame.astype(object).where(frame.notna(), None).to_dict("records")

    return of


def test_repr_is_short(results):
    assert len(repr(results[0])) < 400
    assert "Larkspur Joinery Ltd" in repr(results[0])
    assert "empty_document" in repr(results[1])


def test_html_marks_the_evidence_and_keeps_text_as_text():
    schema = {"title": "<u>Note</u>", "properties": {"subject": {}, "<s>": {}}, "required": ["<s>"]}
    result = extract("Subject: Tom & <script>alert(1)</script>", schema, reader=False)
    page = BeautifulSoup(result._repr_html_(), "html.parser")
    assert "<script>" in page.mark.text
    assert page.mark.parent.text.startswith("Subject: ")
    assert not page.select("script, u, s")


def test_a_row_for_each_result_or_item(results, records):
    good, bad = records(results)
    assert (good["source"], good["invoice_date"], len(good["line_items"])) == (str(INVOICE), date(2025, 3, 14), 4)
    assert (good["validation_errors"], bad["total_amount"]) == (None, None)
    assert "empty" in bad["validation_errors"]
    lines = records(results, rows="line_items")
    assert [line["line_items.total"] for line in lines] == [1540, 1225, 192, 240, None]
    assert [line["total_amount"] for line in lines] == [3836.4] * 4 + [None]
    assert records([]) == []
    with pytest.raises(UsageError, match="line_items"):
        records(results, rows="lines")


def test_no_value_is_lost_to_a_name_or_a_type(results, records):
    one = extract("Source: Reuters\nCode: 12", "source, code int", reader=False)
    other = extract("Code: AB-7", "code str", reader=False)
    assert [(row["data.source"], row["code"]) for row in records([one, other])] == [("Reuters", "12"), (None, "AB-7")]
    lists = [[], [{"total": None}], [{"total": 2}], [{"total": 2.5}]]
    varied = [replace(results[0], data={"line_items": each}) for each in lists]
    assert [row["line_items"] for row in records(varied)] == lists
