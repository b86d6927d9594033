"""Turn a call's arguments into candidates that cite the document, and reject what it does not support."""

from __future__ import annotations

import json
import math
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice, repeat
from typing import Any, NamedTuple

from fieldwright.documents import Span
from fieldwright.engines.candidate import INDIRECT, Candidate, Keys, Row, nest
from fieldwright.engines.llm.answers import Answer
from fieldwright.engines.llm.functions import KEY, VALUE, Function, Parameter, is_judgement, is_summary
from fieldwright.engines.llm.guidance import Guidance
from fieldwright.engines.llm.source import EXACT, LOOSE, Place, Source
from fieldwright.engines.llm.spelling import comparable
from fieldwright.errors import Problem
from fieldwright.schemas import Field
from fieldwright.schemas.field import write_path
from fieldwright.values import Conventions, parse
from fieldwright.values.mention import Scalar

ENGINE = "llm"
PICTURED = "pictured"
"""The feature of a value that only a page's picture shows. It is 1 if OCR read something like it."""

_BLANKS = frozenset({"", "null", "none", "n/a", "unknown", "not stated", "not provided", "not specified"})
_NEAR_LINES = 3
_NEIGHBOURS = 6
_ANCHOR_CELLS = 3
_LONGEST_QUOTATION = 200


class _Cell(NamedTuple):
    keys: Keys
    field: Field
    places: list[Place]


def ground(
    function: Function, arguments: dict[str, Any], source: Source, guidance: Guidance | None = None
) -> dict[Field, Answer]:
    """The answer to each question that the arguments name."""
    answers = {}
    for parameter, given in _arguments(function.root, arguments):
        answers[parameter.field] = answer = Answer()
        grounder, keys = _Grounder(source, answer.rejected, guidance or Guidance()), keys_of(parameter.field)
        if parameter.item:
            answer.rows = grounder.rows(parameter, given, keys, source.passage.start)
            answer.written = len(given) if isinstance(given, list) else 0
        else:
            places = grounder.places(parameter.field, given, keys) or []
            answer.options = [_candidate(parameter.field, place) for place in places]
    return answers


def keys_of(field: Field) -> Keys:
    """The field's keys, counted from the nearest list's item."""
    outside = max((index + 1 for index, key in enumerate(field.keys) if key is None), default=0)
    return tuple(key for key in field.keys[outside:] if key is not None)


def rejection(keys: Keys, code: str, given: object, reason: str) -> Problem:
    """The report of a withheld value, which quotes the model."""
    quoted = json.dumps(given, ensure_ascii=False)
    quoted = quoted if len(quoted) <= _LONGEST_QUOTATION else f"{quoted[:_LONGEST_QUOTATION]}…"
    return Problem(write_path(keys), code, f"The model answered {quoted}, {reason}.")


def _arguments(parameter: Parameter, given: Any) -> Iterator[tuple[Parameter, Any]]:
    """Each single value and list that the model wrote under this parameter."""
    if parameter.field.type != "object":
        yield parameter, given
        return
    given = _decoded(given)
    for member in parameter.members:
        if not isinstance(given, dict):
            yield from _arguments(member, None)
        elif member.name in given:
            yield from _arguments(member, given[member.name])


def _decoded(given: Any) -> Any:
    """Without a strict mode, models sometimes write a list or an object as a string of JSON."""
    if isinstance(given, str) and given.lstrip().startswith(("[", "{")):
        with suppress(ValueError, RecursionError):
            return json.loads(given)
    return given


