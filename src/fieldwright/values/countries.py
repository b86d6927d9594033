"""The country in an address."""

import re

from fieldwright.values.lexicon import lexicon, vocabulary
from fieldwright.values.postcodes import POSTCODE

_INFORMAL = vocabulary("usa us uk uae england scotland wales holland") | {
    "united states of america",
    "the netherlands",
    "great britain",
    "czech republic",
}
# Also the state or city that closes many addresses.
_NOT_ONLY_COUNTRIES = vocabulary("georgia jersey luxembourg luxemburg monaco méxico panamá singapore")
_PART_OF_A_NAME_AFTER = vocabulary("new de of")
_LAST_PART = re.compile(r"(?:^|, ?| [-–·•] )([^,\d–·•]+)\Z")
_CODE_BEFORE_POSTCODE = re.compile(r"([A-Z]{2}) (\d{4,5}(?: [A-Z]{2})? [^\W\d][^\WA-Z\d].*)")
_LONGEST_NAME = 40
_MOST_WORDS = 4


def is_country(text: str) -> bool:
    name = text.lower().replace(".", "").strip()
    return name in _INFORMAL or name in lexicon().countries


def without_country_code(line: str) -> str:
    """`DE 12345 Stadt` without its code. A state comes after its town, so `DE 19801` keeps it."""
    coded = _CODE_BEFORE_POSTCODE.fullmatch(line)
    return coded[2] if coded and coded[1] in lexicon().regions and not is_country(coded[2].partition(" ")[2]) else line


def without_country(address: str) -> str:
    address = address.strip(" ,")
    last = _LAST_PART.search(address, max(0, len(address) - _LONGEST_NAME))
    if last and is_country(last[1]):
        rest = address[: last.start()].rstrip(" ,")
        return rest if _closes_address(last[1], rest) else address
    words = address.rsplit(" ", _MOST_WORDS)
    for size in range(len(words) - 1, 0, -1):
        rest, name = " ".join(words[:-size]), " ".join(words[-size:])
        follows_town = words[-size - 1].lower() not in _PART_OF_A_NAME_AFTER and POSTCODE.search(rest[-_LONGEST_NAME:])
        if is_country(name) and follows_town and name.lower() not in _NOT_ONLY_COUNTRIES:
            return rest.rstrip(" ,-–")
    return address


def _closes_address(country: str, rest: str) -> bool:
    """A name that is also a town or state is the country only when it is said a second time."""
    return country.lower() not in _NOT_ONLY_COUNTRIES or country.lower() in rest.lower()
