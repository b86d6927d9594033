"""One pass over a passage answers many fields."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from fieldwright.models.reader.prompts import CLOSE, MOST_TOKENS, Question, prompts
from fieldwright.models.reader.tokens import Pieces, Splitter

Floats = NDArray[np.float32]


@dataclass(frozen=True, slots=True)
class Reading:
    """One field's log-odds in one passage."""

    opens: Floats
    """That a value starts at each piece or, for a field with choices, is each choice. Null has 0."""
    closes: Floats
    """That a value which has reached a piece ends with it."""


class Encoder:
    """Safe to share between threads."""

    def __init__(self, folder: Path) -> None:
        os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
        import onnxruntime

        options, threads = onnxruntime.SessionOptions(), os.environ.get("OMP_NUM_THREADS", "")
        options.intra_op_num_threads = int(threads) if threads.isdecimal() else 0
        options.log_severity_level = 4
        # Inputs differ in length, so a plan of memory for each would only pile up.
        options.enable_mem_pattern = False
        # Without this, sums of 8-bit products overflow on processors that lack VNNI.
        options.add_session_config_entry("session.x64quantprecision", "1")
        self._session = onnxruntime.InferenceSession(folder / "graph.onnx", options, ["CPUExecutionProvider"])
        self._words, self._positions = (np.load(folder / f"{name}.npy", "r") for name in ("words", "positions"))
        self.splitter = Splitter(folder / "tokenizer.json")

    def read(self, passage: Pieces, questions: Sequence[Question]) -> list[Reading]:
        readings: list[Reading] = []
        for prompt in prompts(self.splitter, questions, MOST_TOKENS - len(passage.ids) - 1):
            ids, shift = [*prompt.ids, *passage.ids, CLOSE], len(prompt.ids)
            states = self._words[ids].astype(np.float32) + self._positions[: len(ids)]
            (heads,) = self._session.run(None, {"embedded": states[None]})
            asking, answering = heads.reshape(len(ids), 2, 2, -1).swapaxes(0, 1)
            fields = np.array([asking[tokens].mean(axis=0) for tokens in prompt.fields])
            # einsum, since BLAS would start threads that compete with the model's.
            scores = np.einsum("fhd,thd->fht", fields, answering) / np.float32(fields.shape[-1] ** 0.5)
            readings += (
                Reading(opens[choices or passage.first + shift], closes[passage.last + shift])
                for (opens, closes), choices in zip(scores, prompt.choices, strict=True)
            )
        return readings
