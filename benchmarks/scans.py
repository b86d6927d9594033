"""Whole extraction from scans against rapidocr alone: `python -m benchmarks.scans ../shared [--files N]`."""

import argparse
import os
import time
from collections.abc import Callable
from pathlib import Path

from fieldwright import Extractor

SETS = {"receipts-sroie-scans": "receipt", "invoice-scans": "invoice"}


def seconds(work: Callable[[bytes], object], data: bytes) -> float:
    start = time.process_time()
    work(data)
    return time.process_time() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path)
    parser.add_argument("--files", type=int, default=5, help="images to take from each set")
    options = parser.parse_args()
    # With one thread each, CPU time is a fair measure even on a busy machine.
    os.environ.update(OMP_NUM_THREADS="1", ORT_DISABLE_TELEMETRY="1")
    from rapidocr import RapidOCR

    bare = RapidOCR(params={"Global.log_level": "error", "EngineConfig.onnxruntime.intra_op_num_threads": 1})
    for name, schema in SETS.items():
        paths = sorted(path for path in (options.shared / "data" / name / "files").iterdir() if path.suffix != ".pdf")
        images = [path.read_bytes() for path in paths[: options.files]]
        sides = [Extractor(schema).extract, bare]
        for warm_up in sides:
            warm_up(images[0])
        ours, theirs = (sum(seconds(side, image) for image in images) / len(images) for side in sides)
        print(f"{name}: {ours:.2f} s an image, rapidocr alone {theirs:.2f} s, ratio {ours / theirs:.2f}")


if __name__ == "__main__":
    main()
