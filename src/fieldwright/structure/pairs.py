"""Every way in which a caption may go with a value, or with nothing. A fitted scorer says how likely each is."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import islice, pairwise
from pathlib import Path
from typing import NamedTuple, get_args

import numpy as np

from fieldwright.models.meaning import words
from fieldwright.models.network import Matrix, load_network, sigmoid
from fieldwright.structure.features import Extent, Link, Place, Relation, Ticks
from fieldwright.structure.phrases import Phrase, Run
from fieldwright.structure.sheet import NUMBERING, Role, Sheet, distance, gap_between, is_bold, shapes, size_ratio
from fieldwright.structure.words import folded, is_blank

SCORER = Path(__file__).with_name("pairs.npz")
_RELATIONS = {
    relation: tuple(float(relation == each) for each in get_args(Relation)) for relation in get_args(Relation)
}
_NO_VALUE, _NO_LINK, _NO_TICKS = (0.0,) * len(Extent._fields), Link(), Ticks()
_NO_PLACE = Place()

_LONGEST_CAPTION = 14
"""In words, for a run that has nothing beside it and does not end as captions do."""
_LONGEST_INNER_CAPTION = 6
_MOST_LINES = 8
_SPLIT_FIGURE = re.compile(r"\d\d?: \d\d\D*|\W*\d{1,3}, \d{3}\b.*")


class Option(NamedTuple):
    label: Phrase
    box: Phrase

    @property
    def ticked(self) -> bool:
        return bool(self.box.first.ticked)


@dataclass(eq=False, slots=True)
class Pair:
    """One reading of a caption. Readings compete."""

    caption: Phrase
    relation: Relation
    value: Phrase | None
    features: tuple[float, ...]
    """In the order of `FEATURES`."""
    cross: Phrase | None = None
    """In a table, the column's header where the caption is the row's label, and the other way about."""
    options: tuple[Option, ...] = ()
    is_captioned: bool = True
    """False for a group that has no caption, and is known by its first label."""
    probability: float = 0.0
    place: Place = _NO_PLACE
    joins: int = 0
    """How many values of other captions follow its own, as a last name does a first."""


def matrix(pairs: Sequence[Pair]) -> Matrix:
    return np.array([pair.features for pair in pairs], np.float32)


def score(pairs: Sequence[Pair]) -> None:
    """Give each the probability that it is what the page means."""
    if pairs:
        chances = sigmoid(load_network(SCORER)(matrix(pairs))[:, 0])
        for pair, chance in zip(pairs, chances.tolist(), strict=True):
            pair.probability = chance


class Pairing:
    """Finds captions, and pairs them on demand."""

    def __init__(self, sheet: Sheet) -> None:
        self.sheet = sheet
        self._openings = {phrase[0] for phrase in sheet.known if phrase}
        self.within, self._extents = cache(self._within), cache(self._extents_of)
        self._of_caption, self._of_value = cache(self._caption_features), cache(self._value_features)
        self._rivals, self.scored = cache(self._rivals_of), cache(self._scored)

    def captions(self, among: Sequence[Phrase] | None = None) -> Iterator[Phrase]:
        """Every phrase that could be a caption, in these runs or in all. They overlap."""
        for whole in self.sheet.phrases if among is None else among:
            for caption in self.within(whole.first):
                yield caption
                if caption.starts_run:
                    yield from self.wrapped(caption)

    def wrapped(self, caption: Phrase) -> Iterator[Phrase]:
        """The caption with the lines before it, if they could be its start."""
        for _ in range(2):
            upper = self.sheet.next_line(caption, -1)
            if (
                not upper
                or upper.text.endswith(":")
                or shapes(upper.text).no_letters
                or is_bold(upper) != is_bold(caption)
            ):
                return
            if gap_between(caption, upper, -1) > 0.55 * caption.height or abs(size_ratio(upper, caption)) > 0.5:
                return
            if self.sheet.is_parted(upper, caption) or (shapes(upper.text).inner_colon and shapes(caption.text).colon):
                return
            yield (caption := upper + caption)

    def _within(self, run: Run) -> list[Phrase]:
        tokens, count = run.tokens, len(run.tokens)
        if run.ticked is not None or shapes(run.whole.text).no_letters:
            return []
        closes = [
            at
            for at, token in enumerate(tokens, 1)
            if token.text.endswith((":", "?", "#")) and not _splits_figure(run, at)
        ]
        found: set[tuple[int, int]] = set()
        if not any(tokens[at - 1].text[-1] == ":" for at in closes if at < count) and (
            count <= _LONGEST_CAPTION or (count < 45 and (run.before_leader or len(self.sheet.rows[run.line]) > 1))
        ):
            found.add((0, count))
        for before, end in pairwise([0, *closes]):
            if end - before <= (30 if tokens[end - 1].text[-1] == "?" else _LONGEST_CAPTION):
                found.add((before, end))
            starts = range(max(before + 1, end - _LONGEST_INNER_CAPTION), end)
            found.update((at, end) for at in starts if tokens[at].text[0].isupper() or tokens[at - 1].text[-1] in ",;")
        for at in range(1, min(closes[0] if closes else count, _LONGEST_INNER_CAPTION + 2)):
            last, first = tokens[at - 1], tokens[at]
            opens_value = not _goes_on(run, at) and first.text[0] not in "(&/" and count - at <= 10
            if opens_value or last.style[:2] != first.style[:2] or "@" in first.text:
                found.add((0, at))
        if count > 1 and not closes and count <= _LONGEST_CAPTION:
            figures = [
                at for at in range(1, count - 1) if tokens[at - 1].text[-1].isdigit() and tokens[at].text[0].isupper()
            ]
            found.update((at, count) for at in figures)
        found.update(self._known_within(run))
        found.update(_roles(run))
        # A number sign ends the caption, and never opens the value.
        found = {(first, last + (last < count and tokens[last].text in ("#", "#:"))) for first, last in found}
        captions = (run.part(first, last) for first, last in sorted(found))
        return [caption for caption in captions if not shapes(caption.text).no_letters]

    def _known_within(self, run: Run) -> Iterator[tuple[int, int]]:
        if self._openings.isdisjoint(words(run.whole.text)):
            return
        each = [words(token.text) for token in run.tokens]
        for first, opening in enumerate(each):
            if opening and opening[0] in self._openings and (first == 0 or run.tokens[first].text[0].isupper()):
                for last in range(first + 1, min(first + 9, len(each) + 1)):
                    if sum(each[first:last], ()) in self.sheet.known and not _goes_on(run, last):
                        yield first, last

    def _scored(self, caption: Phrase) -> list[Pair]:
        score(pairs := self.read(caption))
        return pairs

    def read(self, caption: Phrase) -> list[Pair]:
        """The caption's readings, the empty one first."""
        sheet, pairs = self.sheet, [self.pair(caption, "empty")]
        pairs += (self.pair(caption, "before", value, self.link(caption, value)) for value in _named_by(caption))
        for relation, line in self._lines_of_sight(caption):
            skipped: list[Phrase] = []
            for start in line:
                if start.is_box:
                    # A box in the middle of a numbered line is a question of its own, and the amount still follows.
                    after = sheet.beside(start, 1)
                    if relation != "right" or not (after and shapes(after.text).digits > 0.4):
                        break
                    skipped.append(start)
                    continue
                if (skipped or start.text.endswith(":")) and sheet.role(start).caption > 0.9:
                    skipped.append(start)
                    continue
                cross = (
                    sheet.header(start)
                    if relation == "right"
                    else sheet.row_label(start)
                    if relation == "below"
                    else None
                )
                link = self.link(caption, start, skipped, cross)
                values = self._extents(start)[: 2 if len(skipped) > 1 else None]
                for value in (*values, *(self._ending_in(start) if relation == "above" else ())):
                    if caption.first not in value.runs[1:]:
                        pairs.append(self.pair(caption, relation, value, link))
                        pairs[-1].cross = cross
                skipped.append(start)
        return pairs

    def _lines_of_sight(self, caption: Phrase) -> Iterator[tuple[Relation, list[Phrase]]]:
        sheet = self.sheet
        row = list(sheet.row(caption, 1, 7))
        yield ("right" if caption.ends_run else "inline"), row if caption.ends_run else row[:1]
        if caption.ends_run or not caption.is_closed or len(row[0].tokens) < 3:
            # A value may stand anywhere in the width that the caption has to itself.
            level, page = (caption.top + caption.bottom) / 2, caption.first.page
            right = row[0].left - 1 if row else caption.right + 20 * caption.height
            right = min([right, *sheet.down.between(page, caption.right, right, level)])
            left = max([caption.left - caption.height, *sheet.down.between(page, 0, caption.left + 1, level)])
            right = max(right, caption.right)
            sides: tuple[tuple[Relation, int, int, int], ...] = (("below", 1, 14, 5), ("above", -1, 3, 1))
            for relation, step, lines, most in sides:
                yield relation, (line := list(islice(sheet.column(caption, step, left, right, lines), most)))
                # What is typed out of line lies a little over or under the blank after the caption.
                astray = next(sheet.column(caption, step, caption.right + caption.height, right, 1), None)
                if astray and astray not in line and astray.left > caption.right - caption.height:
                    yield relation, [astray]

    def _extents_of(self, start: Phrase) -> list[Phrase]:
        """The values that open with these words: all of them, some, or more that follow to the right or below."""
        run, first, last = start.parts[0]
        inner = [caption for caption in self.within(run) if caption.parts[0][1] > first]
        limit = min((caption.parts[0][2] for caption in inner if caption.is_closed), default=last)
        ends = {caption.parts[0][1] for caption in inner if caption.parts[0][1] < limit}
        for at in range(first + 1, min(limit, first + 12)):
            before, after = run.tokens[at - 1], run.tokens[at]
            is_break = before.text[-1] in ",;" or after.text in "-–—/" or after.text[0] == "("
            if _splits_figure(run, at):
                continue
            if is_break or before.style[:2] != after.style[:2] or (before.text[-1] == "." and len(before.text) > 4):
                ends.add(at)
        extents = [start, *(run.part(first, end) for end in sorted(ends)[:7])]
        value = start
        for other in self.sheet.row(start, 1, 3):
            if other.is_box or ":" in other.text or other.left - value.right > 12 * start.height:
                break
            if self.sheet.role(other).value < 0.15:
                break
            extents.append(value := value + other)
        value = start
        while len(value.parts) < _MOST_LINES and (other := self.sheet.next_line(value)):  # type: ignore[assignment]
            if other.text.endswith(":") or self.sheet.role(other).caption > 0.95:
                break
            extents.append(value := value + other)
        return extents

    def _ending_in(self, value: Phrase) -> Iterator[Phrase]:
        for _ in range(3):
            upper = self.sheet.next_line(value, -1)
            if not upper or self.sheet.role(upper).value < 0.3:
                return
            yield (value := upper + value)

    def number_of(self, caption: Phrase) -> str:
        """The caption's number or letter, where that stands apart from it."""
        left = self.sheet.beside(caption.first.whole, -1) if caption.starts_run else None
        is_near = left and caption.left - left.right < 4 * caption.height
        return left.text if left and is_near and NUMBERING.fullmatch(left.text) else ""

    def pair(
        self,
        caption: Phrase,
        relation: Relation,
        value: Phrase | None = None,
        link: Link = _NO_LINK,
        ticks: Ticks = _NO_TICKS,
    ) -> Pair:
        """A reading with its features."""
        described = self._of_value(value) if value else _NO_VALUE
        return Pair(
            caption, relation, value, _RELATIONS[relation] + self._of_caption(caption) + described + link + ticks
        )

    def link(self, caption: Phrase, start: Phrase, skipped: Sequence[Phrase] = (), cross: Phrase | None = None) -> Link:
        """How the start of a value stands to a caption, past these other phrases."""
        sheet, margin = self.sheet, 0.3 * caption.height
        as_caption, as_value, as_heading = zip(Role(), *map(sheet.role, skipped), strict=True)
        is_numbering, box = shapes(start.text).is_numbering, sheet.box_of(caption)
        return Link(
            distance(max(start.left - caption.right, caption.left - start.right), caption),
            2 * distance(max(start.top - caption.bottom, caption.top - start.bottom), caption),
            start.top < caption.bottom - margin and start.bottom > caption.top + margin,
            distance(abs(start.left - caption.left), caption),
            distance(abs(start.right - caption.right), caption),
            distance(abs(start.left + start.right - caption.left - caption.right) / 2, caption),
            sheet.is_parted(*((start, caption) if start.bottom < caption.top + margin else (caption, start))),
            size_ratio(start, caption),
            is_bold(start) - is_bold(caption),
            math.log1p(len(skipped)),
            max(as_caption),
            max(as_value),
            max(as_heading),
            bool(skipped) and all(shapes(other.text).is_numbering for other in skipped),
            is_numbering
            and start.text.strip("().").endswith((self.number_of(caption) or caption.tokens[0].text).strip("().")),
            sheet.role_of(cross).caption,
            start.left > caption.right - caption.height,
            any(other.is_box for other in skipped),
            start.first is caption.last and caption.text.rstrip("-/ ")[-1:].isdigit() and not start.text[0].isalpha(),
            box is not None and box == sheet.box_of(start),
            box is not None and sheet.box_of(start) not in (box, None),
            *(0.0 if run in caption.runs else share for run, share in self._rivals(start)),
        )

    def _rivals_of(self, value: Phrase) -> list[tuple[Run | None, float]]:
        """What stands to the left of the value, above it and below it, and how much of a caption to it each is."""
        rivals: list[tuple[Run | None, float]] = []
        for step in (0, -1, 1):
            other = self.sheet.stacked(value, step) if step else self.sheet.beside(value, -1)
            gap = 0.0 if other is None else gap_between(value, other, step) if step else (value.left - other.right) / 10
            first = None if other is None else other.first
            rivals.append((first, self.sheet.role_of(other).caption / (1 + max(gap, 0) / value.height)))
        return rivals

    def _caption_features(self, caption: Phrase) -> tuple[float, ...]:
        sheet, look = self.sheet, shapes(caption.text)
        overhead = caption.top - 0.5 * caption.height, caption.top + 2, caption.left + 2
        features = [
            *sheet.role(caption),
            look.words,
            math.log(len(caption.parts)),
            look.colon,
            look.question,
            look.starts_lower,
            caption.starts_run,
            caption.ends_run,
            caption.ends_run and caption.last.before_leader,
            bool(sheet.across.between(caption.first.page, *overhead)),
            sheet.is_known(caption.text),
            look.capitals,
            caption.text.rstrip("-/ ")[-1:].isdigit(),
            look.runs_on,
            sheet.box_of(caption) is not None,
            bool(look.numbered or self.number_of(caption)),
        ]
        for step in (-1, 1):
            other = sheet.beside(caption, step)
            gap = max(other.left - caption.right, caption.left - other.right) if other else 0.0
            features += (*sheet.role_of(other)[:2], distance(gap, caption))
        for step in (-1, 1):
            other = sheet.stacked(caption, step)
            features += (
                *sheet.role_of(other)[:2],
                distance(4 * gap_between(caption, other, step) if other else 0, caption),
            )
        return tuple(features)

    def _value_features(self, value: Phrase) -> Extent:
        sheet, look = self.sheet, shapes(value.text)
        parts = [value] if len(value.parts) == 1 else [run.part(first, last) for run, first, last in value.parts]
        steps = [(one, other) for one, other in pairwise(parts) if other.top > one.bottom - 0.5 * one.height]
        roles, end = [sheet.role(part) for part in parts], parts[-1]
        following = [caption for caption in self.within(end.last) if caption.parts[0][1] == end.parts[0][2]]
        after, under = sheet.beside(end, 1), sheet.next_line(end) if end.ends_run else None
        return Extent(
            roles[0].value,
            min(role.value for role in roles),
            max(role.caption for role in roles),
            max(role.heading for role in roles),
            look.words,
            look.digits,
            look.starts_lower,
            ":" in value.text and (look.colon or look.inner_colon),
            look.bracketed,
            look.is_numbering,
            look.comma,
            is_blank(value.text),
            value.ends_run,
            value.starts_run and value.first.after_leader,
            math.log1p(len(steps)),
            math.log(len(parts) - len(steps)),
            max((distance(other.left - one.right, one) for one, other in pairwise(parts)), default=0.0),
            any(sheet.is_parted(one, other) for one, other in pairwise(parts)),
            max((2 * distance(other.top - one.bottom, one) for one, other in steps), default=0.0),
            max((distance(abs(other.left - one.left), one) for one, other in steps), default=0.0),
            max((abs(size_ratio(one, other)) + (is_bold(one) != is_bold(other)) for one, other in steps), default=0.0),
            max((sheet.role_of(sheet.beside(other, -1)).caption for _, other in steps), default=0.0),
            max((sheet.role_of(sheet.beside(other, 1)).value for _, other in steps), default=0.0),
            max((sheet.role(caption).caption for caption in following), default=0.0),
            max((sheet.role(each).caption for each in self.within(end.last) if _starts_inside(each, end)), default=0.0),
            sheet.role_of(after).value,
            distance(after.left - end.right, end) if after else 2.0,
            bool(after and after.is_box),
            sheet.role_of(under).value,
            bool(under and abs(under.left - end.left) < end.height),
            2 * distance(under.top - end.bottom, end) if under else 1.0,
            bool(under and sheet.is_parted(end, under)),
            sheet.role_of(under and sheet.beside(under, -1)).caption,
            bool(under and shapes(under.text).starts_lower),
            max(shapes(parts[0].text).company, shapes(parts[0].text).person),
            shapes(parts[0].text).address,
            max((shapes(part.text).address for part in parts[1:]), default=0.0),
            shapes(under.text).address if under else 0.0,
            look.capitals,
            look.initials,
            any(sheet.is_known(part.text) for part in parts),
            look.runs_on,
            look.full_stop,
            any(shapes(one.text).runs_on or shapes(one.text).comma or other.text[0].islower() for one, other in steps),
            value.starts_run and value.first.is_bulleted,
            sheet.role_of(under).caption,
            abs(size_ratio(under, end)) + (shapes(under.text).capitals != look.capitals) if under else 0.0,
        )


