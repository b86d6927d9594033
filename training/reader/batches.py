"""Examples as tensors. Each draw asks for other fields, in other words and another order."""

import random
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import count
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from fieldwright.models.reader.prompts import (
    CLOSE,
    MOST_CHOICES,
    MOST_FIELDS,
    MOST_PASSAGE_TOKENS,
    MOST_TOKENS,
    Prompt,
    Question,
    prompts,
    question,
)
from fieldwright.models.reader.tokens import Pieces, Splitter
from training.reader.example import Example, Label

_ROW_FIELDS = 64
_BARE_NAME, _LOWER_CASE, _WRAPPED, _FEWER_FIELDS = 0.45, 0.04, 0.08, 0.35


class Pass(NamedTuple):
    prompt: Prompt
    passage: Pieces
    labels: Sequence[Label]

    @property
    def ids(self) -> list[int]:
        return [*self.prompt.ids, *self.passage.ids, CLOSE]


class Batch(NamedTuple):
    ids: Tensor
    positions: Tensor
    passes: Tensor
    pooling: Tensor
    may_open: Tensor
    """By row, field and token."""
    may_close: Tensor
    """By row and token."""
    kinds: Tensor
    """By row and field: 0 for padding, 1 for a single value and 2 for a list."""
    answers: Tensor
    """Each has its row, field, first and last token, and whether it is a span of the passage."""


@dataclass(frozen=True)
class Draws(torch.utils.data.Dataset):
    """The batch of each step, which depends on the step alone, so that training resumes where it stopped."""

    sources: Mapping[str, Sequence[Example]]
    shares: Mapping[str, float]
    splitter: Splitter
    rows: int
    most_fields: int = MOST_FIELDS

    def __getitem__(self, step: int) -> Batch:
        return next(batches(self._passes(random.Random(step)), self.rows))

    def _passes(self, rng: random.Random) -> Iterator[Pass]:
        for _ in count():
            (source,) = rng.choices(list(self.shares), list(self.shares.values()))
            example = rng.choice(self.sources[source])
            passage = _window(self.splitter.split(_roughened(example.text, rng)), example, rng)
            labels = [_shuffled(label, rng) for label in example.labels if _is_settled(label, passage, example.text)]
            if rng.random() < 0.7:
                rng.shuffle(labels)
            if rng.random() < _FEWER_FIELDS:
                labels = rng.sample(labels, min(rng.choice([1, 1, 2, 3, 4, 6]), len(labels)))
            bare = rng.choice([0, 1, 0.5, _BARE_NAME])
            asked = [
                ask(each, rng.choice(each.names), rng.choice(each.descriptions or [""]) * (rng.random() > bare))
                for each in labels
            ]
            if found := list(passes(self.splitter, passage, labels, asked, self.most_fields)):
                yield rng.choices(found, [len(each.labels) for each in found])[0]


def ask(label: Label, name: str, description: str) -> Question:
    if label.type == "question":
        return Question(name, label.choices)
    return question(name, description, label.type, label.choices)


def passes(
    splitter: Splitter, passage: Pieces, labels: Sequence[Label], asked: Sequence[Question], most: int
) -> Iterator[Pass]:
    for prompt in prompts(splitter, asked, MOST_TOKENS - len(passage.ids) - 1, most):
        yield Pass(prompt, passage, labels[: len(prompt.fields)])
        labels = labels[len(prompt.fields) :]


def _roughened(text: str, rng: random.Random) -> str:
    """The same text at the same offsets, now and then in lower case or in hard-wrapped lines."""
    if rng.random() < _LOWER_CASE and len(text.lower()) == len(text) < 400:
        return text.lower()
    return re.sub(rf"(.{{{rng.randrange(35, 95)}}}\S*) ", "\\1\n", text) if rng.random() < _WRAPPED else text


