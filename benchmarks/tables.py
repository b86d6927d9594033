"""Fieldwright beside Camelot and pdfplumber on the text PDFs of `tables`: `python -m benchmarks.tables DATA_FOLDER`.

The peers give grids and know no schema. So the labels choose for them, in each document, the best of their modes, the
tables and the column for each field, and drop the rows that match no label. Fieldwright gets the schema alone.
"""

import re
import sys
import time
import warnings
from collections import Counter
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median
from typing import Any

from benchmarks.scoring import print_header, print_row, split
from fieldwright import Extractor
from fieldwright.documents import read_file

Rows = list[list[Any]]


def camelot_grids(path: Path, flavor: str) -> list[Rows]:
    import camelot

    return [table.data for table in camelot.read_pdf(str(path), pages="all", flavor=flavor)]


def pdfplumber_grids(path: Path, strategy: str) -> list[Rows]:
    import pdfplumber

    settings = {"vertical_strategy": strategy, "horizontal_strategy": strategy}
    with pdfplumber.open(path) as pdf:
        return [table for page in pdf.pages for table in page.extract_tables(settings)]


PEERS: dict[str, list[Callable[[Path], list[Rows]]]] = {
    "Camelot": [partial(camelot_grids, flavor=flavor) for flavor in ("lattice", "stream")],
    "pdfplumber": [partial(pdfplumber_grids, strategy=strategy) for strategy in ("lines", "text")],
}


def plain(value: Any) -> Any:
    text = re.sub(r"[\s,$%]", "", str(value or ("" if value != 0 else 0))).casefold()
    if re.fullmatch(r"-?\d*\.?\d+|\(\d*\.?\d+\)", text):
        return float(text.replace("(", "-").rstrip(")"))
    return re.sub(r"\W", "", text) or None


def counts(rows: Rows, labels: Rows, *, drop_strays: bool) -> tuple[int, int]:
    """The cells that are right, and all that are given."""
    free, right, given = list(labels), 0, 0
    for row in rows:
        agreeing = [sum(a == b and a is not None for a, b in zip(row, label, strict=True)) for label in free]
        best = max(agreeing, default=0)
        if best > 1:
            del free[agreeing.index(best)]
            right += best
        given += sum(cell is not None for cell in row) * (best > 1 or not drop_strays)
    return right, given


def with_best_columns(grids: list[Rows], labels: Rows) -> Rows:
    picked: Rows = []
    for grid in ([list(map(plain, row)) for row in grid] for grid in grids if grid):
        columns = list(zip(*grid, strict=True))
        wanted = [Counter(value for value in values if value is not None) for values in zip(*labels, strict=True)]
        chosen = [
            max(columns, key=lambda column, values=values: (Counter(column) & values).total()) for values in wanted
        ]
        picked += map(list, zip(*chosen, strict=True))
    return picked


def main(shared: Path) -> None:
    warnings.simplefilter("ignore")
    totals: dict[str, Counter[str]] = {name: Counter() for name in ("Fieldwright", *PEERS)}
    one_page: dict[str, list[float]] = {name: [] for name in totals}
    for case in split(shared, "tables"):
        if case.source.suffix != ".pdf" or (document := read_file(case.source.read_bytes())).warnings:
            continue
        name, expected = next((name, rows) for name, rows in case.expected.items() if isinstance(rows, list))
        labels = [list(map(plain, row.values())) for row in expected]
        extractor = Extractor(case.schema, reader=False)
        extractor.extract("Warm up  1\nthe weights  2")
        for tool, total in totals.items():
            outcomes = []
            for mode in PEERS.get(tool, [None]):
                start = time.process_time()
                found = mode(case.source) if mode else extractor.extract(case.source).data[name]
                seconds = time.process_time() - start
                rows = (
                    with_best_columns(found, labels)
                    if mode
                    else [[plain(row[key]) for key in expected[0]] for row in found]
                )
                outcomes.append((*counts(rows, labels, drop_strays=mode is not None), seconds))
            right, given, seconds = max(outcomes)
            labelled = sum(cell is not None for row in labels for cell in row)
            total.update(right=right, cells=given + labelled, seconds=seconds, documents=1)
            one_page[tool] += [seconds] * (document.page_count == 1)
    print_header("Tool", "Documents", "Cell F1", "CPU seconds a document", "One page, median", "One page, most")
    for tool, total in totals.items():
        f1, seconds = 2 * total["right"] / total["cells"], total["seconds"] / total["documents"]
        print_row(tool, total["documents"], f1, seconds, median(one_page[tool]), max(one_page[tool]))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
