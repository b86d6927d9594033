"""Read records from running text, where each takes a clause or a few sentences."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from fieldwright.documents import Span
from fieldwright.engines.layout.terms import terms
from fieldwright.engines.tables.clauses import read_clause
from fieldwright.engines.tables.columns import Columns
from fieldwright.engines.tables.entries import Row
from fieldwright.engines.tables.records import Stretch
from fieldwright.engines.tables.sentences import clauses, sentences
from fieldwright.engines.tables.tokens import Sheet, Token
from fieldwright.engines.tables.vocabulary import CONJUNCTIONS, PRONOUNS

_SHORTEST_STEM = 5


@dataclass(slots=True)
class _Record:
    row: Row
    first: int
    last: int
    """The numbers of its first and last sentences."""


def prose_stretches(sheet: Sheet, columns: Columns) -> Iterator[Stretch]:
    """The records of the whole text that use the schema's words, or stand beside others like them."""
    records = list(_records(sheet, columns))
    for record, following in pairwise(records):
        _share_predicate(sheet, record.row, following.row)
    records = [record for record in records if _is_whole(columns, record.row)]
    is_listed = not columns.is_bill and any(record.row.cued for record in records)
    kept = [
        record.row
        for at, record in enumerate(records)
        if record.row.cued
        or (is_listed and _is_specific(columns, record.row))
        or len(records) == 1
        or any(_are_parallel(*records[i : i + 2]) for i in (at - 1, at) if 0 <= i < len(records) - 1)
    ]
    kept = _of_the_usual_form(columns, [row for row in kept if row.cued or not row.bare] or kept)
    for row in kept:
        row.multiplies = row.has_product(columns)
    if kept:
        yield Stretch(kept, kept[0].line, is_prose=True)


def _records(sheet: Sheet, columns: Columns) -> Iterator[_Record]:
    """Clauses fill one record until a column comes again, or a sentence turns to something else."""
    record: _Record | None = None
    for number, sentence in enumerate(sentences(sheet)):
        if record and not (record.last == number - 1 and _continues(columns, sentence)):
            yield record
            record = None
        is_cued = _is_cued(columns, sentence)
        for clause in clauses(sheet, sentence):
            row = read_clause(sheet, columns, clause, record.row if record else None)
            if not row.entries:
                continue
            row.cued |= is_cued
            if record is None or row.entries.keys() & record.row.entries.keys():
                yield from [record] if record else []
                record = _Record(row, number, number)
            else:
                record.row.entries |= row.entries
                record.row.cued |= row.cued
                record.last = number
    if record:
        yield record


def _share_predicate(sheet: Sheet, row: Row, following: Row) -> None:
    """In "A and B passed", what is said of B holds for A."""
    subject = row.leftmost
    if (
        len(row.entries) == 1
        and subject in following.entries
        and any(column.field.choices for column in following.entries)
    ):
        between = Span(row.entries[subject].spans[0].end, following.entries[subject].spans[0].start)
        if between.end - between.start < 6 and sheet.text(between).strip() in CONJUNCTIONS - {"or"}:
            row.entries = following.entries | row.entries


def _continues(columns: Columns, sentence: Sequence[Token]) -> bool:
    """Whether the sentence is about the record before: "She pays 940", "The rent is 940"."""
    opening = terms(" ".join(token.text for token in sentence[:3]))
    return sentence[0].text.lower() in PRONOUNS or any(set(column.name) & set(opening[1:]) for column in columns.all)


def _is_cued(columns: Columns, sentence: Sequence[Token]) -> bool:
    """Whether the sentence has a word of the schema, or one of the same stem: "donated" for `donations`."""
    stems = tuple(cue[: max(_SHORTEST_STEM, len(cue) - 3)] for cue in columns.cues if len(cue) > _SHORTEST_STEM + 1)
    return any(term in columns.cues or term.startswith(stems) for token in sentence for term in terms(token.text))


def _is_specific(columns: Columns, row: Row) -> bool:
    """Whether a record that stands alone could hardly be chance: it has every value, a proper name and a typed one."""
    is_named = any(column.holds == "text" and str(entry.value)[0].isupper() for column, entry in row.entries.items())
    is_typed = any(column.holds in ("date", "any") or column is columns.money for column in row.entries)
    return len(row.entries) == len(columns.all) and is_named and is_typed and not row.bare


def _is_whole(columns: Columns, row: Row) -> bool:
    subjects = [column for column in columns.all if column.holds in ("text", "code")]
    has_subject = not subjects or any(column in row.entries for column in subjects)
    is_priced = columns.money is None or any(column.holds == "number" for column in row.entries)
    return has_subject and is_priced and len(row.entries) >= min(2, len(columns.all))


def _of_the_usual_form(columns: Columns, rows: list[Row]) -> list[Row]:
    """The records less any that is unlike two thirds of them: with no count, or a name where they have a phrase."""

    def form(row: Row) -> tuple[bool, ...]:
        phrases = (row.entries.get(column) for column in columns.holding("text") if column.field.kind == "text")
        is_counted = columns.count in row.entries
        return is_counted, *(not is_counted and entry is not None and str(entry.value).istitle() for entry in phrases)

    forms = list(map(form, rows))
    usual = [each for each, count in Counter(forms).items() if count > 2 and 3 * count >= 2 * len(rows)]
    return [row for row, each in zip(rows, forms, strict=True) if not usual or each in usual]


def _are_parallel(one: _Record, other: _Record) -> bool:
    return other.first - one.last <= 2 and len(one.row.entries.keys() ^ other.row.entries.keys()) <= 1
