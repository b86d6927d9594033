"""How time and memory grow with the pages of a text PDF: `python -m benchmarks.pages`."""

import resource
import time
from concurrent.futures import ProcessPoolExecutor
from io import BytesIO
from multiprocessing import get_context
from typing import NamedTuple

from reportlab.pdfgen.canvas import Canvas

from fieldwright import Extractor
from fieldwright.documents import read_file

ROWS_PER_PAGE = 40


class Run(NamedTuple):
    """Times are CPU seconds, which other work on the machine disturbs least."""

    reading: float
    extraction: float
    megabytes: float


def long_invoice(pages: int) -> bytes:
    output = BytesIO()
    canvas = Canvas(output)
    total = 0.0
    for page in range(pages):
        rows = [
            ["Larkspur Joinery Ltd", "", "Invoice number", "INV-2025-0417"],
            ["Description", "Quantity", "Unit price", "Amount"],
        ]
        for number in range(page * ROWS_PER_PAGE, (page + 1) * ROWS_PER_PAGE):
            quantity, price = number % 9 + 1, 5 + number * 37 % 9000 / 100
            total += quantity * price
            rows.append([f"Oak shelf, pattern {number}", str(quantity), f"{price:.2f}", f"{quantity * price:.2f}"])
        if page == pages - 1:
            rows.append(["", "", "Total", f"£{total:,.2f}"])
        canvas.setFont("Helvetica", 10)
        for index, row in enumerate(rows):
            for left, text in zip([50, 300, 380, 480], row, strict=True):
                canvas.drawString(left, 790 - 17 * index, text)
        canvas.showPage()
    canvas.save()
    return output.getvalue()


def measure(pages: int) -> Run:
    data, extractor = long_invoice(pages), Extractor("invoice")
    extractor.extract(long_invoice(1))
    start = time.process_time()
    read_file(data)
    read = time.process_time()
    extractor.extract(data)
    return Run(read - start, time.process_time() - read, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024)


def main() -> None:
    runs = []
    for pages in (50, 500):
        # A process of its own, so that the peak memory is this size's alone.
        with ProcessPoolExecutor(1, get_context("spawn")) as pool:
            runs.append(run := pool.submit(measure, pages).result())
        print(f"{pages} pages: reading {run.reading:.2f} s, extraction {run.extraction:.2f} s, {run.megabytes:.0f} MB")
    short, long = runs
    print(
        f"Ratio: reading {long.reading / short.reading:.1f}, whole extraction {long.extraction / short.extraction:.1f}"
    )


if __name__ == "__main__":
    main()
