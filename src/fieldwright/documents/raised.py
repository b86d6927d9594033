"""What small raised type means for the text before it."""

import re

_SUPERSCRIPTS = str.maketrans("0123456789+-−()", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁽⁾")
_CURRENCY = r"(?:[$¢£¥₠-⃀]|\b(?:USD|EUR|GBP|CHF|CAD|AUD|kr|zł|Kč)\.?)"
_WHOLE_PRICE = re.compile(rf"{_CURRENCY} ?(?:\d{{1,3}}(?:[,.' ]\d{{3}})+|\d+)$")
_NUMBER = re.compile(r"(?<![\w.,])(?:\d{1,3}(?:[,.']\d{3})+|\d+)$")
_POWER = re.compile(r"(?:(?<![\w.,$¢£¥₠-⃀])10|(?<![^\W\d])(?:[kcdmµ]?m|ft|in|yd|mi|s))$")
_NOTE = re.compile(r"[\[(]?(?:\d{1,3}|[a-z]|[*†‡§]+)(?:[,–-] ?(?:\d{1,3}|[a-z]))*[\])]?")


def raised_text(before: str, raised: str, after: str = "") -> str:
    """What to write straight after `before` for the raised text. `before` and `after` are the rest of its line.

    Cents get their decimal mark, a power becomes superscript characters, and ordinals and the like stay as they are.
    A footnote's mark becomes superscript characters after a space, so that it is no part of any value.
    """
    before, mark = before[-40:], raised.strip()
    if not before.strip() or not mark:
        return raised
    if len(mark) == 2 and mark.isdecimal():
        if re.search(r"\d[.,]$", before) and _NUMBER.search(before[:-1]):
            return raised
        is_price = _WHOLE_PRICE.search(before) or (_NUMBER.search(before) and re.match(f" ?{_CURRENCY}", after))
        if is_price or (_NUMBER.search(before) and int(mark) not in range(10, 40)):
            return ("," if re.search(r"\d\.\d{3}$", before) else ".") + raised.lstrip()
    if _POWER.search(before) and re.fullmatch(r"[-−+]?\d{1,2}", mark):
        return raised.translate(_SUPERSCRIPTS)
    is_ending = mark in ("a", "e", "o", "r") and re.search(r"(?:(?<![\w.,$¢£¥₠-⃀])\d{1,2}|\b[NnM])\.?$", before)
    if is_ending or not _NOTE.fullmatch(mark):
        return raised
    return " " + raised.lstrip().translate(_SUPERSCRIPTS)
