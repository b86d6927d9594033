"""Recognise a table's header, and what each of its headings means."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import chain, groupby, pairwise

from fieldwright.engines.layout.terms import DIGITS, FUNCTION_TERMS, Terms, terms
from fieldwright.engines.tables.columns import Column, Columns
from fieldwright.engines.tables.tokens import Sheet, Token
from fieldwright.engines.tables.vocabulary import MODIFIERS, QUALIFIERS, Concept, Holds, concepts, less_one_letter

Meanings = dict[Column | Concept, float]

_LONGEST_CAPTION = 5
_LONGEST_WORD = 40
_MOST_WORDS = 40
_MOST_LINES_EACH_SIDE = 3


@dataclass(slots=True, eq=False)
class Heading:
    """The caption of one column of the document."""

    left: float
    right: float
    words: Terms
    meanings: Meanings = field(default_factory=dict)
    holds: Holds = "any"


@dataclass(slots=True)
class Header:
    """The headings of one table, from left to right."""

    first: int
    last: int
    headings: list[Heading]
    aligned: bool
    """Whether the headings stand over their columns, and do not merely name them in order."""

    def repeats(self, other: Header) -> bool:
        """Whether the headings are the same, but for one in three that may be misread."""
        same = sum(mine.words == theirs.words for mine, theirs in zip(self.headings, other.headings, strict=False))
        return len(self.headings) == len(other.headings) and 3 * same >= 2 * len(self.headings)


class Glossary:
    """Every caption that one list's columns, or the columns around them, may have."""

    def __init__(self, columns: Columns) -> None:
        self._captions: dict[Terms, Meanings] = defaultdict(dict)
        for concept in concepts():
            for caption in concept.captions:
                self._add(caption, concept, 1.0)
        for column in columns.all:
            for word in terms(column.field.description):
                if word not in FUNCTION_TERMS and (word,) not in self._captions:
                    self._add((word,), column, 0.4)
            for word in column.name:
                if word not in FUNCTION_TERMS and not (column.concepts and (word,) in self._captions):
                    self._add((word,), column, 0.6)
            for concept in column.concepts:
                for caption in concept.captions:
                    self._add(caption, column, 0.8)
            for caption in column.captions:
                self._add(caption, column, 1.0)
        words = sorted(caption[0] for caption in self._captions if len(caption) == 1)
        self._shortened = {word[:size]: word for word in reversed(words) for size in range(4, len(word))}
        self._misread = {variant: word for word in words if len(word) > 4 for variant in less_one_letter(word)}
        self._run_together = {"".join(caption): caption for caption in self._captions if len(caption) > 1}
        self._lookalike = lru_cache(maxsize=8192)(self._find_lookalike)

    def captions(self, words: Terms) -> Iterator[tuple[int, int, Meanings]]:
        """The start, end and meanings of each caption among the words, longest first."""
        at = 0
        while at < len(words):
            sizes = range(min(_LONGEST_CAPTION, len(words) - at), 0, -1)
            size = next((size for size in sizes if words[at : at + size] in self._captions), 0)
            meanings = self._captions[words[at : at + size]] if size else self._lookalike(words[at])
            if meanings:
                yield at, at + (size or 1), meanings
            at += size or 1

    def _add(self, caption: Terms, meaning: Column | Concept, strength: float) -> None:
        if caption and caption != (DIGITS,):
            self._captions[caption][meaning] = max(strength, self._captions[caption].get(meaning, 0.0))

    def _find_lookalike(self, word: str) -> Meanings:
        """The meanings of a word that shortens a caption, is a compound ending in one, or is one misread."""
        if word in self._run_together:
            return self._captions[self._run_together[word]]
        like = self._shortened.get(word)
        if like is None and 5 < len(word) < _LONGEST_WORD:
            misread = (self._misread[variant] for variant in less_one_letter(word) if variant in self._misread)
            endings = (word[at:] for at in range(3, len(word) - 3) if (word[at:],) in self._captions)
            like = next(chain(misread, endings), None)
        return {meaning: 0.8 * strength for meaning, strength in self._captions[like,].items()} if like else {}


glossary_of = lru_cache(maxsize=256)(Glossary)


def header_at(sheet: Sheet, index: int, glossary: Glossary, *, floor: int = 0) -> Header | None:
    """The header whose main line this is. It may take in lines below, and above as far as `floor`."""
    if not _may_head(sheet, index):
        return None
    main = _headings(sheet.tokens(index), glossary)
    known = [heading for heading in main if heading.meanings]
    cells = len(sheet.lines[index].cells)
    if len(main) < 2 or len(known) < (1 if cells > 1 else 2) or len(known) < (0.3 if cells > 2 else 0.5) * len(main):
        return None
    header = Header(index, index, main, aligned=cells > 1)
    if header.aligned:
        _stack(sheet, header, glossary, floor)
    for heading in header.headings:
        _interpret(heading, glossary)
    return header if any(isinstance(each, Column) for h in header.headings for each in h.meanings) else None


