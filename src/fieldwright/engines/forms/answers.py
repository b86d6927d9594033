"""What a pair would give a field: a typed value, a choice, items, or null."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from fieldwright.documents import Span
from fieldwright.engines.wording import Index, contrast, wording
from fieldwright.models import meaning
from fieldwright.models.network import Matrix
from fieldwright.schemas import Field
from fieldwright.structure.pairs import Pair
from fieldwright.structure.phrases import Phrase
from fieldwright.structure.words import answer, is_blank
from fieldwright.values import Conventions, Kind, Mention, find
from fieldwright.values.mention import Scalar

_EDGES = re.compile(r"(?:[-–—=>*•:] )*(.*?)(?:[ ,;]| [-–—/])*", re.DOTALL)
_ITEM = re.compile(r"[^,;\s•*-](?:[^,;(]|\([^)]*\)|,(?=\d))*")
_YEAR, _DECIMALS = re.compile(r"(?:19|20)\d\d"), re.compile(r"\d[.,]\d")
_CURRENCY, _GLUED = re.compile("[$€£¥₹]"), re.compile(r"[^\W\d]-?\d|\d[^\W\d]")
_MOST_MENTIONS = 3
_AS_WRITTEN = ("text", "name", "address", "identifier")
"""The kinds of which any words may be a value."""


class Item(NamedTuple):
    value: Scalar
    spans: tuple[Span, ...]
    doubt: str | None = None


class Traits(NamedTuple):
    """How an answer suits its field."""

    null: float = 0.0
    of_kind: float = 0.0
    part: float = 0.0
    opens: float = 1.0
    closes: float = 1.0
    mentions: float = 0.0
    range_side: float = 0.0
    unit: float = 0.0
    closeness: float = 0.0
    choice: float = 0.0
    choice_behind: float = 0.0
    label_behind: float = 0.0
    choices_offered: float = 0.0
    options_asked: float = 0.0
    yes_or_no: float = 0.0
    true: float = 0.0
    items: float = 0.0
    year: float = 0.0
    decimals: float = 0.0
    currency: float = 0.0
    in_code: float = 0.0


class Answer(NamedTuple):
    pair: Pair
    items: tuple[Item, ...]
    """One for a single value, and none for null."""
    traits: Traits


class Answers:
    """Reads the pairs of one document for any field."""

    def __init__(self, conventions: Conventions) -> None:
        self._conventions = conventions
        self._find = cache(self._mentions)

    def of(self, field: Field, pairs: Sequence[Pair]) -> Iterator[Answer]:
        menu = Menu(field, pairs) if field.choices and field.type != "boolean" else None
        for pair in pairs:
            if pair.relation == "box":
                option = pair.options[0]
                if field.type == "boolean" and answer(pair.caption.text) is None:
                    yield Answer(pair, (Item(option.ticked, option.label.spans),), Traits(true=option.ticked))
            elif pair.options:
                yield from self._ticked(field, pair, menu)
            elif pair.value is None or is_blank(pair.value.text):
                yield Answer(pair, (), Traits(null=1.0))
            elif field.keys[-1] is None:
                yield from self._listed(field, pair, pair.value, menu)
            else:
                yield from (Answer(pair, (item,), traits) for item, traits in self._read(field, pair.value, menu))

    def _ticked(self, field: Field, pair: Pair, menu: Menu | None) -> Iterator[Answer]:
        labels = [option.label for option in pair.options if option.ticked]
        group = menu.coverage(pair) if menu else {}
        if not labels and field.type == "boolean" and len(pair.options) == 1:
            if (said := answer(pair.options[0].label.text)) is not None:
                yield Answer(pair, (Item(not said, pair.options[0].label.spans),), Traits(yes_or_no=1.0))
        elif not labels:
            yield Answer(pair, (), Traits(null=1.0, **group))
        elif field.keys[-1] is None:
            if read := [found for label in labels if (found := next(self._read(field, label, menu, pair), None))]:
                yield Answer(pair, tuple(item for item, _ in read), _mean(read)._replace(**group))
        else:
            for label in labels:
                for item, traits in self._read(field, label, menu, pair):
                    yield Answer(pair, (item,), traits._replace(**group))

    def _listed(self, field: Field, pair: Pair, value: Phrase, menu: Menu | None) -> Iterator[Answer]:
        """Items are parted by commas, or else stand one to a line."""
        ranges = [found.span() for found in _ITEM.finditer(value.text)]
        items = [Item(value.text[start:end].strip(), value.spans_of(start, end)) for start, end in ranges]
        lines = [item for part in value.parts if (item := _trimmed(Phrase([part])))]
        for parts in dict.fromkeys([tuple(items), tuple(lines)]):
            read: list[tuple[Item, Traits]] = []
            for text, spans, _ in parts:
                if menu:
                    read += [(Item(choice, spans), traits) for choice, traits in menu.nearest(str(text))[:1]]
                elif field.type == "string" and not (field.kind_declared and field.kind not in _AS_WRITTEN):
                    read.append((Item(text, spans), Traits(closeness=_closeness(field, str(text)))))
                else:
                    found = self._find(field.kind, str(text))[:1]
                    read += [(Item(mention.value, spans, mention.doubt), Traits(of_kind=1.0)) for mention in found]
            if read:
                yield Answer(pair, tuple(item for item, _ in read), _mean(read)._replace(part=parts != tuple(items)))

    def _read(
        self, field: Field, value: Phrase, menu: Menu | None, group: Pair | None = None
    ) -> Iterator[tuple[Item, Traits]]:
        text = value.text
        if menu:
            yield from ((Item(choice, value.spans), traits) for choice, traits in menu.nearest(text, group))
        elif field.type == "boolean":
            said = answer(value.tokens[0].text)
            if said is not None:
                yield Item(said, value.spans[:1]), Traits(yes_or_no=1.0, true=said, part=len(value.tokens) > 1)
        elif (whole := _trimmed(value, field.kind == "address")) is not None:
            is_written = field.type == "string" and not (field.kind_declared and field.kind not in _AS_WRITTEN)
            mentions, length = self._find(field.kind, text), len(str(whole.value))
            shares = [min((mention.end - mention.start) / length, 1.0) for mention in mentions]
            if is_written:
                yield whole, Traits(of_kind=max(shares, default=0.0), closeness=_closeness(field, text))
            senses = wording(field.name).senses
            for at, (mention, share) in enumerate(zip(mentions[:_MOST_MENTIONS], shares, strict=False)):
                if is_written and (share == 1 or field.kind == "address"):
                    continue
                written, side = text[mention.start : mention.end], frozenset({"end" if at else "start"})
                is_percent = "%" in text[mention.start : mention.end + 2]
                yield (
                    Item(written if is_written else mention.value, value.spans_of(*mention[:2]), mention.doubt),
                    Traits(
                        of_kind=share,
                        part=is_written,
                        opens=not any(map(str.isalnum, text[: mention.start])),
                        closes=not any(map(str.isalnum, text[mention.end :])),
                        mentions=math.log(len(mentions)),
                        range_side=-contrast(senses, side) * (len(mentions) == 2),
                        unit=is_percent * (1 if "percent" in senses | wording(field.description).senses else -1),
                        year=bool(_YEAR.fullmatch(written)),
                        decimals=bool(_DECIMALS.search(written)),
                        currency=bool(_CURRENCY.search(text, max(mention.start - 2, 0), mention.end + 2)),
                        in_code=bool(_GLUED.search(text, max(mention.start - 2, 0), mention.end + 1)),
                    ),
                )

    def _mentions(self, kind: Kind, text: str) -> list[Mention]:
        """Those that lie in no longer one."""
        if kind in ("number", "integer", "amount", "date") and len(text) > 24 and not any(map(str.isdigit, text)):
            return []
        kept: list[Mention] = []
        for mention in find(kind, text, self._conventions):
            if "percent_as_fraction" not in mention.traits and (not kept or mention.end > kept[-1].end):
                kept.append(mention)
        return kept


class Menu:
    """Compares a field's choices with the words that a page has for them."""

    def __init__(self, field: Field, pairs: Sequence[Pair]) -> None:
        texts = [option.label.text for pair in pairs for option in pair.options]
        for pair in pairs:
            if pair.value and not pair.options:
                texts += [pair.value.text, *(item.strip() for item in _ITEM.findall(pair.value.text))]
        names = [[str(choice), *field.choice_labels.get(str(choice), ())] for choice in field.choices]
        self._choices = field.choices
        self._index = Index(texts, [wording(name) for each in names for name in each])
        self._likeness = np.array([np.max([self._compare(name) for name in each], axis=0) for each in names])

    def _compare(self, name: str) -> Matrix:
        index, asked = self._index, wording(name)
        match = index.match(asked)
        recall, precision = match.weights @ match.meant, index.share(match.meant_back)
        opposed = np.array([contrast(asked.senses, each.senses) > 0 for each in index.wordings])
        letters = "".join(asked.words)
        same = np.array(["".join(each.words) == letters for each in index.wordings]) & bool(letters)
        likeness: Matrix = np.maximum(recall * (0.55 + 0.4 * precision) * (1 - 0.5 * opposed), same)
        return likeness

    def nearest(self, text: str, group: Pair | None = None) -> list[tuple[Scalar, Traits]]:
        likeness, others = self._likeness[:, self._index.number(text)], self._among(group) if group else None
        found = []
        for at in np.argsort(-likeness, kind="stable")[: 3 if group else 2].tolist():
            if likeness[at] > 0.15 or group:
                behind = likeness[at] - np.delete(likeness, at).max(initial=0.0)
                rival = 0.0 if others is None else likeness[at] - others[at].max()
                found.append((self._choices[at], Traits(choice=likeness[at], choice_behind=behind, label_behind=rival)))
        return found

    def coverage(self, group: Pair) -> dict[str, float]:
        """How far a group's options and the field's choices are the same."""
        likeness = self._among(group)
        return {"choices_offered": likeness.max(axis=1).mean(), "options_asked": likeness.max(axis=0).mean()}

    def _among(self, group: Pair) -> Matrix:
        return self._likeness[:, [self._index.number(option.label.text) for option in group.options]]


def _trimmed(value: Phrase, is_address: bool = False) -> Item | None:
    """The words without the punctuation that sets them off. An address has commas where it had line breaks."""
    found = _EDGES.fullmatch(value.text)
    if not (found and found[1]):
        return None
    text = found[1]
    if is_address and len(value.parts) > 1:
        text = ", ".join(Phrase([part]).text.strip(" ,;") for part in value.parts)
    return Item(text, value.spans if found[1] == value.text else value.spans_of(*found.span(1)))


def _closeness(field: Field, text: str) -> float:
    return float(meaning.embed(field.name) @ meaning.embed(text))


def _mean(read: Sequence[tuple[Item, Traits]]) -> Traits:
    return Traits(*np.mean([traits for _, traits in read], axis=0).tolist())._replace(items=math.log(len(read)))
