"""Times of day."""

import re
from collections.abc import Iterator

from fieldwright import lang
from fieldwright.values.mention import Mention
from fieldwright.values.number_words import find_number_words
from fieldwright.values.scan import Scan, traits

_DAY_PARTS = lang.meanings("day_part")
_HALF_DAY = rf"(?:{'|'.join(map(re.escape, _DAY_PARTS))})(?:(?<=\.)|\b)"
_CLOCK = rf"o['’\"]? ?clock|{lang.either('clock', 'hours')}\b"
_ON_THE_CLOCK = ("o", *(word for word in lang.words("clock") if len(word) > 1))
_MARK = rf"(?: ?(?P<clock>{_CLOCK}))?(?: ?(?P<half>{_HALF_DAY}))?"
_TIME = re.compile(
    r"(?:(?<![\d:.,])|(?<=[./-]20\d\d)|(?<=\d[./-]\d\d[./-]\d\d)(?=\d\d:)|(?<=[^\d][:.,]))(?P<hour>\d\d?)"
    rf"(?:(?P<separator>: ?|[.hu])(?P<minute>[0-5]\d)(?:[:.](?P<second>[0-5]\d)(?:\.\d{{1,9}})?)?)?"
    rf"(?![\d%]|[:.,]\d){_MARK}"
)
_MARK_AFTER = re.compile(_MARK)
_LEAD = re.compile(rf"\b{lang.either('before_time')}:? \Z")
_ZONE_SIGN = re.compile(r"(?:(?:utc|gmt|:\d\d:\d\d|t\d\d:\d\d|:\d\d\.\d{1,9})[-+]|:\d\d ?\+)\Z")
_RANGE_END = re.compile(rf"(?: ?[-–] ?| {lang.either('up_to', 'range_link')} )(\d\d?)(?:[:.][0-5]\d)? ?({_HALF_DAY})")
_MINUTES_PAST = lang.meanings("minutes_past")
_FRACTION = re.compile(rf"\b({'|'.join(_MINUTES_PAST)}) \Z")
_UNSPACED = re.compile(
    rf"(?:(?P<pm>{lang.either('afternoon')})|(?P<am>{lang.either('morning')}))?(?<!\d)(?P<hour>[01]?\d|2[0-3])"
    r"[时時点](?![间間])(?:(?P<minute>[0-5]?\d)分|(?P<half>半))?"
)
_NAMED = {word: f"{hour}:00" for word, hour in lang.meanings("time").items()}


def find_times(scan: Scan) -> list[Mention]:
    named = (Mention(*word.span(), _NAMED[word[0]], ("in_words",)) for word in scan.words_in(_NAMED))
    return [*_in_digits(scan), *_in_words(scan), *_unspaced(scan), *named]


def _in_digits(scan: Scan) -> Iterator[Mention]:
    for match in _TIME.finditer(scan.lower):
        start, end = match.span()
        hour, half = int(match["hour"]), match["half"]
        if hour > 24 or (scan.char(start - 1) in "+-" and scan.before(_ZONE_SIGN, start)):
            continue
        if not half and hour <= 12 and (closing := scan.after(_RANGE_END, end)):
            half = closing[2] if hour % 12 <= int(closing[1]) % 12 else "am"
        # 14.30 is mostly an amount and 14.03.25 a date; "2 hours" is no time of day, but "14 h" may be.
        is_marked = bool(half or match["clock"] or match["separator"] not in (None, "."))
        counts_hours = not (half or match["separator"]) and (match["clock"] or "").startswith("h")
        if is_marked or scan.before(_LEAD, start, 14):
            noticed = traits(has_seconds=match["second"], half_day=half, unmarked=counts_hours or not is_marked)
            yield from _mention(scan, start, end, hour, int(match["minute"] or 0), half, noticed)


def _unspaced(scan: Scan) -> Iterator[Mention]:
    for match in () if scan.unmasked.isascii() else _UNSPACED.finditer(scan.unmasked):
        half = "pm" if match["pm"] else "am" if match["am"] else None
        minute = 30 if match["half"] else int(match["minute"] or 0)
        yield from _mention(scan, *match.span(), int(match["hour"]), minute, half, traits(half_day=half))


def _in_words(scan: Scan) -> Iterator[Mention]:
    for number in scan.mentions(find_number_words):
        mark = scan.after(_MARK_AFTER, number.end)
        if not mark or not 1 <= int(number.value) <= 12 or "ordinal" in number.traits:
            continue
        if mark["half"] or (mark["clock"] or "").startswith(_ON_THE_CLOCK) or scan.before(_FRACTION, number.start):
            yield from _mention(scan, number.start, mark.end(), int(number.value), 0, mark["half"], ("in_words",))


def _mention(
    scan: Scan, start: int, end: int, hour: int, minute: int, half: str | None, noticed: tuple[str, ...]
) -> Iterator[Mention]:
    if half and hour <= 12:
        is_morning = _DAY_PARTS[half] == "am" or (_DAY_PARTS[half] == "night" and hour % 12 < 5)
        hour = hour % 12 + (0 if is_morning else 12)
    if not minute and (fraction := scan.before(_FRACTION, start)):
        start, minute = fraction.start(), int(_MINUTES_PAST[fraction[1]])
    if hour < 24 or not minute:
        hour, minute = divmod((hour * 60 + minute) % (24 * 60), 60)
        yield Mention(start, end, f"{hour:02}:{minute:02}", noticed)
