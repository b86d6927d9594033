import pytest

from tests.values.reading import values


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("for two years", ["two years"]),
        ("for two (2) years", ["two (2) years"]),
        ("FOR EIGHTEEN (18)\nMONTHS", ["EIGHTEEN (18) MONTHS"]),
        ("for 2 (two) years", ["2 (two) years"]),
        ("a three-year term", ["three-year"]),
        ("within 10 business days", ["10 business days"]),
        ("for a month", ["a month"]),
        ("3-5 years", ["3-5 years", "5 years"]),
        ("5+ years", ["5+ years"]),
        ("2 years and 6 months", ["2 years and 6 months", "2 years", "6 months"]),
        ("until the second anniversary", ["second anniversary"]),
        ("innerhalb von 14 Tagen", ["14 Tagen"]),
        ("pour trois ans", ["trois ans"]),
        ("przez 6 miesięcy", ["6 miesięcy"]),
        ("the years go by", []),
        ("the second year", []),
        ("12  days", []),
    ],
)
def test_finds_durations_as_written(text, expected):
    assert values("duration", text) == expected
