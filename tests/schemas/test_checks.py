import pytest

from fieldwright import SchemaError
from fieldwright.schemas import load_schema

PROPERTIES = {
    **load_schema("a float, b float, c float, from date, to date").json["properties"],
    "net sum": {"type": "number"},
    "rows": {"type": "array", "items": load_schema("n float, label").json},
}


def check(text):
    return load_schema({"properties": PROPERTIES, "x-checks": [text]}).checks[0]


@pytest.mark.parametrize(
    ("text", "values", "verdict"),
    [
        ("a + b == c", {"a": 0.1, "b": 0.2, "c": 0.3}, True),
        ("a + b == c", {"a": 10.0, "b": 1.9, "c": 11.91}, True),
        ("a + b == c", {"a": 10.0, "b": 1.9, "c": 11.92}, False),
        ("a + b == c", {"a": 10.0, "c": 11.9}, None),
        ("a == b", {"a": 1.01, "b": 1.02}, False),
        ("a * b == c", {"a": 3, "b": 3.33, "c": 10}, True),
        ("a * b == c", {"a": 3, "b": 1000, "c": 3001}, False),
        ("a / b == c", {"a": 1, "b": 0, "c": 1}, None),
        ("abs(a - b) <= 0.05", {"a": 9.98, "b": 10}, True),
        ("-a < 0 < b", {"a": 1, "b": 1}, True),
        ("to >= from", {"from": "2025-03-04", "to": "2025-03-03"}, False),
        ("a + b < c", {"a": 10.0, "b": 1.9, "c": 11.91}, True),
        ("a + b > c", {"a": 0.1, "b": 0.2, "c": 0.3}, False),
        ("a > 0", {"a": 0.0004}, True),
        ("a != b", {"a": 0.05, "b": 0.051}, True),
        ("to >= from", {"from": "3 May 2025", "to": "10 June 2025"}, None),
        ("to != from", {"from": "3 May 2025", "to": "10 June 2025"}, True),
        ("to < '2030-01-01'", {"to": "2025-03-03"}, True),
        ("sum(rows[].n) == a", {"rows[].n": [0.33, 0.33, None, 0.33], "a": 1}, True),
        ("sum(rows.n) == a", {"rows[].n": [], "a": 1}, None),
        ("count(rows) == a", {"rows[]": [{}, {}], "a": 2}, True),
        ("a == b or a == c", {"a": 1, "c": 1}, True),
        ("a == b or a == c", {"a": 1, "c": 2}, False),
        ("a > 0 and `net sum` > 0", {"a": 1, "net sum": -1}, False),
    ],
)
def test_holds(text, values, verdict):
    assert check(text).holds(values) is verdict


@pytest.mark.parametrize(
    "text",
    [
        *("a + b", "a = b", "1 == 1", "a ** b == c", "a == from", "rows.n == a", "sum(a) == b", "a == d"),
        *("open('f') == a", "a.real == 1", "[a for a in rows] == 1", "a < " + "9" * 350, "(" * 300, "a == b" * 99),
    ],
)
def test_anything_else_is_refused(text):
    with pytest.raises(SchemaError, match="The check"):
        check(text)


def test_failures_name_the_value():
    data = {
        "invoice_date": "2025-03-04",
        "due_date": "2025-03-01",
        "subtotal": 30.0,
        "tax_amount": None,
        "line_items": [{"quantity": 2, "unit_price": 3, "total": 6}, {"quantity": 2, "unit_price": 3, "total": 7}],
    }
    problems = load_schema("invoice").failed_checks(data)
    assert [problem.path for problem in problems] == ["due_date", "line_items", "line_items[1].total"]
    assert [problem.message for problem in problems] == [
        "The due date is 2025-03-01, which is 3 days before the invoice date of 2025-03-04.",
        "The line items add up to 13.00, which is 17.00 less than the subtotal of 30.00.",
        "The quantity times the unit price comes to 6.00, which is 1.00 less than the total of 7.00.",
    ]


@pytest.mark.parametrize(
    ("text", "sentence"),
    [
        ("c == a + b", "The a plus the b comes to 1,502.5, which is 1,500.5 more than the c of 2.0."),
        ("abs(a - c) <= 0.05", "The a is 1,500, which is 1,498 more than the c of 2."),
        ("0 < a <= 100", "The a is 1,500, which is 1,400 more than the limit of 100."),
        ("c > 0 and 2 < c", "The c is 2, but must be above 2."),
        ("(c - b) * c > 0", "(the c minus the b) times the c comes to -1, which is 1 less than the limit of 0."),
        ("sum(rows.n) == c", "The n figures of the rows add up to 7, which is 5 more than the c of 2."),
        ("count(rows) == 3", "The number of rows is 2, which is 1 less than the expected 3."),
        ("to > from", "The to is 2025-03-04, but must be after the from of 2025-03-04."),
        ("to == 'never'", "The to is 2025-03-04, but must be never."),
    ],
)
def test_a_failure_is_a_sentence_with_the_difference(text, sentence):
    data = {"a": 1500, "b": 2.5, "c": 2, "from": "2025-03-04", "to": "2025-03-04", "rows": [{"n": 3}, {"n": 4}]}
    assert [problem.message for problem in check(text).failures(data)] == [sentence]
