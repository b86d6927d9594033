"""The headers of a message and of those that it quotes, and the day on which each was written."""

import re
from typing import NamedTuple

from fieldwright import lang
from fieldwright.values.numeric_dates import numeric_dates
from fieldwright.values.scan import Scan
from fieldwright.values.worded_dates import worded_dates

_FLAGS = re.IGNORECASE | re.MULTILINE
_SENT = rf"^[> ]*{lang.either('sent_caption')} ?:"
_HEADER = re.compile(rf"(?:^[> ]*{lang.either('message_header', 'sent_caption')} ?:.*\n?){{2,}}", _FLAGS)
_WROTE = re.compile(rf"\b{lang.either('wrote')}\b(?:[^\n]{{0,80}}:$|[- ]{{3}})", _FLAGS)
_CHAT_STAMP = re.compile(r"^\[?[\d./-]{8,10},? \d\d?:\d\d.{0,40}: ", re.MULTILINE)
_TODAY = re.compile(rf"\b{lang.either('relative_day.0')}(?:,|:| \w{{1,4}}) ", re.IGNORECASE)
_QUOTED_LINES = re.compile(r"(?:^>(?![=\d$€£]).*\n?)+", re.MULTILINE)
_LONGEST_HEADER = 300
_DATELINES = 6
_MOST_COLUMNED = 2


class Header(NamedTuple):
    start: int
    end: int
    introduces_quote: bool = False


def headers(text: str) -> list[Header]:
    """The blocks of mail headers, and the lines that say who wrote what follows."""
    blocks = (block for block in _HEADER.finditer(text) if "@" in block[0] or block[0].count("\n") > 2)
    opening = len(text) - len(text.lstrip())
    found = [Header(*block.span(), block.start() > opening) for block in blocks]
    for wrote in _WROTE.finditer(text):
        reach = max(wrote.start() - _LONGEST_HEADER, 0)
        found.append(Header(max(text.rfind("\n", reach, wrote.start()) + 1, reach), wrote.end(), True))
    return sorted(found)


def quotations(text: str, found: list[Header]) -> list[tuple[int, int]]:
    """The stretches of older messages: marked lines, and all that follows a header unless such lines do."""
    marked = [lines.span() for lines in _QUOTED_LINES.finditer(text)]
    for header in (header for header in found if header.introduces_quote):
        if not text[header.end : header.end + 9].lstrip().startswith(">"):
            is_reply = _WROTE.search(text, header.start, header.end) or "@" in text[header.start : header.end]
            if is_reply:
                return [*(span for span in marked if span[1] <= header.start), (header.start, len(text))]
        else:
            marked.append((header.start, header.end))
    return sorted(marked)


def days_of_writing(scan: Scan) -> list[tuple[int, str | None]]:
    """From which offset on the text was written on which day. A quoted message that gives no day has None."""
    text, found = scan.text, headers(scan.text)
    is_introduced = any(header.introduces_quote for header in found)
    stated: list[tuple[int, str | None]] = []
    for start, end in [] if is_introduced else quotations(text, found):
        stated += [(start, None), (end, scan.conventions.today)]
    for header in found:
        sent = re.search(f"{_SENT}.*", text[header.start : header.end], _FLAGS)
        day = _first_date(scan, sent[0] if sent else text[header.start : header.end] * header.introduces_quote)
        stated.append((header.start, day))
    stated += ((stamp.start(), _first_date(scan, stamp[0])) for stamp in _CHAT_STAMP.finditer(text))
    if not any(offset == 0 and day for offset, day in stated):
        own = text[: min((offset for offset, _ in stated if offset), default=len(text))]
        stated = [(0, _dateline(scan, own[:1500])), *(each for each in stated if each[0])]
    return sorted(stated, key=lambda each: each[0])


def _dateline(scan: Scan, opening: str) -> str | None:
    """The date that a letter or note opens with. The date of a form or bill is none, so those are left out."""
    lines = [line for line in opening.split("\n") if line.strip()]
    if sum("  " in line.strip() for line in lines) > _MOST_COLUMNED:
        return None
    if (today := _TODAY.search(opening)) and (day := _first_date(scan, opening[today.end() :][:32], starts_by=14)):
        return day
    short = (line for line in lines[:-1][:_DATELINES] if len(line) < 60 and not line.endswith((".", "?", "!")))
    uncaptioned = (line for line in short if ": " not in line or re.match(_SENT, line, _FLAGS))
    return next(filter(None, (_first_date(scan, line) for line in uncaptioned)), None)


def _first_date(scan: Scan, text: str, starts_by: int = _LONGEST_HEADER) -> str | None:
    part = Scan(text[:_LONGEST_HEADER], scan.conventions)
    whole = [parts for parts in (*numeric_dates(part), *worded_dates(part)) if parts.start <= starts_by]
    dates = [date for parts in whole if parts.year and (date := parts.in_year(parts.year))]
    return str(min(dates).value) if dates else None
