import pytest

from tests.values.reading import mentions, parsed, values


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("$5", {"USD"}),
        ("$5.00 CAD", {"CAD"}),
        ("$5 Toronto ON M5V 2T6", {"CAD"}),
        ("$5 Sydney NSW 2000", {"AUD"}),
        ("$5 Berlin, Germany", {"USD"}),
        ("A$5 or US$4", {"AUD", "USD"}),
        ("R$ 5,00", {"BRL"}),
        ("12,50€", {"EUR"}),
        ("£3", {"GBP"}),
        ("RM12.50", {"MYR"}),
        ("12,50 zł", {"PLN"}),
        ("Fr. 120.50", {"CHF"}),
        ("Rs 1939", {"INR"}),
        ("120,00 kr", {"SEK"}),
        ("120,00 kr, Oslo, Norway", {"NOK"}),
        ("ten euros", {"EUR"}),
        ("in Canadian dollars", {"CAD"}),
        ("Schweizer Franken", {"CHF"}),
        ("ALL 1,200.00", {"ALL"}),
        ("ALL TOP PRICES, TRY 3 CUP SIZES", set()),
        ("Fr 12.03.2025", set()),
        ("Senior PHP developer", set()),
        ("a pound of flour", set()),
        ("R 12.50", set()),
    ],
)
def test_finds_currencies(text, expected):
    assert set(values("currency", text)) == expected


@pytest.mark.parametrize(
    ("text", "code", "doubted"),
    [
        ("Nordlys Møbler ApS\n120,00 kr", "DKK", False),
        ("Havn A/S, customer in Berlin, Germany, +49 30 1234567\n120,00 kr", "DKK", False),
        ("Fjord Verksted AS\n120,00 kr", "NOK", False),
        ("Org.nr 923 609 016 MVA\nkr 120,00", "NOK", False),
        ("Snickeri Lund AB\n120,00 kr", "SEK", False),
        ("Havn ApS, for Snickeri Lund AB\n120,00 kr", "DKK", True),
        ("120,00 kr", "SEK", True),
        ("Rs 1939", "INR", True),
        ("Karachi\nRs 1939", "PKR", False),
        ("¥1200", "JPY", True),
        ("上海有限公司 ¥1200", "CNY", False),
        ("Total $5.00", "USD", False),
        ("Total $5.00 with GST", "USD", True),
        ("Total $5.00 on 24/03/2025", "USD", True),
        ("£3", "GBP", False),
    ],
)
def test_a_shared_symbol_is_sure_only_on_evidence(text, code, doubted):
    [found] = mentions("currency", text)
    assert (found.value, found.doubt is not None) == (code, doubted)


def test_the_locale_chooses_between_dollars():
    assert values("currency", "$5", "en-NZ") == ["NZD"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [("eur", "EUR"), ("€", "EUR"), ("PHP", "PHP"), ("RM", "MYR"), ("pounds", "GBP"), ("XYZ", None)],
)
def test_parses_a_currency_that_stands_alone(text, expected):
    assert parsed("currency", text) == expected
