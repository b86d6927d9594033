from dataclasses import replace
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fieldwright.documents import Span, read_text
from fieldwright.engines.llm.functions import build_function, questions_of
from fieldwright.engines.llm.grounding import ground
from fieldwright.engines.llm.source import Source
from fieldwright.engines.llm.spelling import comparable
from fieldwright.models.llm.providers import PROVIDERS
from fieldwright.schemas import load_schema
from fieldwright.values import settle
from tests.extraction.llm.scenes import list_of, record

DATE = {"type": "string", "format": "date"}
MOMENT = {"type": "string", "format": "date-time"}
CURRENCY = {"type": "string", "x-kind": "currency"}
ADDRESS = {"type": "string", "x-kind": "address"}
ROWS = list_of(record(name="string", count="integer", price="number", total="number"))


def grounded(text, field, given, document=None):
    document, root = document or read_text(text), load_schema(record(value=field)).root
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
        ("Pay €12", CURRENCY, "EUR", "EUR", ["€"]),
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
    ("text", "field", "given", "cited"),
    [
        ("15 Dec 2024 to 14 Jan 2025, due 10 Feb 2025\n28 Dec  Tea", DATE, "2024-12-28", ["28 Dec"]),
        ("January 2025\n12/28  Tea  4.50", DATE, "2024-12-28", ["12/28"]),
        ("Born 25/03/55", DATE, "1955-03-25", ["25/03/55"]),
        ("Дата: 5 марта 2024 г.", DATE, "2024-03-05", ["5 марта 2024"]),
        ("2024. március 5.", DATE, "2024-03-05", ["2024. március 5"]),
        ("Jan 2019 to Mar 2021", "string", "2019-01", ["Jan 2019"]),
        ("03/2019 to 05/2021", DATE, "2021-05-31", ["05/2021"]),
        ("Sent 2024/03/05", "string", "2024-03-05", ["2024/03/05"]),
        ("On 5 March 2024\nRoom B\nTime: 14:30", MOMENT, "2024-03-05T14:30:00", ["5 March 2024", "14:30"]),
        ("5 March 2024 at 2:30 pm EST", MOMENT, "2024-03-05T14:30:00-05:00", ["5 March 2024 at 2:30 pm"]),
        ("On 5 March 2024", MOMENT, "2024-03-05T00:00:00", ["5 March 2024"]),
        ("Founded 12.03.1998", "integer", 1998, ["12.03.1998"]),
        ("Card 12345678901234567891", "integer", 12345678901234567891, ["12345678901234567891"]),
        ("(in thousands)\nRevenue 12,345.5", "number", 12_345_500, ["12,345.5"]),
        ("Stamp 99¢", "number", 0.99, ["99"]),
        ("Shipping: Free", "number", 0, ["Free"]),
        ("Total $12.00", CURRENCY, "AUD", ["$"]),
        ("SMITH, JOHN", "string", "John Smith", ["SMITH", "JOHN"]),
        ("John and Mary Smith", "string", "John Smith", ["John", "Smith"]),
        ("Jürgen Müller", "string", "Juergen Mueller", ["Jürgen Müller"]),
        ("Street: 8 Elm Row Town: Leeds", ADDRESS, "8 Elm Row, Leeds", ["8 Elm Row", "Leeds"]),
        ("Berlin, Deutschland", "string", "DE", ["Deutschland"]),
        ("Tel 020 7946 0958", "string", "+442079460958", ["020 7946 0958"]),
        ("See kestrel.example/jobs", "string", "https://kestrel.example/jobs", ["kestrel.example/jobs"]),
        ("Mail jo.reed@\nkestrel.example", "string", "jo.reed@kestrel.example", ["jo.reed@\nkestrel.example"]),
        ("for two (2) years", "string", "two years", ["two", "years"]),
        ("It shall, if asked, pay at once.", "string", "It shall ... pay at once.", ["It shall", "pay at once"]),
        ("the end. " * 30 + "The fee is\nPage 3\ndue now.", "string", "The fee is due now.", ["The fee is", "due now"]),
    ],
)
def test_keeps_a_right_answer_that_is_not_written_out(text, field, given, cited):
    [option] = grounded(text, field, given).options
    assert (option.value, quoted(text, option)) == (given, cited)


@pytest.mark.parametrize(
    ("text", "field", "given", "value"),
    [
        ("Acme Ltd", "string", "Acme Limited", "Acme Ltd"),
        ("Reed & Holt", "string", "Reed and Holt", "Reed & Holt"),
        ("for two years", "string", "2 years", "two years"),
        (
            "12 Main St.\nSalem, OR 97301",
            ADDRESS,
            "12 Main Street, Salem, Oregon 97301, USA",
            "12 Main St., Salem, OR 97301",
        ),
        ("Total $1,200.50", "string", "1200.5", "1,200.50"),
        ("5 March 2024 at 2:30 pm", MOMENT, "2024-03-05T14:30:00Z", "2024-03-05T14:30:00"),
        ("5 Mar 2024 14:30:11 +0100", MOMENT, "2024-03-05T13:30:11Z", "2024-03-05T14:30:11+01:00"),
    ],
)
def test_gives_a_normalised_answer_as_the_document_has_it(text, field, given, value):
    assert [option.value for option in grounded(text, field, given).options] == [value]


