"""Reference numbers and codes, kept as written."""

import re
from collections.abc import Iterator

from fieldwright import lang
from fieldwright.values.dates import inside_dates
from fieldwright.values.ibans import find_ibans
from fieldwright.values.lexicon import vocabulary
from fieldwright.values.mention import Mention
from fieldwright.values.scan import Scan, traits

_TOKEN = re.compile(r"[A-Za-zÀ-ž\d]++(?:[-/._–][A-Za-zÀ-ž\d]++)*+")
_DIGIT = re.compile(r"\d")
_GLUED_CAPTION = re.compile(
    rf"(?:[^\W\d]+[-.]?)?{lang.either('reference_caption')}\.(?=\w)|[^\W\d]*{lang.either('glued_caption')}(?=\d)|nº"
)
_NEXT_GROUP = re.compile(r"(?: [-/] | ?/ | /| )(?:[A-Z]{0,4}\d[A-Z\d]*+(?:[-/.][A-Z\d]++)*+)(?![\w%]|[,:]\d)")
_SERIES = re.compile(r"(?<![\w./-])([A-Z]{1,5})(?: [-/] |[-/]? )\Z")
_CAPTIONS = vocabulary(
    "no nr id ref date tel fax vat gst tax total qty iban order bill of to on is for and the rm eur usd"
)
_DECIMAL = re.compile(r"\d+\.\d\d?|\d{1,3}(?:\.\d{3})+")
_CONTINUED = re.compile(r"[,:]\d| ?%")
_LETTER_CODE = re.compile(r"[A-Z]{4,12}|[A-Z]+(?:[-_/][A-Z]+)+|[a-z]+(?:-[a-z]+)+")
_CODE_CAPTION = re.compile(
    r"(?:\b(?:code|ref|reference|id|no|number|pnr|bic|swift|booking|confirmation)\.?(?: is|:)? {1,3}|#)\Z"
)
_QUOTES = "'\"`‘’“”"
_LONGEST = 64
_MOST_GROUPS = 6


def find_identifiers(scan: Scan) -> Iterator[Mention]:
    in_date, ibans = scan.shared(inside_dates), scan.mentions(find_ibans)
    in_iban = scan.coverage(ibans)
    yield from (_mention(scan, iban.start, iban.end, "iban") for iban in ibans)
    grouped_until = 0
    for token in _TOKEN.finditer(scan.text):
        start, end = token.span()
        if not _DIGIT.search(token[0]):
            if _is_code_in_letters(scan, token):
                yield Mention(start, end, token[0], ("letters_only",))
        elif in_date[start] and in_date[end - 1]:
            if end - start > 5:
                yield _mention(scan, start, end, "date_like")
        elif end - start <= _LONGEST and not in_iban[start] and not _is_part_of_figure(scan, token):
            is_inner = start < grouped_until
            ends = [] if is_inner or _DECIMAL.fullmatch(token[0]) else _group_ends(scan, end, in_date)
            grouped_until = ends[-1] if ends else grouped_until
            yield from _readings(scan, token, ends, is_inner)


def _readings(scan: Scan, token: re.Match[str], ends: list[int], is_inner: bool) -> Iterator[Mention]:
    """The token alone, with the groups of digits after it, and with the letters of a series before it."""
    start, end = token.span()
    if (caption := scan.after(_GLUED_CAPTION, start)) and caption.end() < end:
        if "." not in caption[0]:
            yield _mention(scan, start, end, "glued_caption")
        start = caption.end()
    yield _mention(scan, start, end, *traits(part_of_spaced=ends or is_inner))
    for stop in ends[-2:]:
        yield _mention(scan, start, stop, "spaced", *traits(part_of_spaced=stop < ends[-1]))
    series = _SERIES.search(scan.text, max(0, start - 8), start)
    if series and series[1].lower() not in _CAPTIONS:
        for stop in (end, *ends[-1:]):
            yield _mention(scan, series.start(), stop, "spaced", "series_prefix")


def _is_code_in_letters(scan: Scan, token: re.Match[str]) -> bool:
    start, end = token.span()
    if "_" in token[0] or (scan.char(start - 1) in _QUOTES and scan.char(end) in _QUOTES):
        return True
    return _LETTER_CODE.fullmatch(token[0]) is not None and scan.before(_CODE_CAPTION, start, 20) is not None


def _is_part_of_figure(scan: Scan, token: re.Match[str]) -> bool:
    """Whether the token is one side of an amount like `12,50`, a time or a percentage."""
    start, end = token.span()
    if not token[0].replace(".", "").isdigit():
        return False
    continues = scan.char(start - 1) in ",:" and scan.char(start - 2).isdigit()
    return (len(token[0]) < 4 or "." in token[0]) and (continues or scan.after(_CONTINUED, end) is not None)


def _group_ends(scan: Scan, end: int, in_date: bytearray) -> list[int]:
    ends: list[int] = []
    while len(ends) < _MOST_GROUPS and (group := _NEXT_GROUP.match(scan.text, end)):
        end = group.end()
        if in_date[end - 1] or _DECIMAL.fullmatch(group[0].strip()):
            break
        ends.append(end)
    return ends


def _mention(scan: Scan, start: int, end: int, *noticed: str) -> Mention:
    value = scan.text[start:end]
    shape = traits(
        digits_only=value.isdigit(),
        has_letters=value.lower() != value.upper(),
        lower_case=value != value.upper(),
        has_separator="-" in value or "/" in value,
        decimal_like=_DECIMAL.fullmatch(value),
        short=len(value) < 4,
        after_hash="#" in scan.text[max(0, start - 2) : start],
    )
    return Mention(start, end, value, noticed + shape)
