from io import BytesIO

import pytest
from reportlab.platypus import PageBreak, SimpleDocTemplate, Table

from fieldwright import Extractor, learn
from fieldwright.documents import read_file, read_text
from fieldwright.evaluation.cases import Case
from fieldwright.schemas import load_schema
from fieldwright.structure.tables import grids_of
from tests.tables.reading import list_schema, read, rows_of

RULED = [("GRID", (0, 0), (-1, -1), 0.5, "black"), ("VALIGN", (0, 0), (-1, -1), "MIDDLE")]
HARBOURS = [
    ["Coast", "Port", "Exports", "", "Imports", ""],
    ["", "", "2023", "2024", "2023", "2024"],
    ["North", "Aberdeen", "410", "455", "300", "280"],
    ["", "Dundee", "95", "120", "60", "75"],
    ["South", "Plymouth", "220", "210", "510", "540"],
    ["", "Poole", "31", "-", "44", "48"],
    ["Total", "", "756", "785", "914", "943"],
]
MERGES = [((0, 0), (0, 1)), ((1, 0), (1, 1)), ((2, 0), (3, 0)), ((4, 0), (5, 0)), ((0, 2), (0, 3)), ((0, 4), (0, 5))]
HARBOURS_HTML = b"""<html><body><table>
<tr><th rowspan=2>Coast<th rowspan=2>Port<th colspan=2>Exports<th colspan=2>Imports
<tr><th>2023<th>2024<th>2023<th>2024
<tr><td rowspan=2>North<td>Aberdeen<td>410<td>455<td>300<td>280
<tr><td>Dundee<td>95<td>120<td>60<td>75
<tr><td rowspan=2>South<td>Plymouth<td>220<td>210<td>510<td>540
<tr><td>Poole<td>31<td>-<td>44<td>48
<tr><td colspan=2>Total<td>756<td>785<td>914<td>943
</table></body></html>"""
HARBOURS_TEXT = """
                       Exports         Imports
Coast   Port         2023   2024     2023   2024
North   Aberdeen      410    455      300    280
        Dundee         95    120       60     75
South   Plymouth      220    210      510    540
        Poole          31      -       44     48
Total                 756    785      914    943
"""


def pdf(*flowables):
    file = BytesIO()
    SimpleDocTemplate(file).build(list(flowables))
    return read_file(file.getvalue())


@pytest.fixture(params=["ruled", "markup", "aligned"])
def harbours(request):
    if request.param == "ruled":
        return pdf(Table(HARBOURS, 70, style=RULED + [("SPAN", *corners) for corners in MERGES]))
    return read_file(HARBOURS_HTML) if request.param == "markup" else read_text(HARBOURS_TEXT)


def listing(**fields):
    return {"type": "array", "items": {"type": "object", "properties": fields}}


def extracted(text, **fields):
    return Extractor({"type": "object", "properties": fields}, reader=False).extract(text).data


def test_a_grid_has_header_paths_and_roles(harbours):
    grid = grids_of(harbours)[0]
    assert grid.headings == ["Coast", "Port", "Exports 2023", "Exports 2024", "Imports 2023", "Imports 2024"]
    assert [row.role for row in grid.rows] == ["data"] * 4 + ["total"]


def test_fields_meet_headings_of_two_levels_and_merged_cells(harbours):
    assert rows_of(harbours, list_schema("ports: harbour, coast, imported_2023 int, exported_2024 int")) == [
        ("Aberdeen", "North", 300, 455),
        ("Dundee", "North", 60, 120),
        ("Plymouth", "South", 510, 210),
        ("Poole", "South", 44, None),
    ]


def test_a_ruled_table_goes_on_over_a_page_without_its_header():
    first = [["Tool", "Shelf", "Stock"], ["Hammer", "A1", "12"], ["Chisel", "A2", "7"], ["Mallet", "B1", "3"]]
    second = [["Spanner", "B2", "40"], ["Pliers", "C4", "19"]]
    document = pdf(Table(first, 90, style=RULED), PageBreak(), Table(second, 90, style=RULED))
    assert rows_of(document, list_schema("tools: tool, stock int")) == [
        (row[0], int(row[2])) for row in first[1:] + second
    ]


def test_headings_that_are_data_give_a_record_for_each_cell():
    text = "Branch     2022    2023    2024\nLeeds       310     342     365\nYork        120     118     131"
    assert read("sales: branch, year int, sales int", text)[2:4] == [("Leeds", 2024, 365), ("York", 2022, 120)]


