"""Tell a document whose money has no fractions, so that `63.000` and `63,000` are both sixty-three thousand."""

import re

from fieldwright import lang
from fieldwright.values.lexicon import lexicon, vocabulary

_WITHOUT_CENTS = vocabulary("IDR VND CLP COP KRW JPY ISK HUF PYG XOF XAF UGX TZS RWF LAK KHR MMK IRR")
# Most documents need none of these but the thousands, so they are compiled on use.
_MARK = rf"[₫₩円₲]|(?<![a-z])(?:{'|'.join(sorted(_WITHOUT_CENTS))}|Rp|RP)(?![a-z])\.?:? *\d|\d ?(?:Ft|đ|VND)\b"
_THREE_DECIMALS = r"\b(?:KWD|BHD|OMR|JOD|TND|LYD|KD|BD|JD)\b|(?<![\d.,] )(?<![\d.,])0[.,](?!000)\d{3}(?!\d)"
_WITH_CENTS = r"[$€£]|\b(?:USD|EUR|GBP|CHF)\b"
_THOUSANDS = re.compile(r"(?<![\d.,])[1-9]\d{0,2}(?:[.,]\d{3})+(?![.,]?\d)")
_CENTS = r"(?<![\d.,])\d+[.,](?!00)\d\d(?![.,:/-]?\d| ?%)"
_MONEY = rf"(?i)\b{lang.either('money')}"


def has_whole_units(text: str, region: str | None, *, is_stated: bool) -> bool:
    """By its currency or, unless a locale says otherwise, by its round figures."""
    if not (figures := _THOUSANDS.findall(text)) or re.search(_THREE_DECIMALS, text):
        return False
    habits = lexicon().regions.get(region or "")
    if 2 * len(re.findall(_CENTS, text)) >= len(figures):
        return False
    if re.search(_MARK, text) or (habits and habits["currency"] in _WITHOUT_CENTS):
        return True
    are_round = len(figures) > 1 and 4 * sum(figure.endswith("00") for figure in figures) >= len(figures)
    # OCR mixes the marks up.
    are_mixed = len(figures) > 2 and len({figure[-4] for figure in figures}) > 1
    return (
        (are_round or are_mixed)
        and not is_stated
        and not re.search(_WITH_CENTS, text)
        and re.search(_MONEY, text) is not None
    )
