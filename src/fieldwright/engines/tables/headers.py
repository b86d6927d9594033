"""Recognise a table's header, and what each of its headings means."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise

from fieldwright.engines.layout.terms import Terms, terms
from fieldwright.engines.tables.columns import Column
from fieldwright.engines.tables.glossary import Glossary, Meanings
from fieldwright.engines.tables.periods import find_period
from fieldwright.engines.tables.tokens import Sheet, Token, cells_of
from fieldwright.engines.tables.vocabulary import MODIFIERS, QUALIFIERS, Concept, Holds

_FIGURES = ("number", "date", "code")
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
    numbered: Column | None = None
    """The column whose name has this heading's digits."""


@dataclass(slots=True)
class Header:
    """The headings of one table, from left to right."""

    first: int
    last: int
    headings: list[Heading]
    aligned: bool
    """Whether the headings stand over their columns, and do not merely name them in order."""
    is_ruled: bool = False
    """Whether there is a heading for each space between bars, so that counting bars gives a line's cells."""

    @property
    def width(self) -> int:
        """How many headings have words. Those outside the outer bars have none."""
        return sum(bool(heading.words) for heading in self.headings)

    def repeats(self, other: Header) -> bool:
        """Whether the headings are the same, but for one in three that may be misread."""
        same = sum(mine.words == theirs.words for mine, theirs in zip(self.headings, other.headings, strict=False))
        return len(self.headings) == len(other.headings) and 3 * same >= 2 * len(self.headings)


def header_at(sheet: Sheet, index: int, glossary: Glossary, *, floor: int = 0) -> Header | None:
    """The header whose main line this is. It may take in lines below, and above as far as `floor`."""
    if not _may_head(sheet, index, glossary):
        return None
    if ruled := _ruled_header(sheet, index, glossary):
        return ruled
    tops_grid = not glossary.columns.is_bill and _tops_grid(sheet, index)
    main = _headings(sheet.tokens(index), glossary, is_parted=tops_grid)
    known = sum(bool(heading.meanings) for heading in main)
    cells = len(sheet.lines[index].cells)
    is_worded = known >= (1 if cells > 1 else 2) and known >= (0.3 if cells > 2 else 0.5) * len(main)
    is_plain = (
        tops_grid
        and cells > 2
        and (known > 1 or _stands_over_figures(sheet, range(index, min(index + 3, len(sheet.lines)))))
    )
    if len(main) < 2 or not (is_worded or is_plain):
        return None
    header = Header(index, index, main, aligned=cells > 1)
    is_whole = tops_grid and known == cells == len(sheet.lines[index + 1].cells)
    if header.aligned and not is_whole:
        _stack(sheet, header, glossary, floor)
    for heading in header.headings:
        _interpret(heading, glossary)
    names_column = any(isinstance(each, Column) for heading in header.headings for each in heading.meanings)
    return header if names_column or is_plain else None


def _ruled_header(sheet: Sheet, index: int, glossary: Glossary) -> Header | None:
    """The first of several lines with as many bars, if it names a column or stands over figures."""
    cells = sheet.between_bars(index)
    below = [line for line in range(index + 1, min(index + 5, len(sheet.lines))) if len(cells) > 1]
    below = [line for line in below if len(sheet.between_bars(line)) == len(cells)]
    if not below or below[0] > index + 2 or sum(map(bool, cells)) < 2:
        return None
    headings = [Heading(0.0, 0.0, ()) for _ in cells]
    for at, cell in enumerate(cells):
        if cell:
            parts = _headings(cell, glossary, is_parted=True)
            headings[at] = replace(parts[0], right=parts[-1].right, words=sum((part.words for part in parts), ()))
            _interpret(headings[at], glossary)
    known = sum(any(isinstance(each, Column) for each in heading.meanings) for heading in headings)
    is_plain = not glossary.columns.is_bill and _stands_over_figures(sheet, [index, *below[:2]])
    is_worded = known >= min(2, len(glossary.columns.all), sum(map(bool, cells)) - 1)
    return Header(index, index, headings, aligned=True, is_ruled=True) if is_worded or is_plain else None


