"""Labelled documents to fit on, and the roles of their lines as far as the labels show them."""

from __future__ import annotations

import json
import re
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from fieldwright.documents import Document, read_file, read_text
from fieldwright.errors import DocumentError
from fieldwright.evaluation.cases import read_cases
from fieldwright.schemas import load_schema
from fieldwright.structure.tables.wording import heading_words, words_of
from training.corpus.kinds import library
from training.generator import generate_cases
from training.tables.contents import blocks
from training.tables.drawing import Example, Truth

_OTHERS = ("outside", "header", "group", "total", "note")


def is_held_out(group: str) -> bool:
    return zlib.crc32(group.encode()) % 6 == 0


def drawn_examples(draw: Callable[[str, Any], Example], count: int, *, held_out: bool) -> Iterator[Example]:
    tables = blocks([kind for kind in library().kinds.values() if is_held_out(kind.name) == held_out])
    return (draw(f"{draw.__name__}-{held_out}-{number}", tables) for number in range(count))


def generated_examples(family: str, count: int, seed: int) -> Iterator[Example]:
    for case in generate_cases(family, count, seed):
        if _has_list(case["expected"]) or "line_items" in case["expected"]:
            yield _aligned(Example(case["id"], read_text(case["input"]), case["schema"], case["expected"]))


def labelled_examples(path: Path) -> Iterator[Example]:
    """The cases of a file that have a list. Those of the corpus come with their true structure."""
    extras = {each["id"]: each for each in map(json.loads, path.read_text(encoding="utf-8").splitlines())}
    documents: dict[Any, Document] = {}
    for case in read_cases(path):
        if _has_list(case.expected):
            try:
                read = read_text if isinstance(case.source, str) else lambda file: read_file(file.read_bytes())
                documents[case.source] = documents.get(case.source) or read(case.source)
            except DocumentError as error:
                print(f"{case.id} is left out: {error}")
                continue
            example = Example(
                f"{case.group or path.parent.name}/{case.id}", documents[case.source], case.schema, case.expected
            )
            structure = extras[case.id].get("structure")
            yield (
                _boxed(example, json.loads((path.parent / structure).read_bytes())) if structure else _aligned(example)
            )


def _has_list(expected: dict[str, Any]) -> bool:
    return any(isinstance(value, list) and value and isinstance(value[0], dict) for value in expected.values())


def _boxed(example: Example, structure: dict[str, Any]) -> Example:
    rows = [(row, table["layout"]) for table in structure["tables"] for row in table["rows"]]
    boxes = [
        (box, Truth(_roles(row["role"], layout), None if row["role"] == "header" or layout == "records" else number))
        for number, (row, layout) in enumerate(rows)
        for cell in row["cells"]
        for box in cell["boxes"] or ()
    ]
    for number, line in enumerate(example.document.lines if boxes and example.name.endswith(".0") else ()):
        level = [
            (box, truth)
            for box, truth in boxes
            if box[0] + 1 == line.page and box[2] < line.bottom and line.top < box[4]
        ]
        for word in (word for cell in line.cells for word in cell.words):
            x, y = (word.left + word.right) / 2, (word.top + word.bottom) / 2
            inside = (truth for box, truth in level if box[1] <= x <= box[3] and box[2] <= y <= box[4])
            example.truths[word.start] = next(inside, Truth(("outside", "total"), -1 - number))
    return example


def _roles(role: str, layout: str) -> tuple[str, ...]:
    return ("data", *_OTHERS) if layout == "records" else ("outside", "note") if role == "note" else (role,)


def _letters(text: str) -> str:
    return re.sub(r"\W", "", text.casefold())


def _digits(text: str) -> str:
    return re.sub(r"\D", "", text).strip("0")


def _aligned(example: Example) -> Example:
    """Find the lines of each of a bill's items by its description and its amounts."""
    lines, text = example.document.lines, example.document.text
    letters = [_letters(text[line.start : line.end]) for line in lines]
    numbers = [
        {_digits(n) for n in re.findall(r"\d(?:[\d.,']| (?=\d{3}\b))*|\d+", text[line.start : line.end])}
        for line in lines
    ]
    numbers = [
        found | set(map(_digits, text[line.start : line.end].split()))
        for found, line in zip(numbers, lines, strict=True)
    ]
    items = example.expected.get("line_items") if load_schema(example.schema).name in ("invoice", "receipt") else None
    owners: dict[int, int] = {}
    for number, item in enumerate(items or ()):
        amounts = [_digits(f"{item[key]:.2f}") for key in ("total", "unit_price") if item.get(key) is not None]
        floor = max(owners, default=-1) + 1
        for start in range(floor, len(lines)):
            own = _spelling(_letters(item.get("description") or ""), letters, start)
            near = [at for at in (*own, own[-1] + 1, own[-1] + 2, start - 1) if floor <= at < len(lines)] if own else []
            found = [next((at for at in near if amount in numbers[at]), None) for amount in amounts]
            if found and found[0] is not None:
                own += [at for at in found if at is not None]
                owners |= dict.fromkeys(range(min(own), max(own) + 1), number)
                break
        else:
            return example
    for at, line in enumerate(lines if owners else ()):
        roles = (
            ("outside", "header", "group")
            if at < min(owners)
            else ("outside", "total", "note")
            if at > max(owners)
            else _OTHERS
        )
        words = words_of(text[line.start : line.end])
        if 0 < min(owners) - at < 5 and len(line.cells) > 2 and sum(word in heading_words() for word in words) > 2:
            roles = ("header",)
        truth = Truth(("data",), owners[at]) if at in owners else Truth(roles, -1 - at)
        example.truths |= {word.start: truth for cell in line.cells for word in cell.words}
    return example


def _spelling(wanted: str, letters: list[str], start: int) -> list[int]:
    """The lines from `start` that hold the text."""
    own = []
    for at in range(start, min(start + 6, len(letters))):
        size = next(size for size in range(len(wanted), -1, -1) if wanted[:size] in letters[at])
        if size >= min(4, len(wanted)) > 0:
            own.append(at)
            wanted = wanted[size:]
        if not wanted or not own:
            break
    return [] if wanted else own
