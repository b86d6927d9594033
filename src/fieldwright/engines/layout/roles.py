"""The roles that agreements give to parties and sums, which serve as captions that follow their value."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from typing import NamedTuple

from fieldwright import lang
from fieldwright.documents import Span
from fieldwright.engines.layout.terms import Terms, terms

_QUOTED = r"[\"“„«] ?([^\"“”«»]{2,50}?) ?[\"“”»]"
_AS = rf"(?i:{lang.either('as_role')})"
_ROLE = re.compile(
    rf"(?:(?:,\s|\n){_AS}\s(?!of\b)|\s{_AS}\s(?=(?:\w{{1,3}} )?[A-Z][a-z]))"
    r"([^\W\d](?:[^,;.()\n]|\n(?=[a-z]{4})){2,70})"
    rf"|\([^()\"“„«]{{0,70}}{_QUOTED}[^()]{{0,60}}\)"
    rf"|\b(?i:{lang.either('hereinafter')})\s[^\"“„«().]{{0,30}}{_QUOTED}"
)
_DEFINITION = re.compile(rf"{_QUOTED}:?\s{{1,3}}{lang.either('means')}\b")
_SENTENCE_END = re.compile(r"[a-z]{5}\.\s|;")
_LISTED = re.compile(rf"(?:[^a-z]|\B[a-z]|\b{lang.either('and', 'connector')}\b)*+")
_PARTS = re.compile(rf"\.?(?:[,\n]| {lang.either('and')}\s)")
_APPOSITION = re.compile(r"\.?(?:,\s|\n)[a-z]")
_REACH, _DEFINITION_REACH = 260, 140


class Role(NamedTuple):
    start: int
    end: int
    terms: Terms


class Roles:
    """Those of one document: `X, as Agent`, `X (the "Agent")` and `"Agent" means X`."""

    def __init__(self, text: str) -> None:
        self._text = text
        self.following = [Role(*found.span(), terms(found[found.lastindex or 0])) for found in _ROLE.finditer(text)]
        self.leading = [Role(*found.span(), terms(found[1])) for found in _DEFINITION.finditer(text)]
        self.names = {role.terms for role in self.following + self.leading}

    def of(self, span: Span) -> Iterator[tuple[str, Terms, str]]:
        """Each relation in which a role stands to the span, its words, and what lies between the two."""
        at = bisect_left(self.following, span.end - 1, key=lambda role: role.start)
        if at < len(self.following) and (role := self.following[at]).start - span.end < _REACH:
            gap = self._text[span.end : role.start]
            if not any(map(str.isalnum, gap)):
                yield "role", role.terms, "direct"
            elif not _SENTENCE_END.search(gap):
                is_listed = _LISTED.fullmatch(gap) and _PARTS.match(gap)
                yield "role", role.terms, "listed" if is_listed else "apposed" if _APPOSITION.match(gap) else "words"
        at = bisect_right(self.leading, span.start, key=lambda role: role.end)
        if at and span.start - (role := self.leading[at - 1]).end < _DEFINITION_REACH:
            gap = self._text[role.end : span.start]
            if not _SENTENCE_END.search(gap):
                yield "defined", role.terms, "direct" if len(gap) < 6 else "words"
