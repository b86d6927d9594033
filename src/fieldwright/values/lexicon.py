"""Month names, number words, currencies and countries, as `training/lexicon.py` extracts them from CLDR."""

import json
import unicodedata
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Literal, TypedDict

LEXICON_FILE = Path(__file__).with_name("lexicon.json")


class Habits(TypedDict):
    """What is usual in one country."""

    currency: str | None
    decimal: Literal[".", ","]
    day_first: bool | None


@dataclass(frozen=True, slots=True)
class Lexicon:
    """Words are in lower case, with and without their accents. Nested tables are keyed by language first."""

    source: str
    months: dict[str, dict[str, int]]
    short_months: dict[str, dict[str, int]]
    weekdays: list[str]
    duration_units: list[str]
    cardinals: dict[str, dict[str, int]]
    ordinals: dict[str, dict[str, int]]
    currency_codes: list[str]
    currency_symbols: dict[str, list[str]]
    currency_names: dict[str, str]
    countries: dict[str, str]
    calling_codes: dict[str, str]
    regions: dict[str, Habits]


@cache
def lexicon() -> Lexicon:
    return Lexicon(**json.loads(LEXICON_FILE.read_bytes()))


def spellings(word: str) -> set[str]:
    """The word in lower case as it is printed, typed without accents, or transliterated the German way."""
    word = word.lower()
    bare = "".join(c for c in unicodedata.normalize("NFD", word) if not unicodedata.combining(c))
    german = word.replace("ä", "ae").replace("ö", "oe").replace("ü", "ue")
    return {word, word.replace("ß", "ss"), bare.replace("ł", "l").replace("ß", "ss"), german.replace("ß", "ss")}


def vocabulary(words: str) -> frozenset[str]:
    return frozenset(words.split())
