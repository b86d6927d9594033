"""Find where a passage states a value, however the model rewrote it."""

from __future__ import annotations

import re
import unicodedata
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import cache, cached_property
from typing import NamedTuple

from fieldwright.documents import Document, Span
from fieldwright.schemas import Field
from fieldwright.values import Conventions, Kind, Mention, find, parse
from fieldwright.values.mention import Scalar

EXACT, LOOSE = 1.0, 0.5

_CONVERTED_KINDS: tuple[Kind, ...] = ("date", "time", "datetime", "currency")
_REWRITTEN_KINDS = ("address", "iban", "tax_id", "phone")
_NUMBER_KINDS: tuple[Kind, ...] = ("amount", "number")
_MIN_FUZZY_LENGTH = 8
_MIN_FUZZY_SCORE = 90
_MAX_GAP = 300
_MAX_STARTS = 20


class Place(NamedTuple):
    """One statement of a value. `value` is what the document says, which may mend the model's spelling."""

    spans: tuple[Span, ...]
    value: Scalar
    quality: float = EXACT
    doubt: str | None = None


@cache
def _fold(character: str) -> str:
    decomposed = unicodedata.normalize("NFKD", character).casefold()
    return "".join(filter(str.isalnum, decomposed))


def letters(value: Scalar) -> str:
    """The value without case, accents, spaces and punctuation."""
    return "".join(map(_fold, str(value)))


