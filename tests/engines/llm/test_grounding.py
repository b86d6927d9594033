import pytest

from fieldwright.documents import Span, read_text
from fieldwright.engines.llm.functions import build_function, questions_of
from fieldwright.engines.llm.grounding import ground
from fieldwright.engines.llm.source import Source
from fieldwright.models.llm.providers import PROVIDERS
from fieldwright.schemas import load_schema
from fieldwright.values import settle
from tests.extraction.consult.scenes import list_of, record

DATE = {"type": "string", "format": "date"}
ADDRESS = {"type": "string", "x-kind": "address"}
ROWS = list_of(record(name="string", count="integer", price="number", total="number"))


def grounded(text, field, given):
    document, root = read_text(text), load_schema(record(value=field)).root
    function = build_function(root, list(questions_of(root)), PROVIDERS["openai"])
    source = Source(document, Span(0, len(document.text)), settle(text, None))
    [answer] = ground(function, {"value": given}, source).values()
    return answer


def quoted(text, candidate):
    return [text[start:end] for start, end in candidate.spans]


@pytest.mark.parametrize(
    ("text", "field", "given", "value", "cited"),
    [
        ("Due December 15, 2024.", DATE, "2024-12-15", "2024-12-15", ["December 15, 2024"]),
        ("Fällig am 15.12.2024", DATE, "15 December 2024", "2024-12-15", ["15.12.2024"]),
        ("Due 04/03/2025", DATE, "2025-03-04", "2025-03-04", ["04/03/2025"]),
        ("Due 04/03/2025", DATE, "2025-04-03", "2025-04-03", ["04/03/2025"]),
        ("Born 9 May 1990", "string", "1990-05-09", "1990-05-09", ["9 May 1990"]),
        ("Summe 1.408,60 EUR", "number", 1408.6, 1408.6, ["1.408,60"]),
        ("Total 7,020.00", "number", "$7,020.00", 7020.0, ["7,020.00"]),
        ("A table for twelve", "integer", 12.0, 12, ["twelve"]),
        ("Refund due 64.15", "number", -64.15, -64.15, ["64.15"]),
        ("Pay €12", {"type": "string", "x-kind": "currency"}, "EUR", "EUR", ["€"]),
        ("Order 4471", "string", 4471, "4471", ["4471"]),
        ("From ALDER  MILLS, INC. today", "string", "Alder Mills Inc", "ALDER MILLS, INC", ["ALDER  MILLS, INC"]),
        ("Knows C, C++ and Go", "string", "C++", "C++", ["C++"]),
        ("Café Müller", "string", "Cafe Muller", "Café Müller", ["Café Müller"]),
        ("发票抬头北京科技公司金额", "string", "北京科技公司", "北京科技公司", ["北京科技公司"]),
        ("By Kestrel Joinerv Limited", "string", "Kestrel Joinery Limited", "Kestrel Joinerv Limited", None),
        ("8 Elm Row\nLeeds", ADDRESS, "8 Elm Row, Leeds", "8 Elm Row, Leeds", ["8 Elm Row\nLeeds"]),
        ("8 Elm Row    No. 17\nLeeds", ADDRESS, "8 Elm Row, Leeds", "8 Elm Row, Leeds", ["8 Elm Row", "Leeds"]),
        ("It is on fire", {"enum": ["low", "high"]}, "High", "high", []),
        ("It is on fire", "boolean", True, True, []),
        ("It is on fire", {"type": "string", "x-derived": True}, "Blaze", "Blaze", []),
        ("It is on fire", {"type": "string", "description": "A short summary"}, "A blaze.", "A blaze.", []),
    ],
)
def test_ties_a_rewritten_value_to_its_text(text, field, given, value, cited):
    [option] = grounded(text, field, given).options
    assert (option.value, type(option.value)) == (value, type(value))
    assert quoted(text, option) == ([value] if cited is None else cited)


@pytest.mark.parametrize(
    ("text", "field", "given", "code"),
    [
        ("Total 1200", "number", 120, "ungrounded"),
        ("Invoice KJ-2024-4471", "string", "KJ-2024-4477", "ungrounded"),
        ("Invoice 44712", "string", "4471", "ungrounded"),
        ("Joanna Smithson", "string", "Anna Smith", "ungrounded"),
        ("Mary Holt met John Reed", "string", "Mary Reed", "ungrounded"),
        ("Sent 25/03/2025, due 04/03/2025", DATE, "2025-04-03", "ungrounded"),
        ("Due soon", DATE, "soon", "ungrounded"),
        ("Count 2.5", "integer", 2.5, "invalid_value"),
        ("Total 12", "number", float("nan"), "invalid_value"),
        ("Total 12", "number", True, "invalid_value"),
        ("Total 12", "number", {"amount": 12}, "invalid_value"),
        ("It is on fire", {"enum": ["low", "high"]}, "urgent", "invalid_value"),
    ],
)
def test_rejects_what_the_document_or_the_type_does_not_support(text, field, given, code):
    answer = grounded(text, field, given)
    assert (answer.options, [problem.code for problem in answer.rejected]) == ([], [code])


@pytest.mark.parametrize("given", [None, "", "N/A", "null"])
def test_takes_a_word_for_nothing_as_null(given):
    answer = grounded("Fax: N/A", "string", given)
    assert (answer.options, answer.rejected) == ([], [])


def test_identical_rows_and_equal_cells_each_cite_their_own_text():
    text = "Tea  1  2.00  2.00\nTea  1  2.00  2.00\nBun  1  2.00  2.00"
    given = [{"name": name, "count": 1, "price": 2, "total": 2} for name in ("Tea", "Tea", "Bun")]
    rows = grounded(text, ROWS, given).rows
    assert [[cell.spans[0].start for cell in row.values()] for row in rows] == [
        [line + column for column in (0, 5, 8, 14)] for line in (0, 19, 38)
    ]


def test_a_row_repeated_more_often_than_the_document_has_it_is_kept_once():
    row = {"name": "Tea", "count": 1, "price": 2, "total": 2}
    assert len(grounded("Tea  1  2.00  2.00", ROWS, [row] * 5).rows) == 1


def test_an_invented_row_goes_whole_and_an_invented_cell_alone():
    given = [{"name": "Tea", "count": 3, "price": 2, "total": 2}, {"name": "Caviar", "price": 90, "total": 2}]
    answer = grounded("Tea  2.00  2.00", ROWS, given)
    assert [list(row) for row in answer.rows] == [[("name",), ("price",), ("total",)]]
    assert [problem.path for problem in answer.rejected] == ["value[0].count", "value"]


def test_lists_inside_rows_are_cited_near_their_row():
    text = "Ada knows Go and Rust\nBen knows Go"
    people = list_of(record(name="string", skills=list_of("string")))
    _, ben = grounded(text, people, [{"name": "Ada", "skills": ["Rust"]}, {"name": "Ben", "skills": ["Go"]}]).rows
    assert ben["skills", 0].spans == (Span(text.rindex("Go"), len(text)),)
