"""A list of texts from the bullets under its heading. The ranker weighs each phrase alone, and so drops long ones."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby

from fieldwright.documents import Document, Span
from fieldwright.engines.candidate import Candidate, Vote, overlap, rows_of
from fieldwright.engines.engine import Proposals
from fieldwright.engines.layout.terms import FUNCTION_TERMS, name_terms
from fieldwright.engines.tables.gridded import views_of
from fieldwright.schemas import Field, Schema
from fieldwright.schemas.annotations import ITEMS
from fieldwright.structure.tables.passages import Passage

NAME = "bullets"
_PROBABILITY = 0.7
"""Not fitted, so it is kept below the usual bar for passing unread."""
_LIKELY = 0.5
_SAME_INDENT = 4
_BOXES = tuple("[☐☑☒□")


class BulletEngine:
    """Votes only where the engines before it leave out a bullet, join two, or take its number for a part of it."""

    def __init__(self, schema: Schema) -> None:
        lists = (each for each in schema.root.walk() if None not in each.keys)
        self._lists = [each for each in lists if each.item and _is_free_text(each.item) and not each.derived]
        self._is_bare = len(schema.leaves) == 1 and [each.path for each in self._lists] == [ITEMS]

    def propose(self, proposals: Proposals) -> None:
        document = proposals.document
        runs = list(_runs(views_of(document).passages)) if self._lists else []
        for field in self._lists:
            named = [run for heading, run in runs if _names(heading, field) or (self._is_bare and len(runs) == 1)]
            if items := [_item(document, bullet) for run in named if _is_plain(run) for bullet in run]:
                found = (row[()] for row in rows_of(field.data_keys, proposals.decide(proposals).values))
                if _falls_short([each for each in found if each.probability > _LIKELY], items):
                    proposals.votes[field][NAME] = Vote(rows=[{(): item} for item in items])


def _is_free_text(item: Field) -> bool:
    return item.type == "string" and item.kind == "text" and not (item.choices or "pattern" in item.json)


def _runs(passages: Sequence[Passage]) -> Iterator[tuple[str, list[Passage]]]:
    """Each run of bullets, with what is inset among them, after the line above it."""
    heading = ""
    run: list[Passage] = []
    for passage in passages:
        if passage.is_bulleted or (run and passage.cell.left > run[0].cell.left + _SAME_INDENT):
            run.append(passage)
            continue
        if run:
            yield heading, run
        heading, run = passage.text, []
    if run:
        yield heading, run


def _names(heading: str, field: Field) -> bool:
    said = set(name_terms(heading)) - FUNCTION_TERMS
    return bool(said) and any(said == set(name_terms(name)) - FUNCTION_TERMS for name in (field.name, *field.labels))


def _is_plain(run: Sequence[Passage]) -> bool:
    """Whether each bullet is one item: no caption, tick box, cell or inner bullet makes more or less of it."""
    return len(run) > 1 and all(
        each.is_bulleted
        and abs(each.cell.left - run[0].cell.left) <= _SAME_INDENT
        and not each.tokens[0].text.startswith(_BOXES)
        and not any(token.is_parted or token.text == ":" for token in each.tokens[1:])
        for each in run
    )


def _item(document: Document, bullet: Passage) -> Candidate:
    lines = ([*tokens] for _, tokens in groupby(bullet.tokens, lambda token: document.line_at(token.start)))
    spans = tuple(Span(tokens[0].start, tokens[-1].end) for tokens in lines)
    text = " ".join(document.text[start:end] for start, end in spans)
    return Candidate(text, spans, "layout", probability=_PROBABILITY)


def _falls_short(found: Sequence[Candidate], items: Sequence[Candidate]) -> bool:
    """A list that splits a bullet, or has likely items elsewhere too, is another list than the bullets."""
    held = [[each for each in found if overlap(each.spans, item.spans)] for item in items]
    placed = Counter(each for some in held for each in some)
    if max(placed.values(), default=0) > 1:
        return True
    if any(len(some) > 1 for some in held) or any(each.probability > _PROBABILITY for each in {*found} - {*placed}):
        return False
    return any(not some or some[0].spans[0].start < item.spans[0].start for some, item in zip(held, items, strict=True))
