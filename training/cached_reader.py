"""The reader with its outputs kept on disk, so that features can change without the models running again."""

import pickle
import sqlite3
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fieldwright.models.reader import fetch, load
from fieldwright.models.reader.spans import Reading


class CachedReader:
    """Its file lies beside the built reader, and goes out of use with it."""

    def __init__(self) -> None:
        self._reader = load()
        self._store = sqlite3.connect(fetch().with_suffix(".outputs"), isolation_level=None, timeout=60)
        self._store.executescript(
            "pragma journal_mode = wal; pragma synchronous = off;"
            "create table if not exists outputs (input text primary key, output blob)"
        )

    def read(self, questions: Sequence[tuple[str, str]]) -> list[Reading]:
        return self._through(self._reader.read, questions)

    def answer(self, prompts: Sequence[str]) -> list[str]:
        return self._through(self._reader.answer, prompts)

    def weigh(self, prompt: str, answers: Sequence[str]) -> NDArray[np.float32]:
        if self._recall((prompt, answers)) is None:
            self._keep((prompt, answers), self._reader.weigh(prompt, answers))
        return self._recall((prompt, answers))

    def _through(self, model: Callable[[list[Any]], list[Any]], inputs: Sequence[Any]) -> list[Any]:
        new = [each for each in dict.fromkeys(inputs) if self._recall(each) is None]
        for each, output in zip(new, model(new), strict=True):
            self._keep(each, output)
        return [self._recall(each) for each in inputs]

    def _recall(self, key: object) -> Any:
        row = self._store.execute("select output from outputs where input = ?", [repr(key)]).fetchone()
        return row and pickle.loads(row[0])

    def _keep(self, key: object, output: object) -> None:
        self._store.execute("replace into outputs values (?, ?)", [repr(key), pickle.dumps(output)])


cached_reader = cache(CachedReader)
