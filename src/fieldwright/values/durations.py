"""Lengths of time, kept as written."""

import re
from collections.abc import Iterator
from functools import cache

from fieldwright import lang
from fieldwright.values.lexicon import lexicon
from fieldwright.values.mention import Mention
from fieldwright.values.number_words import find_number_words
from fieldwright.values.scan import WRAP, Scan, traits

_QUALIFIER = lang.either("before_duration_unit")
_LINK = re.compile(rf"(?:-|{WRAP})?(?:\(\d{{1,4}}\)(?:-|{WRAP})?)?(?:{_QUALIFIER}{WRAP})?\Z")
_DIGITS = re.compile(r"(?<![\w.,:/])(?:\d{1,4}(?:[.,]\d\d?)?\+?(?: \([a-zà-ž -]{3,30}\))?|\(\d{1,4}\))\Z")
_ARTICLE = re.compile(rf"\b{lang.either('one_unit')}\Z")
_LOWER_BOUND = re.compile(rf"(?<![\w.,])\d{{1,3}}(?: ?[-–] ?| {lang.either('or', 'up_to')} )\Z")
_QUALIFIER_AFTER = re.compile(rf" {lang.either('after_duration_unit')}\b")
_ANNIVERSARY = re.compile(lang.either("anniversary"))
_ORDINAL = re.compile(rf"\b(\w+)(?: \(\w{{1,4}}\))?{WRAP}\Z")
_AND = re.compile(rf",?{WRAP}(?:{lang.either('and')}{WRAP})?")


def find_durations(scan: Scan) -> list[Mention]:
    simple = list(_simple(scan))
    starting = {duration.start: duration for duration in simple}
    compound = [
        _mention(scan, first.start, second.end, ("compound",))
        for first in simple
        if (link := scan.after(_AND, first.end)) and (second := starting.get(link.end()))
    ]
    return [*simple, *compound, *_anniversaries(scan)]


@cache
def _units() -> frozenset[str]:
    return lang.words("duration_unit").union(lexicon().duration_units)


def _mention(scan: Scan, start: int, end: int, noticed: tuple[str, ...]) -> Mention:
    return Mention(start, end, scan.written(start, end), noticed)


def _anniversaries(scan: Scan) -> Iterator[Mention]:
    """Contracts end "on the second anniversary" of their date."""
    for word in _ANNIVERSARY.finditer(scan.lower):
        count = scan.before(_ORDINAL, word.start())
        if count and (count[1][0].isdigit() or count[1] in lexicon().ordinals["en"]):
            yield _mention(scan, count.start(), word.end(), ("anniversary",))


def _simple(scan: Scan) -> Iterator[Mention]:
    words = {number.end: number for number in scan.mentions(find_number_words) if "ordinal" not in number.traits}
    for unit in scan.words_in(_units()):
        link = scan.before(_LINK, unit.start(), 32)
        qualifier = scan.after(_QUALIFIER_AFTER, unit.end())
        end = (qualifier or unit).end()
        if not link:
            continue
        if number := words.get(link.start()):
            yield _mention(scan, number.start, end, traits(in_words=True, restated="(" in link[0]))
        elif digits := scan.before(_DIGITS, link.start(), 40):
            yield _mention(scan, digits.start(), end, traits(restated="(" in digits[0]))
            if bound := scan.before(_LOWER_BOUND, digits.start()):
                yield _mention(scan, bound.start(), end, ("range",))
        elif "(" in link[0]:
            yield _mention(scan, link.start() + link[0].index("("), end, ())
        elif link[0] and (article := scan.before(_ARTICLE, link.start(), 8)):
            yield _mention(scan, article.start(), end, ("article",))
