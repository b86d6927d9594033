"""Which captions each field may stand under, and what speaks for each."""

from __future__ import annotations

import math
from collections.abc import Sequence
from itertools import islice

import numpy as np

from fieldwright import lang
from fieldwright.engines.forms.answers import Answer
from fieldwright.engines.forms.joining import PARTS
from fieldwright.engines.wording import Index, Match, Wording, contrast, wording
from fieldwright.models import meaning
from fieldwright.models.network import Matrix
from fieldwright.schemas import Field
from fieldwright.structure.pairs import Pair, Pairing
from fieldwright.structure.phrases import Phrase
from fieldwright.structure.sheet import shapes

_SHORTLIST, _FINALISTS = 16, 6
_FAINTEST = 0.12
_NEAR = 8
_BARE_KINDS = ("text", "name", "address", "phone", "email", "url", "date")
_IMPLIED = {
    "name": "name full company",
    "text": "name full",
    "identifier": "number id",
    "date": "date",
    "amount": "amount total",
    "number": "amount number",
    "integer": "number",
    "phone": "phone number",
    "address": "address",
}
"""The words that a caption may add to a field of this kind without meaning something else."""


class Query:
    """The wordings of one field."""

    def __init__(self, field: Field) -> None:
        self.field = field
        title = field.json.get("title")
        self.names = list(dict.fromkeys([field.name, *field.labels, *([title] if isinstance(title, str) else [])]))
        self.owner = " ".join([key for key in field.keys if key is not None][:-1][-2:])
        self.full = f"{self.owner} {field.name}"
        self.implied = _IMPLIED.get(field.kind, "")
        self.senses = wording(self.full).senses
        self.asks = {
            f"asks:{key}:{source}": float(meaning.similarities(words, listed).max(initial=0.0)) ** 2
            for key, listed in lang.groups("asks_for").items()
            for source, words in (("name", meaning.words(self.full)), ("text", meaning.words(field.description)[:8]))
        }
        """How near the field's words come to those of fields that are often printed without a caption."""
        is_text = field.type == "string" and not (field.choices or field.is_item)
        self.takes_bare = field.kind in _BARE_KINDS if is_text else self.asks["asks:year:name"] > 0.6
        kind = {"text": "name"}.get(field.kind, field.kind)
        is_whole = is_text and kind in PARTS and self.senses.isdisjoint({*PARTS[kind], "street"} - {kind})
        self.whole = kind if is_whole else None
        """What it would be if the form asked for it in parts."""

    def may_be_bare(self, answer: Answer) -> bool:
        value, traits, kind = answer.pair.value, answer.traits, self.field.kind
        if not (value and answer.items):
            return False
        if self.field.type != "string":
            return bool(traits.year)
        if kind == "address":
            return shapes(value.text).address > 0
        if kind in ("name", "text"):
            return not traits.part and shapes(value.text).digits < 0.3 and ":" not in value.text
        return traits.of_kind > 0.9 or bool(traits.of_kind and (traits.part or self.field.kind_declared))

    @property
    def wordings(self) -> list[Wording]:
        return [wording(text) for text in (*self.names, self.full, self.field.description, self.implied)]


class _Reading:
    """One field against every text of the page."""

    def __init__(self, query: Query, index: Index) -> None:
        self.query = query
        *names, self.full, self.described, implied = map(index.match, query.wordings)
        self.back = np.maximum.reduce([each.meant_back for each in (*names, self.full, self.described)])
        back = np.maximum(self.back, implied.meant_back)
        each = np.array([_overlap(name, index) for name in names])
        best = (each[:, 1] * each[:, 3]).argmax(axis=0)
        self.overlap = each[best, :, np.arange(len(best))]
        self.explained, self.unexplained = index.share(back), index.worst(back)
        self.recall = np.maximum(self.overlap[:, 1], 0.9 * self.described.weights @ self.described.meant)
        self.score = self.recall * (0.4 + 0.6 * self.explained) + 0.15 * self.explained


def _overlap(name: Match, index: Index) -> list[Matrix]:
    return [
        name.weights @ name.spelled,
        name.weights @ name.meant,
        index.share(name.spelled_back),
        index.share(name.meant_back),
    ]


