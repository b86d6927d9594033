"""What a field's meaning asks of a value, whichever engine proposed it."""

from __future__ import annotations

import re
from bisect import bisect_right
from dataclasses import replace
from datetime import date
from functools import cached_property
from html import unescape

from fieldwright import lang
from fieldwright.documents import Document, Span
from fieldwright.engines.candidate import EXACT, INDIRECT, Candidate, Keys, Row
from fieldwright.engines.draft import renumbered
from fieldwright.engines.engine import Proposals
from fieldwright.engines.scales import scale_of, wants_whole_units
from fieldwright.schemas import Field, Schema
from fieldwright.values import KINDS, Conventions, find, parse
from fieldwright.values.numbers import is_clause_number

_UNIT = rf"(?:[kK][gG]s?|m?g|(?i:{lang.either('measure')}|[km]wh)|[kcm]?m[²³23]?|ml|[lth])"
_UNIT_AFTER = re.compile(rf" ?{_UNIT}(?![\w.'-]\w|\w)")
_UNIT_BEFORE = re.compile(rf"(?:[(\[]{_UNIT}[)\]]|\bin {_UNIT})[: ]*\Z")
_CURRENCY = r"(?:[A-Z]{0,3}[$€£¥₹]|[A-Z]{3}) ?"
_CURRENCY_BEFORE = re.compile(rf"(?:{_CURRENCY})\Z")
_BOUND = re.compile(
    r"(?P<sign>(?<![<=-])<=?|[≤≥]|(?<![^\s(:])>=?(?<!\n>(?= ))(?<!\A>(?= ))"
    rf"|(?:(?<=: )|(?<=  )|(?<=\| )|(?<=\t))(?i:{lang.either('bound')}) )"
    rf" ?(?:{_CURRENCY})?[-+.]?\Z"
)
_CODE = re.compile(r"(?<![\w-])[A-Z][A-Z\d]*+(?:[-/][A-Z\d]++)++(?!\w)")
_NUMBER_IN_CODE = re.compile(r"[A-Z/-]+\d+|[QH]\d[-/](?:FY)?\d{2,4}")
_TWO_NUMBERS = re.compile(r"\d(?:\s{2,}|[\t\n])\d")
_COUNTED = re.compile(r"(?<=\d) [a-z]+\Z")
_DIGIT = re.compile(r"\d")
_ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d")
_YEARS_AHEAD = {"birth": 0, "past": 10, None: 25, "future": 50}
"""How far from today a date with a two-digit year may lie ahead, by the field's tense."""
_REACH = 40


