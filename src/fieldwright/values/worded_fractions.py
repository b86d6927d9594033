"""English phrases such as "half a million", whose whole numbers would mislead on their own."""

import re
from collections.abc import Iterator

from fieldwright import lang
from fieldwright.values.mention import Mention
from fieldwright.values.number_words import cardinals
from fieldwright.values.scan import Scan

_ENGLISH = cardinals("en")
_SCALE = f"(?P<scale>{'|'.join(word for word, value in _ENGLISH.items() if value >= 1000)})"
_DIGIT = f"(?:{'|'.join(word for word, value in _ENGLISH.items() if value < 10)})"
_DECIMALS = rf"{lang.either('decimal_point')}(?P<digits>(?: {_DIGIT}\b){{1,6}})"
_FRACTION = re.compile(rf" (?:{lang.either('and_a_half')}|{_DECIMALS})(?: {_SCALE})?\b")
_SCALE_WORD = re.compile(_SCALE)
_HALF_OF = re.compile(rf"\b{lang.either('half_of')} \Z")


def with_fractions(scan: Scan, numbers: list[Mention]) -> Iterator[Mention]:
    """The numbers in words, each with any fraction that goes with it."""
    done = 0
    for number in numbers:
        if number.start >= done:
            whole = _extended(scan, number)
            done = whole.end
            yield whole


def _extended(scan: Scan, number: Mention) -> Mention:
    if scan.after(_SCALE_WORD, number.start) and (half := scan.before(_HALF_OF, number.start)):
        return number._replace(start=half.start(), value=int(number.value) / 2)
    if int(number.value) < 1000 and "ordinal" not in number.traits and (fraction := scan.after(_FRACTION, number.end)):
        digits = "".join(str(_ENGLISH[word]) for word in (fraction["digits"] or "").split()) or "5"
        value = float(f"{number.value}.{digits}") * _ENGLISH.get(fraction["scale"], 1)
        return number._replace(end=fraction.end(), value=round(value, 6))
    return number
