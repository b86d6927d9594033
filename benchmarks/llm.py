"""What an LLM adds to the offline engines, and what it costs.

python -m benchmarks.llm ../shared server URL --keep FOLDER    a real model on 20 receipts; resumes from FOLDER
python -m benchmarks.llm ../shared cascade SET... --answers F  F1 against tokens, with recorded answers or the labels
python -m benchmarks.llm ../shared schemas                     real JSON Schemas as each provider's functions
"""

import argparse
import json
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from dataclasses import asdict, replace
from functools import partial
from pathlib import Path
from typing import Any
from unittest.mock import patch

from benchmarks.scoring import Record, judge, print_header, print_row, split, summary
from fieldwright import LLM, Extractor, FieldwrightError
from fieldwright.engines.llm.baseline import Baseline
from fieldwright.engines.llm.engine import LlmEngine
from fieldwright.engines.llm.functions import asked_root, plan_functions, questions_of
from fieldwright.evaluation.cases import Case
from fieldwright.evaluation.matching import f1
from fieldwright.extraction.credit import is_negated
from fieldwright.extraction.finish import finish
from fieldwright.extraction.pipeline import Pipeline
from fieldwright.extraction.sources import open_source
from fieldwright.extraction.weights import weights_for
from fieldwright.limits import DEFAULT_LIMITS
from fieldwright.models.llm import Reply, submit
from fieldwright.models.llm.providers import PROVIDERS
from fieldwright.schemas import load_schema
from fieldwright.settings import Settings
from tests.models.llm.stand_in import MODELS, Answer, StandIn

RECEIPTS = 20
ESCALATE_BELOW = 0.9
THRESHOLDS = (0, 0.7, 0.8, 0.9, 0.95, 0.98, None)
USAGE = ("requests", "input_tokens", "output_tokens")
OPTIONS: dict[str, Any] = {"concurrency": 1}


def timed(extractor: Extractor, case: Case) -> Record:
    start = time.perf_counter()
    return {"id": case.id, **extractor.extract(case.source).to_dict(), "seconds": time.perf_counter() - start}


def bare_and_pipeline(url: str, case: Case) -> dict[str, Record]:
    """The pipeline's result. Its first call asks for every field, so that reply as it comes is the bare model."""
    calls: list[Record] = []

    def record(llm: LLM, request: Any) -> Future[Reply]:
        start, future = time.perf_counter(), submit(llm, request)
        reply = future.result()
        seconds = time.perf_counter() - start
        calls.append({"id": case.id, "data": reply.data or {}, "usage": asdict(reply.usage), "seconds": seconds})
        return future

    with patch("fieldwright.engines.llm.conversation.submit", record):
        pipeline = timed(Extractor(case.schema, model=LLM("openai:local", base_url=url, **OPTIONS)), case)
    return {"bare model": calls[0], "pipeline": pipeline}


def offline_and_cascade(url: str, below: float, case: Case) -> dict[str, Record]:
    cascade = Extractor(case.schema, model=LLM("openai:local", base_url=url, **OPTIONS), escalate_below=below)
    return {"offline": timed(Extractor(case.schema), case), "cascade": timed(cascade, case)}


def kept(folder: Path, work: Callable[[Case], dict[str, Record]], case: Case) -> dict[str, Record]:
    """The case's records, from the folder if an earlier run left them there."""
    path = folder / f"{case.id}.json"
    if not path.exists():
        folder.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(work(case)))
    return dict(json.loads(path.read_text()))


def real_server(shared: Path, url: str, keep: Path, below: float) -> None:
    cases = split(shared, "receipts-sroie")[:RECEIPTS]
    parts = {"cascade": partial(offline_and_cascade, url, below), "pipeline": partial(bare_and_pipeline, url)}
    print_header("Run", "F1", "Requests", "Input tokens", "Output tokens", "Seconds a receipt")
    for part, work in parts.items():
        records = [kept(keep / part, work, case) for case in cases]
        for run in records[0]:
            found = [each[run] for each in records]
            spent = (sum(each["usage"][name] for each in found) for name in USAGE)
            seconds = sum(each["seconds"] for each in found) / len(found)
            print_row(run, summary(judge(cases, found))["f1"], *spent, f"{seconds:.2f}")


def filled(parameters: Record, answer: Any) -> Record:
    """The part of an answer that these parameters ask for."""
    given = answer if isinstance(answer, dict) else {}
    return {
        name: filled(inner, given.get(name)) if "properties" in inner else given.get(name)
        for name, inner in parameters["properties"].items()
    }


