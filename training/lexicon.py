"""Write the words and regional habits that the finders take from CLDR: `python -m training.lexicon`.

Loading eight locales through Babel takes longer than reading a document, so the package ships this extract.
"""

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from datetime import date
from typing import Any

import phonenumbers
from babel import Locale, UnknownLocaleError, localedata
from babel.core import get_global
from babel.numbers import get_decimal_symbol, get_territory_currencies
from babel.units import format_unit
from unicode_rbnf import FormatPurpose, RbnfEngine

from fieldwright.lang import LANGUAGES
from fieldwright.values.lexicon import LEXICON_FILE, spellings

LOCALES = [Locale(language) for language in LANGUAGES]
OLDEST_CURRENCY = date(2010, 1, 1)
UNITS = ("second", "minute", "hour", "day", "week", "month", "quarter", "year")


def regions() -> Iterator[tuple[str, Locale]]:
    """Each country with the locale most used in it."""
    for region in sorted(phonenumbers.SUPPORTED_REGIONS):
        try:
            yield region, Locale.parse(f"und_{region}")
        except UnknownLocaleError:
            yield region, Locale("en", "001")


def months(locale: Locale, width: str) -> dict[str, int]:
    return {
        spelling: number
        for context in ("format", "stand-alone")
        for number, name in locale.months[context][width].items()
        for spelling in spellings(name.rstrip("."))
    }


def weekdays() -> list[str]:
    names = (
        name
        for locale in LOCALES
        for width in ("wide", "abbreviated")
        for name in locale.days["format"][width].values()
    )
    return sorted({spelling for name in names for spelling in spellings(name.rstrip("."))})


def duration_units(locale: Locale, length: str) -> list[str]:
    phrases = (format_unit(n, f"duration-{unit}", length, locale=locale) for unit in UNITS for n in (1, 2, 5, 1.5))
    words = (re.sub(r"[\d.,\s]", "", phrase) for phrase in phrases)
    return sorted({spelling for word in words if word.isalpha() for spelling in spellings(word)})


def spelled(engine: RbnfEngine, number: int, purpose: FormatPurpose) -> list[list[str]]:
    """Every gender and case of a number, as lists of words."""
    try:
        forms = engine.format_number(number, purpose).text_by_ruleset.values()
    except ValueError:  # CLDR has no Polish ordinals.
        return []
    return [re.split(r"[\s-]+", form.replace("\xad", "")) for form in forms]


def numerals(language: str, purpose: FormatPurpose, numbers: list[int]) -> dict[str, int]:
    engine = RbnfEngine.for_language(language)
    words: dict[str, int] = {}
    for number in numbers:
        for form in spelled(engine, number, purpose):
            if len(form) == 1:
                words = dict.fromkeys(spellings(form[0]), number) | words
    return words


def cardinals(language: str) -> dict[str, int]:
    """The words that numbers are built from. Compounds past 900 are left for the finder to take apart."""
    engine = RbnfEngine.for_language(language)
    words = numerals(language, FormatPurpose.CARDINAL, [*range(101), *range(200, 1000, 100)])
    for scale in (100, 10**3, 10**6, 10**9):
        for times in (1, 2, 5):
            for *count, word in spelled(engine, times * scale, FormatPurpose.CARDINAL):
                if count or (times == 1 and not word.startswith("ein")):
                    words = dict.fromkeys(spellings(word), scale) | words
    return words


def currency_codes() -> list[str]:
    today = date(2100, 1, 1)
    return sorted(
        {code for region, _ in regions() for code in get_territory_currencies(region, OLDEST_CURRENCY, today)}
    )


def currency_symbols(codes: list[str]) -> dict[str, list[str]]:
    """Each symbol with the currencies it stands for at home or in one of the eight languages."""
    meanings = defaultdict(set)
    for identifier in localedata.locale_identifiers():
        locale = Locale.parse(identifier)
        if locale.territory:
            for code in get_territory_currencies(locale.territory):
                meanings[locale.currency_symbols.get(code, code)].add(code)
    for locale in LOCALES:
        for code in codes:
            meanings[locale.currency_symbols.get(code, code)].add(code)
    symbols = defaultdict(set)
    for symbol, meant in meanings.items():
        if symbol not in codes and re.fullmatch(r"[^\s\u200e\u200f\u200b]+", symbol):
            symbols[symbol.rstrip(".").lower()] |= meant
    return {symbol: sorted(meant) for symbol, meant in symbols.items()}


def currency_names(codes: list[str]) -> dict[str, str]:
    names = {}
    for locale in reversed(LOCALES):
        for code in codes:
            plurals = locale._data["currency_names_plural"].get(code, {}).values()
            for name in (locale.currencies.get(code, ""), *plurals):
                if name and "(" not in name and name != code:
                    names.update(dict.fromkeys(spellings(" ".join(re.findall(r"\w+", name))), code))
    return names


def countries() -> dict[str, str]:
    return {
        spelling: region
        for region, home in regions()
        for locale in (*LOCALES, *([home] if home.script in (None, "Latn") else []))
        if (name := locale.territories.get(region))
        for spelling in spellings(name)
    }


def habits(region: str, locale: Locale) -> dict[str, Any]:
    order = re.sub("[^dMy]", "", locale.date_formats["short"].pattern)
    return {
        "currency": next(iter(get_territory_currencies(region)), None),
        "decimal": "," if get_decimal_symbol(locale) == "," else ".",
        "day_first": {"d": True, "M": False}.get(order[0]),
    }


def build() -> dict[str, Any]:
    codes = currency_codes()
    return {
        "source": f"Unicode CLDR {get_global('cldr')['version']} (Unicode License v3) and libphonenumber (Apache 2.0)",
        "months": {locale.language: months(locale, "wide") for locale in LOCALES},
        "short_months": {locale.language: months(locale, "abbreviated") for locale in LOCALES},
        "weekdays": weekdays(),
        "duration_units": sorted({word for locale in LOCALES for word in duration_units(locale, "long")}),
        "cardinals": {language: cardinals(language) for language in LANGUAGES},
        "ordinals": {
            language: numerals(language, FormatPurpose.ORDINAL, [*range(1, 32), *range(40, 101, 10)])
            for language in LANGUAGES
        },
        "currency_codes": codes,
        "currency_symbols": currency_symbols(codes),
        "currency_names": currency_names(codes),
        "countries": countries(),
        "calling_codes": {str(code): found[0] for code, found in phonenumbers.COUNTRY_CODE_TO_REGION_CODE.items()},
        "regions": {region: habits(region, locale) for region, locale in regions()},
    }


if __name__ == "__main__":
    lines = (
        f"{json.dumps(key)}: {json.dumps(value, ensure_ascii=False, sort_keys=True)}" for key, value in build().items()
    )
    LEXICON_FILE.write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")