class _Grounder:
    """Grounds one question's values, so that no two rows cite the same text while other text would do."""

    def __init__(self, source: Source, rejected: list[Problem], guidance: Guidance) -> None:
        self._source, self._guidance = source, guidance
        self._rejected = rejected
        self._cited: set[tuple[Span, ...]] = set()

    def places(self, field: Field, given: Any, keys: Keys, near: int | None = None) -> list[Place] | None:
        """Where the value is stated; None if the model gave none, and nowhere if it is rejected."""
        if _is_blank(field, given):
            return None
        if (value := _typed(field, given, self._source.conventions)) is None:
            wanted = "one of the choices" if field.choices else f"of type {field.type}"
            self._rejected.append(rejection(keys, "invalid_value", given, f"which is not {wanted}"))
            return []
        source, places = self._source, []
        if (
            field.choices
            or isinstance(value, bool)
            or (isinstance(value, str) and is_summary(field) and not field.kind_declared)
        ):
            stated = source.verbatim(value) if isinstance(value, str) else []
            if field.choices or stated or not self._guidance.leaks(value, source):
                return [Place(stated[0].spans if len(stated) == 1 else (), value)]
        elif not (places := source.places(field, value)) and not self._guidance.leaks(value, source):
            places = source.derived(field, value, near)
            places = places or ([Place((), value)] if is_judgement(field) else source.in_picture(value))
        if not places:
            self._rejected.append(rejection(keys, "ungrounded", given, "which the document does not state"))
        return places

    def _is_stated(self, field: Field, given: Any) -> bool:
        value = None if _is_blank(field, given) else _typed(field, given, self._source.conventions)
        return value is not None and not is_judgement(field) and bool(self._source.places(field, value))

    def rows(self, listed: Parameter, given: Any, keys: Keys, cursor: int) -> list[Row]:
        """The list's items, each looked for from where the one before it stood."""
        rows: list[Row] = []
        seen: set[object] = set()
        given = _decoded(given)
        if listed.field.entry and isinstance(given, dict) and given.keys() != {KEY, VALUE}:
            given = [{KEY: key, VALUE: value} for key, value in given.items()]
        items = [Parameter("", each) for each in listed.field.positions] or repeat(listed.item or listed)
        for item, written in zip(items, given if isinstance(given, list) else [given], strict=False):
            if item.field.type == "object" and not isinstance(written, dict) and not _is_blank(item.field, written):
                self._rejected.append(rejection(keys, "invalid_value", written, "which is not an object"))
                continue
            row, cursor = self._row(item, written, (*keys, len(rows)), cursor, seen)
            if listed.field.positions and not row:
                break  # The values after it would move to the wrong positions.
            rows += filter(None, [row])
        return rows

    def _row(self, item: Parameter, given: Any, keys: Keys, cursor: int, seen: set[object]) -> tuple[Row, int]:
        """The row, or none if the document does not bear it out, and where to look for the next."""
        arguments = [(inner, keys_of(inner.field), value) for inner, value in _arguments(item, given)]
        before = len(self._rejected)
        singles = [(inner.field, within, value) for inner, within, value in arguments if not inner.item]
        stated = [
            _Cell(within, field, self.places(field, value, (*keys, *within)) or [])
            for field, within, value in singles
            if self._is_stated(field, value)
        ]
        anchor = self._anchor(stated, cursor) if stated else cursor
        # What is worked out in a row follows from that row.
        cells = [
            _Cell(within, field, places)
            for field, within, value in singles
            if (places := self.places(field, value, (*keys, *within), anchor))
        ]
        unsupported = len(self._rejected) - before
        row = self._cells(cells, anchor)
        supported = sum(self._bears_out(row[cell.keys], anchor) for cell in stated)
        if unsupported and unsupported + len(stated) - supported > supported:
            if len(arguments) > 1:
                reason = "a row that the document does not state"
                self._rejected[before:] = [rejection(keys[:-1], "ungrounded", given, reason)]
            return {}, cursor
        lists = [(inner, within, value) for inner, within, value in arguments if inner.item]
        identity = (*((at, comparable(cell.value)) for at, cell in row.items()), *(repr(each[2]) for each in lists))
        if identity in seen and stated and not self._stands_again([row[cell.keys] for cell in stated], anchor):
            return {}, cursor
        seen.add(identity)
        self._cited.update(cell.spans for cell in row.values())
        for inner, within, value in lists:
            row |= nest(within, self.rows(inner, value, (*keys, *within), anchor))
        return row, anchor

    def _bears_out(self, cell: Candidate, anchor: int) -> bool:
        """Wording counts wherever it stands, as a party's address may. A figure counts only in its row."""
        return _has_words(cell) or self._lines_apart(cell.spans[0].start, anchor) <= _NEAR_LINES

    def _stands_again(self, cells: Sequence[Candidate], anchor: int) -> bool:
        """Whether the document repeats a row that the model repeats. The next row's figures may happen to be alike."""
        return any(
            cell.spans not in self._cited and self._lines_apart(cell.spans[0].start, anchor) <= _NEAR_LINES
            for cell in list(filter(_has_words, cells)) or cells
        )

    def _anchor(self, cells: Sequence[_Cell], cursor: int) -> int:
        """The uncited place of a rare value that has the other values closest to it, and of those the next.

        The very rarest may be one that all rows share, such as the currency.
        """
        by_rarity = sorted(cells, key=lambda cell: len(cell.places))
        uncited = filter(None, (self._uncited(cell.places, cursor) for cell in by_rarity))
        options = [_start(place) for places in islice(uncited, _ANCHOR_CELLS) for place in places]
        best, least = _start(by_rarity[0].places[-1]), math.inf
        for offset in sorted(options, key=lambda offset: (offset < cursor, offset)):
            if (spread := sum(self._lines_to(cell.places, offset) for cell in cells)) < least:
                best, least = offset, spread
            if not least:
                break
        return best

    def _uncited(self, places: list[Place], cursor: int) -> list[Place]:
        """The next few from the cursor, and the first few before it, since a model may list rows out of order."""
        first = bisect_left(places, cursor, key=_start)
        behind = islice((place for place in islice(places, first) if place.spans not in self._cited), _NEIGHBOURS)
        return [*(place for place in places[first : first + _NEIGHBOURS] if place.spans not in self._cited), *behind]

    def _lines_to(self, places: list[Place], offset: int) -> int:
        """How far the nearest uncited place is. All that are not near are equally far."""
        middle = bisect_left(places, offset, key=_start)
        free = (place for place in places[max(middle - 2, 0) : middle + 2] if place.spans not in self._cited)
        return min([_NEAR_LINES + 1, *(self._lines_apart(_start(place), offset) for place in free)])

    def _cells(self, cells: Sequence[_Cell], anchor: int) -> Row:
        row: Row = {}
        for cell in cells:
            place = self._nearest(cell.places, anchor, {taken.spans for taken in row.values()})
            if place.spans and self._lines_apart(_start(place), anchor) > _NEAR_LINES:
                place = place._replace(quality=LOOSE)
            row[cell.keys] = _candidate(cell.field, place)
        return row

    def _nearest(self, places: list[Place], anchor: int, in_row: set[tuple[Span, ...]]) -> Place:
        def remoteness(place: Place) -> tuple[int, bool, int]:
            # Text that another row cites is shared only if nothing else stands nearby.
            lines = self._lines_apart(_start(place), anchor) + (_NEAR_LINES + 1) * (place.spans in self._cited)
            return lines, place.spans in in_row, abs(_start(place) - anchor)

        middle = bisect_left(places, anchor, key=_start)
        return min(places[max(middle - _NEIGHBOURS, 0) : middle + _NEIGHBOURS], key=remoteness)

    def _lines_apart(self, one: int, other: int) -> int:
        document = self._source.document
        return abs(document.line_at(one) - document.line_at(other))


