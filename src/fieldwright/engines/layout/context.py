"""The words around a span, and what they say for each field."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from functools import cache, lru_cache, partial
from typing import NamedTuple

from fieldwright.documents import Document, Span
from fieldwright.engines.layout.captions import Captions
from fieldwright.engines.layout.discourse import Discourse
from fieldwright.engines.layout.grid import Grid, Node
from fieldwright.engines.layout.phrases import is_common_caption
from fieldwright.engines.layout.roles import Roles
from fieldwright.engines.layout.terms import DIGITS, TermIndex, Terms
from fieldwright.schemas import Field
from fieldwright.values import Conventions

_CAPTION_TERMS = 6
_WINDOW_TERMS = 10
_HEADING_REACH = 9
_STOP = re.compile(r"[a-z\d)]{2}[.!?;]\s+(?=[A-Z][a-z ])|\n\s*\n")
_CURRENCY_TERMS = frozenset({"$", "€", "£", "¥", "rm", "eur", "usd", "gbp", "chf", "pln", "zl", "rs"})
_GOOD_CAPTION = 0.4
_NEAR = 90
"""The widest gap, in points, between a caption and its value."""


@dataclass(slots=True)
class Context:
    """Features of a place: those that hold whatever the field, and those for each field that its words suggest."""

    shared: dict[str, float] = field(default_factory=dict)
    by_field: dict[Field, dict[str, float]] = field(default_factory=dict)

    def add(self, other: Context) -> None:
        self.shared.update(other.shared)
        if not self.by_field:
            self.by_field.update(other.by_field)
            return
        for claimant, features in other.by_field.items():
            known = self.by_field.get(claimant)
            self.by_field[claimant] = known | features if known else features


class _Heading(NamedTuple):
    steps: int
    passed: int
    """How many cells that could be a name lie between the heading and the value."""
    text: Terms


class Contexts:
    """Reads captions for one schema in one document. Each relation to the value has its own features."""

    def __init__(self, document: Document, grid: Grid, captions: Captions, conventions: Conventions) -> None:
        self._document, self._grid, self._captions = document, grid, captions
        self.discourse, self.roles = Discourse(document.text, conventions), Roles(document.text)
        self.index = TermIndex(document.text)
        self._relation = partial(_relate, captions)
        self._around_cell = cache(self._read_neighbours)
        self._party_caption = cache(self._read_party_caption)
        self._before = cache(self._read_before)
        self._after = cache(self._read_after)

    def of(self, spans: tuple[Span, ...]) -> Context:
        """Everything that the surrounding words say about a value."""
        whole = Span(spans[0].start, spans[-1].end)
        standing, replaced = self.discourse.describe(whole)
        context = self._around(whole)
        context.shared |= standing
        own = tuple(term for span in spans for term in self.index.between(*span))
        if own != (DIGITS,):
            context.add(self._relation("own", own[:12]))
        if own in self.roles.names:
            context.shared["is_role"] = 1.0
        for relation, role, gap in self.roles.of(whole):
            context.add(related := self._relation(relation, role))
            context.shared[f"{relation}:gap={gap}"] = 1.0
            if gap != "words":
                _lend(context, related, relation)
        if replaced:
            # A correction seldom repeats the caption of what it corrects.
            old = self._around(replaced)
            claims = {field: claim(features) for field, features in old.by_field.items()}
            inherited = {field: {"inherited:score": score} for field, score in claims.items() if score}
            context.add(Context({"inherited:claimed": max(claims.values(), default=0.0)}, inherited))
            _lend(context, old, "left")
        return context

    def _around(self, span: Span) -> Context:
        context = Context()
        for part in (self._around_cell(self._grid.at(span.start)), self._before(span.start), self._after(span.end)):
            context.add(part)
        return context

    def _terms(self, node: Node) -> Terms:
        return self.index.between(node.cell.start, node.cell.end)

    def _read_neighbours(self, node: Node) -> Context:
        context = Context()
        if node.up:
            # A caption that has its value beside it says little about the cell below.
            relation = "over" if self._is_answered(node.up) else "above"
            context.add(self._relation(relation, self._terms(node.up)[-_WINDOW_TERMS:]))
            context.shared[f"above:ends={_mark(node.up.text[-1])}"] = 1.0
            context.shared["above:figure" if node.up.is_figure else "above:words"] = 1.0
        if node.header and node.header is not node.up:
            context.add(self._relation("column", self._terms(node.header)[-_CAPTION_TERMS:]))
        captioned = node.left if node.left and node.left.text.endswith(":") else node
        headings = map(self._heading, dict.fromkeys([node, captioned]))
        if heading := min(filter(None, headings), key=lambda heading: heading.steps, default=None):
            context.add(self._relation("heading", heading.text))
            context.shared[f"heading:steps={heading.steps}"] = context.shared[f"heading:passed={heading.passed}"] = 1.0
        return context

    def _is_answered(self, node: Node) -> bool:
        if ": " in node.text:
            return True
        beside = next(iter(self._grid.rows[node.line][node.column + 1 : node.column + 2]), None)
        if beside is None or ":" in beside.text or node.is_figure:
            return False
        if node.text.endswith(":") and (beside.is_figure or (node.down and node.down.text.endswith(":"))):
            return True
        return beside.cell.left - node.cell.right < _NEAR and any(map(str.isdigit, beside.text))

    def _heading(self, node: Node) -> _Heading | None:
        """The nearest caption of a party over the cell's block, or to the left of one of the cells above."""
        breaks = passed = 0
        for steps in range(1, _HEADING_REACH + 1):
            breaks += not node.joined
            if node.up is None or breaks > 2:
                break
            node = node.up
            if ": " not in node.text and self._party_caption(node) and self._is_answered(node):
                break
            for caption in filter(None, (node, node.left if node.left and node.left.column == 0 else None)):
                if (text := self._party_caption(caption)) and (caption is node or _introduces(caption, node)):
                    return _Heading(steps, min(passed + (caption is not node or ": " in caption.text), 3), text)
            passed += not node.is_figure and ":" not in node.text
        return None

    def _read_party_caption(self, node: Node) -> Terms:
        colon = node.text.find(":")
        text = self.index.between(node.cell.start, node.cell.start + colon if colon > 0 else node.cell.end)
        matches = self._captions.match(text).items() if len(text) <= 4 else ()
        named = any(match.score > 0.6 and claimant.kind in ("name", "text") for claimant, match in matches)
        return text if named else ()

    def _read_before(self, offset: int) -> Context:
        node, index = self._grid.at(offset), self.index
        line = self._document.lines[node.line]
        at = index.at(offset)
        window = index.terms[max(index.at(self._sentence_start(node, offset)), at - _WINDOW_TERMS) : at]
        context = Context()
        caption, skipped, inside = self._caption(node, at)
        if caption:
            context.add(self._relation("far" if skipped else "left", caption))
            context.shared["left:inside" if inside else "left:beside"] = 1.0
            context.shared[f"left:last={caption[-1]}"] = context.shared[f"left:first={caption[0]}"] = 1.0
            context.shared[f"left:phrase={' '.join(caption[-3:])}"] = 1.0
            context.shared[f"left:length={len(caption)}"] = 1.0
        if window and window != caption:
            context.add(self._relation("before", window))
        near = [term for term in window[-3:] if term not in _CURRENCY_TERMS]
        context.shared[f"previous={' '.join(near[-1:])}"] = context.shared[f"previous={' '.join(near[-2:])}"] = 1.0
        lead = self._document.text[max(line.start, offset - 12) : offset]
        context.shared[f"lead={_mark(lead.rstrip()[-1:])}"] = 1.0
        if lead[-1:].strip():
            context.shared["lead:glued"] = 1.0
        return context

    def _sentence_start(self, node: Node, offset: int) -> int:
        """Running text goes on from the line before, and anything else starts with its line."""
        lines = self._document.lines
        start = lines[node.line].start
        previous = lines[node.line - 1] if node.line else None
        if previous and len(previous.cells) == 1 and (len(previous.cells[0].words) > 7 or node.flows):
            start = previous.start
        start = max(start, offset - 150)
        return max((stop.end() for stop in _STOP.finditer(self._document.text, start, offset + 2)), default=start)

    def _caption(self, node: Node, at: int) -> tuple[Terms, bool, bool]:
        """The caption left of a value, whether figures lie between, and whether they share its cell."""
        found, index = self.index.terms, self.index
        skipped, holder = False, node
        for _ in range(_CAPTION_TERMS):
            first = index.at(holder.cell.start)
            if holder is node:
                first = max(first, index.at(self._sentence_start(node, index.starts[at])) if at < len(found) else 0)
            while at > first and (found[at - 1] in _CURRENCY_TERMS or found[at - 1] in (DIGITS, "%", "@")):
                at -= 1
                skipped |= found[at] == DIGITS and found[at + 1 : at + 2] != ("%",)
            start = at
            while start > max(first, at - _CAPTION_TERMS) and (found[start - 1] != DIGITS or found[start] == "%"):
                start -= 1
            if start < at:
                return found[start:at], skipped, holder is node
            if holder.left is None or first > index.at(holder.cell.start):
                break
            holder = holder.left
        return (), skipped, False

    def _read_after(self, offset: int) -> Context:
        text, node = self._document.text, self._grid.at(offset - 1)
        line = self._document.lines[node.line]
        end = min(line.end, offset + 40)
        if stop := _STOP.search(text, max(offset - 2, 0), end):
            end = stop.end()
        following = self.index.between(offset, end)[:4]
        context = Context(
            {f"next={' '.join(following[:1])}": 1.0, f"trail={_mark(text[offset:end].lstrip()[:1])}": 1.0}
        )
        if node.down and len(node.down.cell.words) <= _WINDOW_TERMS:
            context.add(self._relation("below", self._terms(node.down)[:4]))
            context.shared[f"below:starts={_mark(node.down.text[0])}"] = 1.0
        if following:
            context.add(self._relation("after", following))
        if text[offset:end][:1].strip():
            context.shared["trail:glued"] = 1.0
        return context


