"""The public train splits, rebuilt from their repositories. docs/training.md describes the files here."""

import json
from dataclasses import asdict
from pathlib import Path

from fieldwright.disk import write_file
from training.sources import invoices, postings, receipts, requests, wikipedia
from training.sources.reading import READING
from training.sources.repositories import Clones, SourceError
from training.sources.selection import Entry, read_selection

CONVERTERS = {
    "invoices": invoices.invoice,
    "invoice-scans": invoices.invoice,
    "receipts-sroie": receipts.sroie,
    "receipts-world": receipts.scanned,
    "receipts-cord": receipts.cord,
    "zero-shot-bfcl": requests.bfcl,
    "zero-shot-sgd": requests.sgd,
    "zero-shot-crossner": wikipedia.crossner,
    "zero-shot-redocred": wikipedia.redocred,
    "jobs": postings.job,
    "tickets": postings.ticket,
}


def convert(name: str, clones: Clones, folder: Path, entries: list[Entry] | None = None) -> None:
    """Write a set's train.jsonl, and the files that it names, into the folder."""
    if name in READING:
        write_file(folder / "train.jsonl", "".join(f"{json.dumps(asdict(each))}\n" for each in READING[name](clones)))
        return
    lines, files = [], {}
    for entry in entries or read_selection(name):
        try:
            case = CONVERTERS[name](clones, entry)
        except (LookupError, ValueError) as error:
            raise SourceError(
                f"{entry.id} of {name} cannot be converted ({error!r}). Check it against the commit in the manifest."
            ) from error
        labels = {field: label for field, label in case.expected.items() if field not in entry.unlabelled}
        line = {"id": entry.id, **case.source, "schema": case.schema, "expected": labels | entry.model_labels}
        lines.append(json.dumps(line | {"group": entry.group or case.group}, ensure_ascii=False) + "\n")
        files |= case.files
    for path, content in (files | {"train.jsonl": "".join(lines)}).items():
        write_file(folder / path, content)
