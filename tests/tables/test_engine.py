from io import BytesIO

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from reportlab.lib.styles import getSampleStyleSheet
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import Paragraph, SimpleDocTemplate, Table

from fieldwright.documents import read_file, read_text
from fieldwright.engines.tables import propose, unbalanced
from fieldwright.schemas import load_schema
from fieldwright.values import settle
from tests.tables.reading import best_table, list_schema, read, rows_of


def test_cells_cite_their_own_row():
    document = read_text("Toll 4.00\nToll 4.00\nTotal 8.00")
    cells = best_table(document, list_schema("fees: name, amount float")).cells
    assert {keys: cell.spans for keys, cell in cells.items()} == {
        ("fees", 0, "name"): ((0, 4),),
        ("fees", 0, "amount"): ((5, 9),),
        ("fees", 1, "name"): ((10, 14),),
        ("fees", 1, "amount"): ((15, 19),),
    }


def test_keys_reach_through_objects_and_into_lists_of_strings():
    item = {"properties": {"name": {}, "contact": {"properties": {"city": {}}}, "skills": {"type": "array"}}}
    schema = load_schema({"properties": {"team": {"properties": {"members": {"type": "array", "items": item}}}}})
    table = best_table(read_text("Name   City    Skills\nAda    Turin   welding, fine joinery"), schema)
    assert {keys[2:]: cell.value for keys, cell in table.cells.items() if keys[:2] == ("team", "members")} == {
        (0, "name"): "Ada",
        (0, "contact", "city"): "Turin",
        (0, "skills", 0): "welding",
        (0, "skills", 1): "fine joinery",
    }


def test_a_check_names_the_parts_of_a_row():
    item = {**load_schema("job, fare float, crew int, trips int").json, "x-checks": ["trips * fare == crew"]}
    schema = load_schema({"properties": {"runs": {"type": "array", "items": item}}})
    assert rows_of(read_text("Harbour 3 x 5.00 = 15\nAirport 2 x 20.00 = 40"), schema) == [
        ("Harbour", 5, 15, 3),
        ("Airport", 20, 40, 2),
    ]


def test_a_long_table_is_read_whole():
    page = "Item        Qty   Price   Amount\n" + "Hex bolt      2    1.50     3.00\n" * 50
    assert read("invoice", "\f".join([page] * 12) + "Total     1,800.00") == [("Hex bolt", 2, 1.5, 3)] * 600


def test_a_page_with_centred_headings_and_figures_midway_down_their_rows():
    file = BytesIO()
    page = Canvas(file)
    page.setFont("Helvetica", 10)
    for x, heading in ((160, "Description"), (330, "Qty"), (400, "Price"), (480, "Amount")):
        page.drawCentredString(x, 700, heading)
    rows = [
        (["Survey of the eastern boundary wall and", "its drains"], "2", "90.00", "180.00"),
        (
            ["Replacement of cracked coping stones with", "reclaimed sandstone, bedded in lime mortar", "throughout"],
            *("4", "55.00", "220.00"),
        ),
        (["Skip"], "1", "70.00", "70.00"),
    ]
    top = 675
    for lines, *figures in rows:
        for number, line in enumerate(lines):
            page.drawString(80, top - 12 * number, line)
        for x, figure in zip((338, 415, 500), figures, strict=True):
            page.drawRightString(x, top - 6 * (len(lines) - 1), figure)
        top -= 12 * len(lines) + 10
    page.save()
    assert rows_of(read_file(file.getvalue()), load_schema("invoice")) == [
        (" ".join(lines), *map(float, figures)) for lines, *figures in rows
    ]


@pytest.mark.parametrize("alignment", ["TOP", "MIDDLE"])
def test_a_page_on_which_several_columns_wrap(alignment):
    rows = [
        ("The supplier misses the date for the steel frame", "Order early, and agree on a second source", "4"),
        ("Flooding", "Pumps on standby", "2"),
        ("Key staff leave", "Write the design decisions down and pair on all critical work", "3"),
    ]
    style = getSampleStyleSheet()["Normal"]
    cells = [[Paragraph(text, style) for text in row] for row in [("Risk", "Mitigation", "Score"), *rows]]
    file = BytesIO()
    SimpleDocTemplate(file).build([Table(cells, [150, 150, 60], style=[("VALIGN", (0, 0), (-1, -1), alignment)])])
    found = rows_of(read_file(file.getvalue()), list_schema("risks: risk, mitigation, score int"))
    assert found == [(risk, mitigation, int(score)) for risk, mitigation, score in rows]