def at_each_threshold(case: Case, llm: LLM) -> Iterator[tuple[Record, int]]:
    """The result, and the number of fields that were asked about. The offline engines run once."""
    schema, document = load_schema(case.schema), open_source(case.source, None, DEFAULT_LIMITS)
    pipeline = Pipeline(schema, weights := weights_for(schema), reader=weights.uses_reader and Settings.load().reader)
    offline = pipeline.propose(document, is_credit=is_negated(document, schema))
    baseline = Baseline(offline)
    for below in THRESHOLDS:
        votes = defaultdict(dict, {field: dict(each) for field, each in offline.votes.items()})
        own = replace(offline, votes=votes, tables=dict(offline.tables), errors=[], warnings=[])
        if below != 0:
            LlmEngine(llm, below).propose(own)
        asked = sum(below != 0 and baseline.is_open(each, below) for each in questions_of(asked_root(schema)))
        yield {"id": case.id, **finish(pipeline.decide(own), own, calibrated=False).to_dict()}, asked


def cascade(shared: Path, names: list[str], recorded: Path | None) -> None:
    """F1 over single values and cells together. The stand-in counts a token for three characters."""
    cases = [case for name in names for case in split(shared, name)]
    lines = map(json.loads, recorded.read_text("utf-8").splitlines()) if recorded else None
    answers = {line["id"]: line["data"] for line in lines} if lines else {case.id: case.expected for case in cases}
    cases, runs = [case for case in cases if case.id in answers], []
    with StandIn(None) as server:
        for case in cases:
            server.script = lambda request, id=case.id: Answer(filled(request.schema, answers[id]))
            runs.append(list(at_each_threshold(case, server.llm("openai:gpt-4o", vision=False))))

    def overall(found: Iterable[Record]) -> float | None:
        return f1(verdict for each in judge(cases, list(found)) for verdict in each.verdicts)

    fields = sum(run[-1][1] for run in runs)
    print_header("Ask below", "F1", "Fields asked about", "Requests", "Input tokens", "Output tokens")
    for below, outcomes in zip(THRESHOLDS, zip(*runs, strict=True), strict=True):
        spent = (sum(each["usage"][name] for each, _ in outcomes) for name in USAGE)
        asked = f"{sum(count for _, count in outcomes) / fields:.0%}"
        print_row(
            {0: "offline", None: "every field"}.get(below, str(below)),
            overall(each for each, _ in outcomes),
            asked,
            *spent,
        )
    print_row("the answers alone", overall({"id": case.id, "data": answers[case.id]} for case in cases), *[None] * 4)


def object_schemas(shared: Path) -> Iterator[Record]:
    with (shared / "data" / "formats" / "json-schemas.jsonl").open(encoding="utf-8") as lines:
        schemas = [json.loads(line)["schema"] for line in lines]
    yield from (schema for schema in schemas if schema.get("type") == "object" or "properties" in schema)


def compiled(schema: Record, provider: str, llm: LLM) -> tuple[str, int]:
    """Whether the schema's functions pass the provider's SDK and the stand-in's rules, and how many there are."""
    try:
        root = asked_root(load_schema(schema, trusted=False))
        functions = plan_functions(root, list(questions_of(root)), PROVIDERS[provider], 24_000)
        for function in functions:
            llm.call("", "A document.", function.json_schema)
    except FieldwrightError as error:
        return error.code, 0
    return "compiled" if functions else "no fields", len(functions)


def schemas(shared: Path) -> None:
    print_header("Provider", "Schemas with an object root", "Compiled", "Split", "Others")
    for provider in MODELS:
        with StandIn(lambda request: Answer({})) as server:
            llm = server.llm(provider, mode="native")
            outcomes = [compiled(schema, provider, llm) for schema in object_schemas(shared)]
        counts = Counter(outcome for outcome, _ in outcomes)
        passed, several = counts.pop("compiled"), sum(functions > 1 for _, functions in outcomes)
        others = ", ".join(f"{count} {outcome}" for outcome, count in counts.items())
        print_row(provider, len(outcomes), f"{passed} ({passed / len(outcomes):.1%})", several, others)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("shared", type=Path)
    parser.add_argument("--escalate-below", type=float, default=ESCALATE_BELOW)
    parts = parser.add_subparsers(dest="part", required=True)
    server = parts.add_parser("server")
    server.add_argument("url")
    server.add_argument("--keep", type=Path, required=True, metavar="FOLDER")
    curve = parts.add_parser("cascade")
    curve.add_argument("sets", nargs="+", metavar="SET")
    curve.add_argument("--answers", type=Path, help="lines of `id` and `data`; cases without one are left out")
    parts.add_parser("schemas")
    arguments = parser.parse_args()
    if arguments.part == "server":
        real_server(arguments.shared, arguments.url, arguments.keep, arguments.escalate_below)
    elif arguments.part == "cascade":
        cascade(arguments.shared, arguments.sets, arguments.answers)
    else:
        schemas(arguments.shared)


if __name__ == "__main__":
    main()