def test_titles_over_tables_fill_a_list_of_lists():
    header = "Place   Runner          Time\n"
    text = f"Category: Juniors\n{header}1       Ida Berg        21:10\n2       Raul Paz        22:45\n\n"
    text += f"Category: Veterans\n{header}1       Uma Roy         24:02\n2       Karl Osei       25:30\n"
    runners = listing(runner={"type": "string"}, place={"type": "integer"})
    assert extracted(text, categories=listing(category={"type": "string"}, results=runners))["categories"] == [
        {"category": "Juniors", "results": [{"runner": "Ida Berg", "place": 1}, {"runner": "Raul Paz", "place": 2}]},
        {"category": "Veterans", "results": [{"runner": "Uma Roy", "place": 1}, {"runner": "Karl Osei", "place": 2}]},
    ]


def test_the_period_gives_years_and_marks_give_signs():
    text = """
        Statement for 15 December 2024 to 14 January 2025

        Date      Details              Amount
        18 Dec    Corner bakery       6.40 DR
        31 Dec    Salary          2,100.00 CR
        02 Jan    Rent              950.00 DR
        """
    assert read("transactions: date date, details, amount float", text) == [
        ("2024-12-18", "Corner bakery", -6.4),
        ("2024-12-31", "Salary", 2100),
        ("2025-01-02", "Rent", -950),
    ]


@pytest.mark.parametrize(("description", "revenue"), [("In whole dollars", 4_210_000), ("", 4210)])
def test_thousands_are_multiplied_out_only_if_the_field_asks(description, revenue):
    text = "Segment results (in thousands)\nSegment     Revenue    Staff\n"
    text += "Retail        4,210       31\nOnline        1,905       12"
    segments = listing(segment={"type": "string"}, revenue={"type": "number", "description": description})
    assert extracted(text, segments=segments)["segments"][0] == {"segment": "Retail", "revenue": revenue}


def test_single_values_are_multiplied_out_too_but_not_those_per_share():
    text = "Results for 2025\n(in millions, except per share)\n\nRevenue     $ 48.2\nDividend per share     $ 0.62"
    whole = {"type": "number", "description": "In whole dollars"}
    assert extracted(text, revenue=whole, dividend_per_share=whole) == {"revenue": 48.2e6, "dividend_per_share": 0.62}


def test_a_cell_is_less_sure_where_two_columns_could_be_its_own():
    def confidence(header):
        text = f"{header}\nLeeds       310     342\nYork        120     118\nHull        205     260"
        schema = {"type": "object", "properties": {"shops": listing(shop={}, visitors={"type": "integer"})}}
        return Extractor(schema, reader=False).extract(text).fields["shops[0].visitors"].confidence

    assert confidence("Shop       Staff  Visitors") > confidence("Shop          A       B") + 0.2


def test_an_address_is_no_line_item():
    text = "Brook Ltd\n7 High Street, Leeds LS1 4AB\n\nInvoice 1041\nDate: 3 March 2025\n\nTotal due: £120.00"
    assert rows_of(read_text(text), load_schema("invoice")) == []


@pytest.mark.parametrize("column", ["Packs", "Units"])
def test_learning_settles_the_column_that_is_taken(column):
    def invoice(number):
        rows = [("Oat biscuits", 2 + number, 12), ("Green tea", 1 + number, 20), ("Lemon curd", 9 - number, 6)]
        lines = "".join(
            f"{name:<16}{packs:>6}{packs * size:>8}{3.5:>9.2f}{packs * 3.5:>10.2f}\n" for name, packs, size in rows
        )
        text = f"Dale Wholesale\nInvoice {700 + number}\n\nDescription      Packs   Units    Price    Amount\n{lines}"
        items = [
            {"description": name, "quantity": packs * (1 if column == "Packs" else size)} for name, packs, size in rows
        ]
        return Case(str(number), text, "invoice", {"line_items": items})

    def quantities(profile):
        data = Extractor("invoice", profile=profile).extract(invoice(5).source).data
        return [item["quantity"] for item in data["line_items"]]

    profile = learn([invoice(number) for number in range(5)]).profile
    assert quantities(profile) == ([7, 6, 4] if column == "Packs" else [84, 120, 24])