TEXTS = st.sampled_from(["Tax", "Card payment", "Bo", "Total protein", "Transport", "EUR shop", "Name", "3M tape"])
RECORDS = st.tuples(TEXTS, TEXTS, st.sampled_from([-3.2, 0, 7.5, 1200]), st.sampled_from(["2025-03-14", None]))


@settings(max_examples=100, derandomize=True, deadline=None)
@given(st.lists(RECORDS, min_size=2, max_size=5), st.sampled_from(["\t", " | "]))
def test_a_delimited_table_is_read_as_it_stands_whatever_its_words(records, delimiter):
    lines = [("Name", "Note", "Amount", "Day"), *records]
    text = "\n".join(delimiter.join("" if cell is None else str(cell) for cell in line) for line in lines)
    assert read("rows: name, note, amount float, day date", text) == records


VOCABULARY = """Item Qty Price Amount Total Name: Name 2 x 1/2 0 1.50 3.00 (4.00) 1 250,00 € 7% @ = - , . * ( kg
She Ann and is for the yes pass 3 May 2020 A-1 ... | é 世界 : 2019 since 9:30 **Bold** ** Education"""
WORDS = st.sampled_from([*VOCABULARY.split(), "\n", "\n", "\n\n", "   ", "\t", "\f"])
SCHEMAS = [
    list_schema(spec)
    for spec in (
        "invoice",
        "rows: name, amount float",
        "rows: sku, owner, task, unit, day date, ok bool, state pass|fail, count int",
        "rows: price float",
        "jobs: role, company, start_year int, end_year int, duties list",
        "rows: category, name, description, start time, end time",
    )
]


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.lists(WORDS, max_size=60))
def test_any_text_gives_gapless_rows_with_real_spans(words):
    document = read_text(" ".join([*words, "end"]))
    for schema in SCHEMAS:
        for table in propose(document, schema.fields[-1], settle(document.text, None), schema.checks):
            numbers = {keys[1] for keys in table.cells}
            assert numbers == set(range(len(numbers)))
            assert all(document.text[start:end].strip() for cell in table.cells.values() for start, end in cell.spans)


@pytest.mark.parametrize(
    ("siblings", "paths"),
    [
        ({"total": 12.5}, []),
        ({"total": 15.0, "tax": 2.5}, []),
        ({"total": 10.0, "discount": 2.5}, []),
        ({"total": None}, []),
        ({"total": 20.0}, ["lines"]),
        ({"total": 20.0, "tax": 2.5}, ["lines"]),
    ],
)
def test_rows_that_miss_a_stated_total_are_reported_without_any_check(siblings, paths):
    lines = list_schema("lines: name, amount float").json["properties"]
    schema = load_schema(
        {"properties": lines | load_schema("total float, tax float, discount float").json["properties"]}
    )
    data = {"lines": [{"name": "a", "amount": 5.0}, {"name": "b", "amount": 7.5}], **siblings}
    assert [problem.path for problem in unbalanced(schema, data)] == paths


@pytest.mark.parametrize(
    ("siblings", "paths"),
    [
        ({"total_hours": 9.0, "total_debits": 30.0}, []),
        ({"total_hours": 12.0}, ["lines"]),
        ({"total_debits": 45.0}, ["lines"]),
        ({"total_credits": 45.0}, []),
    ],
)
def test_a_total_is_held_against_the_column_that_it_names(siblings, paths):
    lines = list_schema("lines: hours float, debit float, balance float").json["properties"]
    totals = load_schema("total_hours float, total_debits float, total_credits float").json["properties"]
    rows = [{"hours": 4.0, "debit": 10.0, "balance": 90.0}, {"hours": 5.0, "debit": 20.0, "balance": 70.0}]
    problems = unbalanced(load_schema({"properties": lines | totals}), {"lines": rows, **siblings})
    assert [problem.path for problem in problems] == paths


def test_a_sum_that_a_check_covers_is_not_reported_twice():
    schema, data = load_schema("invoice"), {"line_items": [{"total": 5.0}], "total_amount": 9.0}
    assert [problem.path for problem in schema.failed_checks(data) + unbalanced(schema, data)] == ["line_items"]