@pytest.mark.parametrize(
    ("text", "field", "given", "cited"),
    [
        ("Goods 500.00\nState tax 7.5% 37.62\nCity tax 3.85% 19.25\nDue 556.87", "number", 56.87, ["37.62", "19.25"]),
        ("Issued 3 March 2026. Terms: Net 30.", DATE, "2026-04-02", ["3 March 2026", "Net 30"]),
        ("Minutes of 14 May 2026. We go on tomorrow.", DATE, "2026-05-15", ["14 May 2026", "tomorrow"]),
        ("From 31 January 2026 for 13 months", DATE, "2027-02-28", ["31 January 2026", "13 months"]),
        ("Filed 6 March 2026, reply in 3 working days", DATE, "2026-03-11", ["6 March 2026", "3 working days"]),
        ("In on 2 August 2026, out on 19 August 2026", "integer", 17, ["2 August 2026", "19 August 2026"]),
        ("Ink 3.15\nPens 4.20\nTape 1.99\nPads 7.45", "number", 16.79, ["3.15", "4.20", "1.99", "7.45"]),
        ("It weighs 2.35 kg.", "integer", 2350, ["2.35"]),
        ("Born 09  /  21  /  1970", DATE, "1970-09-21", ["09  /  21  /  1970"]),
    ],
)
def test_keeps_what_follows_from_the_document_and_cites_what_it_rests_on(text, field, given, cited):
    [option] = grounded(text, field, given).options
    assert (option.value, quoted(text, option)) == (given, cited)


def test_among_many_figures_an_invented_one_seldom_passes_for_a_sum():
    dice = Random(0)
    text = "\n".join(f"Item  {dice.randint(1, 9)}  {dice.uniform(5, 300):.2f}" for _ in range(30))
    document = read_text(text)
    inventions = [round(dice.uniform(20, 400), dice.choice([0, 2])) for _ in range(30)]
    assert sum(bool(grounded(text, "number", each, document).options) for each in inventions) <= 3


def test_keeps_the_models_spelling_where_ocr_read_the_text():
    document = read_text("Kestrel Joinerv Limited")
    [line] = document.lines
    cells = tuple(cell._replace(words=tuple(word._replace(quality=0.9) for word in cell.words)) for cell in line.cells)
    scanned = replace(document, lines=(line._replace(cells=cells),))
    [option] = grounded(scanned.text, "string", "Kestrel Joinery Limited", scanned).options
    assert option.value == "Kestrel Joinery Limited"


def test_a_day_that_the_model_added_to_a_month_is_in_doubt():
    [option] = grounded("Since Jan 2019", DATE, "2019-01-01").options
    assert "without its day" in option.doubt


@pytest.mark.parametrize(("one", "other"), [("1.10", "11.0"), ("-5", "5")])
def test_figures_with_the_same_digits_are_not_one_value(one, other):
    assert comparable(one) != comparable(other)


def test_reads_a_list_or_an_object_that_the_model_wrote_as_a_string():
    assert len(grounded("Tea and Jam", list_of("string"), '["Tea", "Jam"]').rows) == 2
    assert grounded("In Oslo", record(city="string"), '{"city": "Oslo"}').options[0].value == "Oslo"


@pytest.mark.parametrize(
    ("text", "field", "given", "code"),
    [
        ("Total 1200", "number", 120, "ungrounded"),
        ("Invoice KJ-2024-4471", "string", "KJ-2024-4477", "ungrounded"),
        ("Invoice 44712", "string", "4471", "ungrounded"),
        ("Joanna Smithson", "string", "Anna Smith", "ungrounded"),
        ("Mary Holt met John Reed", "string", "Mary Reed", "ungrounded"),
        ("Sent 25/03/2025, due 04/03/2025", DATE, "2025-04-03", "ungrounded"),
        ("Knows C++ and Go", "string", "C#", "ungrounded"),
        ("A senior C++ developer", "string", "senior C# developer", "ungrounded"),
        ("Blood group A-", "string", "A+", "ungrounded"),
        ("Age >18", "string", "<18", "ungrounded"),
        ("Total 12.50", "string", "1250", "ungrounded"),
        ("It shall not disclose it", "string", "It shall disclose it", "ungrounded"),
        ("At 14 Elm Row, Leeds", ADDRESS, "41 Elm Row, Leeds", "ungrounded"),
        ("Sent 15 January 2019", DATE, "2019-01-01", "ungrounded"),
        ("Sent 15 January 2019, paid in 2020", DATE, "2020-01-15", "ungrounded"),
        ("Since Jan 2019", DATE, "2019-01-15", "ungrounded"),
        ("Due 28 Dec", DATE, "2024-12-28", "ungrounded"),
        ("5 March 2024 at 2:30 pm", MOMENT, "2024-03-05T09:00:00", "ungrounded"),
        ("Total $12.00", CURRENCY, "EUR", "ungrounded"),
        ("Total $12.00 CAD", CURRENCY, "AUD", "ungrounded"),
        ("Feel free to call", "number", 0, "ungrounded"),
        ("Revenue 12,345.5", "number", 12_345_500, "ungrounded"),
        ("See the site", "string", "http://", "ungrounded"),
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
    assert len(grounded("Tea  1  2.00  2.00\nBun  1  2.00  2.00", ROWS, [row] * 5).rows) == 1


def test_two_spellings_of_one_item_are_kept_once():
    assert len(grounded("Knows Go", list_of("string"), ["Go", "GO"]).rows) == 1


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


PIECES = st.sampled_from(
    [*"01-/.,:TZ()…&$€ßİͺ \n", "12", "31", "2024", "0000", "+01:00", "C#", "May", "St.", "and", "http://", "  "]
)
TEXTS = st.lists(PIECES, max_size=12).map("".join)


@settings(max_examples=300, derandomize=True, deadline=None)
@given(TEXTS, st.sampled_from(["string", "number", "integer", DATE, MOMENT, CURRENCY, ADDRESS]), TEXTS)
def test_any_answer_is_cited_within_the_document_or_rejected(text, field, answer):
    document = read_text(f"Note {text} {answer[1:]}")
    for option in grounded(document.text, field, answer).options:
        assert option.spans
        assert all(0 <= start < end <= len(document.text) for start, end in option.spans)
