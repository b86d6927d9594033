"""Find where the text that a model saw states a value, however the model rewrote it."""

from __future__ import annotations

import re
from bisect import bisect_left
from calendar import monthrange
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from functools import cached_property
from itertools import chain, product
from typing import NamedTuple

from fieldwright.documents import Document, Span
from fieldwright.engines.llm import equivalents
from fieldwright.engines.llm.derivation import Figure, Workings
from fieldwright.engines.llm.spelling import Spelling, letters
from fieldwright.schemas import Field
from fieldwright.values import KINDS, Conventions, Kind, Mention, find, join_address, parse
from fieldwright.values.date_parts import DateParts
from fieldwright.values.mention import Scalar
from fieldwright.values.partial_dates import partial_dates

EXACT, LOOSE = 1.0, 0.5

_CONVERTED_KINDS = [name for name, kind in KINDS.items() if kind.form]
_NUMBER_KINDS = [name for name, kind in reversed(KINDS.items()) if kind.type != "string"]
_ISO_DATE = re.compile(r"(\d{4})-(0[1-9]|1[0-2])(?:-(\d\d))?")
_ISO_MOMENT = re.compile(r"\d{4}-\d\d-\d\d[T ]\d\d:.*")
_FIGURE = re.compile(r"[\d.,]+")
_AMOUNT = re.compile(r"(?!0\d)[^\d<>≤≥]{0,4}\d[\d.,]*\D{0,4}")
_MAX_DATE_TO_TIME = 300
_TIME = re.compile(r"(\d\d):(\d\d)(?::00)?")
_MISREAD = 70
_CLOCK = Field("time", "time", ("time",), "string", "time", kind_declared=True)


class Place(NamedTuple):
    """One statement of a value. `value` is what the document says, which may mend the model's spelling."""

    spans: tuple[Span, ...]
    value: Scalar
    quality: float = EXACT
    doubt: str | None = None
    chance: float | None = None
    """For a value that follows from its spans, the chance that it does so by accident."""
    is_pictured: bool = False
    """Whether only the page's picture shows it. Its span is then what OCR read there, or empty."""


