"""The span model: where in a passage the answer to a question starts and ends."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import ctranslate2
import numpy as np
from numpy.typing import NDArray

from fieldwright.models.reader.tokens import Pieces, Splitter

BATCH_TOKENS = 1024


@dataclass(frozen=True, slots=True)
class Reading:
    """Log-odds for each piece of a passage, against the passage holding no answer."""

    pieces: Pieces
    opens: NDArray[np.float32]
    closes: NDArray[np.float32]
    inside: NDArray[np.float32]


class SpanModel:
    """One pass scores every span of a passage. Safe to share between threads."""

    def __init__(self, folder: Path) -> None:
        self._encoder = ctranslate2.Encoder(str(folder), compute_type="int8")
        self._splitter = Splitter(folder / "tokenizer.json")
        with np.load(folder / "head.npz") as head:
            self._weight, self._bias = head["weight"], head["bias"]

    def read(self, questions: Sequence[tuple[str, str]]) -> list[Reading]:
        """A reading for each pair of a question and a passage."""
        inputs = [self._splitter.pair(question, passage) for question, passage in questions]
        readings: dict[int, Reading] = {}
        for batch in _batches(inputs):
            states = np.asarray(self._encoder.forward_batch([inputs[i].ids for i in batch]).last_hidden_state)
            # einsum, since BLAS would start threads that compete with the model's.
            for i, logits in zip(batch, np.einsum("btd,hd->bht", states, self._weight), strict=True):
                pieces, (opens, closes, inside) = inputs[i], logits
                readings[i] = Reading(
                    pieces,
                    opens[pieces.first] - opens[0],
                    closes[pieces.last] - closes[0],
                    inside[pieces.first] + self._bias[2],
                )
        return [readings[i] for i in range(len(inputs))]


def _batches(inputs: Sequence[Pieces]) -> Iterator[list[int]]:
    """Indices of inputs of like length, so that little is spent on padding."""
    batch: list[int] = []
    for i in sorted(range(len(inputs)), key=lambda i: len(inputs[i].ids)):
        length = len(inputs[i].ids)
        if batch and (length * (len(batch) + 1) > BATCH_TOKENS or length > 1.25 * len(inputs[batch[0]].ids)):
            yield batch
            batch = []
        batch.append(i)
    if batch:
        yield batch
