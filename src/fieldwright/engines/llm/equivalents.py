"""Where a text states a value in another form: `+44 20…` as `020…`, `Germany` as `Deutschland`, 0 as `free`."""

from __future__ import annotations

import re
from collections.abc import Iterator

from fieldwright import lang
from fieldwright.documents import Span
from fieldwright.values import Conventions, find, parse
from fieldwright.values.lexicon import lexicon

_WEB_ADDRESS = re.compile(r"https?://(?:www\.)?(\w[^\s.]*\.\S+?)/?", re.IGNORECASE)
_SHORT_COUNTRIES = {"usa": "US", "u.s.a.": "US", "united states of america": "US", "uk": "GB", "great britain": "GB"}
_NOTHING = re.compile(r"(?<=: |  |.\t)(?:free|nil|none|waived|no charge|[-–—])(?=\Z|\n|  |\t)", re.IGNORECASE)
_SCALES = {
    scale: re.compile(rf"\bin {lang.either(f'unit_of_figures.{scale:.0f}')}\b|{signs}", re.IGNORECASE)
    for scale, signs in (
        (1e3, r"(?<!\d)[$£€'’]000\b|\b[Tk](?:EUR\b|€)"),
        (1e6, r"[$£€] ?(?:m|million)\b"),
        (1e9, r"[$£€] ?(?:bn|billion)\b"),
    )
} | {1e-2: re.compile(r"\d ?(?:¢|p\b|cents?\b|pence\b)")}


def other_names(value: str) -> list[str]:
    """Other ways to write a web address, a country or a name with its umlauts spelt out."""
    if address := _WEB_ADDRESS.fullmatch(value):
        return [address[1]]
    countries = lexicon().countries | _SHORT_COUNTRIES
    code = countries.get(value.lower(), value)
    names = [name for name, each in countries.items() if each == code]
    with_umlauts = re.sub("(?<=[aou])e", "", value, flags=re.IGNORECASE)
    return names if with_umlauts == value else [*names, with_umlauts]


def same_phone(value: str, text: str, conventions: Conventions) -> Iterator[Span]:
    """The number with or without its country's code and the zero that stands for it."""
    if parse("phone", value, conventions):
        from phonenumbers import MatchType, is_number_match

        for phone in find("phone", text, conventions):
            if is_number_match(value, str(phone.value)) in (MatchType.NSN_MATCH, MatchType.EXACT_MATCH):
                yield Span(phone.start, phone.end)


def shared_symbols(code: str, text: str, conventions: Conventions) -> list[Span]:
    """Symbols such as `$` that may mean this currency, if the text names none outright."""
    mentions = find("currency", text, conventions)
    if not all("shared" in mention.traits for mention in mentions):
        return []
    symbols = {text[mention.start : mention.end] for mention in mentions}
    meant = {symbol for symbol in symbols if _may_mean(symbol, code, conventions)}
    return [Span(mention.start, mention.end) for mention in mentions if text[mention.start : mention.end] in meant]


def _may_mean(symbol: str, code: str, conventions: Conventions) -> bool:
    """A shared symbol takes the meaning of a code in the same text, if it has that meaning."""
    mentions = find("currency", f"{code}; {symbol} 1.00", conventions)
    return any(mention.start and mention.value == code for mention in mentions)


def words_for_zero(text: str) -> list[Span]:
    return [Span(*word.span()) for word in _NOTHING.finditer(text)]


def scales(text: str) -> list[float]:
    """The units in which the text says that figures are given, such as 1000 for "in thousands"."""
    return [scale for scale, wording in _SCALES.items() if wording.search(text)]
