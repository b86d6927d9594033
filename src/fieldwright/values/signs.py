"""The ways a number is marked as negative."""

import re
from typing import NamedTuple

from fieldwright import lang
from fieldwright.values.digits import Figure
from fieldwright.values.scan import Scan
from fieldwright.values.surroundings import Extent

_MINUS = re.compile(r"(?:(?<![\w.,%)/+€£$-])[-–]|−)\Z")
_MINUS_WORD = re.compile(rf"\b{lang.either('minus')} \Z")
_NO_SIGN_AFTER = re.compile(rf"\b{lang.either('not_before_minus')}[ /-]\Z")
_SPACED_MINUS = re.compile(r"(?:\S {2,}|\t|[|:=] )([-−] )\Z")
_OPEN_RANGE = re.compile(r"[\dk%] [-–]\Z")
_MINUS_AFTER = re.compile(r"[-−](?![\w-]| ?[$€£¥₹]? ?\d)| ?cr\b(?!\.? ?\d)")
_LINE_START = re.compile(r"(?:\A|\n) *\Z")
_CLOSING = re.compile(r" ?\)")
_OPENING = re.compile(r"\( ?\Z")
_CELL_END = re.compile(r" ?(?:[\n\t\f|]|\Z)|  ")
_WORD_BEFORE = re.compile(r"([^\W\d_]+)\s\Z")
_RESTATED_AFTER = lang.words("restated_after")


class Signed(NamedTuple):
    start: int
    end: int
    sign: int
    traits: tuple[str, ...] = ()


def read_sign(scan: Scan, extent: Extent, figure: Figure) -> list[Signed]:
    """One reading, or two where a dash may be a bullet or brackets an aside."""
    start, end, outer_start, outer_end, currency = extent
    is_money = bool(currency or figure.decimals or figure.grouped)
    if outer_start < start - 1 and scan.char(start - 1) in "-−–":
        return [Signed(start - 1, end, -1, ("negative",))]
    if (word := minus_word(scan, outer_start)) is not None:
        return [Signed(word, end, -1, ("negative",))]
    if minus := scan.before(_MINUS, outer_start, 6):
        return _dashed(scan, extent, minus.start(), is_money)
    if not is_money:
        return [Signed(start, end, 1)]
    if scan.char(outer_start - 2) in "-−" and (minus := scan.before(_SPACED_MINUS, outer_start, 120)):
        return [Signed(minus.start(1), end, -1, ("negative",))]
    if minus := scan.after(_MINUS_AFTER, end) or scan.after(_MINUS_AFTER, outer_end):
        return [Signed(start, minus.end(), -1, ("negative", "sign_after"))]
    for left, right in ((start, end), (outer_start, outer_end)):
        if (closing := scan.after(_CLOSING, right)) and (opening := scan.before(_OPENING, left, 2)):
            return _bracketed(scan, extent, Signed(opening.start(), closing.end(), -1), figure)
    return [Signed(start, end, 1)]


def minus_word(scan: Scan, start: int) -> int | None:
    """Where a word for the sign starts, if one stands before the number. A test's result "Negative" is none."""
    word = scan.before(_MINUS_WORD, start, 9)
    if not word or scan.text[word.start()] == "N" or scan.before(_NO_SIGN_AFTER, word.start()):
        return None
    return word.start()


def _dashed(scan: Scan, extent: Extent, dash: int, is_money: bool) -> list[Signed]:
    negative = Signed(dash, extent.end, -1, ("negative",))
    positive = Signed(extent.start, extent.end, 1, ("after_dash",))
    if scan.before(_OPEN_RANGE, extent.outer_start, 3):
        return [negative, positive] if is_money else [positive]
    opens_sentence = scan.before(_LINE_START, dash) and not scan.after(_CELL_END, extent.outer_end)
    return [negative, positive] if opens_sentence else [negative]


def _bracketed(scan: Scan, extent: Extent, brackets: Signed, figure: Figure) -> list[Signed]:
    negative = brackets._replace(traits=("negative", "bracketed"))
    aside = Signed(extent.start, extent.end, 1, ("bracketed",))
    word = scan.before(_WORD_BEFORE, brackets.start)
    if word and word[1] in _RESTATED_AFTER:
        return [aside]
    if (figure.decimals or not word) and scan.after(_CELL_END, brackets.end):
        return [negative]
    return [negative, aside]