class Fitting:
    """Judges candidates of one document by what stands at their spans."""

    def __init__(self, document: Document, conventions: Conventions) -> None:
        self._document, self._text, self._conventions = document, document.text, conventions
        self._sifted: set[Candidate] = set()

    def sift(self, proposals: Proposals) -> None:
        """Fit all that was proposed since the last time."""
        schema = proposals.schema
        for slot in proposals.slots:
            if self._concerns(slot.field) and (fitted := self._all(slot.field, slot.candidates)) != slot.candidates:
                slot.candidates, slot.ranked_by = fitted, None
        for tables in proposals.tables.values():
            kept = ((table, self._cells(schema, (), table.cells)) for table in tables)
            tables[:] = [replace(table, cells=renumbered(cells)) for table, cells in kept if cells]
        for field, votes in proposals.votes.items():
            for engine, vote in votes.items():
                rows = filter(None, (self._cells(schema, (*field.data_keys, 0), row) for row in vote.rows))
                votes[engine] = replace(vote, candidates=self._all(field, vote.candidates), rows=list(rows))

    def _concerns(self, field: Field) -> bool:
        """Most candidates are those of free text, which takes anything."""
        is_free = field.type == "string" and not (field.kind_declared or field.number_type or KINDS[field.kind].shape)
        return not is_free or self._contents is not None

    def _all(self, field: Field, candidates: list[Candidate]) -> list[Candidate]:
        fitted = [kept for each in candidates if (kept := each if each in self._sifted else self.fit(field, each))]
        self._sifted.update(fitted)
        return fitted

    def _cells(self, schema: Schema, prefix: Keys, cells: Row) -> Row:
        return {at: kept for at, cell in cells.items() for kept in self._all(schema.field_at((*prefix, *at)), [cell])}

    def fit(self, field: Field, candidate: Candidate) -> Candidate | None:
        """The candidate as a value of this field, or None if it cannot be one."""
        value = candidate.value
        if not candidate.spans or field.choices or isinstance(value, bool) or _is_unwritten(candidate):
            return candidate
        if self._contents is not None and not all(map(self._is_content, candidate.spans)):
            return None
        start, end = candidate.spans[0].start, candidate.spans[-1].end
        if self._contents is not None and value == self._text[start:end] and "&" in str(value):
            candidate = replace(candidate, value=(value := unescape(str(value))))
        if not isinstance(value, str):
            is_other = _TWO_NUMBERS.search(self._text, start, end) or (field.is_money and self._has_unit(start, end))
            is_other = is_other or (field.kind == "amount" and is_clause_number(self._text, start, end))
            if is_other or (candidate.engine == "reader" and self._is_cut(start, end)):
                return None
            if field.type == "integer" and isinstance(value, float) and value.is_integer():
                candidate = replace(candidate, value=int(value))
            return self._in_whole_units(candidate) if wants_whole_units(field) and None not in field.keys else candidate
        if field.number_type:
            return self._as_number(field, candidate)
        if field.kind in ("date", "datetime") and field.kind_declared and _ISO_DATE.match(value):
            return _in_century(field, candidate, self._text[start:end])
        if field.is_strict and (shape := KINDS[field.kind].shape) and not re.fullmatch(shape, value):
            return None
        return candidate

    def _in_whole_units(self, candidate: Candidate) -> Candidate:
        """Multiply out a figure that stands as printed, where the lines above it say "in thousands" or the like."""
        document, span = self._document, candidate.spans[0]
        printed = next(iter(find("number", self._text[span.start : span.end], self._conventions)), None)
        if not printed or "scaled" in printed.traits or printed.value not in (candidate.value, -float(candidate.value)):
            return candidate
        at = document.line_at(span.start)
        lines = (
            line for line in document.lines[max(at - 60, 0) : at + 1][::-1] if line.page == document.lines[at].page
        )
        caption, *above = (self._text[line.start : line.end] for line in lines)
        scale = scale_of(caption, above)
        value = (
            candidate.value * scale if isinstance(candidate.value, int) else round(float(candidate.value) * scale, 6)
        )
        return replace(candidate, value=value)

    def _is_cut(self, start: int, end: int) -> bool:
        """Whether the span leaves out the sign or scale of its number, as "five" does of "minus five"."""
        before = max(start - _REACH, 0)
        found = find("number", self._text[before : end + _REACH], self._conventions)
        around = [each for each in found if each.start <= start - before and end - before <= each.end]
        return bool(around) and all(
            each.end - each.start > end - start and {"negative", "scaled"} & {*each.traits} for each in around
        )

    def _has_unit(self, start: int, end: int) -> bool:
        text, before = self._text, max(start - _REACH, 0)
        unit = _UNIT_AFTER.match(text, end) or _UNIT_BEFORE.search(text, before, start)
        return bool(unit and not _CURRENCY_BEFORE.search(text, before, start))

    def _as_number(self, field: Field, candidate: Candidate) -> Candidate:
        """A field that takes a number or text gets the number only where that loses nothing but a unit."""
        start, end = candidate.spans[0].start, candidate.spans[-1].end
        if bound := _BOUND.search(self._text, max(start - _REACH, 0), start):
            spans = (Span(bound.start(), end),)
            return replace(candidate, value=self._text[bound.start() : end], spans=spans)
        written = _COUNTED.sub("", text := str(candidate.value))
        kind = field.number_type or "number"
        number = parse(kind, text, self._conventions) or parse(kind, written, self._conventions)
        if not number or text[0] in "<>+" or {"leading_zero", "inside_identifier", "spaced"} & {*number.traits}:
            return candidate
        return replace(candidate, value=number.value, doubt=number.doubt)

    @cached_property
    def _contents(self) -> list[Span] | None:
        """The text of each element, where the document is XML itself."""
        if self._document.xml is None:
            return None
        from fieldwright.engines.einvoice.places import element_contents

        return element_contents(self._document)

    def _is_content(self, span: Span) -> bool:
        contents = self._contents or []
        at = bisect_right(contents, span.start, key=lambda content: content.start)
        return at > 0 and span.end <= contents[at - 1].end


def refusal(field: Field, candidate: Candidate, document: Document) -> str | None:
    """Why the number that the field was given would misstate the document."""
    if isinstance(candidate.value, str | bool) or not candidate.spans or _is_unwritten(candidate) or field.choices:
        return None
    text, (start, end) = document.text, candidate.spans[0]
    if not (digit := _DIGIT.search(text, start, end)):
        return None
    before = max(digit.start() - _REACH, 0)
    if (bound := _BOUND.search(text, before, digit.start())) and not field.is_limit and text[end : end + 1] != ">":
        return f"{text[bound.start() : end]!r} is a bound and not a number. Make the field a string to keep it."
    for code in () if field.kind == "amount" else _CODE.finditer(text, before, end + _REACH):
        if code.start() < digit.start() < code.end() and not _NUMBER_IN_CODE.fullmatch(code[0]):
            return f"{code[0]!r} is a code and not a number. Make the field a string to keep it."
    return None


def _is_unwritten(candidate: Candidate) -> bool:
    return EXACT in candidate.features or INDIRECT in candidate.features


def _in_century(field: Field, candidate: Candidate, written: str) -> Candidate | None:
    """The date in the century that the field means, if only two digits of its year are written."""
    value = str(candidate.value)
    if value[:4] in written:
        return candidate
    if value[2:4] not in written:
        # The year was taken from elsewhere in the document.
        return None if field.tense == "birth" else candidate
    today = date.today()
    latest = f"{today.year + _YEARS_AHEAD[field.tense]}-{today:%m-%d}"
    if candidate.engine == "llm" and value[:10] <= latest:
        return candidate
    dated = next(dated for century in (21, 20, 19) if (dated := f"{century}{value[2:]}")[:10] <= latest)
    return candidate if dated == value else replace(candidate, value=dated)
