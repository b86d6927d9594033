"""How `batch` scales with workers and with documents: `python -m benchmarks.batch ../shared [--documents N]`."""

import argparse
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
    cpu_seconds: float
    parent_megabytes: float
    worker_megabytes: float


def text_pdfs(shared: Path) -> list[Path]:
    """The PDFs of the `invoices` dev split."""
    cases = shared.resolve() / "data" / "invoices" / "dev.jsonl"
    lines = map(json.loads, cases.read_bytes().splitlines())
    return [cases.parent / case["file"] for case in lines if "file" in case]


def run_batch(pdfs: Sequence[Path], documents: int, workers: int) -> Run:
    """Extract the files over and over until there are `documents` results. Nothing is cached between them."""
    with tempfile.TemporaryDirectory() as folder:
        jobs, output = Path(folder, "jobs.jsonl"), Path(folder, "out.jsonl")
        jobs.write_text("".join(json.dumps({"file": str(pdf)}) + "\n" for pdf in islice(cycle(pdfs), documents)))
        command = [sys.executable, "-m", "fieldwright", "batch", jobs, "-o", output, "--workers", str(workers)]
        started, cpu_before = time.perf_counter(), _cpu_of_children()
        with subprocess.Popen(command) as process:
            parent, worker = _peak_megabytes(process)
        if process.returncode:
            raise SystemExit("The batch failed, so its time means nothing.")
        return Run(documents, workers, time.perf_counter() - started, _cpu_of_children() - cpu_before, parent, worker)


def measure(shared: Path, documents: int = 1_000) -> tuple[Run, Run, Run]:
    """A batch with one worker, the same with two, and ten times as much with two. It needs two idle cores."""
    pdfs = text_pdfs(shared)
    return run_batch(pdfs, documents, 1), run_batch(pdfs, documents, 2), run_batch(pdfs, 10 * documents, 2)


def _cpu_of_children() -> float:
    times = psutil.Process().cpu_times()
    return times.children_user + times.children_system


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


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path)
    parser.add_argument("--documents", type=int, default=1_000, help="the size of the smaller batches")
    arguments = parser.parse_args()
    one, two, large = measure(arguments.shared, arguments.documents)
    print(
        "| Documents | Workers | Seconds | CPU seconds | Parent, MB | Largest worker, MB |\n|---|---|---|---|---|---|"
    )
    for run in (one, two, large):
        figures = run.seconds, run.cpu_seconds, run.parent_megabytes, run.worker_megabytes
        print(f"| {run.documents:,} | {run.workers} | {' | '.join(f'{figure:.1f}' for figure in figures)} |")
    print(f"\nTwo workers are {one.seconds / two.seconds:.2f} times as fast as one.")


if __name__ == "__main__":
    main()
