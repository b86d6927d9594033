"""Fits a ranker by gradient descent, from scratch or staying close to an earlier one."""

from __future__ import annotations

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from fieldwright.extraction.ranker import Floats, Ranker
from training.ranker.batches import Batch, TrainingSet, spread
from training.ranker.encoding import Encoded, Vocabulary

_WIDTH = 64
_WORD = re.compile(
    r"(left|far|above|over|column|heading|below|before|after|role|defined|own|previous|next|first|last|name"
    r"|left:\w{4,6})=[^\d]"
)
"""Features that name a word. They are dropped more often, so that the others learn to do without them."""
_NEGLIGIBLE = 0.01


@dataclass(frozen=True, kw_only=True)
class Hyperparameters:
    """How to fit. The defaults suit a few examples on top of an earlier ranker."""

    per_field: bool = True
    """Whether to learn weights for the fields of one schema. A ranker for any schema has none."""
    epochs: int = 8
    least_steps: int = 60
    rate: float = 0.01
    direct_pull: float = 3.0
    hidden_pull: float = 300.0
    """How firmly weights are held at their starting values, against the summed loss of all queries."""
    word_dropout: float = 0.25
    dropout: float = 0.08
    least_groups: int = 1
    """In how many groups a feature must occur to get a weight."""
    hidden_features: int = 0
    """How many of the most widespread features the network may add."""
    seed: int = 0


class _Adam:
    """Updates one array of weights in place, pulling it towards an anchor."""

    def __init__(self, weights: Floats, *, anchored: bool, pull: float, rate: float) -> None:
        self._weights, self._pull, self._rate = weights, pull, rate
        self._anchor = weights.copy() if anchored else np.zeros_like(weights)
        self._mean, self._square = np.zeros_like(weights), np.zeros_like(weights)
        self._steps = 0

    def step(self, gradient: Floats, pace: float) -> None:
        self._steps += 1
        gradient += self._pull * (self._weights - self._anchor)
        self._mean += 0.1 * (gradient - self._mean)
        self._square += 0.01 * (gradient * gradient - self._square)
        size = self._rate * pace * math.sqrt(1 - 0.99**self._steps) / (1 - 0.9**self._steps)
        # The large floor keeps a rare word from taking as long a step as a common feature.
        self._weights -= size * self._mean / (np.sqrt(self._square + 1e-12) + 1e-4)


def fit_ranker(
    examples: Sequence[Encoded], vocabulary: Vocabulary, base: Ranker | None, settings: Hyperparameters
) -> Ranker:
    """The ranker under which the labels are likeliest."""
    random = np.random.default_rng(settings.seed)
    examples = [each for each in examples if each.fields]
    if base and not examples:
        return base
    ranker = _extended(base, examples, vocabulary, settings, random)
    queries = TrainingSet(examples, vocabulary, ranker)
    network = [
        (weights, settings.hidden_pull, 0.2 if base else 0.5) for weights in (ranker.hidden, ranker.bias, ranker.output)
    ]
    optimisers = [
        _Adam(weights, anchored=base is not None, pull=pull / queries.weight, rate=settings.rate * speed)
        for weights, pull, speed in [*network, (ranker.direct, settings.direct_pull, 2.0)]
    ]
    dropped = np.array([_dropout(name, settings) for name in ranker.features])
    batches: list[Batch] = []
    for epoch in range(settings.epochs):
        if epoch < 2 or epoch % 2:
            batches = queries.hardest(ranker, int(np.clip(queries.weight / 8, 16, 96)), random)
        repeats = math.ceil(settings.least_steps / settings.epochs / len(batches))
        order = np.concatenate([random.permutation(len(batches)) for _ in range(repeats)])
        for done, at in enumerate(order):
            kept = ((random.random(len(dropped)) >= dropped) / (1 - dropped)).astype(np.float32)
            gradients = _gradients(ranker, batches[at], kept, len(batches) / queries.weight)
            for optimiser, gradient in zip(optimisers, gradients, strict=True):
                optimiser.step(gradient, 1 - (epoch + done / len(order)) / settings.epochs)
    return _pruned(ranker)


