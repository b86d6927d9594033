"""What small raised type means for the text before it."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import product

from fieldwright.documents.page import Token, joined

_SUPERSCRIPTS = str.maketrans("0123456789+-−()", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁽⁾")
_CURRENCY = r"(?:[$¢£¥₠-⃀]|\b(?:USD|EUR|GBP|CHF|CAD|AUD|kr|zł|Kč)\.?)"
_WHOLE_PRICE = re.compile(rf"{_CURRENCY} ?(?:\d{{1,3}}(?:[,.' ]\d{{3}})+|\d+)$")
_NUMBER = re.compile(r"(?<![\w.,])(?:\d{1,3}(?:[,.']\d{3})+|\d+)$")
_POWER = re.compile(r"(?:(?<![\w.,$¢£¥₠-⃀])10|(?<![^\W\d])(?:[kcdmµ]?m|ft|in|yd|mi|[a-zR]))$")
_NOTE = re.compile(r"[\[(]?(?:\d{1,3}|[a-z]|[*†‡§]+)(?:[,–-] ?(?:\d{1,3}|[a-z]))*[\])]?")
_LONGEST_MARK = 7
_COLUMN, _ROW = 8.0, 24.0
"""The grid in which neighbours are looked up, in points."""


def raised_text(before: str, raised: str, after: str = "") -> str:
    """What to write straight after `before` for the raised text. `before` and `after` are the rest of its line.

    Cents get their decimal mark, a power becomes superscript characters, and ordinals and the like stay as they are.
    A footnote's mark is dropped, so that it is no part of any value; at the start of its note it stands apart.
    """
    before, mark = before[-40:], raised.strip()
    if not before.strip():
        return f"{mark.translate(_SUPERSCRIPTS)} " if mark.isdecimal() else raised
    if len(mark) == 2 and mark.isdecimal():
        if re.search(r"\d[.,]$", before) and _NUMBER.search(before[:-1]):
            return raised
        is_price = _WHOLE_PRICE.search(before) or (_NUMBER.search(before) and re.match(f" ?{_CURRENCY}", after))
        if is_price or (_NUMBER.search(before) and int(mark) not in range(10, 40)):
            return ("," if re.search(r"\d\.\d{3}$", before) else ".") + raised.lstrip()
        if _NUMBER.search(before):
            return f" {raised.lstrip().translate(_SUPERSCRIPTS)}"  # Cents or a note: neither can be dropped or joined.
    if _POWER.search(before) and re.fullmatch(r"[-−+]?\d{1,2}", mark):
        return raised.translate(_SUPERSCRIPTS)
    is_ending = mark in ("a", "e", "o", "r") and re.search(r"(?:(?<![\w.,$¢£¥₠-⃀])\d{1,2}|\b[NnM])\.?$", before)
    if is_ending or not _NOTE.fullmatch(mark):
        return raised
    return " " if raised[-1].isspace() or after[:1].isalnum() else ""


def with_raised_marks(tokens: list[Token]) -> list[Token]:
    """The words of a page, with what is raised beside a word made into what it means."""
    words: list[Token | None] = list(tokens)
    for index, at in _raised(tokens):
        mark, base = tokens[index], words[at] or tokens[at]
        level = mark._replace(top=base.top, bottom=base.bottom, style=mark.style._replace(raised=True))
        if mark.left < base.left:
            text = raised_text("", mark.text)
            words[index] = level._replace(text=text.strip(), spaced=mark.spaced or text[-1] == " ")
            continue
        before = " ".join(
            word.text for word in tokens[max(at - 1, 0) : at + 1] if abs(word.top - base.top) < 0.5 * base.height
        )
        after = "".join(
            word.text for word in tokens[index + 1 : index + 2] if 0 < word.left - mark.left < 3 * base.height
        )
        text = raised_text(before, mark.text, after)
        if text.strip() and text[0] == " ":
            words[at], words[index] = base._replace(spaced=True), level._replace(text=text.strip(), spaced=True)
        elif text.strip():
            words[at], words[index] = joined([base, level._replace(text=text)]), None
        else:
            words[at], words[index] = base._replace(right=mark.right, spaced=mark.spaced or bool(text)), None
    return [word for word in words if word]


def _raised(tokens: list[Token]) -> Iterator[tuple[int, int]]:
    """The index of each raised word, and of the word that it follows or else precedes."""
    ends, starts = defaultdict(list), defaultdict(list)
    for index, token in enumerate(tokens):
        if token.style.size:
            ends[token.right // _COLUMN, token.bottom // _ROW].append(index)
            starts[token.left // _COLUMN, token.bottom // _ROW].append(index)
    for index, mark in enumerate(tokens):
        last = tokens[index - 1]
        runs_on = last.bottom == mark.bottom and 0 <= mark.left - last.right < mark.height
        if runs_on or not mark.style.size or len(mark.text) > _LONGEST_MARK:
            continue
        near = (
            at
            for places, x in ((ends, mark.left), (starts, mark.right))
            for across, down in product((-1, 0, 1), (0, 1))
            for at in places.get((x // _COLUMN + across, mark.bottom // _ROW + down), ())
        )
        if (at := next((at for at in near if _is_raised(mark, tokens[at])), None)) is not None:
            yield index, at


def _is_raised(mark: Token, base: Token) -> bool:
    size, gap = base.height, max(mark.left - base.right, base.left - mark.right)
    rise = (base.bottom - 0.2 * size) - (mark.bottom - 0.2 * mark.height)
    if mark.height < 0.87 * size:
        is_within = mark.height > 0.3 * size and mark.top < base.top + 0.4 * size
        return is_within and 0.14 * size < rise < 0.65 * size and -0.2 * size < gap < 0.3 * size
    return mark.height < 1.02 * size and 0.25 * size < rise < 0.6 * size and abs(gap) < 0.08 * size
