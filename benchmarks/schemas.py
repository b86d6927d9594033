"""How many real-world JSON Schemas compile: python -m benchmarks.schemas ../shared"""

import argparse
import json
import time
from collections import Counter
from pathlib import Path

from fieldwright import FieldwrightError
from fieldwright.schemas import load_schema

_TARGET = 0.95


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path)
    lines = (parser.parse_args().shared / "data/formats/json-schemas.jsonl").read_text(encoding="utf-8").splitlines()
    counts: Counter[str] = Counter()
    slowest = 0.0
    for case in map(json.loads, lines):
        source = case["schema"]
        has_object_root = source.get("type") == "object" or "properties" in source
        counts["object roots"] += has_object_root
        start = time.process_time()
        try:
            schema = load_schema(source)
        except FieldwrightError as error:
            counts["refused"] += 1
            print(f"{case['id']}: {str(error).partition('. ')[0]}")
        else:
            counts.update({"compiled": 1, "object roots compiled": has_object_root, "with notes": bool(schema.notes)})
        slowest = max(slowest, time.process_time() - start)
    share = counts["object roots compiled"] / counts["object roots"]
    print(f"\n{len(lines)} schemas: " + ", ".join(f"{count} {what}" for what, count in counts.items()))
    print(f"{share:.1%} of object roots compile. The slowest took {slowest:.2f} s.")
    return int(share < _TARGET)


if __name__ == "__main__":
    raise SystemExit(main())
