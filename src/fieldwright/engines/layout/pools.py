"""Every plausible value of each kind in one document."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from typing import NamedTuple

from fieldwright.documents import Document, Span
from fieldwright.engines.layout import arithmetic, pieces, prose
from fieldwright.engines.layout.captions import Captions
from fieldwright.engines.layout.grid import Grid, Node
from fieldwright.values import (
    KINDS,
    Conventions,
    Kind,
    Mention,
    address_traits,
    find,
    is_legal_form,
    join_address,
    name_traits,
)
from fieldwright.values.mention import Scalar

_SHORT_TEXT = 700
"""Up to this many characters, any few words may be a value."""
_WRITTEN_KINDS = [name for name, kind in KINDS.items() if kind.may_be_text]
_TALLEST_ADDRESS, _AT_LINE_END = 6, 7
_LONGEST_NAME = 90
_CAPTION_END = re.compile(r"\.? {0,3}:(?:\n|\Z| {2})")
_PRICE = re.compile(r"[$€£]? ?-?\d{1,3}(?:[.,]\d{3})*[.,]\d\d ?(?:[$€£%]|[A-Z]{3})?")

Passage = tuple[int, int]
"""A half-open range of lines."""


class Found(NamedTuple):
    """A value before any field has a claim on it."""

    spans: tuple[Span, ...]
    value: Scalar
    traits: tuple[str, ...]
    doubt: str | None = None


class Pools:
    """Finds values in the passages of one document, once for each kind."""

    def __init__(self, document: Document, grid: Grid, captions: Captions, conventions: Conventions) -> None:
        self._document, self._grid, self._captions, self._conventions = document, grid, captions, conventions
        self._text = document.text
        self.of = cache(self._of)
        self._mentions = cache(self._find)
        self._pieces, self._flowing = cache(self._cut), cache(lambda passage: list(self._over_line_ends(passage)))
        self.address_traits = cache(address_traits)
        self.name_traits = cache(name_traits)

    def written(self, spans: Iterable[Span]) -> str:
        """The text of the spans on one line."""
        return " ".join([word for start, end in spans for word in self._text[start:end].split()])

    def mentioned(self, guess: Kind, passage: Passage) -> list[Found]:
        """Values of the likeliest kinds alone, which is all that can be afforded over the whole of a long text."""
        kinds = [guess] if guess in _WRITTEN_KINDS and guess != "name" else ["name", "identifier", "email"]
        return _merged(self._as_written(kind, passage) for kind in kinds)

    def _of(self, kind: Kind, passage: Passage) -> list[Found]:
        match kind:
            case "text":
                typed = [self._as_written(written, passage) for written in _WRITTEN_KINDS]
                loose = [self._pieces(passage), self._phrases(passage), self._wrapped(passage), self._flowing(passage)]
                return [found for found in _merged([*loose, *typed]) if not self._is_caption(found)]
            case "name":
                return self._names(passage)
            case "address":
                return _merged([self._typed(kind, passage), self._addresses(passage)])
            case "identifier":
                captioned = (found for found in self._pieces(passage) if self._could_identify(found))
                return [found for found in _merged([self._typed(kind, passage), captioned]) if _is_no_price(found)]
            case "amount" | "number" | "integer":
                mentions = self._mentions(kind, passage)
                roles = arithmetic.roles(mentions, self._text, self._grid)
                return [_found(mention, roles.get(mention, ())) for mention in mentions]
        return self._typed(kind, passage)

    def _find(self, kind: Kind, passage: Passage) -> list[Mention]:
        lines = self._document.lines
        start, end = lines[passage[0]].start, lines[passage[1] - 1].end
        if passage == (0, len(lines)):
            return find(kind, self._text, self._conventions)
        mentions = find(kind, self._text[start:end], self._conventions)
        return [mention._replace(start=mention.start + start, end=mention.end + start) for mention in mentions]

    def _typed(self, kind: Kind, passage: Passage) -> list[Found]:
        return [_found(mention, ("found",)) for mention in self._mentions(kind, passage)]

    def _as_written(self, kind: Kind, passage: Passage) -> Iterator[Found]:
        for start, end, _, traits, _ in self._mentions(kind, passage):
            yield self._plain(Span(start, end), f"is_{kind}", *traits)

    def _plain(self, span: Span, *traits: str) -> Found:
        return Found((span,), self.written([span]), traits)

    def _nodes(self, passage: Passage) -> Iterator[Node]:
        return (node for row in self._grid.rows[passage[0] : passage[1]] for node in row)

    def _trimmed(self, cuts: Iterable[tuple[int, int, str]]) -> list[Found]:
        return [
            self._plain(span, origin) for start, end, origin in cuts if (span := pieces.trimmed(self._text, start, end))
        ]

    def _cut(self, passage: Passage) -> list[Found]:
        return self._trimmed(cut for node in self._nodes(passage) for cut in pieces.cell_pieces(node, self._captions))

    def _phrases(self, passage: Passage) -> list[Found]:
        short = len(self._text) <= _SHORT_TEXT
        cells = (node.cell for node in self._nodes(passage) if short or _is_prose(node))
        return self._trimmed(
            cut for cell in cells for cut in prose.phrases(self._text, cell.start, cell.end, every=short)
        )

    def _could_identify(self, found: Found) -> bool:
        value = str(found.value)
        return len(value) <= 30 and value.count(" ") <= 3 and any(map(str.isdigit, value)) and ":" not in value

    def _names(self, passage: Passage) -> list[Found]:
        loose = [*self._pieces(passage), *self._wrapped(passage), *self._flowing(passage)]
        if len(self._document.lines) <= 3:
            loose += self._phrases(passage)
        plausible = (found for found in loose if _could_name(str(found.value)))
        names = _merged([self._typed("name", passage), plausible])
        uncaptioned = (name for name in names if not (self._is_caption(name) or is_legal_form(str(name.value))))
        return [name if "found" in name.traits else self._with_name_traits(name) for name in uncaptioned]

    def _is_caption(self, found: Found) -> bool:
        """Whether these words are a whole cell that ends in a colon."""
        start, end = found.spans[-1]
        return bool(_CAPTION_END.match(self._text, end)) and self._grid.at(start).cell.start == start

    def _with_name_traits(self, found: Found) -> Found:
        return found._replace(traits=(*found.traits, *self.name_traits(str(found.value))))

    def _wrapped(self, passage: Passage) -> Iterator[Found]:
        """Cells read as one value that wraps, or that a wide space splits."""
        for node in self._nodes(passage):
            if node.is_figure or ":" in node.text or len(node.text) > 45:
                continue
            if (wide := self._grid.with_neighbours(node)).end > node.cell.end:
                yield self._plain(wide, "widened")
            for run in pieces.stacks(
                node, 4 if len(node.text) < 10 else 3 if len(node.text) < 25 else 2, lambda upper: upper.next_in_block
            ):
                if run[-1].is_figure or ":" in run[-1].text:
                    break
                spans = tuple(part.span for part in run)
                yield Found(spans, self.written(spans), (f"wrapped_{len(run)}", *self._edges(run)))

    def _over_line_ends(self, passage: Passage) -> Iterator[Found]:
        """Names and phrases that run over the end of a line of prose."""
        for node in self._nodes(passage):
            if not (node.flows and node.up):
                continue
            start, end = node.up.cell.words[-_AT_LINE_END:][0].start, node.cell.words[:_AT_LINE_END][-1].end
            cut = node.up.cell.end - start
            text = f"{self._text[start : node.up.cell.end]} {self._text[node.cell.start : end]}"
            may_name = text[:cut].rpartition(" ")[2][0].isupper() or node.text[0].isupper()
            names = find("name", text, self._conventions) if may_name else ()
            found = [(name.start, name.end, ("is_name", *name.traits)) for name in names]
            phrases = prose.phrases(text, 0, len(text), every=False)
            found += ((first, last, (origin,)) for first, last, origin in phrases if origin == "chunk")
            for first, last, traits in (each for each in found if each[0] < cut < each[1]):
                spans = (Span(start + first, start + cut), Span(node.cell.start, node.cell.start + last - cut - 1))
                is_adjoining = spans[0].end + 1 == spans[1].start
                yield Found(
                    (Span(spans[0].start, spans[1].end),) if is_adjoining else spans,
                    text[first:last],
                    (*traits, "wrapped"),
                )

    def _addresses(self, passage: Passage) -> Iterator[Found]:
        for node in self._nodes(passage):
            if _is_price(node) or len(node.text) > 160:
                continue
            hinted = self._hints_address(node)
            wide = self._grid.with_neighbours(node)
            for start, end in [*dict.fromkeys([node.span, wide]), *pieces.segment_runs(node)] if hinted else ():
                if (span := pieces.trimmed(self._text, start, end)) and " " in self._text[span.start : span.end]:
                    yield from self._address([span], [node])
            if hinted or (node.down and self._hints_address(node.down)):
                yield from self._stacked_addresses(node)

    def _hints_address(self, node: Node) -> bool:
        traits = self.address_traits(node.text)
        return bool(traits) and ("contact_word" not in traits or "has_postcode" in traits or "street_word" in traits)

    def _stacked_addresses(self, node: Node) -> Iterator[Found]:
        starts = {node.cell.start, pieces.after_colon(node)}
        for run in pieces.stacks(node, _TALLEST_ADDRESS, lambda upper: upper.down):
            if _is_price(run[-1]) or (":" in run[-1].text and not self._hints_address(run[-1])):
                return
            narrow, wide = [part.span for part in run], [self._grid.with_neighbours(part) for part in run]
            for spans in [narrow] if narrow == wide else [narrow, wide]:
                for start in sorted(starts):
                    if first := pieces.trimmed(self._text, start, spans[0].end):
                        yield from self._address([first, *spans[1:]], run, *(["widened"] if spans is wide else []))

    def _address(self, spans: list[Span], run: list[Node], *origin: str) -> Iterator[Found]:
        """The address without its country and, for those whose labels keep it, with."""
        parts = [self.written([span]) for span in spans]
        hints = [trait for part in parts for trait in self.address_traits(part)]
        traits = (
            *origin,
            *hints,
            *(f"{trait}_twice" for trait in hints if hints.count(trait) > 1),
            f"lines_{len(run)}",
            *(["broken"] if not all(node.joined for node in run[1:]) else []),
            *(f"inner_{trait}" for part in parts[1:] for trait in self.name_traits(part)),
            *self._edges(run),
        )
        whole = ", ".join(part.strip(" ,;·•") for part in parts)
        value = join_address(parts) if "has_country" in self.address_traits(parts[-1]) else whole
        if value != whole and whole.startswith(value):
            yield Found(tuple(spans), whole, (*traits, "keeps_country"))
            kept = parts[-1][: max(len(parts[-1]) - (len(whole) - len(value)), 0)]
            last = pieces.trimmed(self._text, spans[-1].start, spans[-1].start + len(kept))
            spans = [*spans[:-1], *([last] if last else [])]
        if spans:
            yield Found(tuple(spans), value, traits)

    def _edges(self, run: list[Node]) -> Iterator[str]:
        for edge, node in (("top", run[0]), ("bottom", run[-1])):
            yield from (f"{edge}_{trait}" for trait in self.name_traits(node.text))
            yield from (f"{edge}_{trait}" for trait in self.address_traits(node.text) or ("plain",))


def _found(mention: Mention, more: Sequence[str]) -> Found:
    return Found((Span(mention.start, mention.end),), mention.value, (*mention.traits, *more), mention.doubt)


def _merged(sources: Iterable[Iterable[Found]]) -> list[Found]:
    """One value for each set of spans, with the traits from every source."""
    merged: dict[tuple[Span, ...], Found] = {}
    for source in sources:
        for found in source:
            known = merged.get(found.spans)
            merged[found.spans] = known._replace(traits=known.traits + found.traits) if known else found
    return [merged[spans] for spans in sorted(merged)]


def _is_prose(node: Node) -> bool:
    return (
        len(node.cell.words) > 6
        or node.flows
        or (not node.text.isascii() and len(node.text) > 8 * len(node.cell.words))
    )


def _could_name(text: str) -> bool:
    if len(text) > _LONGEST_NAME or ": " in text or text.count(" ") > (3 if text[0].islower() else 9):
        return False
    return sum(map(str.isalpha, text)) > max(len(text) / 2, 1)


def _is_no_price(found: Found) -> bool:
    return not _PRICE.fullmatch(str(found.value))


def _is_price(node: Node) -> bool:
    return node.is_figure and node.text.rstrip(" €$£")[-3:-2] in (".", ",")
