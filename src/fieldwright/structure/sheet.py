"""Where each phrase stands among the others, and what it seems to be: a caption, a value or a heading."""

from __future__ import annotations

import math
import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Hashable, Iterator
from functools import cache, lru_cache
from pathlib import Path
from statistics import median
from typing import NamedTuple

import numpy as np

from fieldwright.documents.document import Document, Shape
from fieldwright.models import meaning
from fieldwright.models.network import Matrix, load_network, softmax
from fieldwright.structure.phrases import Phrase, rules_of, runs_of
from fieldwright.structure.words import weight
from fieldwright.values import address_traits, name_traits

ROLES = Path(__file__).with_name("roles.npz")
NUMBERING = re.compile(r"\(?(?:\d{1,2}(?:\.\d{1,2})? ?[a-z]?|[A-Za-z]\d{0,2})[.)]?")
_INNER_COLON = re.compile(r": |[^\W\d]:[^/]")
_INITIALS = re.compile(r"\b[A-Z]\. ?[A-Z]")
_KNOWN = 4.0
"""The log-odds by which words are likelier to be a caption if the schema has them for a name."""
_MOST_LINES = 14
_SECTION_LINES = 60
_MOST_HEADINGS = 8


class Role(NamedTuple):
    """The probability of each. What is left is that of running text, or of a phrase that is cut wrongly."""

    caption: float = 0.0
    value: float = 0.0
    heading: float = 0.0


_NO_ROLE = Role()


class Shapes(NamedTuple):
    """What a text looks like."""

    words: float
    digits: float
    capitals: float
    titled: float
    starts_lower: float
    numbered: float
    is_numbering: float
    colon: float
    question: float
    full_stop: float
    comma: float
    inner_colon: float
    bracketed: float
    no_letters: float
    function_words: float
    company: float
    person: float
    caption_word: float
    address: float
    initials: float
    runs_on: float


@lru_cache(maxsize=20_000)
def shapes(text: str) -> Shapes:
    words = text.split()
    letters = sum(map(str.isalpha, text))
    as_name = name_traits(text) if letters and len(words) <= 8 else ()
    as_address = address_traits(text) if letters and len(words) <= 16 and any(map(str.isdigit, text)) else ()
    return Shapes(
        math.log(len(words)) / 2,
        sum(map(str.isdigit, text)) / len(text),
        letters > 1 and text.isupper(),
        sum(word[0].isupper() for word in words) / len(words),
        text[0].islower(),
        len(words) > 1 and bool(NUMBERING.fullmatch(words[0])),
        bool(NUMBERING.fullmatch(text)),
        text.endswith(":"),
        "?" in text,
        text.endswith("."),
        text.endswith((",", ";", "-", "&")),
        bool(_INNER_COLON.search(text)),
        text[0] == "(" and text[-1] == ")",
        not letters,
        sum(word.isalpha() and weight(word.lower()) < 0.3 for word in words) / len(words),
        ("legal_form" in as_name) + 0.5 * ("organisation_word" in as_name),
        ("person_like" in as_name) + ("titled" in as_name),
        "caption_word" in as_name,
        ("street_word" in as_address) + 0.5 * ("has_postcode" in as_address),
        bool(_INITIALS.search(text)),
        words[-1].isalpha() and weight(words[-1].lower()) < 0.12,
    )


def distance(gap: float, phrase: Phrase) -> float:
    """A gap in units of the phrase's type, squashed to about 0 to 2."""
    return math.log1p(max(gap, 0.0) / phrase.height) / 2


def size_ratio(one: Phrase, other: Phrase) -> float:
    sizes = one.tokens[0].style.size, other.tokens[0].style.size
    return max(min(2 * math.log(sizes[0] / sizes[1] if all(sizes) else one.height / other.height), 1.5), -1.5)


def is_bold(phrase: Phrase) -> bool:
    return phrase.tokens[-1].style.bold


