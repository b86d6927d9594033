"""Runs the `batch` command, watching its time and memory."""

import json
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import cycle, islice
from pathlib import Path

import psutil

SAMPLE_SECONDS = 0.25


@dataclass(frozen=True)
class Run:
    """One whole command, start-up included, with the peak resident memory of its processes."""

    documents: int
    workers: int
    seconds: float
    parent_megabytes: float
    worker_megabytes: float


def run_batch(pdfs: Sequence[Path], documents: int, workers: int) -> Run:
    """Extract the files over and over until there are `documents` results. Nothing is cached between them."""
    with tempfile.TemporaryDirectory() as folder:
        jobs, output = Path(folder, "jobs.jsonl"), Path(folder, "out.jsonl")
        jobs.write_text(
            "".join(json.dumps({"file": str(pdf.resolve())}) + "\n" for pdf in islice(cycle(pdfs), documents))
        )
        command = [sys.executable, "-m", "fieldwright", "batch", jobs, "-o", output, "--workers", str(workers)]
        started = time.perf_counter()
        with subprocess.Popen(command) as process:
            parent, worker = _peak_megabytes(process)
        if process.returncode:
            raise SystemExit("The batch failed, so its time means nothing.")
        return Run(documents, workers, time.perf_counter() - started, parent, worker)


def _peak_megabytes(process: subprocess.Popen[bytes]) -> tuple[float, float]:
    watched = psutil.Process(process.pid)
    parent = worker = 0
    while process.poll() is None:
        with suppress(psutil.NoSuchProcess):
            parent = max(parent, watched.memory_info().rss)
            worker = max([worker, *(child.memory_info().rss for child in watched.children())])
        with suppress(subprocess.TimeoutExpired):
            process.wait(SAMPLE_SECONDS)
    return parent / 1e6, worker / 1e6
