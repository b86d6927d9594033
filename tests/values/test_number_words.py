import random

import pytest
from unicode_rbnf import RbnfEngine

from fieldwright.lang import LANGUAGES
from fieldwright.values import Conventions, parse
from tests.values.reading import values


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Two hundred and five guests", [205]),
        ("TWENTY-ONE", [21]),
        ("the third floor", [3]),
        ("two dozen eggs", [24]),
        ("one, two and three", [1, 2, 3]),
        ("ten five", [10, 5]),
        ("Wir bitten um zweitausendvierhundert Euro", [2400]),
        ("pour quatre-vingt-dix-sept euros", [97]),
        ("por treinta y dos días", [32]),
        ("sto dwadzieścia trzy", [123]),
        ("The amount is due once the work is done", []),
        ("someone often attends", []),
    ],
)
def test_reads_numbers_in_words(text, expected):
    assert values("integer", text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("half a million dollars", [500_000]),
        ("two and a half million visitors", [2_500_000]),
        ("three and a half hours", [3.5]),
        ("one point zero five percent", [1.05]),
        ("one point too many", [1]),
        ("the first point two speakers made", [1, 2]),
    ],
)
def test_reads_fractions_in_words(text, expected):
    assert values("number", text) == expected


@pytest.mark.parametrize("language", LANGUAGES)
def test_reads_back_what_cldr_spells(language):
    engine, generator = RbnfEngine.for_language(language), random.Random(7)
    for number in [*range(121), *(generator.randrange(10 ** generator.randint(3, 9)) for _ in range(150))]:
        text = engine.format_number(number).text.replace("\xad", "")
        mention = parse("integer", text, Conventions(language=language))
        assert mention and mention.value == number, text
