"""Telephone numbers, kept as written."""

import re
from collections.abc import Iterator

from fieldwright import lang
from fieldwright.values.dates import inside_dates
from fieldwright.values.mention import Mention
from fieldwright.values.scan import Scan, traits

_PHONE = re.compile(
    r"(?<![\d+/-])(?<!\d[.,])(?:\(?\+ ?)?\(?\d{1,15}+\)?"
    r"(?:(?: ?[/-] ?|[ .]| ?\(|(?<=\)))\d{1,10}+\)?){0,7}(?!\d|[,:]\d)"
)
_EXTENSION = re.compile(r",? ?(?:x|ext\.?) ?\d{1,5}\b")
_GAP = re.compile(r"(?<=\d) ")
_AMOUNT = re.compile(r"[\d ]+\.\d\d|\d{1,3}(?:\.\d{3})+")
_CAPTION = re.compile(rf"\b(?:{lang.either('phone_caption')}|ph\b|hp\b)[^\d\n]*\Z")
_DIGITS = range(7, 16)
_WITH_AREA_CODE = range(9, 16)


def find_phones(scan: Scan) -> Iterator[Mention]:
    in_date = scan.shared(inside_dates)
    for match in _PHONE.finditer(scan.text):
        start, end = match.span()
        if end - start < _DIGITS.start or in_date[start] or _AMOUNT.fullmatch(match[0]):
            continue
        caption = scan.before(_CAPTION, start)
        if scan.char(start - 1).isalpha() and not caption:
            continue
        # A bracket that does not close within the number is the sentence's.
        start += match[0].count("(") > match[0].count(")") and match[0].startswith("(")
        for written in _readings(scan.text[start:end].removesuffix(")")):
            end = start + len(written)
            noticed = traits(
                international="+" in written,
                captioned=caption,
                unbroken=written.isdigit(),
                valid=_is_valid(written, scan.conventions.region),
            )
            yield Mention(start, end, written, noticed)
            if extension := scan.after(_EXTENSION, end):
                yield Mention(start, extension.end(), scan.text[start : extension.end()], (*noticed, "extension"))


def _readings(written: str) -> Iterator[str]:
    """The digits as one number or, when they are too many, the numbers that they may open with."""
    if sum(map(str.isdigit, written)) in _DIGITS:
        yield written
    elif written.startswith(("+", "(", "0")):
        heads = (written[: gap.start()] for gap in _GAP.finditer(written))
        yield from (head for head in heads if sum(map(str.isdigit, head)) in _WITH_AREA_CODE)


def _is_valid(written: str, region: str | None) -> bool:
    import phonenumbers

    try:
        return phonenumbers.is_valid_number(phonenumbers.parse(written, region or "US"))
    except phonenumbers.NumberParseException:
        return False
