"""Fieldwright beside its baselines: `python -m benchmarks.speed ../shared [cold|pdfs|scans|workers|memory]...`.

It needs the `bench` dependency group and an idle machine.
"""

import argparse
import logging
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from statistics import mean, median

from benchmarks import batch
from benchmarks.scoring import print_header, print_row, split
from fieldwright import Extractor

EXAMPLE = Path(__file__).parents[1] / "examples" / "invoice.pdf"
_BATCH = 320


def race(warm_up: Sequence[Path], files: Sequence[Path], *runners: Callable[[Path], object]) -> list[float]:
    """Each runner's mean seconds a file. They take turns, and meet each file once, so that no cache flatters them."""
    times = [[_seconds(runner, file) for runner in runners] for file in [*warm_up, *files]]
    return [mean(column) for column in zip(*times[len(warm_up) :], strict=True)]


def _seconds(runner: Callable[[Path], object], file: Path) -> float:
    started = time.perf_counter()
    runner(file)
    return time.perf_counter() - started


def _files(shared: Path, name: str, part: str, suffix: str) -> list[Path]:
    sources = (case.source for case in split(shared, name, part))
    return [source for source in sources if isinstance(source, Path) and source.suffix == suffix]


def compare(work: str, ours: float, baseline: str, theirs: float) -> None:
    print_row(work, f"{ours * 1000:.0f} ms", baseline, f"{theirs * 1000:.0f} ms", f"{ours / theirs:.2f}")


def pdfs(shared: Path) -> None:
    import pdfplumber
    from invoice2data import extract_data
    from invoice2data.extract.loader import read_templates

    def words(file: Path) -> object:
        with pdfplumber.open(file) as pdf:
            return [page.extract_words() for page in pdf.pages]

    logging.disable(logging.ERROR)
    templates = read_templates()
    train, dev = (_files(shared, "invoices", part, ".pdf") for part in ("train", "dev"))
    runners = (Extractor("invoice").extract, words, lambda file: extract_data(str(file), templates))
    ours, plumber, templated = race(train, dev, *runners)
    compare("`invoices` dev PDFs", ours, "pdfplumber's `extract_words`", plumber)
    compare("`invoices` dev PDFs", ours, "invoice2data", templated)


def scans(shared: Path) -> None:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    from rapidocr import RapidOCR

    engine = RapidOCR(params={"Global.log_level": "error"})
    files = _files(shared, "receipts-sroie-scans", "dev", ".jpg")
    ours, bare = race(files[:1], files[1:7], Extractor("receipt").extract, engine)
    compare("6 receipt scans", ours, "rapidocr alone", bare)


def cold(shared: Path) -> None:
    commands = (["-m", "fieldwright", "extract", str(EXAMPLE)], ["-c", "import numpy, pydantic, pypdfium2"])
    ours, imports = zip(*([_run([sys.executable, *command]) for command in commands] for _ in range(7)), strict=True)
    work = f"Cold `extract`, {max(megabytes for _, megabytes in ours):.0f} MB"
    compare(
        work,
        median(run[0] for run in ours),
        "importing numpy, pydantic and pypdfium2",
        median(run[0] for run in imports),
    )


def _run(command: list[str]) -> tuple[float, float]:
    """The seconds and the peak megabytes of a whole process."""
    started = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"{' '.join(command)} failed.")
    return time.perf_counter() - started, usage.ru_maxrss / 1000


def workers(shared: Path) -> None:
    files = _files(shared, "invoices", "dev", ".pdf")
    one, two = (batch.run_batch(files, _BATCH, count).seconds / _BATCH for count in (1, 2))
    compare(f"`batch` of {_BATCH} `invoices` dev PDFs, 2 workers", two, "1 worker", one)


def memory(shared: Path) -> None:
    from reportlab.pdfgen.canvas import Canvas

    with tempfile.TemporaryDirectory() as folder:
        pdfs = [Path(folder, f"{number}.pdf") for number in range(1_000)]
        for number, pdf in enumerate(pdfs):
            page = Canvas(str(pdf))
            page.drawString(70, 700, f"Invoice {7000 + number} from Alder Ltd, total {number}.50 EUR")
            page.save()
        small, large = (batch.run_batch(pdfs, documents, 2) for documents in (1_000, 10_000))
    ours, before = (run.parent_megabytes + 2 * run.worker_megabytes for run in (large, small))
    print_row(
        "Memory of a `batch` of 10,000 one-line PDFs",
        f"{ours:.0f} MB",
        "1,000 of them",
        f"{before:.0f} MB",
        f"{ours / before:.2f}",
    )


def main() -> None:
    # A child's peak memory starts from its parent's, so the cold start goes first, while this process is small.
    parts = {part.__name__: part for part in (cold, pdfs, scans, workers, memory)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path)
    parser.add_argument("parts", nargs="*", metavar="PART", help="all by default")
    arguments = parser.parse_args()
    print_header("Work", "Fieldwright", "Baseline", "Its figure", "Ratio")
    for name in arguments.parts or parts:
        parts[name](arguments.shared)


if __name__ == "__main__":
    main()
