"""Find a document inside a prompt: one to convert, or an example of the shape."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from fieldwright.errors import FormatError
from fieldwright.formats import FORMATS, Format, loads
from fieldwright.formats.columns import nest
from fieldwright.formats.losses import Losses
from fieldwright.generation.blocks import blocks

_NAME = "|".join(FORMATS)
_CONVERTS = re.compile(
    r"\b(convert|conversion|transform|translate|rewrite|re-?format|turn|change|express|render|equivalent)|"
    rf"\b(?:this|following|below|above|{_NAME})\b[^.\n]{{0,30}}\b(?:to|into|as) (?:{_NAME})\b",
    re.IGNORECASE,
)
_SHOWS_SHAPE = re.compile(r"\b(like|example|template|shaped?|structure|layout|form)\b[^.\n]{0,30}\W*$", re.IGNORECASE)
_UNMARKED_START = re.compile(r":[ \t]*\n|\n[ \t]*\n|: |\n|[{\[<]")
_MOST_STARTS = 6


@dataclass(frozen=True, slots=True)
class Embedded:
    """A document's data, and the prompt without it."""

    data: Any
    losses: Losses
    instruction: str
    to_convert: bool


def find_embedded(prompt: str, target: Format) -> Embedded | None:
    """The document that the prompt holds, if any. A broken one that it asks to convert is an error."""
    failure = None
    for code, label, before, after in _candidates(prompt):
        instruction = f"{before}\n\n{after}"
        named = [name for name in FORMATS if name == label or re.search(rf"\b{name}\b", instruction, re.IGNORECASE)]
        sources = [name for name in named if name != target]
        to_convert = bool(_CONVERTS.search(instruction)) and bool(sources or not _SHOWS_SHAPE.search(before[-200:]))
        # Much prose is valid YAML or CSV by accident, so these count only where the prompt names them.
        likely = [name for name in named if name == label] or sources
        for source in dict.fromkeys([*likely, "json", "xml", "toml", *([] if to_convert else named)]):
            losses = Losses()
            try:
                data = _structured(loads(code.strip() if source == "xml" else code, source, losses), source, target)
            except FormatError as error:
                failure = failure or (error if to_convert and source in likely else None)
                continue
            if data and (to_convert or _SHOWS_SHAPE.search(before[-200:])):
                return Embedded(data, losses, instruction, to_convert)
    if failure:
        raise FormatError(f"The document in the prompt cannot be converted. {failure}")
    return None


def _candidates(prompt: str) -> Iterator[tuple[str, str, str, str]]:
    """Each stretch that may be a document, with its label and the text before and after it."""
    marked = list(blocks(prompt))[:_MOST_STARTS]
    for block in marked:
        yield block.code, block.label, prompt[: block.start], prompt[block.end :]
    if not marked:
        for start, _ in zip(_UNMARKED_START.finditer(prompt), range(_MOST_STARTS), strict=False):
            at = start.start() if start[0] in "{[<" else start.end()
            yield prompt[at:], "", prompt[:at], ""
            # Starting any later would drop the head of a broken document, and convert the rest as if it were whole.
            if "\n" in start[0] and (
                prompt[at:].lstrip()[:1] in "{[<" or ":" in prompt[at:].lstrip().partition("\n")[0][:-1]
            ):
                return
            if start[0] in "{[<":
                return


def _structured(data: Any, source: str, target: Format) -> Any:
    """The data if it is more than a lone value. A table of one row is one record."""
    if source != "csv":
        return data if isinstance(data, dict | list) else None
    if not data or len(data[0]) < 2:
        return None
    records = data if target == "csv" else nest(data)
    return records[0] if len(records) == 1 else records
