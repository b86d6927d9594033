"""Calendar dates."""

import re
from collections import Counter
from collections.abc import Iterator

from fieldwright.values.date_parts import UNTIL, DateParts
from fieldwright.values.mention import Mention
from fieldwright.values.numeric_dates import numeric_dates
from fieldwright.values.scan import Scan
from fieldwright.values.worded_dates import worded_dates

_UNTIL = re.compile(UNTIL)
_YEAR = re.compile(r"(?<![\w.,/-])(?:19[89]|20[0-6])\d(?!\w|[.,/-]\d)")
_MAY_BE_NO_DATE = frozenset({"compact", "loose", "no_year"})


def find_dates(scan: Scan) -> list[Mention]:
    found = [*numeric_dates(scan), *worded_dates(scan)]
    dated = [mention for parts in found if parts.year and (mention := parts.in_year(parts.year))]
    covered = scan.coverage(dated)
    yearless = [parts for parts in found if not parts.year and not covered[parts.start]]
    return [*dated, *_borrow_years(scan, yearless, dated)] if yearless else dated


def inside_dates(scan: Scan) -> bytearray:
    """Where the text is a date and hardly anything else."""
    return scan.coverage(date for date in scan.mentions(find_dates) if _MAY_BE_NO_DATE.isdisjoint(date.traits))


def _borrow_years(scan: Scan, yearless: list[DateParts], dated: list[Mention]) -> Iterator[Mention]:
    """Give each date the year of the range it opens, else that of the day of writing, else the document's year."""
    starting = {mention.start: str(mention.value) for mention in dated}
    years = Counter([value[:4] for value in starting.values()] or _YEAR.findall(scan.text))
    usual = years.most_common(1)[0][0] if years else None
    for parts in yearless:
        mention = None
        if (link := scan.after(_UNTIL, parts.end)) and (last := starting.get(link.end())):
            crosses_new_year = f"{parts.month:02}-{parts.day:02}" > last[5:]
            mention = parts.in_year(str(int(last[:4]) - crosses_new_year), "range_start")
        elif today := scan.conventions.today:
            # A message mostly speaks of what is near, and rather of what is to come.
            months_ahead = parts.month - int(today[5:7])
            year = int(today[:4]) + (months_ahead < -8) - (months_ahead > 9)
            doubt = f"{scan.written(parts.start, parts.end)} has no year, so the one nearest to {today} was taken."
            is_plain = -1 <= months_ahead <= 4
            mention = parts._replace(doubt=parts.doubt if is_plain else doubt).in_year(str(year), "no_year")
        elif usual:
            written = scan.written(parts.start, parts.end)
            doubt = f"{written} has no year, so {usual} was taken from elsewhere in the document."
            mention = parts._replace(doubt=doubt).in_year(usual, "no_year")
        if mention:
            yield mention
