"""The schemas on offer, and how well a document fits each."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from fieldwright.engines.builtin import closest_builtin
from fieldwright.models import meaning
from fieldwright.parts.cues import Cues
from fieldwright.parts.document_types import BILLS, OTHER, TYPES, Typing
from fieldwright.parts.model import Features, score
from fieldwright.parts.titles import type_named
from fieldwright.schemas import Schema

_MOST_FIELDS, _MOST_PHRASES, _MOST_WORDS, _PAGES = 80, 400, 800, 4
_MOSTLY = 0.6
_FOUND = 0.75


class Fit(NamedTuple):
    odds: float
    """The log-odds that the schema was written for such documents."""
    found: frozenset[int]
    """Which of its fields the document seems to name."""


class Wording:
    """A document's words and captions, as vectors."""

    def __init__(self, pages: Sequence[Cues]) -> None:
        pages = pages[:_PAGES]
        cells = [cell for page in pages for line in page.text.splitlines() for cell in line.split("  ") if cell.strip()]
        pieces = [[word for word in meaning.words(cell.partition(":")[0][:200]) if word.isalpha()] for cell in cells]
        phrases = list(dict.fromkeys(" ".join(words) for words in pieces if 0 < len(words) < 9))[:_MOST_PHRASES]
        words = list(dict.fromkeys(word for page in pages for word in page.words if word.isalpha()))[:_MOST_WORDS]
        self.known = set(words)
        self.words, self.phrases = meaning.embed_all(words or [""]), meaning.embed_all(phrases or [""])
        self.whole = meaning.embed(" ".join(words))


class Offer:
    """A schema, with the type of document that it says it is for."""

    def __init__(self, schema: Schema, builtin: str | None = None) -> None:
        self.schema, self.builtin = schema, builtin

    @cached_property
    def type(self) -> str | None:
        if named := type_named(meaning.words(self.builtin or self.schema.name)):
            return named if named in TYPES and named != OTHER else None
        # A customs form has an invoice number too, but few other fields of an invoice.
        names = (type_named(meaning.words(field.name)[:-1]) for field in self.schema.fields)
        is_numbered = not self.builtin and next(filter(None, names), None) == "invoice"
        like = closest_builtin(self.schema) if is_numbered else None
        return "invoice" if like and like.share >= _MOSTLY else None

    @property
    def is_bill(self) -> bool:
        return self.type in BILLS

    def fit(self, wording: Wording, typing: Typing) -> Fit:
        features, found = self.features(wording, typing)
        return Fit(score("fit", features), found)

    def features(self, wording: Wording, typing: Typing) -> tuple[Features, frozenset[int]]:
        words, shares, phrases, starts, title = self._vectors
        nearest = (meaning.embed_all(words) @ wording.words.T).max(axis=1)
        exact = shares @ np.array([word in wording.known for word in words], np.float32)
        by_word = shares @ nearest
        by_phrase = np.maximum.reduceat((phrases @ wording.phrases.T).max(axis=1), starts)
        found = np.maximum(by_word, by_phrase) > _FOUND
        features = {
            "bias": 1.0,
            "exact": float(exact.mean()),
            "by_word": 3 * float(by_word.mean() - 0.6),
            "by_phrase": 3 * float(by_phrase.mean() - 0.6),
            "found": float(found.mean()),
            "count_found": float(np.log1p(found.sum())),
            "count_missed": float(np.log1p((~found).sum())),
            "whole": 3 * float(meaning.embed(" ".join(words)) @ wording.whole - 0.4),
            "many_words": float(np.log(len(wording.words) / 100)),
            "many_phrases": float(np.log(len(phrases) / len(starts))),
        }
        if len(title):
            features["title"] = 3 * float((title @ wording.phrases[:15].T).max() - 0.5)
        if self.type:
            features["same_type"] = typing.probabilities[self.type]
            features["like_type"] = typing.of(self.type)
            features["other_type"] = 1 - typing.of(self.type)
        else:
            features["untyped_for_bill"] = typing.bill
        return features, frozenset(np.flatnonzero(found).tolist())

    @cached_property
    def _vectors(self) -> tuple[list[str], meaning.Vectors, meaning.Vectors, list[int], meaning.Vectors]:
        """The words of the fields' names, each field's share in them, its phrases, where they start, and the title."""
        fields = [field for field in self.schema.root.walk() if field.keys and not field.is_item][:_MOST_FIELDS]
        fields = fields or [self.schema.root]
        names = [meaning.words(field.name) for field in fields]
        words = sorted({word for name in names for word in name}) or [""]
        telling = np.array([np.linalg.norm(meaning.word_vector(word)) ** 2 for word in words], np.float32)
        shares = np.array([[word in name for word in words] for name in names], np.float32) * telling
        phrases = [[field.name, *filter(None, [field.description[:200]]), *field.labels[:60]] for field in fields]
        starts = np.cumsum([0, *map(len, phrases[:-1])]).tolist()
        titles = [self.schema.name * (self.schema.name != "custom"), self.schema.description[:200]]
        return (
            words,
            shares / np.maximum(shares.sum(axis=1, keepdims=True), 1e-6),
            meaning.embed_all(phrase for some in phrases for phrase in some),
            starts,
            meaning.embed_all(filter(None, titles)),
        )
