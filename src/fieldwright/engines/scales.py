"""Figures that are printed in thousands or millions, for fields that ask for whole units."""

import re
from collections.abc import Iterable
from functools import lru_cache

from fieldwright.schemas import Field
from fieldwright.structure.tables.wording import listed, words_of

_SCALES = (("billions", 10**9), ("millions", 10**6), ("thousands", 10**3))
_ZEROS = re.compile(r"(?<![\d,.])['’]?000(?:'?s)?\b(?![,.]\d)")
_ONE_AMOUNT = re.compile(r"(?<!\d{3})\d ?[^\W\d]+")
"""The "5 million" of a sentence says nothing about other figures."""


@lru_cache(maxsize=1024)
def wants_whole_units(field: Field) -> bool:
    asked = {*words_of(field.description), *words_of(field.name)}
    return not listed("whole").isdisjoint(asked) and asked.isdisjoint(("printed", "shown"))


def scale_of(caption: str, above: Iterable[str]) -> int:
    """What a figure is a multiple of, by its caption or else by the nearest text above it that says."""
    if "%" in caption or {"per", "share"} <= {*words_of(caption)}:
        return 1
    for text in (caption, *above):
        words = words_of(_ONE_AMOUNT.sub("", text))
        if scale := next((size for name, size in _SCALES if listed(name).intersection(words)), 0):
            return scale
        if _ZEROS.search(text):
            return 1000
    return 1
