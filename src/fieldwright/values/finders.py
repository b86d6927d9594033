"""Find or parse a value of any kind."""

import re
from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache

from fieldwright import lang
from fieldwright.values.addresses import address_traits, join_address
from fieldwright.values.conventions import conventions_of
from fieldwright.values.currencies import parse_currency
from fieldwright.values.kinds import KINDS
from fieldwright.values.lexicon import lexicon
from fieldwright.values.mention import Conventions, Kind, Mention
from fieldwright.values.messages import days_of_writing
from fieldwright.values.names import name_traits
from fieldwright.values.scan import Scan

_FILLERS = lang.words("filler")
_LEFTOVER = re.compile(r"[^\s.,;:#%+*'\"“”<>()\[\]]+")
_FIXED_SPACE = re.compile("[\xa0\u2007\u2009\u202f]")
_LONGEST_VALUE = 2_000
_SHORT_TEXT, _OPENING = 200, 3_000


def settle(text: str, locale: str | None = None) -> Conventions:
    """How the document writes numbers and dates, and when it was written."""
    conventions = conventions_of(text, locale)
    return replace(conventions, today=days_of_writing(Scan(text[:_OPENING], conventions))[0][1])


def find(kind: Kind, text: str, conventions: Conventions) -> list[Mention]:
    """Every plausible value of a kind, in reading order. Free text has no finder."""
    if kind == "text":
        return []
    scan = Scan(text, conventions) if len(text) < _SHORT_TEXT else _recent_scan(text, conventions)
    return _sorted(scan.mentions(KINDS[kind].find))


def parse(kind: Kind, text: str, conventions: Conventions) -> Mention | None:
    """The whole string as one value, if it is one."""
    written = " ".join(text.split())
    if not written:
        return None
    whole = Mention(len(text) - len(text.lstrip()), len(text.rstrip()), written)
    if kind == "text":
        return whole
    if len(text) > _LONGEST_VALUE:
        return None
    if kind in ("name", "address"):
        if not any(map(str.isalpha, written)):
            return None
        if kind == "name":
            return whole._replace(traits=name_traits(written))
        return whole._replace(value=join_address(text.splitlines()), traits=address_traits(written))
    # Text from a model or a form has not been through a Document, and keeps its fixed spaces.
    scan = Scan(_FIXED_SPACE.sub(" ", text), conventions)
    if kind == "currency" and (currency := parse_currency(scan)):
        return currency
    readings = (mention for mention in scan.mentions(KINDS[kind].find) if "percent_as_fraction" not in mention.traits)
    longest = max(readings, key=lambda mention: mention.end - mention.start, default=None)
    return longest if longest and _stands_alone(kind, longest, scan) else None


@lru_cache(maxsize=2)
def _recent_scan(text: str, conventions: Conventions) -> Scan:
    """Callers ask for one kind after another in the same document."""
    return Scan(text, conventions)


def _sorted(mentions: Iterable[Mention]) -> list[Mention]:
    distinct = {mention[:3]: mention for mention in mentions}
    return sorted(distinct.values(), key=lambda mention: (mention.start, -mention.end))


def _stands_alone(kind: Kind, mention: Mention, scan: Scan) -> bool:
    if not _LEFTOVER.search(scan.text[: mention.start] + scan.text[mention.end :]):
        return True
    covered = scan.coverage(
        [mention, *(found for other in KINDS[kind].companions for found in scan.mentions(KINDS[other].find))]
    )
    rest = "".join(" " if taken else char for char, taken in zip(scan.lower, covered, strict=False))
    weekdays = lexicon().weekdays if kind in ("date", "datetime") else ()
    return all(word in _FILLERS or word in weekdays for word in _LEFTOVER.findall(rest))
