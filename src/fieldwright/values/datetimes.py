"""A date with its time of day."""

import datetime
import re
from collections.abc import Iterator

from fieldwright import lang
from fieldwright.values.mention import Mention
from fieldwright.values.relative_dates import find_all_dates
from fieldwright.values.scan import WRAP, Scan, traits
from fieldwright.values.times import find_times

_AT = rf"(?:{lang.either('at')}|[-–@])"
_LINK = re.compile(rf"t(?=\d)|(?: ?r\.)?,?(?:{WRAP}{_AT})?{WRAP}? ?")
_SECONDS = re.compile(r"\d\d?[:.]\d\d[:.](\d\d)")
_ZONE = re.compile(r" ?(?:utc|gmt)?([+-](?:0\d|1[0-4])):?(00|30|45)(?![\d:])|(?:z| ?utc| ?gmt)\b")


def find_datetimes(scan: Scan) -> Iterator[Mention]:
    dates = scan.mentions(find_all_dates)
    times = {time.start: time for time in scan.mentions(find_times)}
    starting = {date.start: date for date in dates}
    for date in dates:
        if (link := scan.after(_LINK, date.end)) and (time := times.get(link.end())):
            yield _join(scan, date, time)
    for time in times.values():
        if (link := scan.after(_LINK, time.end)) and (following := starting.get(link.end())):
            yield _join(scan, following, time)


def _join(scan: Scan, date: Mention, time: Mention) -> Mention:
    seconds = scan.after(_SECONDS, time.start)
    zone = scan.after(_ZONE, time.end)
    # In "09:00-10:00" the dash opens the end of a range.
    if zone and zone[0].startswith("-") and not seconds and scan.char(time.start - 1) != "T":
        zone = None
    offset = "" if not zone else f"{zone[1]}:{zone[2]}" if zone[1] else "Z"
    day = datetime.date.fromisoformat(str(date.value))
    # A deadline of "31 December, 24:00" is the end of that day.
    if scan.text.startswith("24", time.start):
        day += datetime.timedelta(days=1)
    value = f"{day}T{time.value}:{seconds[1] if seconds else '00'}{offset}"
    end = max(date.end, zone.end() if zone else time.end)
    return Mention(
        min(date.start, time.start),
        end,
        value,
        date.traits + traits(has_zone=zone, time_first=time.start < date.start),
        date.doubt,
    )