class Sheet:
    """One document's phrases. Neighbours and roles are worked out when they are first asked for.

    `known` holds the words of captions that are looked for, and `skipped` the pages that are not read.
    """

    def __init__(
        self, document: Document, known: Collection[tuple[str, ...]] = (), skipped: Collection[int] = ()
    ) -> None:
        self.document, self.known = document, known
        self.across, self.down = rules_of(document)
        self.rows = [[run.whole for run in row] for row in runs_of(document, self.across, self.down, skipped)]
        self.phrases = [phrase for row in self.rows for phrase in row]
        self._rights = [[phrase.right for phrase in row] for row in self.rows]
        self._repeats = Counter(phrase.text for phrase in self.phrases)
        self._height = median([phrase.height for phrase in self.phrases] or [1.0])
        self._left = min((phrase.left for phrase in self.phrases), default=0.0)
        self._width = max((phrase.right for phrase in self.phrases), default=0.0) - self._left + 1
        self.pages: dict[int, list[Phrase]] = defaultdict(list)
        """The words of each page, without its tick boxes."""
        for phrase in self.phrases:
            self.pages[phrase.first.page] += [] if phrase.is_box else [phrase]
        self.is_known, self.box_of = cache(self._is_known), cache(self._box_of)
        self._habits = cache(lambda page: _Habits(self.pages[page], self.is_known))
        self._fills: dict[int, list[Shape]] = defaultdict(list)
        for shape in document.shapes:
            if shape.kind in ("fill", "header"):
                self._fills[shape.page].append(shape)
        self.beside, self.stacked, self.role = cache(self._beside), cache(self._stacked), cache(self._role)
        self.heading, self.header, self.is_heading = cache(self._heading), cache(self._header), cache(self._is_heading)

    def _beside(self, phrase: Phrase, step: int) -> Phrase | None:
        """What stands next to the right (1) or the left (-1), be it the rest of the phrase's own run."""
        run, first, last = phrase.parts[-1 if step > 0 else 0]
        if step > 0 and last < len(run.tokens):
            return run.part(last, len(run.tokens))
        if step < 0 and first:
            return run.part(0, first)
        if step > 0 and len(phrase.parts) > 1:
            # After a short last line, what follows may start under the lines before it.
            following = self.beside(run.part(first, last), 1)
            if following and following.left < phrase.right and following.first not in phrase.runs:
                return following
        best, nearest, lines = None, math.inf, self.document.lines
        for at in range(max(phrase.first.line - 2, 0), min(phrase.last.line + 3, len(lines))):
            if lines[at].page != run.page or lines[at].bottom <= phrase.top or lines[at].top >= phrase.bottom:
                continue
            index = bisect_left(self._rights[at], phrase.right + 1 if step > 0 else phrase.left + 2)
            for other in self.rows[at][max(index - 1, 0) : index + 2]:
                gap = other.left - phrase.right if step > 0 else phrase.left - other.right
                shared = min(other.bottom, phrase.bottom) - max(other.top, phrase.top)
                level = shared / min(phrase.height, other.height)
                is_own = other.first in phrase.runs
                if (
                    not is_own
                    and gap > -3
                    and level > 0.2
                    and (cost := gap + 2 * phrase.height * (1 - level)) < nearest
                ):
                    best, nearest = other, cost
        return best

    def row(self, phrase: Phrase, step: int, most: int) -> Iterator[Phrase]:
        """The phrases further and further to one side."""
        for _ in range(most):
            if (other := self.beside(phrase, step)) is None:
                return
            yield (phrase := other)

    def column(
        self, phrase: Phrase, step: int, left: float, right: float, lines: int = _MOST_LINES
    ) -> Iterator[Phrase]:
        """From each line below (1) or above (-1), the phrase within these edges that best lines up with this one."""
        start = (phrase.last if step > 0 else phrase.first).line
        for at in range(start + step, min(max(start + step * (lines + 1), -1), len(self.rows)), step):
            if self.document.lines[at].page != phrase.first.page:
                return
            index = bisect_left(self._rights[at], left)
            within = [other for other in self.rows[at][index : index + 4] if other.left < right]
            if within:
                best = (
                    within[0]
                    if len(within) == 1
                    else max(within, key=lambda other: min(other.right, phrase.right) - max(other.left, phrase.left))
                )
                if gap_between(phrase, best, step) > -0.5 * phrase.height:
                    yield best

    def _stacked(self, phrase: Phrase, step: int) -> Phrase | None:
        """What stands next below (1) or above (-1)."""
        return next(self.column(phrase, step, phrase.left, phrase.right), None)

    def is_parted(self, one: Phrase, other: Phrase) -> bool:
        """Whether a rule runs between two phrases, of which the first is the upper or the left."""
        if other.top > one.bottom - 0.5 * one.height:
            along = (max(one.left, other.left) + min(one.right, other.right)) / 2
            return bool(self.across.between(one.first.page, one.bottom - 2, other.top + 2, along))
        return bool(self.down.between(one.first.page, one.right - 1, other.left + 1, (other.top + other.bottom) / 2))

    def _box_of(self, phrase: Phrase) -> tuple[int, int] | None:
        """The upper left corner of the ruled box that the phrase starts in, roughly."""
        page, (_, _, _, left, top, _, bottom, _) = phrase.first.page, phrase.tokens[0]
        lefts = self.down.between(page, left - 40 * phrase.height, left + 2, (top + bottom) / 2)
        tops = self.across.between(page, top - 9 * phrase.height, (top + bottom) / 2, left + 2) if lefts else []
        return (round(lefts[-1] / 3), round(tops[-1] / 3)) if tops else None

    def next_line(self, phrase: Phrase, step: int = 1) -> Phrase | None:
        """The line that the phrase may wrap to (1) or from (-1): one that is close and lines up with it."""
        run, first, last = phrase.parts[-1 if step > 0 else 0]
        edge = run.part(first, last)
        other = self.stacked(edge, step) or self.stacked(edge.first.whole, step)
        if other is None or other.is_box or gap_between(phrase, other, step) > 1.2 * phrase.height:
            return None
        return other

    def _role(self, phrase: Phrase) -> Role:
        if phrase.is_box:
            return Role(value=1.0)
        scores = load_network(ROLES)(self.role_features(phrase)[1])
        scores[0] += _KNOWN * self.is_known(phrase.text)
        return Role(*softmax(scores)[:3].tolist())

    def _is_known(self, text: str) -> bool:
        found = meaning.words(text.replace("#", "")) if self.known else ()
        return bool(found) and (
            found in self.known or tuple(word for word in found if not word.isdigit()) in self.known
        )

    def role_of(self, phrase: Phrase | None) -> Role:
        return self.role(phrase) if phrase else _NO_ROLE

    def role_features(self, phrase: Phrase) -> tuple[list[str], Matrix]:
        """The names of the features but for those of the meaning, which come last, and all their values."""
        x, y = (phrase.left + phrase.right) / 2, (phrase.top + phrase.bottom) / 2
        page, fills = phrase.first.page, self._fills[phrase.first.page][:300]
        features = shapes(phrase.text)._asdict() | {
            "starts_run": phrase.starts_run,
            "ends_run": phrase.ends_run,
            "lines": math.log(len(phrase.parts)),
            "bold": is_bold(phrase),
            "size": max(min(2 * math.log(phrase.height / self._height), 1.5), -1.5),
            "after_leader": phrase.starts_run and phrase.first.after_leader,
            "before_leader": phrase.ends_run and phrase.last.before_leader,
            "shaded": any(fill.left <= x <= fill.right and fill.top <= y <= fill.bottom for fill in fills),
            "underlined": bool(self.across.between(page, y, phrase.bottom + 0.5 * phrase.height, x)),
            "overlined": bool(self.across.between(page, phrase.top - 0.5 * phrase.height, y, x)),
            "at_margin": phrase.left - self._left < 2 * phrase.height,
            "centred": abs((x - self._left) / self._width - 0.5) < 0.04,
            "width": (phrase.right - phrase.left) / self._width,
            "repeated": self._repeats[phrase.text] > 1,
            **self._habits(page).features(phrase),
            "opens_document": phrase.first.line < 2,
        }
        for side, step in (("left", -1), ("right", 1), ("up", -1), ("down", 1)):
            is_level = side in ("left", "right")
            other = self.beside(phrase, step) if is_level else self.stacked(phrase, step)
            values: tuple[float, ...] = (0.0,) * len(_NEIGHBOUR[side])
            if other:
                gap = (
                    max(other.left - phrase.right, phrase.left - other.right)
                    if is_level
                    else gap_between(phrase, other, step)
                )
                look = shapes(other.text)
                values = (
                    1.0,
                    distance(gap, phrase) * (1 if is_level else 2),
                    other.is_box,
                    other.is_closed,
                    look.inner_colon,
                    look.digits,
                    look.words,
                    look.capitals,
                    look.starts_lower,
                    size_ratio(other, phrase),
                    is_bold(other),
                    abs(other.left - phrase.left) < 0.6 * phrase.height,
                    self.is_parted(*(phrase, other)[::step]),
                    self.is_known(other.text),
                )
            features.update(zip(_NEIGHBOUR[side], values, strict=True))
        return list(features), np.concatenate(
            [np.array(list(features.values()), np.float32), 2 * meaning.embed(phrase.text)]
        )

    def section(self, phrase: Phrase) -> tuple[Phrase, ...]:
        """The headings that the phrase stands under, the outermost first."""
        path: list[Phrase] = []
        for _ in range(_MOST_HEADINGS):
            if (heading := self.heading(phrase)) is None:
                break
            if not path or _outranks(heading, path[0]):
                path.insert(0, heading)
            phrase = heading
        return tuple(path)

    def _is_heading(self, phrase: Phrase) -> bool:
        """Plain text may show a heading by nothing but an empty line before it and captions after it."""
        if len(phrase.tokens) > 12 or (look := shapes(phrase.text)).digits > 0.4:
            return False
        role, at = self.role(phrase), phrase.first.line
        if (
            role.heading > 0.5
            or len(self.rows[at]) > 1
            or len(phrase.tokens) > 5
            or look.inner_colon
            or look.digits > 0.2
        ):
            return role.heading > 0.5
        is_set_off = at > 0 and phrase.top - self.document.lines[at - 1].bottom > 0.9 * phrase.height
        under = self.stacked(phrase, 1)
        leads = under is not None and ":" in under.text and under.top - phrase.bottom < 0.9 * phrase.height
        return is_set_off and leads and not phrase.is_box and (not phrase.is_closed or role.heading > 0.2)

    def _heading(self, phrase: Phrase) -> Phrase | None:
        start = phrase.first.line
        for at in range(start - 1, max(start - _SECTION_LINES, -1), -1):
            row = self.rows[at][:12]
            headings = [other for other in row if self.is_heading(other)]
            # Of headings side by side, each governs what starts under it or further right.
            ours = [other for other in headings if other.left < phrase.right + 4 * phrase.height]
            if ours or (headings and headings[0] is row[0]):
                return ours[-1] if ours else headings[0]
        return None

    def _header(self, phrase: Phrase) -> Phrase | None:
        """The caption at the head of the phrase's column, with the line above it if that is one too."""
        for other in self.column(phrase, -1, phrase.left, phrase.right, _SECTION_LINES):
            if self.role(other).value < 0.5 and not shapes(other.text).no_letters:
                upper = self.next_line(other, -1)
                return upper + other if upper and self.role(upper).caption > 0.4 else other
        return None

    def row_label(self, phrase: Phrase) -> Phrase | None:
        """The nearest words to the left that are no value."""
        row = [other for other in self.row(phrase, -1, 8) if not shapes(other.text).no_letters]
        return next((other for other in row if self.role(other).value < 0.5), row[-1] if row else None)


