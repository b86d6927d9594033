"""Dates that count from the day of writing. Where the text does not give that day, they are no dates."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from datetime import date, timedelta
from functools import cache
from itertools import product

from fieldwright import lang
from fieldwright.values.dates import find_dates
from fieldwright.values.lexicon import spellings
from fieldwright.values.mention import Conventions, Mention
from fieldwright.values.messages import days_of_writing
from fieldwright.values.number_words import cardinals, languages_to_read
from fieldwright.values.scan import Scan

_LEADS_ON = re.compile(rf"[.!?\n]| {lang.either('until', 'up_to')} ")
_BESIDE_A_DATE = 9
_SENTENCE_REACH = 80


def find_all_dates(scan: Scan) -> list[Mention]:
    return [*scan.mentions(find_dates), *scan.mentions(_relative_dates)]


def _relative_dates(scan: Scan) -> Iterator[Mention]:
    if not scan.conventions.today:
        return
    # A cell or a phrase has no headers of its own, and counts from the day of its document.
    (_, own), *later = days_of_writing(scan)
    days = [(0, own or scan.conventions.today), *later]
    dated = scan.coverage(scan.mentions(find_dates))
    for match in _pattern(scan.conventions.language).finditer(scan.lower):
        start, end = match.span()
        today = days[bisect_right(days, start, key=lambda each: each[0]) - 1][1]
        is_spelled_out = 1 in dated[end : end + _BESIDE_A_DATE] and not scan.after(_LEADS_ON, end)
        if today and not (match["never"] or is_spelled_out or (match["weekday"] and 1 in dated[start - 3 : start])):
            count, is_sure = _days(scan, match, date.fromisoformat(today).weekday())
            if count is not None:
                value = (date.fromisoformat(today) + timedelta(count)).isoformat()
                doubt = f"{scan.written(start, end)} was read as {value}, counting from {today}."
                traits = ("relative", "relative_back" if count < 0 else "relative_ahead")
                yield Mention(start, end, value, traits, None if is_sure else doubt)


def _days(scan: Scan, match: re.Match[str], weekday: int) -> tuple[int | None, bool]:
    """How many days after the day of writing, and whether everyone would read it so."""
    if match["day"]:
        return _meanings("relative_day")[match["day"].replace("’", "'")], True
    if not match["weekday"]:
        # Only a week may go uncounted, as in Polish "za tydzień".
        is_counted = match["count"] or (_meanings("days_in")[match["unit"]] > 1 and scan.conventions.language != "en")
        count = _count(match["count"], scan.conventions) if is_counted else None
        sign = -1 if match["back"] or match["earlier"] else 1 if match["ahead"] or match["later"] else None
        return count and sign and sign * count * _meanings("days_in")[match["unit"]], True
    gap = _meanings("weekday")[match["weekday"]] - weekday
    if week := match["week"] or match["week_after"]:
        return gap + 7 * _meanings("other_week")[week], True
    which = match["which"] or match["which_after"]
    is_coming, is_bygone = (any(which in spellings(word) for word in lang.words(name)) for name in ("coming", "bygone"))
    if is_bygone or (not is_coming and _is_past(scan, match)):
        return -(-gap % 7 or 7), which is not None and gap >= 0
    if is_coming:
        return gap % 7 or 7, gap <= 0
    return gap % 7 or (0 if which else 7), gap > 0


def _count(word: str | None, conventions: Conventions) -> int | None:
    if word is None or word in lang.words("one"):
        return 1
    spelled = (cardinals(language).get(word) for language in languages_to_read(conventions.language))
    count = int(word) if word.isdecimal() else next(filter(None, spelled), None)
    return count if count and count < 1000 else None


def _is_past(scan: Scan, match: re.Match[str]) -> bool:
    before = re.split(r"[.!?\n]", scan.lower[max(match.start() - _SENTENCE_REACH, 0) : match.start()])[-1]
    after = re.split(r"[.!?\n,]", scan.lower[match.end() : match.end() + _SENTENCE_REACH])[0]
    return not lang.words("past_tense").isdisjoint(re.findall(r"\w+", f"{before} {after}"))


@cache
def _meanings(name: str) -> dict[str, int]:
    return {spelling: int(key) for word, key in lang.meanings(name).items() for spelling in spellings(word)}


@cache
def _pattern(language: str | None) -> re.Pattern[str]:
    """In the document's language and English alone, since French "hier" is German for "here"."""

    def either(*names: str) -> str:
        read = product(names, languages_to_read(language))
        lists = (lang.meanings(name, each) if lang.groups(name) else lang.listed(name, each) for name, each in read)
        words = {spelling for each in lists for word in each for spelling in spellings(word)}
        return "|".join(map(re.escape, sorted(words, key=len, reverse=True))).replace("'", "['’]") or "(?!)"

    which, week = either("coming", "bygone", "this_one"), either("other_week")
    return re.compile(
        rf"\b(?:(?P<never>{either('not_relative')})|(?P<day>{either('relative_day')})"
        rf"|(?:(?P<week>{week}),? (?:\w{{1,3}} )?|(?P<which>{which}) )?(?P<weekday>{either('weekday')})"
        rf"(?: (?:\w{{1,5}} )?(?P<week_after>{week})| (?P<which_after>{which})(?! ?\w{{4}}))?"
        rf"|(?:(?P<ahead>{either('days_ahead')}) |(?P<back>{either('days_back')}) |(?=\w+ \w+ ))"
        rf"(?:(?P<count>\w{{1,12}}) )?(?P<unit>{either('days_in')})"
        rf"(?: (?P<earlier>{either('days_earlier')})| (?P<later>{either('days_later')}))?)\b"
    )