class Source:
    """A passage, indexed on demand by its letters and by its typed values."""

    def __init__(self, document: Document, passage: Span, conventions: Conventions) -> None:
        self.document = document
        self.conventions = conventions
        self._passage = passage
        self._text = document.text[slice(*passage)]
        self._typed: dict[Kind, dict[Scalar, list[Place]]] = {}
        self._found: dict[tuple[Field, Scalar], list[Place]] = {}

    def places(self, field: Field, value: Scalar) -> list[Place]:
        """Everywhere that the value is stated, in reading order."""
        if (field, value) not in self._found:
            found = self._string(field, value) if isinstance(value, str) else self._number(value)
            self._found[field, value] = sorted(found, key=lambda place: place.spans)
        return self._found[field, value]

    def verbatim(self, value: str) -> list[Place]:
        """Where these very words stand, apart from case, spacing and punctuation."""
        matches = list(self._occurrences(letters(value)))
        literal = re.compile(r"\s*".join(map(re.escape, value.split())), re.IGNORECASE)
        lead = next((index for index, character in enumerate(value) if _fold(character)), 0)
        if matches:
            exact = [found for span in matches if (found := literal.match(self._text, span.start - lead))]
        else:
            exact = [] if letters(value) else list(literal.finditer(self._text))
        return [self._quote(span) for span in [Span(*found.span()) for found in exact] or matches]

    def _number(self, value: float) -> list[Place]:
        numbers = [self._values(kind) for kind in _NUMBER_KINDS]
        stated = {place.spans: place for index in numbers for place in index.get(value, ())}
        if stated:
            return [place._replace(value=value) for place in _shortest(list(stated.values()))]
        # Documents may mark a credit only in words or by its column.
        unsigned = [place for index in numbers for place in index.get(-value, ())]
        return [place._replace(value=value, quality=LOOSE) for place in _shortest(unsigned)]

    def _string(self, field: Field, value: str) -> list[Place]:
        if field.kind_declared and field.kind in _CONVERTED_KINDS:
            return self._converted(field.kind, value)
        keeps_form = field.kind in _REWRITTEN_KINDS or "pattern" in field.json
        if quoted := self.verbatim(value):
            return [self._normalised(field, place._replace(value=value) if keeps_form else place) for place in quoted]
        for kind in dict.fromkeys((field.kind, *_CONVERTED_KINDS)):
            if stated := self._values(kind).get(value) if self._reads_as(kind, value) else None:
                return stated
        return self._in_pieces(value) or self._misspelt(value)

    def _reads_as(self, kind: Kind, value: str) -> bool:
        return kind != "text" and parse(kind, value, self.conventions) is not None

    def _converted(self, kind: Kind, value: str) -> list[Place]:
        read = parse(kind, value, self.conventions)
        return self._values(kind).get(read.value if read else value, [])

    def _normalised(self, field: Field, place: Place) -> Place:
        if field.kind_declared and field.kind in ("iban", "tax_id"):
            return place._replace(value=str(place.value).replace(" ", ""))
        return place

    def _values(self, kind: Kind) -> dict[Scalar, list[Place]]:
        if kind not in self._typed:
            index: dict[Scalar, dict[Span, Place]] = defaultdict(dict)
            for mention in self._mentions(kind):
                span = self._absolute(Span(mention.start, mention.end))
                index[mention.value].setdefault(span, Place((span,), mention.value, EXACT, mention.doubt))
            self._typed[kind] = {value: _shortest(list(places.values())) for value, places in index.items()}
        return self._typed[kind]

    def _mentions(self, kind: Kind) -> Iterator[Mention]:
        """The finder's mentions and, where the document leaves it open, the other readings of the doubtful ones."""
        unsettled = self.conventions
        others = [replace(unsettled, day_first=first) for first in (True, False) if unsettled.day_first is None]
        others += [replace(unsettled, decimal=mark) for mark in (".", ",") if unsettled.decimal is None]
        for mention in find(kind, self._text, unsettled):
            yield mention
            for other in others if mention.doubt else ():
                if reading := parse(kind, self._text[mention.start : mention.end], other):
                    yield mention._replace(value=reading.value)

    def _in_pieces(self, value: str) -> list[Place]:
        """A value that wraps within its column, so that other text stands between its lines."""
        words = [word for word in map(letters, value.split()) if word]
        if len(words) < 2:
            return []
        starts = [span.start for span, _ in zip(self._occurrences(words[0]), range(_MAX_STARTS), strict=False)]
        chains = [chain for start in starts if (chain := self._chain(words, start))]
        best = min(chains, key=len, default=None)
        return [Place(tuple(map(self._absolute, best)), value, LOOSE)] if best else []

    def _chain(self, words: list[str], start: int) -> list[Span] | None:
        pieces: list[Span] = []
        for word in words:
            found = next(self._occurrences(word, start, start + _MAX_GAP), None)
            if found is None:
                return None
            if pieces and not letters(self._text[start : found.start]):
                pieces[-1] = Span(pieces[-1].start, found.end)
            elif pieces and not re.search(r"\n|\t|  ", self._text[start : found.start]):
                return None
            else:
                pieces.append(found)
            start = found.end
        return pieces

    def _misspelt(self, value: str) -> list[Place]:
        """Text that differs by a letter or two, as when the model mends a scanning error. Digits must all agree."""
        from rapidfuzz import fuzz

        wanted, (folded, offsets) = letters(value), self._letters
        if not _MIN_FUZZY_LENGTH <= len(wanted) <= len(folded):
            return []
        if not (aligned := fuzz.partial_ratio_alignment(wanted, folded, score_cutoff=_MIN_FUZZY_SCORE)):
            return []
        start, end = offsets[aligned.dest_start], offsets[aligned.dest_end - 1] + 1
        while self._is_inside_word(start):
            start -= 1
        while self._is_inside_word(end):
            end += 1
        found = letters(self._text[start:end])
        if re.findall(r"\d", found) != re.findall(r"\d", wanted) or fuzz.ratio(found, wanted) < _MIN_FUZZY_SCORE:
            return []
        return [self._quote(Span(start, end))._replace(quality=LOOSE)]

    def _occurrences(self, wanted: str, start: int = 0, end: int | None = None) -> Iterator[Span]:
        """The whole words whose letters these are, as offsets into the passage."""
        folded, offsets = self._letters
        at, stop = bisect_left(offsets, start), len(folded) if end is None else bisect_left(offsets, end)
        while wanted and (at := folded.find(wanted, at, stop)) >= 0:
            span = Span(offsets[at], offsets[at + len(wanted) - 1] + 1)
            if not (self._is_inside_word(span.start) or self._is_inside_word(span.end)):
                yield span
            at += 1

    def _is_inside_word(self, offset: int) -> bool:
        """Scripts without case, such as Chinese, do not set their words apart."""
        pair = self._text[offset - 1 : offset + 1] if offset else ""
        return len(pair) == 2 and (pair.isdigit() or all(letter.lower() != letter.upper() for letter in pair))

    @cached_property
    def _letters(self) -> tuple[str, list[int]]:
        """The passage's letters, and the offset of each."""
        folded = list(map(_fold, self._text))
        return "".join(folded), [offset for offset, run in enumerate(folded) for _ in run]

    def _quote(self, span: Span) -> Place:
        return Place((self._absolute(span),), " ".join(self._text[slice(*span)].split()))

    def _absolute(self, span: Span) -> Span:
        return Span(span.start + self._passage.start, span.end + self._passage.start)


def _shortest(places: list[Place]) -> list[Place]:
    """One place for each statement, where finders read the same text with and without its sign or unit."""
    kept: list[Place] = []
    for place in sorted(places, key=lambda place: (place.spans[0].end, -place.spans[0].start)):
        if not kept or kept[-1].spans[0].end <= place.spans[0].start:
            kept.append(place)
    return kept
