"""What follows a figure may change it, or put it in doubt."""

import pytest

from fieldwright import Extractor
from fieldwright.values import Conventions, parse


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("1.5×10⁶", 1_500_000),
        ("2 x 10^-3", 0.002),
        ("10⁻³", 0.001),
        ("350万", 3_500_000),
        ("1.2亿", 120_000_000),
        ("1億2千万", 120_000_000),
        ("3万5000", 35_000),
        ("3만5천", 35_000),
    ],
)
def test_powers_and_myriads_scale_a_number(text, expected):
    assert parse("number", text, Conventions()).value == expected


@pytest.mark.parametrize(
    ("text", "expected", "warnings"),
    [
        ("$940¹²", 940.12, []),
        ("$940¹²\n\n¹ Net\n² Yearly", 940, ["ambiguous"]),
        ("$940⁹⁹\n\n¹ Net\n² Yearly", 940.99, []),
        ("34¹²", 34, ["ambiguous"]),
        ("4.5 x10⁹/L", 4.5, []),
        ("1¹⁄₂", 1.5, []),
    ],
)
def test_raised_digits_are_read_or_doubted(text, expected, warnings):
    result = Extractor("result float", reader=False).extract(f"Result: {text}")
    assert (result.data["result"], [warning.code for warning in result.warnings]) == (expected, warnings)


def test_hours_are_no_sum_of_money():
    result = Extractor("invoice", reader=False).extract("Invoice 5\nTotal qty: 400 units\nTotal hours: 37.50 h")
    assert result.data["total_amount"] is None