_OF_NEIGHBOUR = "exists gap box closed pair digits words capitals lower size bold aligned parted known"
_NEIGHBOUR = {side: [f"{side}:{name}" for name in _OF_NEIGHBOUR.split()] for side in ("left", "right", "up", "down")}
_HABITS = [f"{key}:{use}" for key in ("type", "case", "column") for use in ("share", "figures", "colons", "known")]
_HABITS.append("known:colons")


def _type(phrase: Phrase) -> Hashable:
    return round(2 * phrase.tokens[0].style.size), is_bold(phrase)


def _case(phrase: Phrase) -> Hashable:
    text = phrase.text.partition(":")[0]
    return text.isupper(), text.istitle(), text[:1].isupper()


class _Habits:
    """What the phrases of one page show of its design: the type, case and margins that its captions have."""

    def __init__(self, phrases: list[Phrase], is_known: Callable[[str], bool]) -> None:
        uses = [
            (each.text[-2:].isdigit() and len(each.text) > 3, ":" in each.text, is_known(each.text.partition(":")[0]))
            for each in phrases
        ]
        self._uses = np.array(uses, np.float32).reshape(-1, 3)
        known = self._uses[self._uses[:, 2] > 0]
        self._colons = float(2 * known[:, 1].sum() - len(known)) / (len(known) + 1)
        self._uses -= self._uses.sum(axis=0) / max(len(phrases), 1)
        self._lefts, self._lines = np.array([(each.left, each.first.line) for each in phrases]).reshape(-1, 2).T
        self._alike: dict[Hashable, list[float]] = {}
        for key in (_type, _case):
            groups = defaultdict(list)
            for at, phrase in enumerate(phrases):
                groups[key(phrase)].append(at)
            self._alike |= {name: self._of(self._uses[group], len(phrases)) for name, group in groups.items()}

    @staticmethod
    def _of(uses: Matrix, among: int) -> list[float]:
        return [len(uses) / among, *(3 * uses.sum(axis=0) / (len(uses) + 2)).tolist()]

    def features(self, phrase: Phrase) -> dict[str, float]:
        first, last = np.searchsorted(self._lines, [phrase.first.line - 8, phrase.first.line + 9])
        aligned = abs(self._lefts[first:last] - phrase.left) < 0.7 * phrase.height
        column = self._uses[first:last][aligned & (self._lines[first:last] != phrase.first.line)]
        alike = (value for key in (_type, _case) for value in self._alike.get(key(phrase), [0.0] * 4))
        return dict(zip(_HABITS, [*alike, *self._of(column, 8), self._colons], strict=True))


def gap_between(phrase: Phrase, other: Phrase, step: int) -> float:
    """The space between a phrase and one below it (1) or above it (-1)."""
    return other.top - phrase.bottom if step > 0 else phrase.top - other.bottom


def _outranks(outer: Phrase, inner: Phrase) -> bool:
    return size_ratio(outer, inner) > 0.15 or (outer.text.isupper() and not inner.text.isupper())