def _lend(context: Context, other: Context, relation: str) -> None:
    """Let these words count as the caption on the left where they suit better, and so share its weights."""
    for claimant, features in other.by_field.items():
        own = context.by_field.get(claimant, {})
        if features.get(f"{relation}:score", 0.0) > own.get("left:score", 0.0):
            kept = {name: value for name, value in own.items() if not name.startswith("left:")}
            lent = ((name.partition(":"), value) for name, value in features.items())
            context.by_field[claimant] = kept | {f"left:{end}": value for (of, _, end), value in lent if of == relation}


def claim(features: dict[str, float], relations: tuple[str, ...] = ("left", "above", "before", "after")) -> float:
    """How well the best of these captions of a place suits a field."""
    return max([features.get(name, 0.0) for name in _scores(relations)])


@cache
def _scores(relations: tuple[str, ...]) -> list[str]:
    return [f"{relation}:score" for relation in relations]


@lru_cache(maxsize=4096)
def _relate(captions: Captions, relation: str, text: Terms) -> Context:
    """The features of these words standing in this relation to a value."""
    context = Context(dict.fromkeys([f"{relation}={term}" for term in text], max(len(text), 1) ** -0.25))
    if is_common_caption(text):
        context.shared[f"{relation}:common"] = 1.0
    matches = captions.match(text)
    if not matches:
        return context
    top = context.shared[f"{relation}:claimed"] = max(match.score for match in matches.values())
    for claimant, match in matches.items():
        features = context.by_field[claimant] = {f"{relation}:about": match.about} if match.about else {}
        if not match.score:
            continue
        distance = match.first if relation == "after" else len(text) - 1 - match.last
        features[f"{relation}:score"] = match.score
        features[f"{relation}:near"] = match.score / (1 + distance)
        if match.score < top:
            features[f"{relation}:beaten"] = top - match.score
        else:
            features[f"{relation}:best"] = top
        if match.recall > 0.95:
            features[f"{relation}:whole"] = 1.0
            if match.precision > 0.85:
                features[f"{relation}:exact"] = 1.0
    for claimant, match in matches.items():
        for relative in captions.kin[claimant] if match.score >= max(top, _GOOD_CAPTION) else ():
            context.by_field.setdefault(relative, {})[f"{relation}:kin"] = match.score
    return context


def _introduces(caption: Node, node: Node) -> bool:
    """Whether a caption to the left leads into this cell, and does not head a block of its own."""
    return caption.next_in_block is None or (caption.text.endswith(":") and node.cell.left - caption.cell.right < _NEAR)


def _mark(character: str) -> str:
    return "0" if character.isdigit() else "A" if character.isupper() else "a" if character.isalpha() else character
