import pytest

from tests.values.reading import mentions, parsed, spans, traits, values


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("1.408,60", 1408.6),
        ("1,408.60", 1408.6),
        ("23'915.40", 23915.4),
        ("23’915.40", 23915.4),
        ("1 408,60", 1408.6),
        ("1\u202f408,60\xa0€", 1408.6),
        ("1,24,500", 124500),
        ("12,34,567.89", 1234567.89),
        ("1.234.567", 1234567),
        ("0,025", 0.025),
        (".50", 0.5),
        ("(64.15)", -64.15),
        ("($64.15)", -64.15),
        ("$(64.15)", -64.15),
        ("64.15 CR", -64.15),
        ("64.15-", -64.15),
        ("-$64.15", -64.15),
        ("RM -0.02", -0.02),
        ("−3", -3),
        ("120,-", 120),
        ("CHF 1'200.–", 1200),
        ("1.408,- €", 1408),
        ("Rs. 500/-", 500),
        ("RM12.50", 12.5),
        ("62k", 62000),
        ("$1.5 million", 1500000),
        ("2,5 Mio. €", 2500000),
        ("$3bn", 3e9),
        ("₹7.8 Cr", 78_000_000),
        ("Rs 1,250 cr", 12_500_000_000),
        ("₹12.50 Cr", 125_000_000),
        ("₹7,800.00 Cr", -7800),
        ("₹4.5L", 450_000),
        ("12 lacs", 1_200_000),
        ("1.2 lakh crore", 1.2e12),
        ("Rs 1 crore 20 lakh", 12_000_000),
        ("minus five", -5),
        ("negative two point five", -2.5),
        ("moins 3", -3),
        ("-40  125", None),
        ("1e-3", 0.001),
        ("1/2", 0.5),
        ("2 ½", 2.5),
        ("2x", 2),
        ("5+", 5),
        ("3rd", 3),
        ("19 %", 19),
        ("", None),
        ("twelve apples", None),
        ("12 or 13", None),
        ("1.2.3", None),
        ("192.168.0.1", None),
        ("1,234,56,7", None),
        ("2024-03-04", None),
        ("INV-204", None),
        ("nan", None),
        ("9" * 400, None),
    ],
)
def test_parses_one_number(text, expected):
    assert parsed("number", text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Pay: $80,000-$95,000", [80000, 95000]),
        ("The amount is R4 830.00", [4830, 4, 830]),
        ("Invoice 7 (USD 3,118.75) is due", [7, -3118.75, 3118.75]),
        ("$25.00-$30.00/hour", [25, 30]),
        ("5€-9€", [5, 9]),
        ("pages 10-12", [10, 12]),
        ("60-80k", [60000, 80000]),
        ("Bolts - 5.00", [5]),
        ("Discount  - 5.00", [-5]),
        ("Notes\n    - 3.5 hours on site", [3.5]),
        ("Total:- 500.00", [500]),
        ("Discount (64.15)", [-64.15]),
        ("five thousand dollars ($5,000)", [5000, 5000]),
        ("within (30) days", [30]),
        ("75.00SR", [75]),
        ("Balance ₹500.00 Cr", [-500]),
        ("Tank of 40 L", [40]),
        ("plus or minus five", [5]),
        ("au moins 3", [3]),
        ("tested negative two days ago", [2]),
        ("2  150,00", [2, 150]),
        ("2\t150,00", [2, 150]),
        ("2\n150,00", [2, 150]),
        ("2 150,00", [2150, 2, 150]),
        ("1 000,00", [1000, 1]),
        ("12.00\nK Stores", [12]),
        ("Bolt,2,19.99,39.98", [2, 19.99, 39.98]),
        ("Paid on 4 March 2025 at 10:30", []),
    ],
)
def test_finds_amounts(text, expected):
    assert values("amount", text) == expected


@pytest.mark.parametrize(
    ("text", "span"),
    [("Total $7,020.00 USD", "7,020.00"), ("Owing: $64.15 CR", "64.15 CR"), ("Rounding RM-0.02", "-0.02")],
)
def test_the_span_has_the_sign_but_not_the_currency(text, span):
    assert spans("amount", text) == [span]


@pytest.mark.parametrize(
    ("text", "value"), [("Total 1O4.5O", 104.5), ("Total l2.80", 12.8), ("Total 12. 80", 12.8), ("1.234.56", 1234.56)]
)
def test_offers_repairs_of_ocr_damage(text, value):
    assert "repaired" in traits("amount", text, value)


@pytest.mark.parametrize(
    ("text", "value", "trait"),
    [
        ("2 $9.00", 9, "has_currency"),
        ("VAT 19%", 19, "percent"),
        ("a rate of 5%", 0.05, "percent_as_fraction"),
        ("built in 1998", 1998, "year_like"),
        ("order A-204", 204, "inside_identifier"),
        ("on 4 March 2025", 4, "inside_date"),
    ],
)
def test_notes_what_stands_around_a_number(text, value, trait):
    assert trait in traits("number", text, value)


def test_a_currency_belongs_to_the_number_it_touches():
    assert "has_currency" not in traits("number", "2 $9.00", 2)


def test_a_comma_in_brackets_may_part_two_numbers():
    assert values("integer", "from (3,4) to [10,20]") == [3, 4, 10, 20]


def test_integers_are_whole_and_exact():
    found = values("integer", "3 crates, 2.5 kg, 4.00 each, serial 12345678901234567891")
    assert found == [3, 4, 12345678901234567891]
    assert all(type(value) is int for value in found)


@pytest.mark.parametrize(
    ("text", "locale", "expected", "doubted"),
    [
        ("1.408", None, 1.408, True),
        ("1,408", None, 1408, True),
        ("€1.408", None, 1408, True),
        ("1.408", "de-DE", 1408, False),
        ("1.408", "en-US", 1.408, False),
        ("1.408 and 12,50", "en-US", 1408, False),
        ("1,408 and 12.50", "de-DE", 1408, False),
        ("Der Betrag ist 1.408", None, 1408, True),
        ("1.408 € für die Version 3.11", None, 1408, False),
        ("$120,500", None, 120500, False),
        ("There were 4,212 visitors at the fair", None, 4212, False),
        ("The weight of the load is 4,212 kg", None, 4212, True),
    ],
)
def test_three_digits_after_one_separator(text, locale, expected, doubted):
    first = mentions("amount", text, locale)[0]
    assert (first.value, first.doubt is not None) == (expected, doubted)


@pytest.mark.parametrize(("text", "doubted"), [("the range is -40 125", True), ("le prix est de 40 125", False)])
def test_a_space_groups_digits_beyond_doubt_only_where_that_is_usual(text, doubted):
    assert (mentions("number", text)[0].doubt is not None) == doubted


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Rp 63.250", [63250]),
        ("Tea 18.000\nRice 45,000\nTotal 63.000", [18000, 45000, 63000]),
        ("Total Rp 1,250.000", [1250000]),
        ("Mango 1.250 kg\nTotal Rp 45,000\nCash 50,000", [1.25, 45000, 50000]),
        ("Tea 1.500\nTotal KWD 1.500", [1.5, 1.5]),
        ("Tea 0.500\nRice 1.500\nTotal 2.000", [0.5, 1.5, 2]),
        ("The bore is 1.500 and the stroke is 2.500", [1.5, 2.5]),
    ],
)
def test_money_without_fractions_has_either_mark_for_thousands(text, expected):
    assert values("amount", text) == expected
