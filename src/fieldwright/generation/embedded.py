"""Find a document inside a prompt: one to convert, or an example of the shape."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any

from fieldwright.errors import FormatError
from fieldwright.formats import FORMATS, Format, loads
from fieldwright.formats.columns import nest
from fieldwright.formats.losses import Losses
from fieldwright.generation.blocks import blocks
from fieldwright.generation.prompts import read_outline

_NAME = "|".join(FORMATS)
_CONVERTS = re.compile(
    r"\b(convert|conversion|transform|translate|rewrite|re-?format|turn|change|express|render|equivalent)|"
    rf"\b(?:this|following|below|above|{_NAME})\b[^.\n]{{0,30}}\b(?:to|into|as) (?:{_NAME})\b",
    re.IGNORECASE,
)
_SHOWS_SHAPE = re.compile(r"\b(like|example|template|shaped?|structure|layout|form)\b[^.\n]{0,30}\W*$", re.IGNORECASE)
_END_OF_INSTRUCTION = re.compile(r"\n(?![^\n]{0,200} [^\n]{0,200}:[ \t]*\r?\n)")
_OPENING = re.compile(r"(?<!\S)[{\[<]")
_CLOSING = {"{": "}", "[": "]", "<": ">"}
_MOST_BLOCKS = 6


@dataclass(frozen=True, slots=True)
class Embedded:
    """A document's data, and the prompt without it."""

    data: Any
    losses: Losses
    instruction: str
    to_convert: bool


@dataclass(frozen=True, slots=True)
class _Stretch:
    """A part of the prompt that may be a document."""

    code: str
    before: str
    after: str = ""
    label: str | None = None
    """None unless the stretch is marked as code."""


def find_embedded(prompt: str, target: Format) -> Embedded | None:
    """The document that the prompt holds, if any. A broken one that it asks to convert is an error."""
    failure = None
    for stretch in _stretches(prompt):
        instruction = f"{stretch.before}\n\n{stretch.after}"
        named = [name for name in FORMATS if name != target and re.search(rf"(?i)\b{name}\b(?!-)", instruction)]
        is_example = bool(_SHOWS_SHAPE.search(stretch.before[-200:]))
        to_convert = bool(_CONVERTS.search(instruction)) and (bool(named) or not is_example)
        if not (to_convert or is_example):
            continue
        stated = [name for name in FORMATS if name == stretch.label] or named
        for source in dict.fromkeys([*stated, "json", "xml", "toml", *_loose_formats(stretch, target, is_example)]):
            losses = Losses()
            try:
                if data := _structured(loads(stretch.code.strip("\r\n"), source, losses), source, target):
                    if to_convert and source == target:
                        losses.add("not_edited", "The document has this format already, and its values were not edited")
                    return Embedded(data, losses, instruction, to_convert)
            except FormatError as error:
                failure = failure or (error if to_convert and source in stated else None)
    if failure:
        raise FormatError(f"The document in the prompt cannot be converted. {failure}")
    return None


def _loose_formats(stretch: _Stretch, target: Format, is_example: bool) -> list[Format]:
    """Much prose is valid YAML or CSV by accident, so these need more than that it parses."""
    if is_example:
        return [target] if stretch.label is not None else []
    describes_no_shape = stretch.label is not None and read_outline(stretch.before[-2000:], target).shape.is_leaf
    return ["yaml", "csv"] if describes_no_shape else []


def _stretches(prompt: str) -> Iterator[_Stretch]:
    marked = list(islice(blocks(prompt), _MOST_BLOCKS))
    for block in marked:
        yield _Stretch(block.code, prompt[: block.start], prompt[block.end :], block.label)
    if marked:
        return
    # Only the earliest starts are tried, since a later one would convert the tail of a broken document as if whole.
    opening = _OPENING.search(prompt)
    start = _END_OF_INSTRUCTION.search(prompt)
    if start and (not opening or start.end() <= opening.start()):
        yield _Stretch(prompt[start.end() :], prompt[: start.start()])
    if opening and (not start or not prompt[start.end() : opening.start()].strip()):
        end = prompt.rfind(_CLOSING[opening[0]]) + 1 or len(prompt)
        yield _Stretch(prompt[opening.start() : end], prompt[: opening.start()], prompt[end:])


def _structured(data: Any, source: str, target: Format) -> Any:
    """The data if it is more than a lone value. A table of one row is one record."""
    if source != "csv":
        return data if isinstance(data, dict | list) else None
    if not data or len(data[0]) < 2:
        return None
    records = data if target == "csv" else nest(data)
    return records[0] if len(records) == 1 else records
