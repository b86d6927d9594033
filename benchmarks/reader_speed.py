"""Times extraction of unseen schemas against asking each reader model once per field, on the whole text."""

import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

import ctranslate2
from tokenizers import Tokenizer

from fieldwright import Extractor
from fieldwright.engines.reader.questions import question
from fieldwright.evaluation.cases import read_cases
from fieldwright.models.reader import fetch, load
from fieldwright.schemas import load_schema

SETS = ("zero-shot-bfcl", "zero-shot-sgd", "everyday")
_LONGEST_ANSWER = 32

Baseline = Callable[[str, Sequence[str]], object]


class Timing(NamedTuple):
    """Seconds per document."""

    ours: float
    flan_t5_per_field: float
    span_model_per_field: float


def _flan_t5() -> Baseline:
    """Generates an answer to each question, all of a document's in one batch."""
    folder = fetch() / "judge"
    model = ctranslate2.Translator(str(folder), compute_type="int8")
    tokenizer = Tokenizer.from_file(folder / "tokenizer.json").compile()
    return lambda text, questions: model.translate_batch(
        [tokenizer.tokenize(f"{text}\n\n{asked}") for asked in questions],
        beam_size=1,
        max_decoding_length=_LONGEST_ANSWER,
    )


def _span_model(text: str, questions: Sequence[str]) -> object:
    return load().read([(asked, text) for asked in questions])


def _seconds(work: Callable[..., object], *arguments: object) -> float:
    start = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - start


def measure(shared: Path, documents: int = 30) -> dict[str, Timing]:
    """Time an even sample of each dev split, warm. The contenders take turns, so that they meet the same load."""
    flan_t5, timings = _flan_t5(), {}
    for name in SETS:
        cases = read_cases(shared / "data" / name / "dev.jsonl")
        sample = [cases[at * len(cases) // documents] for at in range(documents)]
        rows = []
        for case in [sample[0], *sample]:
            extractor, questions = (
                Extractor(case.schema),
                [question(field) for field in load_schema(case.schema).leaves],
            )
            baselines = (_seconds(baseline, case.source, questions) for baseline in (flan_t5, _span_model))
            rows.append((_seconds(extractor.extract, case.source), *baselines))
        timings[name] = Timing(*(sum(column) / documents for column in zip(*rows[1:], strict=True)))
    return timings
