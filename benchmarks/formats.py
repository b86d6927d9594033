"""Agreement of the parsers with the conformance suites: `python -m benchmarks.formats ../shared [--misses]`."""

import argparse
import json
from pathlib import Path

from fieldwright import grade
from fieldwright.formats import loads


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path)
    parser.add_argument("--misses", action="store_true", help="list the cases that disagree")
    args = parser.parse_args()
    for format in ("toml", "yaml", "csv"):
        lines = (args.shared / "data" / "formats" / f"{format}.jsonl").read_bytes().splitlines()
        cases = [json.loads(line) for line in lines]
        verdicts = [
            (case, grade(case["input"], format, rules="strict" if format == "csv" else "structeval")) for case in cases
        ]
        misses = [(case, verdict) for case, verdict in verdicts if verdict.valid != case["valid"]]
        agreed = len(cases) - len(misses)
        print(f"{format}: the verdict agrees on {agreed}/{len(cases)} ({agreed / len(cases):.1%})")
        if format == "csv":
            equal = sum(
                verdict.valid and loads(case["input"], format) == case["expected"] for case, verdict in verdicts
            )
            print(f"csv: the rows are equal on {equal}/{len(cases)}")
        for case, verdict in misses if args.misses else ():
            print(f"  {case['id']}: {verdict.error or 'accepted'}")


if __name__ == "__main__":
    main()
