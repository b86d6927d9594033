"""Candidate recall and speed of the finders: `python -m benchmarks.values ../shared [--misses KIND]`."""

import argparse
import json
import time
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any, get_args

from fieldwright.documents import read_file, read_text
from fieldwright.schemas import Field, load_schema
from fieldwright.values import Kind, find, settle

SETS = ("invoices", "receipts-sroie", "ad-orders", "contracts-nda", "zero-shot-bfcl", "zero-shot-redocred", "jobs")
# The layout engine assembles these when they run over several lines, so they count only when written on one.
STACKED = ("name", "address")


def labels(field: Field, value: Any) -> Iterator[tuple[Kind, Any]]:
    if isinstance(value, list) and field.item:
        for item in value:
            yield from labels(field.item, item)
    elif isinstance(value, dict):
        for child in field.children:
            yield from labels(child, value.get(child.name))
    elif value is not None and field.kind != "text" and not field.choices:
        yield field.kind, value


def comparable(value: Any) -> Any:
    if isinstance(value, int | float):
        return round(value, 2)
    return "".join(filter(str.isalnum, value.casefold().replace("&", "and")))


def cases(folder: Path) -> Iterator[tuple[str, str, list[tuple[Kind, Any]]]]:
    """The id, text and typed labels of each training case."""
    for line in (folder / "train.jsonl").read_text(encoding="utf-8").splitlines():
        case = json.loads(line)
        spec = case["schema"]
        schema = load_schema(folder / spec if isinstance(spec, str) and spec.endswith(".json") else spec)
        document = read_text(case["input"]) if "input" in case else read_file((folder / case["file"]).read_bytes())
        expected = [label for field in schema.fields for label in labels(field, case["expected"].get(field.name))]
        yield case["id"], document.text, expected


def report_recall(folder: Path, show_misses: str | None) -> None:
    counts: dict[Kind, Counter[str]] = defaultdict(Counter)
    for case_id, text, expected in cases(folder):
        conventions = settle(text)
        for kind, value in expected:
            if kind in STACKED and not any(comparable(value) in comparable(line) for line in text.splitlines()):
                continue
            mentions = find(kind, text, conventions)
            found = comparable(value) in {comparable(mention.value) for mention in mentions}
            counts[kind].update(labels=1, found=found, candidates=len(mentions))
            if not found and show_misses in (kind, "all"):
                print(f"missed {kind} {value!r} in {case_id}")
    for kind, count in sorted(counts.items()):
        recall, candidates = count["found"] / count["labels"], count["candidates"] / count["labels"]
        print(f"| {folder.name} | {kind} | {count['labels']} | {recall:.3f} | {candidates:.0f} |")


def seconds_for_all_kinds(text: str) -> float:
    started = time.process_time()
    conventions = settle(text)
    for kind in get_args(Kind):
        find(kind, text, conventions)
    return time.process_time() - started


def report_speed(folder: Path) -> None:
    texts = [text for _, text, _ in cases(folder)]
    timings = sorted(map(seconds_for_all_kinds, texts))
    print(f"\nAll kinds, median invoice: {timings[len(timings) // 2] * 1000:.1f} ms")
    joined = "\n".join(texts)
    for size in (100_000, 1_000_000):
        text = (joined * (size // len(joined) + 1))[:size]
        print(f"All kinds, {size:,} characters: {seconds_for_all_kinds(text):.2f} s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path)
    parser.add_argument("--misses", metavar="KIND", help="list the missed labels of one kind, or of all")
    arguments = parser.parse_args()
    print("| Set | Kind | Labels | Recall | Candidates |\n|---|---|---|---|---|")
    for name in SETS:
        report_recall(arguments.shared / "data" / name, arguments.misses)
    report_speed(arguments.shared / "data" / "invoices")


if __name__ == "__main__":
    main()
