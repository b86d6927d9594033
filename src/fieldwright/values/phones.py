"""Telephone numbers, kept as written."""

import re
from collections.abc import Iterator

from fieldwright.values.dates import inside_dates
from fieldwright.values.mention import Mention
from fieldwright.values.scan import Scan, traits

_PHONE = re.compile(
    r"(?<![\d+/-])(?<!\d[.,])(?:\(?\+ ?)?\(?\d{1,15}+\)?(?:(?: ?[/-] ?|[ .]| ?\(|(?<=\)))\d{1,10}+\)?){0,7}(?!\d|[,:]\d)"
)
_EXTENSION = re.compile(r",? ?(?:x|ext\.?) ?\d{1,5}\b")
_AMOUNT = re.compile(r"[\d ]+\.\d\d|\d{1,3}(?:\.\d{3})+")
_CAPTION = re.compile(r"\b(?:tel|phone|fax|mob|cell|call|tél|fon|ph\b|hp\b|whatsapp)[^\d\n]*\Z")
_DIGITS = range(7, 16)


def find_phones(scan: Scan) -> Iterator[Mention]:
    in_date = scan.shared(inside_dates)
    for match in _PHONE.finditer(scan.text):
        start, end = match.span()
        if end - start < _DIGITS.start or in_date[start] or _AMOUNT.fullmatch(match[0]):
            continue
        caption = scan.before(_CAPTION, start)
        if scan.char(start - 1).isalpha() and not caption:
            continue
        for written in _readings(match[0]):
            stop = start + len(written)
            noticed = traits(
                international="+" in written,
                captioned=caption,
                unbroken=written.isdigit(),
                valid=_is_valid(written, scan.conventions.region),
            )
            yield Mention(start + _is_wrapped(written), stop, written[_is_wrapped(written) :], noticed)
            if extension := scan.after(_EXTENSION, stop):
                yield Mention(start, extension.end(), scan.text[start : extension.end()], (*noticed, "extension"))


def _is_wrapped(written: str) -> bool:
    return written.count("(") > written.count(")")


def _readings(written: str) -> Iterator[str]:
    """The digits as one number or, when they are too many, the numbers that they may open with."""
    if written.endswith(")"):
        written = written[:-1]
    if sum(map(str.isdigit, written)) in _DIGITS:
        yield written
    elif written.startswith(("+", "(", "0")):
        heads = (
            written[:position]
            for position, char in enumerate(written)
            if char == " " and written[position - 1].isdigit()
        )
        yield from (head for head in heads if sum(map(str.isdigit, head)) in _DIGITS[2:])


def _is_valid(written: str, region: str | None) -> bool:
    import phonenumbers

    try:
        return phonenumbers.is_valid_number(phonenumbers.parse(written, region or "US"))
    except phonenumbers.NumberParseException:
        return False
