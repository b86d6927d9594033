"""Whole extraction beside one question per field on the whole text: `python -m benchmarks.reader_speed ../shared`."""

import argparse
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


def measure(shared: Path, documents: int = 55) -> dict[str, Timing]:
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


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path, help="the folder that holds data/")
    parser.add_argument("--documents", type=int, default=55, help="how many of each set")
    arguments = parser.parse_args()
    print("| Set | Fieldwright | flan-t5-base per field | Speed-up | Span model per field |\n|---|---|---|---|---|")
    for name, (ours, flan_t5, spans) in measure(arguments.shared, arguments.documents).items():
        print(f"| {name} | {ours:.3f} s | {flan_t5:.3f} s | {flan_t5 / ours:.1f} | {spans:.3f} s |")


if __name__ == "__main__":
    main()