class Source:
    """A passage, with the stretches before it that the model was shown as its context."""

    def __init__(
        self,
        document: Document,
        passage: Span,
        conventions: Conventions,
        context: Sequence[Span] = (),
        pictured: Sequence[int] = (),
    ) -> None:
        self.document = document
        self.passage = passage
        self.pictured = pictured
        self.conventions = conventions
        self._stretches = [_Stretch(document, span, conventions) for span in (*context, passage)]
        self._found: dict[tuple[Field, Scalar], list[Place]] = {}

    def places(self, field: Field, value: Scalar) -> list[Place]:
        """Everywhere that the value is stated, in reading order."""
        if (field, value) not in self._found:
            found = [place for stretch in self._stretches for place in stretch.stated(field, value)]
            found = found or [place for stretch in self._stretches for place in stretch.implied(field, value)]
            self._found[field, value] = sorted(found, key=lambda place: place.spans)
        return self._found[field, value]

    def derived(self, field: Field, value: Scalar, near: int | None = None) -> list[Place]:
        """What the value follows from: anywhere, or on the lines around the offset `near`."""
        workings = self._workings if near is None else self._workings_in(self._around(near))
        found = None
        if not isinstance(value, str):
            found = workings.number(value)
        elif time := _TIME.fullmatch(value):
            found = workings.minute(60 * int(time[1]) + int(time[2]))
        elif re.match(r"\d{4}-\d\d-\d\d(?:$|[T ])", value):
            with suppress(ValueError):
                moment = datetime.fromisoformat(value)
                found = self._workings.date(moment.date())
                times = self.places(_CLOCK, f"{moment:%H:%M}") if moment.hour or moment.minute else None
                if found and times is not None:
                    found = found._replace(spans=tuple(sorted(found.spans + times[0].spans))) if times else None
        return [Place(found.spans, value, chance=found.chance)] if found else []

    def in_picture(self, value: Scalar) -> list[Place]:
        """Where OCR read something like the value on a page whose picture the model saw, and else that page."""
        from rapidfuzz import fuzz

        lines = [line for line in self.document.lines if line.page in self.pictured]
        spellings = {letters(value), letters(f"{value:.2f}" if isinstance(value, int | float) else value)}
        if isinstance(value, str) and (day := _ISO_DATE.fullmatch(value)) and day[3]:
            spellings |= {day[3] + day[2] + day[1], day[2] + day[3] + day[1]}
        length, scores = len(str(value).split()), {}
        for words in (cell.words for line in lines for cell in line.cells if line.page in self.document.scanned):
            for first, count in product(range(len(words)), {max(length - 1, 1), length, length + 1}):
                span = Span(words[first].start, words[: first + count][-1].end)
                scores[span] = max(fuzz.ratio(each, letters(self.document.text[slice(*span)])) for each in spellings)
        best = max([_MISREAD, *scores.values()])
        spans = [span for span, score in scores.items() if score == best] or [
            Span(each.start, each.start) for each in lines[:1]
        ]
        return [Place((span,), value, is_pictured=True) for span in sorted(spans)]

    @cached_property
    def _workings(self) -> Workings:
        return self._workings_in(Span(0, self.passage.end))

    def _around(self, offset: int) -> Span:
        lines, at = self.document.lines, self.document.line_at(offset)
        return Span(lines[max(at - 1, 0)].start, lines[: at + 2][-1].end)

    def _workings_in(self, span: Span) -> Workings:
        def within(figures: list[Figure]) -> list[Figure]:
            first, last = (bisect_left(figures, edge, key=lambda each: each.spans[0].start) for edge in span)
            return figures[first:last]

        return Workings(self.document, span, *map(within, self._operands))

    @cached_property
    def _operands(self) -> tuple[list[Figure], ...]:
        """The figures, dates, times and lengths of time."""

        def stated(*kinds: Kind) -> list[Place]:
            found = (places for each in self._stretches for kind in kinds for places in each.values(kind).values())
            return _shortest(chain.from_iterable(found))

        dates = [Figure(datetime.fromisoformat(str(each.value)).toordinal(), each.spans) for each in stated("date")]
        clock = ((_TIME.match(str(each.value)), each.spans) for each in stated("time"))
        times = [Figure(60 * int(time[1]) + int(time[2]), spans) for time, spans in clock if time]
        covered = {offset for each in (*dates, *times) for offset in range(*each.spans[0])}
        numbers = [each for each in stated("amount", "number") if each.spans[0].start not in covered]
        figures = [Figure(abs(float(each.value)), each.spans) for each in numbers]
        durations = []
        for each in stated("duration"):
            at = bisect_left(figures, each.spans[0].start, key=lambda figure: figure.spans[0].start)
            counts = [figure.value for figure in figures[at : at + 1] if figure.spans[0].start < each.spans[0].end]
            durations.append(Figure(next(iter(counts), 1), each.spans))
        return figures, dates, times, durations

    def verbatim(self, value: str) -> list[Place]:
        """Where these very words stand, apart from case, spacing and punctuation."""
        return [place for stretch in self._stretches for place in stretch.verbatim(value)]