def _roles(run: Run) -> Iterator[tuple[int, int]]:
    """The words that say who the party before them is, as in `Acme Ltd, as Lender` and `Acme Ltd (the "Lender")`."""
    texts = [token.text for token in run.tokens]
    for at, text in enumerate(texts[1:], 1):
        if _opens_role(text):
            following = texts[at : at + _LONGEST_INNER_CAPTION]
            closing = next((count for count, each in enumerate(following, 1) if each[-1] in ",;.)"), len(following))
            if any(each.lstrip('("“')[:1].isupper() for each in following[:closing]):
                yield at, at + closing


def _opens_role(text: str) -> bool:
    return text in folded("after_party") if text[0] != "(" else text[1:2] in '"“' or text[1:] in folded("function")


def _named_by(caption: Phrase) -> Iterator[Phrase]:
    """If the caption is a role, the names that it may follow: each starts with a capital, after a word without one."""
    run, end, _ = caption.parts[0]
    if end and _opens_role(run.tokens[end].text):
        for at in range(max(end - 12, 0), end):
            if not run.tokens[at].text[0].islower() and (at == 0 or run.tokens[at - 1].text[0].islower()):
                yield run.part(at, end)
                commas = (cut for cut in range(at + 1, end) if run.tokens[cut - 1].text[-1] == ",")
                yield from (run.part(at, cut) for cut in commas)


def _goes_on(run: Run, at: int) -> bool:
    """Whether the token at this place reads as more of the words before it."""
    if at == len(run.tokens) or (before := run.tokens[at - 1].text)[-1] in ":?#":
        return False
    text = run.tokens[at].text
    return (text[0].islower() and not before.isupper()) or (
        len(text) > 1 and text.lower() in ("and", "of", "or", "for")
    )


def _splits_figure(run: Run, at: int) -> bool:
    """Whether this place is only a stray space, as in `9: 30` or `1, 250`."""
    return at < len(run.tokens) and bool(_SPLIT_FIGURE.fullmatch(f"{run.tokens[at - 1].text} {run.tokens[at].text}"))


def _starts_inside(caption: Phrase, value: Phrase) -> bool:
    return value.parts[0][1] < caption.parts[0][1] < value.parts[0][2]
