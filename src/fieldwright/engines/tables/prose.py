"""Read records from running text, where each takes a clause or a few sentences."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import fmean

from fieldwright.engines.layout.terms import FUNCTION_TERMS, terms
from fieldwright.engines.tables.cells import Cells
from fieldwright.engines.tables.clauses import Clause
from fieldwright.engines.tables.columns import Columns
from fieldwright.engines.tables.reading import Reading, Record
from fieldwright.structure.tables.passages import Passage, Token
from fieldwright.structure.tables.pieces import Pages
from fieldwright.structure.tables.wording import listed

_SHORTEST_STEM = 5
_ABBREVIATIONS = frozenset({"mrs", "prof", "approx", "incl", "excl", "inc", "ltd", "ref"})


@dataclass(slots=True)
class _Statement:
    record: Record
    first: int
    last: int
    """The numbers of its first and last sentences."""
    is_cued: bool
    """Whether it uses the schema's words, or names someone in full."""
    is_stopped: bool = False
    """Whether its sentence has a full stop, which the lines of a list seldom have."""
    is_counted: bool = False


def prose_readings(cells: Cells, pages: Pages, passages: Sequence[Passage]) -> Iterator[Reading]:
    """The records of the whole text that use the schema's words, or stand beside others like them."""
    columns, found = cells.columns, list(_statements(cells, pages, passages))
    for one, following in pairwise(statement.record for statement in found):
        _share_predicate(cells.document.text, one, following)
    found = [statement for statement in found if _is_whole(columns, statement.record)]
    pairs = (
        (one, other)
        for one, other in pairwise(found)
        if other.first - one.last <= 2 and len(one.record.entries.keys() ^ other.record.entries.keys()) <= 1
    )
    parallel = {each.record for pair in pairs for each in pair}
    is_listed = not columns.count and any(each.is_cued for each in found)
    kept = [
        each
        for each in found
        if each.is_cued
        or each.record in parallel
        or len(found) == 1
        or (is_listed and _is_specific(columns, each.record))
    ]
    # A record is dropped if most of the others have a count and it has none.
    counted = Counter(each.is_counted for each in kept)
    if kept := [each for each in kept if each.is_counted or counted[True] < max(2, 1.5 * counted[False])]:
        features = {
            "cued": fmean(each.is_cued for each in kept),
            "parallel": fmean(each.record in parallel for each in kept),
            "stopped": fmean(each.is_stopped for each in kept),
            "counted": fmean(each.is_counted for each in kept),
            "left_out": 1 - len(kept) / len(found),
        }
        yield Reading("prose", [each.record for each in kept], features)


def _sentences(passages: Sequence[Passage]) -> Iterator[list[Token]]:
    """Cells and terse lines are passed over."""
    for tokens in (passage.tokens for passage in passages):
        if any(token.is_parted and before.text not in ".!?:,;" for before, token in pairwise(tokens)):
            continue
        starts = [
            at + 1
            for at in range(1, len(tokens) - 1)
            if tokens[at].text in ".!?" and not tokens[at + 1].text[0].islower() and not _is_short(tokens[at - 1].text)
        ]
        for sentence in (tokens[start:end] for start, end in pairwise([0, *starts, len(tokens)])):
            texts = [token.text for token in sentence]
            if texts[-1] in ".!?" or any(text in ",;" or (len(text) > 1 and text in FUNCTION_TERMS) for text in texts):
                yield sentence


def _is_short(word: str) -> bool:
    """Whether a full stop after the word is that of an initial or a title."""
    return word.lower() in _ABBREVIATIONS or (word.istitle() and word.isalpha() and len(word) < 3)


def _clauses(sentence: list[Token]) -> Iterator[list[Token]]:
    ends = [at for at, token in enumerate(sentence) if token.text in ",;:" or token.text in listed("conjunctions")]
    return filter(None, (sentence[start + 1 : end] for start, end in pairwise([-1, *ends, len(sentence)])))


def _statements(cells: Cells, pages: Pages, passages: Sequence[Passage]) -> Iterator[_Statement]:
    """Clauses fill one record until a column comes again, or a sentence turns to something else."""
    columns, held = cells.columns, None
    stems = tuple(cue[: max(_SHORTEST_STEM, len(cue) - 3)] for cue in columns.cues if len(cue) > _SHORTEST_STEM + 1)
    for number, sentence in enumerate(_sentences(passages)):
        words = [term for token in sentence if token.sort == "word" for term in terms(token.text)]
        # "She pays 940" and "The rent is 940" are about the record before.
        goes_on = sentence[0].text.lower() in listed("pronouns") or any({*c.name} & {*words[1:3]} for c in columns.all)
        if held and not (held.last == number - 1 and goes_on):
            yield held
            held = None
        is_cued = any(word in columns.cues or word.startswith(stems) for word in words)
        for tokens in _clauses(sentence):
            clause = Clause(cells, pages, tokens)
            entries = clause.read(set(held.record.entries if held else ()))
            if entries and (held is None or entries.keys() & held.record.entries.keys()):
                yield from [held] if held else []
                held = _Statement(Record(cells.document.line_at(tokens[0].start)), number, number, False)
            if entries and held:
                held.is_stopped, held.is_counted = sentence[-1].text in ".!?", held.is_counted or clause.is_counted
                held.record.entries |= entries
                held.last, held.is_cued = number, held.is_cued or is_cued or clause.is_named
    yield from [held] if held else []


def _share_predicate(text: str, record: Record, following: Record) -> None:
    """In "A and B passed", what is said of B holds for A."""
    (subject, entry), *others = record.entries.items()
    if not others and subject in following.entries and any(column.field.choices for column in following.entries):
        between = text[entry.spans[0].end : following.entries[subject].spans[0].start]
        if between.strip() in listed("conjunctions") - {"or"}:
            record.entries = following.entries | record.entries


def _is_specific(columns: Columns, record: Record) -> bool:
    """Whether a record that stands alone could hardly be chance: it has every value, a proper name and a typed one."""
    is_named = any(column.holds == "text" and str(entry.value).istitle() for column, entry in record.entries.items())
    is_typed = any(column.holds in ("date", "any") or column is columns.money for column in record.entries)
    return len(record.entries) == len(columns.all) and is_named and is_typed


def _is_whole(columns: Columns, record: Record) -> bool:
    subjects = [column for column in columns.all if column.holds in ("text", "code")]
    has_subject = not subjects or any(column in record.entries for column in subjects)
    is_priced = columns.money is None or any(column.holds == "number" for column in record.entries)
    return has_subject and is_priced and len(record.entries) >= min(2, len(columns.all))