def _tops_grid(sheet: Sheet, index: int) -> bool:
    """Whether the line is the first of a block, and nearly each of its cells has one cell of the next line under it."""
    cells = sheet.lines[index].cells
    is_first = index == 0 or sheet.gap_above(index) > 0.9 or 2 * len(sheet.lines[index - 1].cells) <= len(cells)
    if len(cells) < 2 or not is_first or index + 1 == len(sheet.lines):
        return False
    below = sheet.lines[index + 1].cells
    lefts, rights = [cell.left for cell in cells], [cell.right for cell in cells]
    spanned = [range(bisect_right(rights, cell.left), bisect_left(lefts, cell.right)) for cell in below]
    return max(map(len, spanned)) == 1 and len(below) <= len(cells) <= 1.5 * len(set(spanned))


def _stands_over_figures(sheet: Sheet, lines: Iterable[int]) -> bool:
    """Whether no cell of the first of three lines opens with a figure, and some cell of each other line does."""
    return [any(cell[0].sort in _FIGURES for cell in cells_of(sheet.tokens(line))) for line in lines] == [
        False,
        True,
        True,
    ]


def _may_head(sheet: Sheet, index: int, glossary: Glossary) -> bool:
    cells = sheet.lines[index].cells
    most_words = max(_MOST_WORDS, 4 * len(cells)) if len(cells) > 1 else _MOST_WORDS // 3
    if sum(len(cell.words) for cell in cells) > most_words:
        return False
    tokens = sheet.tokens(index)
    figures = [token for token in tokens if token.sort in _FIGURES]
    if any(token.money or token.sort == "date" for token in figures):
        return False
    # "Q3" and "2024" are headings where the schema has a `q3` or a `sales_2024`.
    is_numbered = any(token.text.lower() in glossary.columns.numbered for token in figures)
    if not is_numbered and (5 * len(figures) > len(tokens) or find_period(sheet, tokens)):
        return False
    # "Item: Desk lamp" is a caption with its value.
    return not any(a.text.endswith(":") and a.cell == b.cell for a, b in pairwise(tokens))


def _headings(tokens: Sequence[Token], glossary: Glossary, *, is_parted: bool = False) -> list[Heading]:
    """A heading for each cell. Unless the cells are known to be the columns, one for each caption that a cell holds."""
    headings = []
    for cell in cells_of(tokens):
        owners = [token for token in cell for _ in terms(token.text)]
        words = tuple(term for token in cell for term in terms(token.text))
        found = _unqualified(words, glossary)
        starts = {
            at
            for (_, _, before), (at, _, meanings) in pairwise(found)
            if owners[at] is not owners[at - 1]
            and owners[at].text[0] != "("
            and (_are_two_captions(before, meanings) if is_parted else not _are_one_caption(before, meanings))
        }
        if len(cell) == len(tokens) and not is_parted:
            starts |= _unknown_starts(words, owners, found)
        cuts = [0, *sorted(starts), len(words)]
        for start, end in pairwise(cuts):
            left = owners[start].left if start else cell[0].left
            right = owners[end - 1].right if end < len(words) else cell[-1].right
            meanings = next((meanings for at, _, meanings in found if start <= at < end), {})
            numbered = next(
                filter(None, (glossary.columns.numbered.get(t.text.lower()) for t in owners[start:end])), None
            )
            headings.append(Heading(left, right, words[start:end], dict(meanings), numbered=numbered))
    return headings


def _are_one_caption(first: Meanings, second: Meanings) -> bool:
    """Two words for one column, as in "Product / Service"."""
    return any(meaning.holds == "text" for meaning in first.keys() & second.keys())


def _are_two_captions(first: Meanings, second: Meanings) -> bool:
    """A count or a code stands so close before a name that even a grid may show them as one cell."""
    before, after = ({each.name for each in meanings if isinstance(each, Concept)} for meanings in (first, second))
    return "description" in after and not before.isdisjoint(("quantity", "code"))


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
    if not _may_head(sheet, index, glossary):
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
    for column in glossary.columns.numbered.values():
        heading.meanings.pop(column, None)
    if heading.numbered:
        heading.meanings[heading.numbered] = 1.0
    holds = {meaning.holds for meaning, strength in heading.meanings.items() if strength > 0.5}
    if "text" in holds and "number" not in holds:
        heading.holds = "text"
    elif holds - {"unit"} == {"number"} or len(holds) == 1:
        heading.holds = "number" if "number" in holds else holds.pop()
