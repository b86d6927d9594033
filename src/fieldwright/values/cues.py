"""Guess a document's language and country from its words."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cache
from itertools import pairwise

from fieldwright import lang
from fieldwright.values.lexicon import lexicon, vocabulary
from fieldwright.values.postcodes import NATIONAL_POSTCODES
from fieldwright.values.scan import WORD

_SAMPLE = 20_000
_WEB_ADDRESS = re.compile(r"(?<![!-~])[!-~]*?(?:@|www\.|://)[!-~]*")
_COMMON_WORDS = {language: lang.words("common", language=language) for language in lang.LANGUAGES}
_NATIONAL_MARKS = {
    "GB": re.compile("£"),
    "IN": re.compile("₹"),
    "BR": re.compile(r"R\$"),
    "DK": re.compile(r" [AIK]/S\b"),
    "NO": re.compile(r" AS\b(?<=[a-zæøå] AS)| ASA\b"),
    "SE": re.compile(r" AB\b(?<=[a-zåäö] AB)(?!,? +(?:T\d|Canada))"),
    "JP": re.compile("[ぁ-ヺ円]|株式会社"),
    "CN": re.compile("人民币|有限公司|发票"),
}
_NOT_ONLY_COUNTRIES = lang.words("not_only_country")
# The dollar and the euro are used too widely to name a country.
_NATIONAL_CURRENCIES = vocabulary("gbp chf pln inr aud cad nzd sgd myr brl mxn sek nok dkk zar hkd")
_DOMAIN = re.compile(r"(?:@|www\.)[a-z0-9.-]{1,60}\.([a-z]{2})\b(?!\.?[a-z])")
_VANITY_DOMAINS = vocabulary("io co ai me tv ly cc fm to so sh gg")
_CALLING_CODE = re.compile(r"\+(?<![\w+]\+)(\d{1,3})[ (.-][\d ().-]{7}")
_PREFIXED_NUMBER = re.compile(r"\b([A-Z]{2})(?:U?\d{8}|\d\d [A-Z\d]{4} \d{4})")


def guess_language(text: str) -> str | None:
    words = Counter(WORD.findall(_WEB_ADDRESS.sub("", text[:_SAMPLE].lower())))
    votes = Counter(
        {language: sum(min(words[word], 3) for word in common) for language, common in _COMMON_WORDS.items()}
    )
    return winner(votes)


def region_cues(text: str) -> tuple[str, ...]:
    regions = lexicon().regions
    return tuple(sorted(region for region in _region_cues(text[:_SAMPLE]) if region in regions))


def winner(votes: Counter[str]) -> str | None:
    ranked = (+votes).most_common(2)
    tied = len(ranked) == 2 and ranked[0][1] == ranked[1][1]
    return ranked[0][0] if ranked and not tied else None


def _region_cues(text: str) -> Iterator[str]:
    lower = text.lower()
    words = WORD.findall(lower)
    terms = {*words, *map(" ".join, pairwise(words))}
    national = _national_terms()
    yield from (national[term] for term in terms & national.keys())
    yield from {
        "GB" if domain == "uk" else domain.upper() for domain in _DOMAIN.findall(lower) if domain not in _VANITY_DOMAINS
    }
    yield from {lexicon().calling_codes.get(code, "") for code in _CALLING_CODE.findall(text) if code != "1"}
    yield from set(_PREFIXED_NUMBER.findall(text))
    yield from (region for region, postcode in NATIONAL_POSTCODES.items() if postcode.search(text))
    yield from (region for region, mark in _NATIONAL_MARKS.items() if mark.search(text))


@cache
def _national_terms() -> dict[str, str]:
    terms = {name: region for name, region in lexicon().countries.items() if name not in _NOT_ONLY_COUNTRIES}
    terms |= lang.meanings("region")
    return terms | {code: code[:2].upper() for code in _NATIONAL_CURRENCIES}