def _dropout(feature: str, settings: Hyperparameters) -> float:
    """How often a feature is hidden. Those that say what is being asked never are."""
    if feature.startswith(("null", "list", "field=", "kind=", "pool=")):
        return 0.0
    return settings.word_dropout if _WORD.match(feature) else settings.dropout


def _gradients(ranker: Ranker, batch: Batch, kept: Floats, share: float) -> list[Floats]:
    """Of the queries' loss, for the hidden, bias, output and direct weights. `kept` scales each feature."""
    features = batch.features.copy()
    features.data *= kept[features.indices]
    count = features.shape[0]
    query_of = np.repeat(np.arange(len(batch.starts)), np.diff([*batch.starts, count]))
    row_of = np.repeat(np.arange(count), np.diff(features.indptr))
    width = ranker.direct.shape[1]
    column = batch.columns[query_of][row_of]
    cell, own = features.indices * width + column, features.data * (column > 0)

    networked = features[:, : len(ranker.hidden)]
    active = np.maximum(networked @ ranker.hidden + ranker.bias, 0)
    scores = active @ ranker.output + features @ ranker.direct[:, 0]
    scores = scores + np.bincount(row_of, own * ranker.direct.ravel()[cell], count)

    def softmax(values: Floats) -> Floats:
        odds = np.exp(values - np.maximum.reduceat(values, batch.starts)[query_of])
        return np.asarray(odds / np.add.reduceat(odds, batch.starts)[query_of])

    error = softmax(scores) - softmax(np.where(batch.right, scores, -np.inf))
    error = (error * batch.weights[query_of] * share).astype(np.float32)
    back = np.outer(error, ranker.output) * (active > 0)
    direct = np.bincount(cell, own * error[row_of], ranker.direct.size).astype(np.float32).reshape(-1, width)
    direct[:, 0] = features.T @ error
    return [networked.T @ back, back.sum(axis=0), error @ active, direct]


def _extended(
    base: Ranker | None,
    examples: Sequence[Encoded],
    vocabulary: Vocabulary,
    settings: Hyperparameters,
    random: np.random.Generator,
) -> Ranker:
    """The base ranker with room for the features and fields of the examples."""
    counts = spread(examples, len(vocabulary))
    names = list(vocabulary)
    met = [names[at] for at in np.argsort(-counts, kind="stable") if counts[at] >= settings.least_groups]
    if not settings.per_field:
        met = [name for name in met if not name.startswith("field=") and "|" not in name[1:-1]]
    old = base.features if base else ()
    networked = dict.fromkeys([*old[: len(base.hidden) if base else 0], *met[: settings.hidden_features]])
    networked |= dict.fromkeys(name for name in met if name.startswith("field="))
    features = tuple(networked | dict.fromkeys([*old, *met]))
    paths = (path for each in examples for path in each.fields if settings.per_field)
    fields = tuple(dict.fromkeys([*(base.fields if base else ()), *paths]))
    direct = np.zeros((len(features), len(fields) + 1), np.float32)
    if base is None:
        first, output = random.normal(0, 0.03, (len(networked), _WIDTH)), random.normal(0, 0.2, _WIDTH)
        return Ranker(
            features, fields, first.astype(np.float32), np.zeros(_WIDTH, np.float32), output.astype(np.float32), direct
        )
    hidden = np.zeros((len(networked), len(base.bias)), np.float32)
    hidden[: len(base.hidden)] = base.hidden
    rows = {name: row for row, name in enumerate(features)}
    direct[[rows[name] for name in old], : base.direct.shape[1]] = base.direct
    return Ranker(features, fields, hidden, base.bias.copy(), base.output.copy(), direct)


def _pruned(ranker: Ranker) -> Ranker:
    """Without negligible weights, and rounded as their file stores them."""
    direct = np.where(np.abs(ranker.direct) < _NEGLIGIBLE, 0, ranker.direct)
    hidden = np.round(ranker.hidden * 512) / 512
    rows = np.flatnonzero(direct.any(axis=1) | (np.arange(len(direct)) < len(hidden)))
    rounded = (
        each.astype(np.float16).astype(np.float32)
        for each in (hidden, ranker.bias, ranker.output, np.round(direct[rows] * 256) / 256)
    )
    return Ranker(tuple(ranker.features[row] for row in rows), ranker.fields, *rounded)
