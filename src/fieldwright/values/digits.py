"""Read one run of digits and separators."""

import re
from typing import NamedTuple

_GROUPED = re.compile(
    r"(?P<whole>[1-9]\d{0,2}(?P<group>[.,'’ ])(?:\d{3}(?P=group))*\d{3}|[1-9]\d?,(?:\d\d,)+\d{3})"
    r"(?:(?P<point>[.,])(?P<fraction>\d+))?"
)
_PLAIN = re.compile(r"(\d*)[.,](\d+)")
_AMBIGUOUS = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")
_SEPARATOR = re.compile(r"\D")
_LONGEST = 30


class Figure(NamedTuple):
    value: float
    decimals: int = 0
    grouped: bool = False


def is_ambiguous(digits: str) -> bool:
    """Whether the one separator may mark thousands or decimals, as in `1.408`."""
    return _AMBIGUOUS.fullmatch(digits) is not None


def read_figure(digits: str, decimal: str | None) -> Figure | None:
    """`decimal` matters only where the digits are ambiguous. None if they are no well-formed number."""
    if len(digits) > _LONGEST:
        return None
    if digits.isdecimal():
        return Figure(int(digits))
    grouped = _GROUPED.fullmatch(digits)
    if grouped and not (grouped["group"] == decimal and is_ambiguous(digits)):
        if grouped["point"] == (grouped["group"] or ","):
            return None
        whole, fraction = _SEPARATOR.sub("", grouped["whole"]), grouped["fraction"]
        return Figure(float(f"{whole}.{fraction}"), len(fraction), True) if fraction else Figure(int(whole), 0, True)
    if plain := _PLAIN.fullmatch(digits):
        return Figure(float(f"{plain[1]}.{plain[2]}"), len(plain[2]))
    return None
