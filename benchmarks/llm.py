"""What an LLM adds to the offline engines, and what it costs.

python -m benchmarks.llm ../shared server URL --keep FOLDER    a real model on 20 receipts; resumes from FOLDER
python -m benchmarks.llm ../shared labels                      a stand-in that answers from the labels
python -m benchmarks.llm ../shared schemas                     real JSON Schemas as each provider's functions
"""

import argparse
import json
import time
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Any
from unittest.mock import patch

from benchmarks.accuracy import extracted
from benchmarks.scoring import Record, judge, print_header, print_row, split, summary
from fieldwright import LLM, Extractor, FieldwrightError
from fieldwright.engines.llm.functions import plan_functions, questions_of
from fieldwright.evaluation.cases import Case
from fieldwright.models.llm import Reply, submit
from fieldwright.models.llm.providers import PROVIDERS
from fieldwright.schemas import load_schema
from tests.models.llm.stand_in import MODELS, Answer, Request, StandIn

RECEIPTS = 20
ESCALATE_BELOW = 0.9
OPTIONS: dict[str, Any] = {"mode": "native", "max_output_tokens": 400, "concurrency": 1}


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

    with patch("fieldwright.engines.llm.interview.submit", record):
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
            spent = (
                sum(each["usage"][name] for each in found) for name in ("requests", "input_tokens", "output_tokens")
            )
            seconds = sum(each["seconds"] for each in found) / len(found)
            print_row(run, summary(judge(cases, found))["f1"], *spent, f"{seconds:.2f}")


def from_labels(parameters: Record, labels: Record, unlabelled: Record) -> Record:
    """The labels of the parameters. Where there is no label, the offline value stands."""
    return {
        name: from_labels(inner, labels.get(name) or {}, unlabelled.get(name) or {})
        if "properties" in inner
        else labels.get(name, unlabelled.get(name))
        for name, inner in parameters["properties"].items()
    }


def count_questions(parameters: Record) -> int:
    return sum(count_questions(inner) if "properties" in inner else 1 for inner in parameters["properties"].values())


def cascade_on_labels(case: Case, offline: Record, below: float) -> tuple[Record, int, int]:
    """The cascade's result, the number of fields that it asked about, and the number that there are."""

    def script(request: Request) -> Answer:
        return Answer(from_labels(request.schema, case.expected, offline["data"]))

    with StandIn(script) as server:
        extractor = Extractor(case.schema, model=server.llm(context_tokens=100_000), escalate_below=below)
        record = {"id": case.id, **extractor.extract(case.source).to_dict()}
    asked = count_questions(server.requests[0].schema) if server.requests else 0
    return record, asked, len(list(questions_of(extractor.schema.root)))


def wrong_values(judged: list[Any]) -> Counter[tuple[str, str]]:
    return Counter((each.case.id, v.field) for each in judged for v in each.verdicts if not (v.right or v.in_table))


def labels(shared: Path, keep: Path | None, below: float) -> None:
    print_header("Set", "Offline F1", "Cascade F1", "Offline errors", "Mended", "New errors", "Fields asked about")
    for name in ("invoices", "everyday"):
        cases = split(shared, name)
        offline = extracted(shared, name, keep)
        found, asked, fields = zip(*map(cascade_on_labels, cases, offline, [below] * len(cases)), strict=True)
        before, after = judge(cases, offline), judge(cases, list(found))
        old, new = wrong_values(before), wrong_values(after)
        mended = f"{(old - new).total()} ({(old - new).total() / max(old.total(), 1):.0%})"
        share = f"{sum(asked)} of {sum(fields)} ({sum(asked) / sum(fields):.0%})"
        scores = (summary(judged)["f1"] for judged in (before, after))
        print_row(name, *scores, old.total(), mended, (new - old).total(), share)


def object_schemas(shared: Path) -> Iterator[Record]:
    with (shared / "data" / "formats" / "json-schemas.jsonl").open(encoding="utf-8") as lines:
        schemas = [json.loads(line)["schema"] for line in lines]
    yield from (schema for schema in schemas if schema.get("type") == "object" or "properties" in schema)


def compiled(schema: Record, provider: str, llm: LLM) -> tuple[str, int]:
    """Whether the schema's functions pass the provider's SDK and the stand-in's rules, and how many there are."""
    try:
        root = load_schema(schema, trusted=False).root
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
    parts.add_parser("labels").add_argument("--keep", type=Path, help="where benchmarks.accuracy kept its results")
    parts.add_parser("schemas")
    arguments = parser.parse_args()
    if arguments.part == "server":
        real_server(arguments.shared, arguments.url, arguments.keep, arguments.escalate_below)
    elif arguments.part == "labels":
        labels(arguments.shared, arguments.keep, arguments.escalate_below)
    else:
        schemas(arguments.shared)


if __name__ == "__main__":
    main()
