"""Labelled documents of many kinds in many designs, each with its true structure and several schemas.

`cases.jsonl` holds the cases, grouped by kind, and `builtin.jsonl` the bills again under the built-in schemas. Each
case names a `structure` file, in which every printed text has `text` and, for PDFs, `boxes`: a `[page, left, top,
right, bottom]` in points for each of its lines.

| Key | Holds |
|---|---|
| `pairs` | `section`, `caption`, `value` (null if the field is empty) and `layout` |
| `choices` | `section`, `caption`, `multiple`, and `options` with `label`, `mark` and `ticked` |
| `tables` | `title`, `layout`, `style`, `columns` with a header `path`, and `rows` with a `role` and `cells` |
| `bindings` | For each case and field, where its value is printed, or null |

A table that runs over pages is one table. In a `transposed` one, `columns` count printed rows and `row` printed
columns. A binding has `pair`, `pairs`, `choice` (and `option`), `text`, or `tables` with `columns`, with `row` too for
a single cell, or with `group` for a value in a group's title.
"""

from __future__ import annotations

import json
from collections.abc import Iterable
from pathlib import Path
from random import Random
from typing import Any

from training.corpus import office
from training.corpus.builtin import builtin_labels
from training.corpus.kinds import Kind
from training.corpus.page import compose
from training.corpus.printing import open_tab, print_all, web_page
from training.corpus.scans import scan
from training.corpus.schemas import Asker
from training.corpus.sheet import Sheet, Text
from training.corpus.tables import Cell, describe

_JOB = 24
_WRITERS = {
    "docx": office.write_docx,
    "xlsx": office.write_xlsx,
    "txt": office.write_text,
    "html": lambda sheet, path: path.write_text(web_page(sheet), encoding="utf-8"),
}


def render(folder: Path, kinds: Iterable[Kind], per_kind: int, seed: int, schemas: int = 3, scans: float = 0) -> int:
    """Write the documents that `folder` lacks, and return how many cases it holds. `scans` is a share of the PDFs."""
    files = folder / "files"
    files.mkdir(parents=True, exist_ok=True)
    wanted = {files / f"{kind.name}-{seed}-{n}.json": (kind, n) for kind in kinds for n in range(per_kind)}
    missing = [place for path, place in wanted.items() if not path.exists()]
    with open_tab() as tab:
        for start in range(0, len(missing), _JOB):
            sheets = [compose(kind, number, seed) for kind, number in missing[start : start + _JOB]]
            if printed := [sheet for sheet in sheets if sheet.format == "pdf"]:
                print_all(tab, printed, files)
            for sheet in sheets:
                _finish(sheet, files / f"{sheet.name}.{sheet.format}", schemas, scans)
    lines: dict[str, list[str]] = {"builtin": [], "cases": []}
    for path in wanted:
        truth = json.loads(path.read_bytes())
        for name in lines:
            lines[name] += [json.dumps(case, ensure_ascii=False) + "\n" for case in truth[name]]
    for name in lines:
        (folder / f"{name}.jsonl").write_text("".join(lines[name]), encoding="utf-8")
    return len(lines["cases"])


def _finish(sheet: Sheet, path: Path, schemas: int, scans: float) -> None:
    if sheet.format != "pdf":
        _WRITERS[sheet.format](sheet, path)
    elif sheet.writer.chance(scans):
        scan(sheet, path)
    # The structure marks a document as done, so it appears whole or not at all.
    draft = path.with_suffix(".part")
    draft.write_text(json.dumps(structure(sheet, path.name, schemas), ensure_ascii=False, default=_plain), "utf-8")
    draft.replace(path.with_suffix(".json"))


def structure(sheet: Sheet, file: str, schemas: int) -> dict[str, Any]:
    cases, bindings = [], {}
    paths = {"file": f"files/{file}", "structure": f"files/{sheet.name}.json", "group": sheet.kind.name}
    builtin = [
        {"id": sheet.name, **paths, "schema": name, "expected": builtin_labels(sheet, name)}
        for name in ("invoice", "receipt")
        if name in sheet.kind.options
    ]
    for number in range(schemas):
        name = f"{sheet.name}.{number}"
        schema, expected, bound = Asker(sheet, Random(name)).case()
        if expected:
            cases.append({"id": name, **paths, "schema": schema, "expected": expected})
            bindings[name] = bound
    origin = {"kind": sheet.kind.name, "language": sheet.writer.language, "locale": sheet.writer.country.locale}
    parts = {key: getattr(sheet, key) for key in ("format", "pages", "title", "pairs", "choices", "tables")}
    return origin | parts | {"bindings": bindings, "cases": cases, "builtin": builtin}


def _plain(part: Any) -> dict[str, Any]:
    if isinstance(part, Text):
        return {"text": part.text, "boxes": part.boxes}
    return describe(part) if isinstance(part, Cell) else vars(part)
