"""Receipts: SROIE's transcriptions, CORD's OCR output, and scans."""

import json
import re
from collections import defaultdict
from contextlib import suppress
from datetime import datetime
from itertools import product
from typing import Any

from training.sources.repositories import Clones
from training.sources.selection import Converted, Entry, file_case
from training.sources.text import Box, laid_out, squeezed

SROIE, CORD = "zzzDavid/ICDAR-2019-SROIE", "chongzhangFDU/Token-Path-Prediction-Datasets"
_DATE_FORMATS = [
    *(f"{order} {year}" for order, year in product(("%d %m", "%d %b", "%m %d", "%b %d"), ("%y", "%Y"))),
    *("%Y %m %d", "%d%m%Y", "%Y%m%d"),
]


def scanned(clones: Clones, entry: Entry) -> Converted:
    return file_case(entry, clones.read(entry.repository, entry.path), "receipt", {})


def sroie(clones: Clones, entry: Entry) -> Converted:
    boxes = []
    for line in filter(None, clones.read(SROIE, entry.path).decode().splitlines()):
        *corners, text = line.split(",", 8)
        across, down = (list(map(int, corners[axis::2])) for axis in (0, 1))
        boxes.append(Box(min(across), min(down), max(across), max(down), text.strip()))
    text = laid_out(boxes)
    keys = json.loads(clones.read(SROIE, entry.path.replace("box", "key").replace(".csv", ".json")))
    readers = {
        "company": ("merchant_name", str),
        "address": ("merchant_address", str),
        "date": ("date", _date),
        "total": ("total_amount", lambda total: float(re.sub(r"[^\d.-]", "", total))),
    }
    stated = {key: label for key, label in keys.items() if label and squeezed(label) in squeezed(text)}
    expected = {field: read(stated[key]) for key, (field, read) in readers.items() if key in stated}
    return Converted({"input": text}, "receipt", expected)


def _date(printed: str) -> str | None:
    for form in _DATE_FORMATS:
        with suppress(ValueError):
            return datetime.strptime(re.sub(r"\W+", " ", printed).strip(), form).date().isoformat()
    return None


def cord(clones: Clones, entry: Entry) -> Converted:
    name = entry.id.removeprefix("cord-")
    receipt = json.loads(clones.read(CORD, f"CORD-r/jsons/{name}.json"))
    letters = {letter["id"]: letter["text"] for segment in receipt["document"] for letter in segment["words"]}
    entities = defaultdict(list)
    for entity in receipt["label_entities"]:
        entities[entity["label"]].append("".join(letters[at] for at in entity["word_idx"]).strip())
    expected: dict[str, Any] = {
        field: _rupiah(entities[label][0])
        for field, label in (("total_amount", "total.total_price"), ("tax_amount", "sub_total.tax_price"))
        if len(entities[label]) == 1
    }
    names, prices = entities["menu.nm"], entities["menu.price"]
    if names and len(names) == len(prices) and not any(each.startswith(("menu.sub", "menu.disc")) for each in entities):
        items = zip(names, map(_rupiah, prices), strict=True)
        expected["line_items"] = [{"description": name, "total": total} for name, total in items]
    text = laid_out([Box(*segment["box"], segment["text"]) for segment in receipt["document"] if segment["text"]])
    return Converted({"input": text}, "receipt", {key: label for key, label in expected.items() if label}, name)


def _rupiah(printed: str) -> int | None:
    """The last figure, after any caption and rate. Either mark groups thousands."""
    figure = re.search(r"(\d[\d.,]*?)(?:[.,]00)?\D*$", printed)
    return figure and int(re.sub(r"\D", "", figure[1]))
