"""What small raised type means for the text before it."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from itertools import product

from fieldwright.documents.page import Token, joined

_SUPERSCRIPTS = str.maketrans("0123456789+-−()", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁽⁾")
_CURRENCY = r"(?:[$¢£¥₠-⃀]|\b(?:USD|EUR|GBP|CHF|CAD|AUD|kr|zł|Kč)\.?)"
_WHOLE_PRICE = re.compile(rf"{_CURRENCY} ?(?:\d{{1,3}}(?:[,.' ]\d{{3}})+|\d+)$")
_NUMBER = re.compile(r"(?<![\w.,])(?:\d{1,3}(?:[,.']\d{3})+|\d+)$")
_POWER = re.compile(r"(?:(?<![\w.,$¢£¥₠-⃀])10|(?<![^\W\d])(?:[kcdmµ]?m|ft|in|yd|mi|[a-zR]))$")
_NO_PRICE = re.compile(r"(?<![\d,.'])(?:19|20)\d\d$")
_TIMES_TEN = re.compile(r"[x×*·⋅] ?10$")
_NOTE = re.compile(r"[\[(]?(?:\d{1,3}|[a-z]|[*†‡§]+)(?:[,–-] ?(?:\d{1,3}|[a-z]))*[\])]?")
_LONGEST_MARK = 7
_COLUMN, _ROW = 8.0, 24.0
"""The grid in which neighbours are looked up, in points."""


def raised_text(before: str, raised: str, after: str = "", notes: Collection[str] = ()) -> str:
    """What to write straight after `before` for the raised text. `before` and `after` are the rest of its line.

    Cents get their decimal mark, a power becomes superscript characters, and ordinals and the like stay as they are.
    A footnote's mark is dropped, so that it is no part of any value; at the start of its note it stands apart.
    `notes` are the numbers of the notes at hand.
    """
    before, mark = before[-40:], raised.strip()
    is_exponent = re.fullmatch(r"[-−+]?\d{1,2}", mark)
    if is_exponent and _TIMES_TEN.search(before):
        return raised.translate(_SUPERSCRIPTS)
    if mark.isdecimal() and re.match(r"⁄|/(?:\d|$)", after) and not _POWER.search(before):
        return " " * bool(before[-1:].strip("( ")) + raised
    if not before.strip():
        return f"{mark.translate(_SUPERSCRIPTS)} " if mark.isdecimal() else raised
    if before.endswith((": ", "\t")) and not re.match(rf"\s*(?:{_CURRENCY} ?)?\d", after):
        return raised  # An entry that was lifted off its line.
    if len(mark) == 2 and mark.isdecimal():
        is_noted = mark in notes or (mark[0] < mark[1] and all(digit in notes for digit in mark))
        if re.search(r"\d[.,]$", before) and _NUMBER.search(before[:-1]) and not is_noted:
            return raised
        is_price = _WHOLE_PRICE.search(before) or (_NUMBER.search(before) and re.match(f" ?{_CURRENCY}", after))
        may_be_price = _NUMBER.search(before) and not _NO_PRICE.search(before) and int(mark) not in range(10, 40)
        if (is_price or may_be_price) and not is_noted:
            return ("," if re.search(r"\d\.\d{3}$", before) else ".") + raised.lstrip()
        if _NUMBER.search(before) and (is_price or not is_noted):
            return f" {raised.lstrip().translate(_SUPERSCRIPTS)}"  # Cents or a note: neither can be dropped or joined.
    if is_exponent and _POWER.search(before):
        return raised.translate(_SUPERSCRIPTS)
    is_ending = mark in ("a", "e", "o", "r") and re.search(r"(?:(?<![\w.,$¢£¥₠-⃀])\d{1,2}|\b[NnM])\.?$", before)
    if is_ending or not _NOTE.fullmatch(mark):
        return raised
    return " " if raised[-1].isspace() or after[:1].isalnum() else ""


def with_raised_marks(tokens: list[Token]) -> list[Token]:
    """The words of a page, with what is raised beside a word made into what it means."""
    words: list[Token | None] = list(tokens)
    raised = list(_raised(tokens))
    notes = {tokens[index].text for index, at in raised if tokens[index].left < tokens[at].left}
    for index, at in raised:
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
        text = raised_text(before, mark.text, after, notes)
        if text.strip() and text[0] == " ":
            words[at], words[index] = base._replace(spaced=True), level._replace(text=text.strip())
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
        if bases := [at for at in near if _is_raised(mark, tokens[at])]:
            # A currency's sign belongs to the figure after it, and anything else to the word before it.
            yield index, (max if re.fullmatch(_CURRENCY, mark.text) else min)(bases, key=lambda at: tokens[at].left)


def _is_raised(mark: Token, base: Token) -> bool:
    size, gap = base.height, max(mark.left - base.right, base.left - mark.right)
    rise = (base.bottom - 0.2 * size) - (mark.bottom - 0.2 * mark.height)
    if mark.height < 0.87 * size:
        is_within = mark.height > 0.3 * size and mark.top < base.top + 0.4 * size
        return is_within and 0.14 * size < rise < 0.65 * size and -0.2 * size < gap < 0.3 * size
    return mark.height < 1.02 * size and 0.25 * size < rise < 0.6 * size and abs(gap) < 0.08 * size
