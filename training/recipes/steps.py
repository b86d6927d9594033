"""The steps that recipes share."""

import sys
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path

from fieldwright.evaluation.cases import Case
from fieldwright.evaluation.matching import f1
from fieldwright.extraction.pipeline import Pipeline
from fieldwright.extraction.weights import weights_for
from fieldwright.learning.validation import Prediction
from fieldwright.schemas import load_schema
from training.generator import generate_cases


def generated(family: str, count: int, seed: int) -> Iterator[Case]:
    for case in generate_cases(family, count, seed):
        yield Case(case["id"], case["input"], case["schema"], case["expected"], case["group"])


@cache
def pipeline_of(spec: Path | str, read: bool = False) -> Pipeline:
    schema = load_schema(spec)
    return Pipeline(schema, weights_for(schema), reader=read)


def report(title: str, predictions: Sequence[Prediction]) -> None:
    score = f1(verdict for prediction in predictions for verdict in prediction.verdicts if not verdict.in_table)
    print(f"{title}: f1 {score or 0:.3f} on {len(predictions)} cases left out of the fit", file=sys.stderr)
