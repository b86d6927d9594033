"""The reader on public sources from which nothing is trained, and its speed: `python -m benchmarks.reader CLONES`."""

import argparse
import statistics
import time
from collections.abc import Iterable, Iterator
from pathlib import Path

from benchmarks.scoring import judge, print_header, print_row, results, summary
from fieldwright import Extractor
from fieldwright.evaluation.cases import Case
from training.reader.example import Example
from training.scenarios import Scenario, scenarios
from training.scenarios.variants import cases_of
from training.sources.reading import READING
from training.sources.repositories import Clones, read_manifest

_CASES = 150


def as_cases(name: str, examples: list[Example]) -> Iterator[Case]:
    kinds = {label.names[0]: "text" for example in examples for label in example.labels}
    return cases_of(Scenario(name, kinds, examples[:_CASES]))


def seconds(cases: Iterable[Case]) -> float:
    """The median for a text whose schema has just been compiled, with the encoder loaded."""
    times = []
    for case in cases:
        extractor, start = Extractor(case.schema), time.perf_counter()
        extractor.extract(case.source)
        times.append(time.perf_counter() - start)
    return statistics.median(times[1:])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clones", type=Path, help="the folder to fetch the sources into")
    clones = Clones(parser.parse_args().clones, read_manifest())
    print_header("Source", "F1")
    for name in (name for name, source in READING.items() if source.held_out):
        cases = list(as_cases(name, READING[name](clones)))
        print_row(name, float(summary(judge(cases, results(cases)))["f1"]))

    short = [next(cases_of(scenario)) for scenario in scenarios()[::12]]
    fields = {name: field for case in short for name, field in case.schema["properties"].items()}
    wide = {"type": "object", "properties": dict(list(fields.items())[:200])}
    print_header("Work", "Seconds")
    print_row("A short text", seconds(short))
    print_row("The same with 200 fields", seconds(Case(case.id, case.source, wide, {}) for case in short[:6]))


if __name__ == "__main__":
    main()