def _may_head(sheet: Sheet, index: int) -> bool:
    line = sheet.lines[index]
    if sum(len(cell.words) for cell in line.cells) > (_MOST_WORDS if len(line.cells) > 1 else _MOST_WORDS // 3):
        return False
    tokens = sheet.tokens(index)
    figures = [token for token in tokens if token.sort in ("number", "date", "code")]
    if any(token.money or token.sort == "date" for token in figures) or 5 * len(figures) > len(tokens):
        return False
    # "Item: Desk lamp" is a caption with its value.
    return not any(a.text.endswith(":") and a.cell == b.cell for a, b in pairwise(tokens))


def _headings(tokens: Sequence[Token], glossary: Glossary) -> list[Heading]:
    """A heading for each cell, or for each caption where a cell holds several."""
    headings = []
    for _, group in groupby(tokens, key=lambda token: token.cell):
        cell = list(group)
        owners = [token for token in cell for _ in terms(token.text)]
        words = tuple(term for token in cell for term in terms(token.text))
        found = _unqualified(words, glossary)
        starts = {
            at
            for (_, _, before), (at, _, meanings) in pairwise(found)
            if owners[at] is not owners[at - 1] and owners[at].text[0] != "(" and not _are_one_caption(before, meanings)
        }
        if len(cell) == len(tokens):
            starts |= _unknown_starts(words, owners, found)
        cuts = [0, *sorted(starts), len(words)]
        for start, end in pairwise(cuts):
            left = owners[start].left if start else cell[0].left
            right = owners[end - 1].right if end < len(words) else cell[-1].right
            meanings = next((meanings for at, _, meanings in found if start <= at < end), {})
            headings.append(Heading(left, right, words[start:end], dict(meanings)))
    return headings


def _are_one_caption(first: Meanings, second: Meanings) -> bool:
    """Two words for one column, as in "Product / Service"."""
    return any(meaning.holds == "text" for meaning in first.keys() & second.keys())


def _unknown_starts(words: Terms, owners: list[Token], found: list[tuple[int, int, Meanings]]) -> set[int]:
    """With single spaces only, each word that is no part of a caption is taken for a heading of its own."""
    inside = {at for start, end, _ in found for at in range(start + 1, end)}
    inside |= {
        at for (_, end, first), (at, _, second) in pairwise(found) if end == at and _are_one_caption(first, second)
    }
    return {
        at
        for at in range(1, len(words))
        if at not in inside
        and owners[at] is not owners[at - 1]
        and owners[at].sort == "word"
        and owners[at].text[0] != "("
        and not QUALIFIERS.intersection(words[at - 1 : at + 1])
    }


def _unqualified(words: Terms, glossary: Glossary) -> list[tuple[int, int, Meanings]]:
    """The captions, less those that only qualify another: the "VAT" of "incl. VAT", the "net" of "Price net"."""
    return [
        (start, end, meanings)
        for start, end, meanings in glossary.captions(words)
        if start == 0 or not (words[start - 1] in QUALIFIERS or (words[start] in MODIFIERS and len(words) < 4))
    ]


def _stack(sheet: Sheet, header: Header, glossary: Glossary, floor: int) -> None:
    """Take in the lines above and below on which headings wrap."""
    main = header.first
    for index in range(main + 1, min(main + 1 + _MOST_LINES_EACH_SIDE, len(sheet.lines))):
        if sheet.gap_above(index) > 0.6 or not _merge(sheet, index, header, glossary):
            break
        header.last = index
    for index in range(main - 1, max(main - 1 - _MOST_LINES_EACH_SIDE, floor - 1), -1):
        if sheet.gap_above(index + 1) > 0.6 or not _merge(sheet, index, header, glossary):
            break
        header.first = index


def _merge(sheet: Sheet, index: int, header: Header, glossary: Glossary) -> bool:
    if not _may_head(sheet, index):
        return False
    parts = _headings(sheet.tokens(index), glossary)
    is_wording = [bool(part.meanings or QUALIFIERS.intersection(part.words[:1])) for part in parts]
    is_text = any(_covers(part, heading) and _is_wordy(heading) for part in parts for heading in header.headings)
    if any(len(part.words) > 4 for part in parts) or (
        is_text and (len(parts) < 2 or 2 * sum(is_wording) <= len(parts))
    ):
        return False
    if not any(is_wording) and not all(any(_covers(part, heading) for heading in header.headings) for part in parts):
        return False
    for part in parts:
        under = min(header.headings, key=lambda heading: max(heading.left, part.left) - min(heading.right, part.right))
        if not _covers(part, under):
            header.headings.append(part)
            continue
        under.words = under.words + part.words if index > header.last else part.words + under.words
        under.left, under.right = min(under.left, part.left), max(under.right, part.right)
    header.headings.sort(key=lambda heading: heading.left + heading.right)
    return True


def _covers(one: Heading, other: Heading) -> bool:
    return one.left < other.right and other.left < one.right


def _is_wordy(heading: Heading) -> bool:
    """Whether words under this heading could as well be the table's first row."""
    return not any(meaning.holds == "number" for meaning in heading.meanings)


def _interpret(heading: Heading, glossary: Glossary) -> None:
    heading.meanings = {}
    for _, _, meanings in _unqualified(heading.words, glossary):
        heading.meanings |= {key: max(value, heading.meanings.get(key, 0.0)) for key, value in meanings.items()}
    holds = {meaning.holds for meaning, strength in heading.meanings.items() if strength > 0.5}
    if "text" in holds and "number" not in holds:
        heading.holds = "text"
    elif holds - {"unit"} == {"number"} or len(holds) == 1:
        heading.holds = "number" if "number" in holds else holds.pop()