class Captions:
    """The captions of one document that fields may stand under, in their context."""

    def __init__(
        self, queries: Sequence[Query], pairing: Pairing, runs: Sequence[Phrase], captions: Sequence[Phrase]
    ) -> None:
        self._pairing, sheet = pairing, pairing.sheet
        # A number is part of the caption, since a field may be asked for as "Box 4".
        texts = [self._text(caption) for caption in captions]
        others = (phrase.text for phrase in runs if len(phrase.tokens) <= 8 and not phrase.is_box)
        self._index = index = Index([*texts, *others], [each for query in queries for each in query.wordings])
        self._readings = {query: _Reading(query, index) for query in queries}
        numbers = np.array([index.number(text) for text in texts], int)
        listed: dict[int, None] = {}
        for reading in self._readings.values():
            scores = reading.score[numbers]
            # A bare "Name" says nothing of the field, but its section may.
            scores = np.maximum(scores, 0.45 * (reading.explained[numbers] > 0.9))
            listed |= {
                at: None
                for at in np.argsort(-scores, kind="stable")[:_SHORTLIST].tolist()
                if scores[at] > max(_FAINTEST, 0.25 * scores.max())
            }
        self._places: dict[Phrase, int] = {}
        self._contexts: list[list[int]] = []
        self.admit([captions[at] for at in sorted(listed)])
        self._shortlist = list(self._places)
        # Of phrases that fit alike, those that look like captions go first.
        self._merits = np.array([0.6 + 0.4 * sum(sheet.role(each)[::2]) for each in self._shortlist])
        self._numbers = np.array(self._contexts, int).reshape(-1, 3 + _NEAR + 2)
        self._fits = np.array([self._fit(reading, self._numbers) for reading in self._readings.values()])
        self._best = self._fits.max(axis=1, initial=0.0)
        self._rows = {query: at for at, query in enumerate(queries)}
        exact = [(reading.overlap[:, 0] * reading.overlap[:, 2]).max() > 0.9 for reading in self._readings.values()]
        self._overall = {"schema:literal": float(np.mean(exact)), "schema:fit": float(self._best.mean())}

    def _text(self, caption: Phrase) -> str:
        return f"{self._pairing.number_of(caption)} {caption.text}".lstrip()

    def admit(self, captions: Sequence[Phrase]) -> None:
        """Look up the context of each: its own text, two headings, and the phrases above it and to its left."""
        sheet, number = self._pairing.sheet, self._index.number
        for caption in captions:
            if caption not in self._places:
                self._places[caption] = len(self._places)
                above = sheet.column(caption, -1, caption.left - 3 * caption.height, caption.right, 24)
                near = islice((other for other in above if sheet.role(other).value < 0.7), _NEAR)
                groups = ((sheet.section(caption)[::-1], 2), (near, _NEAR), (sheet.row(caption, -1, 2), 2))
                context = [number(self._text(caption))]
                for phrases, room in groups:
                    context += [*(number(phrase.text) for phrase in phrases), *[-1] * room][:room]
                self._contexts.append(context)

    def _fit(self, reading: _Reading, numbers: np.ndarray) -> Matrix:
        """Roughly how well each caption suits the field. It shortlists, and sets fields against each other."""
        full, own = reading.full, numbers[:, 0]
        placed = full.weights @ np.maximum(full.meant[:, own], 0.9 * np.maximum(*_around(full, numbers)))
        fit: Matrix = (reading.recall[own] + 2 * placed) / 3 * (
            0.4 + 0.6 * reading.explained[own]
        ) + 0.1 * reading.score[own]
        return fit

    def finalists(self, query: Query) -> list[Phrase]:
        fits = self._fits[self._rows[query]]
        best = np.argsort(-fits * self._merits, kind="stable")[:_FINALISTS].tolist()
        return [self._shortlist[at] for at in best if fits[at] > max(_FAINTEST, 0.35 * fits.max())]

    def features(self, query: Query, pairs: Sequence[Pair]) -> dict[str, Matrix | float]:
        """For each pair, how its caption and context meet the field."""
        self.admit([pair.caption for pair in pairs])
        reading, index, field, row = self._readings[query], self._index, query.field, self._rows[query]
        places = np.array([self._places[pair.caption] for pair in pairs])
        numbers = np.array([self._contexts[at] for at in places])
        own, heading, full, described = numbers[:, 0], numbers[:, 1], reading.full, reading.described
        cross = np.array([self._cross(pair.cross) for pair in pairs])
        in_caption, (in_section, nearby) = full.meant[:, own], _around(full, numbers)
        in_cross = full.meant[:, cross].max(axis=2)
        anywhere = np.maximum.reduce([in_caption, in_section, nearby, in_cross])
        says, recall = (full.weights / full.weights.max())[:, None], full.weights @ in_caption
        told = described.meant[:, own]
        fit, is_listed = self._fit(reading, numbers), places < len(self._shortlist)
        rivals = (
            np.delete(self._fits, row, axis=0)[:, np.where(is_listed, places, 0)]
            if self._shortlist
            else np.zeros((0, len(own)))
        )
        rivals, their_best = rivals * is_listed, np.delete(self._best, row)[: len(rivals), None]
        vectors, headings = (meaning.embed_all(index.texts[at] for at in each) for each in (own, heading))
        joined = vectors + 0.6 * headings

        def opposed(senses: frozenset[str], texts: np.ndarray) -> Matrix:
            return np.array([contrast(senses, index.wordings[at].senses) for at in texts.tolist()], np.float32)

        placed = full.weights @ anywhere
        sides = {"caption": opposed(query.senses, own), "section": opposed(query.senses, heading)}
        sides["cross"] = opposed(query.senses, cross[:, 0])
        return {
            **dict(
                zip(
                    ("name:spelled", "name:meant", "caption:spelled", "caption:meant"),
                    reading.overlap[own].T,
                    strict=True,
                )
            ),
            "name:exact": reading.overlap[own, 0] * reading.overlap[own, 2] > 0.9,
            "name:both": reading.overlap[own, 1] * reading.overlap[own, 3],
            "name:cosine": (vectors @ meaning.embed_all(query.names).T).max(axis=1),
            "name:size": math.log1p(sum(wording(field.name).weights)),
            "name:last_word": in_caption[-1],
            "name:best_word": (in_caption * says).max(axis=0),
            "name:missing": ((1 - in_caption) * says).max(axis=0),
            "caption:explained": reading.explained[own],
            "caption:unexplained": reading.unexplained[own],
            "caption:size": np.log1p(index.sizes[own]),
            "caption:repeats": np.log([(self._numbers[:, 0] == at).sum() or 1 for at in own]),
            "caption:is_first": np.array(
                [not (self._numbers[:place, 0] == at).any() for place, at in zip(places, own, strict=True)]
            ),
            "description": bool(field.description),
            "description:spelled": described.weights @ described.spelled[:, own],
            "description:meant": described.weights @ told,
            "description:cosine": vectors @ meaning.embed(field.description),
            "description:around": described.weights
            @ (np.maximum(told, np.maximum(*_around(described, numbers))) - told),
            "description:cross": described.weights @ (np.maximum(told, described.meant[:, cross].max(axis=2)) - told),
            "description:opposed": opposed(wording(field.description).senses, own),
            "owner": bool(query.owner),
            "section": heading >= 0,
            "section:gain": full.weights @ np.maximum(in_caption, in_section) - recall,
            "section:explained": reading.explained[heading],
            "section:cosine": headings @ meaning.embed(query.full),
            "near:gain": full.weights @ np.maximum(in_caption, nearby) - recall,
            "cross:gain": full.weights @ np.maximum(in_caption, in_cross) - recall,
            "cross:explained": reading.explained[cross].max(axis=1),
            "all:recall": placed,
            "all:behind": placed - placed.max(),
            "all:missing": ((1 - anywhere) * says).max(axis=0),
            "all:cosine": joined @ meaning.embed(query.full) / np.maximum(np.linalg.norm(joined, axis=1), 1e-6),
            **{f"{name}:opposed": side > 0 for name, side in sides.items()},
            **{f"{name}:agrees": side < 0 for name, side in sides.items()},
            "fit": fit,
            "fit:best": float(self._best[row]),
            "fit:behind": fit - self._best[row],
            "rival:fit": rivals.max(axis=0, initial=0.0),
            "rival:ahead": np.maximum(rivals.max(axis=0, initial=0.0) - fit, 0),
            "rival:wants": (rivals * (rivals > their_best - 0.02)).max(axis=0, initial=0.0),
            **self._overall,
        }

    def _cross(self, phrase: Phrase | None) -> list[int]:
        """The texts of a header's last line and first."""
        parts = (phrase.parts[-1], phrase.parts[0]) if phrase else ()
        return [self._index.number(run.whole.text) for run, _, _ in parts] or [-1, -1]


_FADING = np.array([*(0.9 ** np.arange(_NEAR)), 1.0, 0.9], np.float32)


def _around(match: Match, numbers: np.ndarray) -> tuple[Matrix, Matrix]:
    """How well each word of a wording is met by each caption's headings, and by the phrases near it."""
    return match.meant[:, numbers[:, 1:3]].max(axis=2), (match.meant[:, numbers[:, 3:]] * _FADING).max(axis=2)
