"""Postal addresses, on one line and without their country."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from fieldwright import lang
from fieldwright.values.countries import is_country, without_country, without_country_code
from fieldwright.values.dates import inside_dates
from fieldwright.values.mention import Mention
from fieldwright.values.name_words import name_word
from fieldwright.values.postcodes import POSTCODE
from fieldwright.values.scan import WORD, Scan, traits

_CLOSING_STREET_WORDS = lang.words("closing_street")
_OPENING_STREET_WORDS = lang.words("opening_street")
_STREET_ENDING = re.compile(rf".{{3}}{lang.either('street_ending')}\Z")
_UNIT_WORDS = lang.words("address_unit")
_CONTACT_WORDS = lang.words("contact")
_SMALL_WORDS = lang.words("small_address_word")
_LONG_ABBREVIATIONS = ("str", "blvd", "avda", "pkwy", "bldg")
_TOKEN = re.compile(r"#?[^\W_][\w'’/°ºª-]*+(?:\.[^\W_][\w/-]*+)*+\.?|&")
_BULLET = re.compile(r" {1,2}[·•●▪] {1,2}| [-–] ")
_PART_GAP = re.compile(rf" ?, ?|,? ?\n| / |{_BULLET.pattern}")
_HOUSE_NUMBER = re.compile(r"(?<![\w/-])(?<!\d[.,])\d{1,5}[a-zA-Z]?(?:[-/]\d{1,4}[a-zA-Z]?)?(?![\w%]|[.:]\d|,\d\d\b)")
_LOWER_CASE_STREET = re.compile(
    r"(?<!\S)\d{1,5} (?:[a-z]+ ){1,2}(?:street|st|road|rd|avenue|ave|boulevard|blvd|lane)\b"
)
_MOST_TOKENS = 24
_MOST_PARTS = 6
_LONGEST_STREET = 5


class _Word(NamedTuple):
    key: str
    fits: bool
    is_number: bool
    is_street: bool
    ends_sentence: bool


class _Token(NamedTuple):
    start: int
    end: int
    word: _Word
    opens_part: bool
    is_postcode: bool


@lru_cache(maxsize=20_000)
def is_street_word(word: str) -> bool:
    return word in _CLOSING_STREET_WORDS or word in _OPENING_STREET_WORDS or _STREET_ENDING.search(word) is not None


def address_traits(text: str) -> tuple[str, ...]:
    """What makes a short string look like an address or a line of one, or unlike it."""
    words = WORD.findall(text.lower())
    if not words:
        return ()
    street = any(map(is_street_word, words))
    # "1200 Harbor Road" opens with a house number, "1200 Wien" with a postcode.
    postcodes = [code.start() for code in POSTCODE.finditer(text) if code.start() or not street]
    return traits(
        street_word=street,
        has_postcode=postcodes,
        house_number=_HOUSE_NUMBER.search(text, 0, postcodes[-1] if postcodes else len(text)),
        unit_word=not _UNIT_WORDS.isdisjoint(words),
        has_country=without_country(without_country_code(text)) != text.strip(" ,"),
        contact_word="@" in text or not _CONTACT_WORDS.isdisjoint(words),
    )


def join_address(lines: Sequence[str]) -> str:
    """One comma-joined line, without a closing country."""
    parts = (without_country_code(" ".join(line.split()).strip(" ,;·•●▪")) for line in lines)
    joined = ", ".join(part for part in parts if part)
    return without_country(joined) or joined


def find_addresses(scan: Scan) -> Iterator[Mention]:
    for run in _runs(scan):
        if len(run) > 1 and any(token.word.is_street or token.is_postcode for token in run):
            for first in _starts(run):
                yield from _addresses_from(scan, run, first)
    for street in _LOWER_CASE_STREET.finditer(scan.text):
        yield Mention(*street.span(), street[0], (*address_traits(street[0]), "lower_case"))


@lru_cache(maxsize=20_000)
def _word(token: str) -> _Word:
    key = token.lower().rstrip(".")
    is_street = is_street_word(key.partition(".")[0])
    is_known = key in _SMALL_WORDS or key in _UNIT_WORDS or key.partition(".")[0] in _OPENING_STREET_WORDS
    is_number = key.removeprefix("#").removeprefix("no.")[:1].isdigit()
    fits = not token.islower() or is_known or is_number or key[1:2] in ("'", "’")
    is_abbreviation = "." in key or len(key) <= (2 if is_number else 3) or key.endswith(_LONG_ABBREVIATIONS)
    is_foreign = key in _CONTACT_WORDS or (name_word(token).is_form and len(key) > 2)
    return _Word(key, fits and not is_foreign, is_number, is_street, token.endswith(".") and not is_abbreviation)


def _runs(scan: Scan) -> Iterator[list[_Token]]:
    """Series of capitalised words, numbers and street words that nothing but commas and dashes part."""
    in_date = scan.shared(inside_dates)
    postcode_ends = {code.end() for code in POSTCODE.finditer(scan.text)}
    run: list[_Token] = []
    for match in _TOKEN.finditer(scan.text):
        word, start = _word(match[0]), match.start()
        fits = word.fits and not in_date[start]
        gap = scan.text[run[-1].end : start] if run else ""
        if run and not (fits and _continues(scan, run[-1], gap)):
            yield run
            run = []
        if fits:
            end = match.end() - word.ends_sentence
            run.append(_Token(start, end, word, not run or gap != " ", end in postcode_ends))
    yield run


def _continues(scan: Scan, last: _Token, gap: str) -> bool:
    return gap == " " or (_PART_GAP.fullmatch(gap) is not None and ("\n" not in gap or scan.wraps_at(last.end)))


def _starts(run: Sequence[_Token]) -> list[int]:
    """Where an address may open: at a unit, around a street word, or at the part before a postcode."""
    starts = set()
    part = previous_part = 0
    for index, token in enumerate(run):
        if token.opens_part:
            part, previous_part = index, part
        if token.word.is_street:
            starts.update(_street_starts(run, index, part))
        elif token.word.key in _UNIT_WORDS or token.word.key.partition(".")[0] in ("no", "po", "p"):
            starts.add(index)
        elif token.is_postcode and part and not run[part - 1].is_postcode:
            starts.add(previous_part)
    return sorted(starts)


def _street_starts(run: Sequence[_Token], street: int, part: int) -> list[int]:
    nearby = range(max(part - 1, street - _LONGEST_STREET, 0), street)
    numbers = [index for index in nearby if run[index].word.is_number]
    key = run[street].word.key
    if numbers and (numbers[-1] >= part or part == street):
        starts = numbers[-2:]
    elif key in _CLOSING_STREET_WORDS and key not in _OPENING_STREET_WORDS:
        starts = [street - 1] if street > part else []
    else:
        starts = [street]
    return [*starts, part] if street - part <= _LONGEST_STREET else starts


def _addresses_from(scan: Scan, run: Sequence[_Token], first: int) -> Iterator[Mention]:
    has_street = has_postcode = has_number = False
    commas = 0
    for last in range(first, min(len(run), first + _MOST_TOKENS)):
        token, following = run[last], run[last + 1] if last + 1 < len(run) else None
        commas += token.opens_part and last > first
        if commas == _MOST_PARTS or (has_postcode and token.opens_part and _opens_country(scan, run, last)):
            return
        has_street = has_street or token.word.is_street
        has_postcode = has_postcode or (token.is_postcode and has_number)
        has_number = has_number or token.word.is_number
        is_complete = last > first and has_number and (has_street or has_postcode)
        if is_complete and _may_close(token, following):
            start = run[first].start
            value = join_address(_BULLET.split(scan.unmasked[start : token.end]))
            is_cut = following is not None and not _opens_country(scan, run, last + 1)
            yield Mention(start, token.end, value, address_traits(value) + traits(cut_before=first, cut_after=is_cut))


def _opens_country(scan: Scan, run: Sequence[_Token], index: int) -> bool:
    rest = range(index + 1, min(len(run), index + _LONGEST_STREET))
    next_part = next((later for later in rest if run[later].opens_part), rest.stop)
    return is_country(scan.text[run[index].start : run[next_part - 1].end])


def _may_close(token: _Token, following: _Token | None) -> bool:
    if token.word.key in _SMALL_WORDS and len(token.word.key) > 2:
        return False
    if following is None or following.opens_part:
        return True
    # A sentence in capitals runs on with no comma after a street, or after a postcode that follows its town.
    closes_street = token.word.key in _CLOSING_STREET_WORDS and not following.word.is_number
    closes_town = token.is_postcode and not token.opens_part
    next_word = following.word.key
    return closes_street or closes_town or next_word in _SMALL_WORDS or name_word(next_word).is_function_word