class _Stretch:
    """Part of a document, indexed on demand by its letters and by its typed values."""

    def __init__(self, document: Document, span: Span, conventions: Conventions) -> None:
        self._document = document
        self._start = span.start
        self._text = document.text[slice(*span)]
        self._conventions = conventions
        self._spelling = Spelling(self._text)
        self._typed: dict[Kind, dict[Scalar, list[Place]]] = {}

    def stated(self, field: Field, value: Scalar) -> list[Place]:
        """Where the value stands as the model wrote it, or as a finder reads it."""
        if not isinstance(value, str):
            return self._number(value, value)
        if field.kind_declared and field.kind in _CONVERTED_KINDS:
            return self.values(field.kind).get(self._read(field.kind, value) or value, [])
        if quoted := self.verbatim(value):
            return [place._replace(value=_written(field, value, str(place.value))) for place in quoted]
        kinds = (kind for kind in dict.fromkeys((field.kind, *_CONVERTED_KINDS)) if self._read(kind, value))
        return next(filter(None, (self.values(kind).get(value) for kind in kinds)), [])

    def implied(self, field: Field, value: Scalar) -> list[Place]:
        """Where a reader finds the value, although it is not written out."""
        if not isinstance(value, str):
            return self._implied_number(value)
        kind = field.kind if field.kind_declared else None
        if kind == "currency" or (field.kind == "currency" and self._read("currency", value) == value):
            code = str(self._read("currency", value))
            return self._at(equivalents.shared_symbols(code, self._text, self._conventions), code, LOOSE)
        if kind == "datetime" or (kind is None and _ISO_MOMENT.fullmatch(value)):
            return self._moment(value)
        if kind == "date" or (kind is None and _ISO_DATE.fullmatch(value)):
            return self._date(str(self._read("date", value) or value))
        if kind == "time":
            return []
        return self._equivalent(value) or self._reworded(field, value)

    def verbatim(self, value: str) -> list[Place]:
        spans = self._spelling.verbatim(value)
        return [self._quote(span, value) for span in spans if self._is_same_figure(span, value)]

    def _is_same_figure(self, span: Span, value: str) -> bool:
        """12.50 has the digits of 1250, and is another number."""
        written = self._text[slice(*span)]
        if written == value or not _FIGURE.fullmatch(written + value):
            return True
        ours, theirs = self._read("number", written), self._read("number", value)
        return ours is None or theirs is None or ours == theirs

    def _number(self, written: Scalar, value: Scalar, quality: float = EXACT) -> list[Place]:
        stated = {place.spans: place for kind in _NUMBER_KINDS for place in self.values(kind).get(written, ())}
        return [place._replace(value=value, quality=quality) for place in _shortest(stated.values())]

    def _implied_number(self, value: float) -> list[Place]:
        if not value:
            return self._at(equivalents.words_for_zero(self._text), value, LOOSE)
        # Documents may mark a credit only in words or by its column, and state their unit once for all figures.
        unscaled = (round(sign * value / scale, 6) for scale in self._scales for sign in (1, -1))
        if places := next(filter(None, (self._number(each, value, LOOSE) for each in (-value, *unscaled))), None):
            return places
        if spaced := self._spaced(f"{abs(value):,.0f}".split(",") if not value % 1 else [], r"[ \u00a0\u202f]"):
            return self._at(spaced, value, LOOSE)
        year = f"{value:g}-"
        dates = (place for date, places in self.values("date").items() if str(date)[:5] == year for place in places)
        return [place._replace(value=value, doubt=None) for place in _shortest(dates)]

    def _date(self, value: str) -> list[Place]:
        """A date, or a month as `2025-03`."""
        if not (parts := _ISO_DATE.fullmatch(value)) or (year := int(parts[1])) < 1:
            return []
        dates = [date for date in self._dates.get(int(parts[2]), ()) if parts[1].endswith(date.year or "")]
        if not parts[3]:
            return self._at((Span(*date[:2]) for date in dates if date.year), value)
        orders = ([parts[2], parts[3], parts[1]], [parts[3], parts[2], parts[1]])
        if spaced := [span for each in orders for span in self._spaced(each, r"[ /.|-]{1,8}")]:
            return self._at(spaced, value, LOOSE)
        # A statement from December to January may name only one of its years.
        year_is_known = any(str(near) in self._document.text for near in (year, year + 1, year - 1))
        if spans := [Span(*date[:2]) for date in dates if date.day == int(parts[3]) and (date.year or year_is_known)]:
            return self._at(spans, value)
        if int(parts[3]) not in (1, monthrange(year, int(parts[2]))[1]):
            return []
        months = self._at((Span(*date[:2]) for date in dates if not date.day), value, LOOSE)
        return [place._replace(doubt=f"The document gives {value} without its day.") for place in months]

    def _spaced(self, groups: Sequence[str], gap: str) -> list[Span]:
        """Groups of digits that a finder cannot tell from their neighbours, as in boxes or in tight columns."""
        pattern = rf"(?<![\d.,]){gap.join(groups)}(?![.,]?\d)"
        matches = re.finditer(pattern, self._text) if len(groups) > 1 else ()
        return [Span(*match.span()) for match in matches if len(match[0].split()) > 1]

    def _moment(self, value: str) -> list[Place]:
        """A date and time in another zone, or written apart. Models add `Z` and midnight where none is written."""
        try:
            moment = datetime.fromisoformat(value)
        except ValueError:
            return []
        local = moment.replace(tzinfo=None).isoformat(timespec="seconds")
        zoned = moment.isoformat(timespec="seconds") if moment.utcoffset() else local
        for written, places in self.values("datetime").items():
            if written == local:
                return [place._replace(value=zoned) for place in places]
            if str(written).startswith(local) or datetime.fromisoformat(str(written)) == moment:
                return places
        dates = self.values("date").get(local[:10]) or self._date(local[:10])
        times = [time.spans[0] for time in self.values("time").get(local[11:16], ())]
        paired = [
            date._replace(spans=(*date.spans, time), value=zoned)
            for date in dates
            if (time := _nearest(times, date.spans[0].start))
        ]
        return paired or [date._replace(value=zoned) for date in dates if local.endswith("T00:00:00")]

    def _equivalent(self, value: str) -> list[Place]:
        named = [span for name in equivalents.other_names(value) for span in self._spelling.verbatim(name)]
        if places := self._at(named or equivalents.same_phone(value, self._text, self._conventions), value):
            return _shortest(places)
        # An amount that is wanted as a string stays as it is written.
        amount = self._read("amount", value) if _AMOUNT.fullmatch(value) else None
        amounts = self.values("amount").get(amount, []) if amount is not None else []
        return [place._replace(value=self._document.text[slice(*place.spans[0])]) for place in amounts]

    def _reworded(self, field: Field, value: str) -> list[Place]:
        chains = self._spelling.in_pieces(value)
        if not chains and field.kind == "address" and (local := join_address([value])) != value:
            value, chains = local, self._spelling.in_pieces(local)
        chains = chains or [[span] for span in self._spelling.misspelt(value)]
        return [
            Place(tuple(map(self._absolute, sorted(pieces))), self._wording(field, value, pieces), LOOSE)
            for pieces in chains
        ]

    def _wording(self, field: Field, value: str, pieces: Sequence[Span]) -> Scalar:
        """The document's words, unless they are scattered or OCR read them, whose slips a model may mend."""
        if len(pieces) > 1 or any(word.quality < 1 for word in self._document.words(self._absolute(pieces[0]))):
            return value
        if field.kind == "address":
            return join_address(self._text[slice(*pieces[0])].splitlines())
        return self._quote(pieces[0], value).value

    def _read(self, kind: Kind, written: str) -> Scalar | None:
        mention = None if kind == "text" else parse(kind, written, self._conventions)
        return mention.value if mention else None

    def values(self, kind: Kind) -> dict[Scalar, list[Place]]:
        if kind not in self._typed:
            index: dict[Scalar, dict[Span, Place]] = defaultdict(dict)
            for mention in self._mentions(kind):
                span = self._absolute(Span(mention.start, mention.end))
                index[mention.value].setdefault(span, Place((span,), mention.value, EXACT, mention.doubt))
            self._typed[kind] = {value: _shortest(places.values()) for value, places in index.items()}
        return self._typed[kind]

    def _mentions(self, kind: Kind) -> Iterator[Mention]:
        """The finder's mentions and, where the document leaves it open, the other readings of the doubtful ones."""
        unsettled = self._conventions
        others = [replace(unsettled, day_first=first) for first in (True, False) if unsettled.day_first is None]
        others += [replace(unsettled, decimal=mark) for mark in (".", ",") if unsettled.decimal is None]
        for mention in find(kind, self._text, unsettled):
            yield mention
            for other in others if mention.doubt else ():
                if reading := parse(kind, self._text[mention.start : mention.end], other):
                    yield mention._replace(value=reading.value)

    @cached_property
    def _dates(self) -> dict[int, list[DateParts]]:
        by_month = defaultdict(list)
        for date in partial_dates(self._text, self._conventions):
            by_month[date.month].append(date)
        return by_month

    @cached_property
    def _scales(self) -> list[float]:
        return equivalents.scales(self._document.text)

    def _at(self, spans: Iterable[Span], value: Scalar, quality: float = EXACT) -> list[Place]:
        return [Place((self._absolute(span),), value, quality) for span in spans]

    def _quote(self, span: Span, value: str) -> Place:
        """The text as it is written, unless it holds half a bracket or a word that is broken over lines."""
        written = self._text[slice(*span)]
        is_broken = "\n" in written and len(written.split()) > len(value.split())
        is_torn = is_broken or written.count("(") != written.count(")")
        return Place((self._absolute(span),), " ".join((value if is_torn else written).split()))

    def _absolute(self, span: Span) -> Span:
        return Span(span.start + self._start, span.end + self._start)


def _written(field: Field, value: str, quotation: str) -> str:
    """The document's spelling, unless the value has a form of its own."""
    if field.kind_declared and field.kind in ("iban", "tax_id"):
        return value.replace(" ", "")
    has_form = KINDS[field.kind].is_tidied or "pattern" in field.json or _ISO_DATE.fullmatch(value)
    return value if has_form else quotation


def _nearest(spans: Sequence[Span], offset: int) -> Span | None:
    near = (span for span in spans if abs(span.start - offset) <= _MAX_DATE_TO_TIME)
    return min(near, key=lambda span: abs(span.start - offset), default=None)


def _shortest(places: Iterable[Place]) -> list[Place]:
    """One place for each statement, where finders read the same text with and without its sign or unit."""
    kept: list[Place] = []
    for place in sorted(places, key=lambda place: (place.spans[0].end, -place.spans[0].start)):
        if not kept or kept[-1].spans[0].end <= place.spans[0].start:
            kept.append(place)
    return kept
