import math
import random
from datetime import date, timedelta
from typing import get_args

import pytest
from babel.dates import format_date
from babel.numbers import format_currency
from stdnum import iban

from fieldwright.documents import read_text
from fieldwright.values import Kind, address_traits, find, join_address, name_traits, parse, settle
from tests.values.reading import parsed, values

LOCALES = ["en_US", "en_GB", "en_IN", "de_DE", "de_CH", "fr_FR", "es_ES", "it_IT", "nl_NL", "pt_BR", "pt_PT", "pl_PL"]
WORDS = "0 1 7 12 31 000 2024 1,5 12.50 e9 CR RM DE DE89 March May of two hundred and years pm Ltd Mr. Street rue Ana"
PIECES = [*WORDS.split(), *".,-/:()'\"%$€+&#@kOlİß²٣½年\n\t     ", "  ", "www.", "a.com", "https://"]


def normalised(text):
    return read_text(text).text


@pytest.mark.parametrize("locale", LOCALES)
def test_reads_back_amounts_as_each_locale_prints_them(locale):
    generator = random.Random(locale)
    for _ in range(100):
        amount = generator.choice((1, -1)) * generator.randrange(1, 10 ** generator.randint(2, 11)) / 100
        style = generator.choice(("standard", "accounting"))
        text = format_currency(amount, generator.choice(("EUR", "USD", "GBP")), locale=locale, format_type=style)
        assert parsed("amount", text) == amount, text


@pytest.mark.parametrize("locale", LOCALES)
def test_reads_back_dates_as_each_locale_prints_them(locale):
    generator = random.Random(locale)
    for _ in range(100):
        day = date(1970, 1, 1) + timedelta(generator.randrange(30_000))
        text = normalised(format_date(day, generator.choice(("short", "medium", "long", "full")), locale))
        text = generator.choice((text, text.upper()))
        assert values("date", f"Ref 4471 {text} 88", locale) == [day.isoformat()], text


def test_one_misread_digit_of_an_iban_is_repaired():
    generator = random.Random(3)
    for _ in range(100):
        account = f"{generator.randrange(10**17):017}0"
        number = f"DE{iban.calc_check_digits('DE00' + account)}{account}"
        position = generator.choice([index for index, char in enumerate(number) if char in "0158"])
        misread = number[:position] + "OISB"["0158".index(number[position])] + number[position + 1 :]
        assert values("iban", misread) == [number], misread


def test_any_text_gives_sorted_mentions_that_lie_inside_it():
    generator = random.Random(11)
    for _ in range(600):
        text = "".join(generator.choices(PIECES, k=generator.randint(0, 14)))
        conventions = settle(text)
        name_traits(text), address_traits(text), join_address(text.splitlines())
        for kind in get_args(Kind):
            found = find(kind, text, conventions)
            assert [mention.start for mention in found] == sorted(mention.start for mention in found)
            for mention in filter(None, (*found, parse(kind, text, conventions))):
                assert 0 <= mention.start < mention.end <= len(text), (kind, text)
                assert mention.value != "", (kind, text)
                assert not isinstance(mention.value, float) or math.isfinite(mention.value)
            assert not any("\t" in text[mention.start : mention.end] for mention in found), (kind, text)
