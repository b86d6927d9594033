"""Find or parse a value of any kind."""

import re
from collections.abc import Callable, Iterable
from functools import lru_cache

from fieldwright.values.addresses import address_traits, find_addresses, join_address
from fieldwright.values.currencies import find_currencies, parse_currency
from fieldwright.values.dates import find_dates
from fieldwright.values.datetimes import find_datetimes
from fieldwright.values.durations import find_durations
from fieldwright.values.emails import find_emails
from fieldwright.values.ibans import find_ibans
from fieldwright.values.identifiers import find_identifiers
from fieldwright.values.lexicon import lexicon, vocabulary
from fieldwright.values.mention import Conventions, Kind, Mention
from fieldwright.values.names import find_names, name_traits
from fieldwright.values.numbers import find_amounts, find_integers, find_numbers
from fieldwright.values.phones import find_phones
from fieldwright.values.scan import Scan
from fieldwright.values.tax_ids import find_tax_ids
from fieldwright.values.times import find_times
from fieldwright.values.urls import find_urls

_FINDERS: dict[Kind, Callable[[Scan], Iterable[Mention]]] = {
    "name": find_names,
    "address": find_addresses,
    "identifier": find_identifiers,
    "number": find_numbers,
    "integer": find_integers,
    "amount": find_amounts,
    "currency": find_currencies,
    "date": find_dates,
    "time": find_times,
    "datetime": find_datetimes,
    "duration": find_durations,
    "email": find_emails,
    "phone": find_phones,
    "url": find_urls,
    "iban": find_ibans,
    "tax_id": find_tax_ids,
}
# What may stand beside a value in a string that is still that one value.
_COMPANIONS: dict[Kind, tuple[Kind, ...]] = {
    "number": ("currency",),
    "integer": ("currency",),
    "amount": ("currency",),
    "date": ("datetime", "time"),
    "time": ("datetime",),
}
_FILLERS = vocabulary("x r the le am den el il dnia roku mailto tel")
_LEFTOVER = re.compile(r"[^\s.,;:#%+*'\"“”<>()\[\]]+")
_FIXED_SPACE = re.compile("[\xa0\u2007\u2009\u202f]")
_LONGEST_VALUE = 2_000
_SHORT_TEXT = 200


def find(kind: Kind, text: str, conventions: Conventions) -> list[Mention]:
    """Every plausible value of a kind, in reading order. Free text has no finder."""
    if kind == "text":
        return []
    scan = Scan(text, conventions) if len(text) < _SHORT_TEXT else _recent_scan(text, conventions)
    return _sorted(scan.mentions(_FINDERS[kind]))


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
    readings = (mention for mention in scan.mentions(_FINDERS[kind]) if "percent_as_fraction" not in mention.traits)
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
        [mention, *(found for other in _COMPANIONS.get(kind, ()) for found in scan.mentions(_FINDERS[other]))]
    )
    rest = "".join(" " if taken else char for char, taken in zip(scan.lower, covered, strict=False))
    weekdays = lexicon().weekdays if kind in ("date", "datetime") else ()
    return all(word in _FILLERS or word in weekdays for word in _LEFTOVER.findall(rest))
