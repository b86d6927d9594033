import json

import pytest

from fieldwright.errors import UsageError
from fieldwright.values import Conventions, settle
from fieldwright.values.lexicon import LEXICON_FILE
from training.lexicon import build


@pytest.mark.parametrize(
    ("text", "decimal"),
    [
        ("1.408,60", ","),
        ("1,408.60", "."),
        ("1.234.567", ","),
        ("RM12.50", "."),
        ("12,50 and 7,00 and 3,20 for model 2.10", ","),
        ("12,50 and 12.50", None),
        ("1.408", None),
        ("24.08.2026 um 14.30 Uhr", None),
        ("version 3.11", None),
    ],
)
def test_amounts_settle_the_decimal_mark(text, decimal):
    assert settle(text).decimal == decimal


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("Please pay the amount by Friday", "en"),
        ("Bitte überweisen Sie den Betrag", "de"),
        ("Merci de régler la facture", "fr"),
        ("Gracias por pagar la factura", "es"),
        ("Il totale della fattura", "it"),
        ("Het bedrag van de factuur", "nl"),
        ("O valor da fatura", "pt"),
        ("Kwota do zapłaty", "pl"),
        ("12345", None),
    ],
)
def test_guesses_the_language(text, language):
    assert settle(text).language == language


@pytest.mark.parametrize(
    ("text", "region"),
    [
        ("Salem, OR 97301", "US"),
        ("Leeds LS1 4AB", "GB"),
        ("+41 44 668 18 00", "CH"),
        ("ana@example.com.au", "AU"),
        ("VAT DE136695976", "DE"),
        ("example.io", None),
    ],
)
def test_guesses_the_country(text, region):
    assert settle(text).region == region


def test_the_locale_fills_what_the_document_leaves_open():
    assert settle("12.50", "de_DE") == Conventions(".", True, "de", "DE", ("DE",))


@pytest.mark.parametrize("locale", ["", "xx-YY", "German!", "../en"])
def test_an_unknown_locale_is_a_usage_error(locale):
    with pytest.raises(UsageError, match="such as en-GB"):
        settle("text", locale)


def test_the_shipped_lexicon_matches_the_libraries():
    shipped, built = json.loads(LEXICON_FILE.read_bytes()), build()
    if shipped["source"] != built["source"]:
        pytest.skip("Babel has another CLDR release. Run: python -m training.lexicon")
    assert shipped == built, "Run: python -m training.lexicon"


@pytest.mark.parametrize("locale", ["sv-SE", "en-ZA", "fr-CA"])
def test_a_locale_that_writes_the_year_first_leaves_day_and_month_open(locale):
    assert settle("04/03/2025", locale).day_first is None
