"""The ways a number is marked as negative."""

import re
from typing import NamedTuple

from fieldwright.values.lexicon import vocabulary
from fieldwright.values.scan import Scan

_MINUS = re.compile(
    r"(?:(?<![\w.,%)/+-])[-−–]|−|(?:(?<=\S  )|(?<=\S   )|(?<=    )|(?<=[\t|:=])|(?<=[|:=] ))[-−] |\bminus )\Z"
)
_OPEN_RANGE = re.compile(r"[\dk%] [-–]\Z")
_MINUS_AFTER = re.compile(r"[-−](?![\w-]| \S?\d)| ?cr\b(?!\w|\.? ?\d)")
_CLOSING = re.compile(r" ?\)")
_OPENING = re.compile(r"\( ?\Z")
_CELL_END = re.compile(r" ?(?:[\r\n\t\f|]|\Z)|  ")
_WORD_BEFORE = re.compile(r"([^\W\d_]+)\s\Z")
_RESTATED_AFTER = vocabulary("dollars dollar euros euro pounds francs cents only hundred thousand million")


class Extent(NamedTuple):
    """Where a number lies, and how far it reaches with the currency beside it."""

    start: int
    end: int
    outer_start: int
    outer_end: int


class Signed(NamedTuple):
    start: int
    end: int
    sign: int
    traits: tuple[str, ...] = ()


def read_sign(scan: Scan, extent: Extent, *, has_decimals: bool, is_money: bool) -> list[Signed]:
    """One reading, or two where brackets may be an accountant's minus or a writer's aside."""
    start, end, outer_start, outer_end = extent
    if scan.char(start - 1) in "-−–" and outer_start < start - 1:
        return [Signed(start - 1, end, -1, ("negative",))]
    if (minus := scan.before(_MINUS, outer_start, 6)) and (
        has_decimals or not scan.before(_OPEN_RANGE, outer_start, 3)
    ):
        return [Signed(minus.start(), end, -1, ("negative",))]
    if has_decimals or is_money:
        if minus := scan.after(_MINUS_AFTER, end) or scan.after(_MINUS_AFTER, outer_end):
            return [Signed(start, minus.end(), -1, ("negative", "sign_after"))]
        for left, right in ((start, end), (outer_start, outer_end)):
            if (closing := scan.after(_CLOSING, right)) and (opening := scan.before(_OPENING, left, 2)):
                return _bracketed(scan, extent, opening.start(), closing.end(), has_decimals)
    return [Signed(start, end, 1)]


def _bracketed(scan: Scan, extent: Extent, opening: int, closing: int, has_decimals: bool) -> list[Signed]:
    negative = Signed(opening, closing, -1, ("negative", "bracketed"))
    aside = Signed(extent.start, extent.end, 1, ("bracketed",))
    word = scan.before(_WORD_BEFORE, opening)
    if word and word[1] in _RESTATED_AFTER:
        return [aside]
    if not word or (has_decimals and scan.after(_CELL_END, closing)):
        return [negative]
    return [negative, aside]