def _window(pieces: Pieces, example: Example, rng: random.Random) -> Pieces:
    if len(pieces.ids) <= MOST_PASSAGE_TOKENS:
        return pieces
    length = rng.randrange(MOST_PASSAGE_TOKENS // 2, MOST_PASSAGE_TOKENS)
    anchor = rng.choice(
        [0, rng.randrange(len(example.text)), *(each.spans[0][0] for each in example.labels if each.spans)]
    )
    token = pieces.first[min(pieces.starts.searchsorted(anchor), len(pieces.first) - 1)]
    first = pieces.first.searchsorted(min(token - rng.randrange(length - 20), len(pieces.ids) - length))
    return pieces.part(first, pieces.last.searchsorted(pieces.first[first] + length))


def _is_settled(label: Label, passage: Pieces, text: str) -> bool:
    """Whether the label holds for this passage, which may be a part of the text."""
    if not passage.ids:
        return False
    start, end = passage.starts[0], passage.ends[-1]
    if label.choice and not label.spans:
        return len(text[start:end]) > 0.9 * len(text.strip())
    return not any(first < edge < last for first, last in label.spans for edge in (start, end))


def _shuffled(label: Label, rng: random.Random) -> Label:
    if label.type == "boolean" or not label.choices:
        return label
    others = [choice for choice in label.choices if choice != label.choice]
    choices = rng.sample(others, min(len(others), MOST_CHOICES - 1)) + [label.choice] * bool(label.choice)
    return replace(label, choices=tuple(rng.sample(choices, len(choices))))


def answers(label: Label, passage: Pieces) -> list[tuple[int, int]]:
    """The first and last piece of each answer in the passage, or twice the number of the right choice."""
    places = sorted({place for span in label.spans if (place := passage.covering(*span))})
    if label.choices:
        return [(label.choices.index(label.choice),) * 2] if label.choice and (places or not label.spans) else []
    return places


def packed(given: Iterable[Pass], rows: int) -> Iterator[list[list[Pass]]]:
    """The passes in full rows. One that fits nowhere waits for the next batch, and a few of those end this one."""
    filled: list[list[Pass]] = [[] for _ in range(rows)]
    room, waiting = np.tile([MOST_TOKENS, _ROW_FIELDS], (rows, 1)), []
    given = iter(given)
    for each in given:
        need = len(each.ids), len(each.labels)
        if (fits := (room >= need).all(axis=1)).any():
            filled[fits.argmax()].append(each)
            room[fits.argmax()] -= need
        else:
            waiting.append(each)
        if len(waiting) == 4:
            break
    yield filled
    if waiting:
        yield from packed([*waiting, *given], rows)


def batches(given: Iterable[Pass], rows: int) -> Iterator[Batch]:
    return map(tensors, packed(given, rows))


def tensors(rows: Sequence[Sequence[Pass]]) -> Batch:
    ids, positions, numbers, may_close = np.zeros((4, len(rows), MOST_TOKENS), np.int64)
    most = max(sum(len(each.labels) for each in row) for row in rows)
    pooling = np.zeros((len(rows), most, MOST_TOKENS), np.float32)
    may_open, kinds, found = np.zeros(pooling.shape, bool), np.zeros(pooling.shape[:2], np.int64), []
    for row, contents in enumerate(rows):
        at = field = 0
        for number, each in enumerate(contents, 1):
            prompt, passage, labels = each
            place = slice(at, at + len(each.ids))
            ids[row, place], positions[row, place], numbers[row, place] = each.ids, range(len(each.ids)), number
            firsts, lasts = passage.first + at + len(prompt.ids), passage.last + at + len(prompt.ids)
            may_close[row, lasts] = 1
            for label, tokens, choices in zip(labels, prompt.fields, prompt.choices, strict=True):
                opens, closes = (np.add(choices, at),) * 2 if choices else (firsts, lasts)
                pooling[row, field, at + tokens.start : at + tokens.stop] = 1 / len(tokens)
                may_open[row, field, opens], kinds[row, field] = True, 1 + (label.type == "list")
                found += [(row, field, opens[i], closes[j], not choices) for i, j in answers(label, passage)]
                field += 1
            at = place.stop
    arrays = ids, positions, numbers, pooling, may_open, may_close, kinds, np.array(found, np.int64).reshape(-1, 5)
    return Batch(*map(torch.from_numpy, arrays))