def _has_words(cell: Candidate) -> bool:
    return isinstance(cell.value, str) and any(map(str.isalpha, cell.value))


def _start(place: Place) -> int:
    return place.spans[0].start if place.spans else 0


def _candidate(field: Field, place: Place) -> Candidate:
    features = {"judgement": 1.0} if is_judgement(field) else {"loose": float(place.quality < EXACT)}
    if place.chance is not None:
        features |= {INDIRECT: 1.0, "derived": 1.0, "chance": math.sqrt(place.chance)}
    elif place.is_pictured:
        features |= {INDIRECT: 1.0, PICTURED: float(place.spans[0].start < place.spans[0].end)}
    elif not (place.spans or field.choices or isinstance(place.value, bool | str)):
        features["unverified"] = 1.0
    return Candidate(place.value, place.spans, ENGINE, features, doubt=place.doubt)


def _is_blank(field: Field, given: Any) -> bool:
    if not isinstance(given, str):
        return given is None
    return (word := given.strip().casefold()) in _BLANKS and word not in (str(c).casefold() for c in field.choices)


def _typed(field: Field, given: Any, conventions: Conventions) -> Scalar | None:
    """The value in the field's type, if it can be read as that."""
    if isinstance(given, dict | list):
        return None
    text = given.strip() if isinstance(given, str) else json.dumps(given)
    if field.choices:
        by_spelling = {comparable(choice): choice for choice in field.choices if isinstance(choice, str)}
        by_value = (choice for choice in field.choices if choice == given or json.dumps(choice) == text)
        return next(by_value, by_spelling.get(comparable(text)))
    if field.type == "string":
        return text
    if field.type == "boolean":
        return {"true": True, "false": False}.get(text.casefold())
    number = _number(text, conventions)
    if number is None or not math.isfinite(number):
        return None
    if field.type == "number":
        return number
    return (given if type(given) is int else int(number)) if number.is_integer() else None


def _number(text: str, conventions: Conventions) -> float | None:
    try:
        return float(text)
    except ValueError:
        read = parse("amount", text, conventions) or parse("number", text, conventions)
        return float(read.value) if read else None
