"""Values as a spreadsheet's cell shows them, but with dates and separators that no locale can misread."""

import calendar
import operator
import re
from datetime import datetime, timedelta
from decimal import ROUND_HALF_UP, Context, Decimal
from functools import lru_cache

_TOKEN = re.compile(r'"[^"]*"?|\\.|\[[^\]]*\]|[_*].|General|AM/PM|A/P|E[+-]|.', re.IGNORECASE | re.DOTALL)
_CONDITION = re.compile(r"\[([<>=]{1,2})(-?\d+(?:\.\d+)?)\]")
_ELAPSED = re.compile(r"\[(?:h+|m+|s+)\]")
_GROUPED = re.compile(r"(?:#+[,.' \xa0])+##0")
_COMPARISONS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge, "=": operator.eq}
_PLACEHOLDERS = ("0", "#", "?")
_ROUNDING = Context(prec=700, rounding=ROUND_HALF_UP)

_Section = list[str]


def shown(value: object, number_format: str, epoch: datetime) -> str:
    """The cell's text, which is empty where its format hides it. `epoch` is the workbook's day 0."""
    sections = _sections(number_format)
    if isinstance(value, datetime):
        value = (value - epoch) / timedelta(days=1)
        sections = sections if _clock_codes(sections[0]) else _sections("yyyy-mm-dd h:mm:ss")
    if isinstance(value, bool) or not isinstance(value, int | float):
        section = sections[3] if len(sections) > 3 else sections[-1] if "@" in sections[-1] else ["@"]
        return "".join(
            str(value) if token.lower() in ("@", "general") else _literal(token) for token in section
        ).strip()
    number = Decimal(f"{value:.15g}" if isinstance(value, float) else value)
    section = _section_for(number, sections)
    if (codes := _clock_codes(section)) and abs(number) < 2_900_000 and (number >= 0 or "[" in codes):
        return _moment(float(number), codes, epoch)
    return _number(number, ["General"] if codes else section).strip()


def unambiguous(number: str) -> str:
    # In many languages 1.234 would be read as a thousand and more.
    return f"{number}0" if number[-4:-3] == "." else number


@lru_cache(maxsize=256)
def _sections(number_format: str) -> list[_Section]:
    sections: list[_Section] = [[]]
    for token in _TOKEN.findall(number_format[:255] or "General"):
        if token == ";":
            sections.append([])
        else:
            sections[-1].append(token)
    return sections


def _section_for(number: Decimal, sections: list[_Section]) -> _Section:
    conditions = [_CONDITION.search("".join(section)) for section in sections]
    if any(conditions):
        for section, test in zip(sections, conditions, strict=True):
            if not test or _COMPARISONS.get(test[1], operator.ne)(number, Decimal(test[2])):
                return section
        return ["General"]
    index = 1 if number < 0 else 2 if number == 0 else 0
    section = sections[index] if index < len(sections) and "@" not in sections[index] else sections[0]
    # Accountants' formats show zero as a dash.
    return sections[0] if index == 2 and "0" not in section and "-" in map(_literal, section) else section


def _literal(token: str) -> str:
    if token.startswith("[$"):
        return token[2:-1].partition("-")[0]
    return "" if token[0] in "[_*" else token[1:] if token[0] == "\\" else token.strip('"')


def _number(value: Decimal, section: _Section) -> str:
    places = [at for at, token in enumerate(section) if token in _PLACEHOLDERS or token.lower() in ("general", "@")]
    if not places:
        return "".join(map(_literal, section))
    start, end = places[0] - (section[places[0] - 1 : places[0]] == ["."]), places[-1] + 1
    body, size = section[start:end], abs(value).scaleb(2 * section.count("%"))
    # Each comma after the digits divides by a thousand.
    while section[end : end + 1] == [","]:
        size, end = size.scaleb(-3), end + 1
    before, after = ("".join(map(_literal, tokens)) for tokens in (section[:start], section[end:]))
    if "/" in section and "?" in body:
        digits, after = unambiguous(f"{size:f}"), after.lstrip("/0123456789")
    elif any(token.lower() in ("general", "@", "e+", "e-") for token in body):
        digits = unambiguous(f"{size:f}")
    else:
        digits = _digits(size, body)
    if value >= 0:
        return f"{before}{digits}{after}"
    # Brackets or red ink may be all that shows the sign.
    before, after = (re.sub(r"[-()]", "", text) for text in (before, after))
    return f"{before}{'-' * bool(digits.strip('0.'))}{digits}{after}"


def _digits(size: Decimal, body: _Section) -> str:
    point = body.index(".") if body.count(".") == 1 else len(body)
    whole, decimals = body[:point], sum(token in _PLACEHOLDERS for token in body[point:])
    rounded = size.quantize(Decimal(10) ** -decimals, context=_ROUNDING)
    integer, _, fraction = f"{rounded:f}".partition(".")
    pattern = "".join(token if token in _PLACEHOLDERS else _literal(token) for token in whole)
    if fraction or _GROUPED.fullmatch(pattern):
        return unambiguous(f"{integer}.{fraction}".rstrip("."))
    # The digits of a telephone or account number fill their places from the right.
    pieces, left = [], integer
    first = next(at for at, token in enumerate(whole) if token in _PLACEHOLDERS)
    for at, token in reversed(list(enumerate(whole))):
        if token in _PLACEHOLDERS:
            taken, left = (left, "") if at == first else (left[-1:], left[:-1])
            pieces.append(taken or "0" * (token == "0"))
        elif token != ",":
            pieces.append(_literal(token))
    return "".join(reversed(pieces))


def _clock_codes(section: _Section) -> str:
    """The letters of a format for dates, times or durations."""
    codes = [token.lower() for token in section]
    if "general" in codes or (any(token in _PLACEHOLDERS for token in codes) and "s" not in codes):
        return ""
    return "".join(code for code in codes if code in ("y", "m", "d", "h", "s") or _ELAPSED.fullmatch(code))


def _moment(days: float, codes: str, epoch: datetime) -> str:
    seconds = round(abs(days) * 86_400)
    hours, minutes, sign = seconds // 3600, seconds // 60 % 60, "-" * (days < 0)
    last = f":{seconds % 60:02}" * ("s" in codes)
    if "[h" in codes:
        return f"{sign}{hours}{f':{minutes:02}' * ('m' in codes)}{last}"
    if "[" in codes:
        return f"{sign}{seconds // 60}{last}" if "[m" in codes else f"{sign}{seconds}"
    time = f"{hours % 24:02}:{minutes:02}{last}" if "h" in codes else f"{minutes:02}{last}" * ("s" in codes)
    # Excel counts a 29 February 1900.
    day = (epoch + timedelta(days=seconds // 86_400 + (epoch.year < 1900 and days < 60))).date()
    if re.search("(?<!d)dd?(?!d)", codes) or (time and "y" in codes):
        return f"{day.isoformat()} {time}".strip()
    weekday, month = calendar.day_name[day.weekday()], calendar.month_name[day.month]
    parts = [weekday * ("d" in codes), month * ("m" in codes and not time), str(day.year) * ("y" in codes), time]
    return " ".join(filter(None, parts))
