"""Find a document inside a prompt: one to convert, or an example of the shape."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any

from fieldwright.errors import FormatError, UsageError
from fieldwright.formats import FORMATS, Format, loads
from fieldwright.formats.columns import nest
from fieldwright.formats.losses import Losses
from fieldwright.generation.blocks import blocks
from fieldwright.generation.prompts import read_outline

_NAME = "|".join(FORMATS)
_CONVERTS = re.compile(
    r"\b(convert|conversion|transform|translate|rewrite|re-?format|turn|change|express|render|equivalent|"
    r"rename|remove|update|(?:sort(?:ed)?|set \S+ to|add|drop)\b)|"
    rf"\b(?:this|following|below|above|{_NAME})\b[^.\n]{{0,30}}\b(?:to|into|as) (?:{_NAME})\b|"
    rf"\b(?:{_NAME}) version of|\b(?:make|put|want|need) (?:it|this|that) (?:in |as |an? )?(?:{_NAME})\b",
    re.IGNORECASE,
)
_SAYS_CONVERT = re.compile(r"\bconvert\b", re.IGNORECASE)
_SAYS_NOTHING_ELSE = re.compile(rf"\W*(?:(?:(?:to|into|as|in) )?(?:{_NAME})\W*)?(?:please\W*)?", re.IGNORECASE)
_SHOWS_SHAPE = re.compile(
    r"\b(like|example|template|shaped?|structure|layout|form|format|schema)\b[^.\n]{0,30}\W*$", re.IGNORECASE
)
_SENTENCE = r"[A-Z][^\s:=,;]* (?:[^:=,;\n]){0,300}[.!?]"
_INTRODUCTION = re.compile(
    rf"(?:\s*(?:{_SENTENCE}|[^\n:=]{{0,200}}\b(?i:here|below|follow\w*|this|these)\b[^\n:=]{{0,200}}:)[ \t]*\r?\n)*"
)
_CLOSING_WORDS = re.compile(rf"\n[ \t\r]*\n(?:{_SENTENCE}|Thank(?:s| you)\b[^\n:=]{{0,80}})$")
_TOML_TABLE = r"\[\[?[^\W\d][\w.-]{0,200}\]\]?[ \t]*\r?\n"
_DATA_AFTER_COLON = re.compile(rf":[ \t]+(?=[\w\"-]{{1,200}}(?::\s|[,;]\S| ?=)|- |{_TOML_TABLE})")
_LONG_STRING = re.compile(r": *[|>][+-]?\r?\n|= *(?:\"{3}|'{3})")
_OPENING = re.compile(r"(?<![^\s`:])[{\[<]")
_CLOSING = {"{": "}", "[": "]", "<": ">"}
_MOST_BLOCKS = 6


@dataclass(frozen=True, slots=True)
class Embedded:
    """A document's data, and the prompt without it."""

    data: Any
    losses: Losses
    instruction: str
    to_convert: bool

    @property
    def is_schema(self) -> bool:
        data = self.data
        return isinstance(data, dict) and data.get("type") == "object" and isinstance(data.get("properties"), dict)


@dataclass(frozen=True, slots=True)
class _Stretch:
    """A part of the prompt that may be a document."""

    code: str
    before: str
    after: str = ""
    label: str | None = None
    """None unless the stretch is marked as code."""

    @property
    def instruction(self) -> str:
        return f"{self.before}\n\n{self.after}"


def find_embedded(prompt: str, target: Format) -> Embedded | None:
    """The document that the prompt holds, if any. A broken one that it asks to convert is an error."""
    found: list[Embedded] = []
    failures: list[FormatError] = []
    for stretch in _stretches(prompt):
        try:
            if embedded := _read(stretch, target):
                found.append(embedded)
        except FormatError as error:
            failures.append(error)
        if found and stretch.label is None:
            break
    if not found and failures:
        raise FormatError(f"The document in the prompt cannot be converted. {failures[0]}")
    if len(found) > 1 and found[0].to_convert:
        raise UsageError("The prompt holds several documents. Convert one at a time.", "not_understood")
    return found[0] if found else None


def _read(stretch: _Stretch, target: Format) -> Embedded | None:
    instruction = stretch.instruction
    named = [name for name in FORMATS if name != target and re.search(rf"(?i)\b{name}\b(?!-)", instruction)]
    is_example = bool(_SHOWS_SHAPE.search(stretch.before[-200:]))
    converts = bool(_CONVERTS.search(instruction))
    is_alone = bool(_SAYS_NOTHING_ELSE.fullmatch(instruction.strip()[:80]))
    if not (converts or is_example or is_alone):
        return None
    insists = bool(_SAYS_CONVERT.search(instruction))
    stated = [name for name in FORMATS if name == stretch.label] or named
    if not stated and insists and not is_example and stretch.code.lstrip().startswith("{"):
        stated = ["json"]
    failure = None
    for source in dict.fromkeys([*stated, "json", "xml", "toml", *_loose_formats(stretch, target, is_example)]):
        to_convert = converts and (bool(named) or not is_example or (insists and source != target))
        to_convert |= is_alone and source != target
        is_expected = to_convert and source in stated
        losses = Losses()
        try:
            data = _structured(loads(stretch.code.strip("\r\n"), source, losses), source, target, is_expected)
        except FormatError as error:
            failure = failure or (error if is_expected else None)
            continue
        if data or (data is not None and is_expected and source == "json"):
            return Embedded(data, losses, instruction, to_convert)
    if failure:
        raise failure
    return None


def _loose_formats(stretch: _Stretch, target: Format, is_example: bool) -> list[Format]:
    """Much prose is valid YAML or CSV by accident, so these need more than that it parses."""
    if is_example:
        return [target] if stretch.label is not None else []
    if stretch.label is None:
        lines = stretch.code.strip().splitlines()
        is_data = len(lines) > 1 and ", " not in lines[0] and _SAYS_CONVERT.search(stretch.instruction)
        if not is_data or any(
            node.rules.get("type") for _, node in read_outline(stretch.code[:2000], target).shape.leaves()
        ):
            return []
    names_keys = not _SAYS_CONVERT.search(stretch.before) and read_outline(stretch.before[-2000:], target).shape.members
    return [] if names_keys else ["yaml", "csv"]


def _stretches(prompt: str) -> Iterator[_Stretch]:
    marked = list(islice(blocks(prompt), _MOST_BLOCKS))
    opening = _OPENING.search(prompt)
    bracketed = opening and _bracketed(prompt, opening.start())
    if not marked or _LONG_STRING.search(prompt, 0, marked[0].start):
        # Only the earliest starts are tried, since a later one would convert the tail of a broken document as if whole.
        lines = _lines(prompt)
        if lines and (not bracketed or len(lines.before) <= len(bracketed.before)):
            yield lines
        if bracketed and not (lines and prompt[len(lines.before) : len(bracketed.before)].strip(" \t\r\n`")):
            yield bracketed
        return
    # What looks like a block may be a string or a `<code>` element of the document.
    if bracketed and len(bracketed.before) < marked[0].start and marked[-1].end < len(prompt) - len(bracketed.after):
        yield bracketed
    for block in marked:
        yield _Stretch(block.code, prompt[: block.start], prompt[block.end :], block.label)


def _bracketed(prompt: str, start: int) -> _Stretch | None:
    if re.compile(_TOML_TABLE + r"|\[[^\W\d][\w.-]*\]").match(prompt, start):
        return None
    end = prompt.rfind(_CLOSING[prompt[start]], start) + 1 or len(prompt)
    return _Stretch(prompt[start:end], prompt[:start], prompt[end:])


def _lines(prompt: str) -> _Stretch | None:
    """The lines after the one that asks for a conversion, or before it if that is the last."""
    prompt = prompt.rstrip()
    asks = _SAYS_CONVERT.search(prompt) or _CONVERTS.search(prompt)
    # Such a word further down is more likely a part of the document, unless only sentences come before it.
    first = prompt.rfind("\n", 0, asks.start()) + 1 if asks else 0
    if first and not re.search(r"[\n:={\[<]|,\S", prompt[first:]):
        start = _after_introduction(prompt, 0)
        if not _CONVERTS.search(prompt[:start]) and start < first:
            return _Stretch(prompt[start:first], prompt[:start], prompt[first:])
    if not all(line.rstrip()[-1:] in ".!?,:" for line in prompt[:first].splitlines()):
        first = 0
    line_end = prompt.find("\n", first) + 1 or len(prompt)
    inline = _DATA_AFTER_COLON.search(prompt, first, line_end)
    if inline and not _OPENING.search(prompt, first, inline.start()):
        start = inline.end()
    else:
        start = _after_introduction(prompt, line_end)
    end = closing.start() if (closing := _CLOSING_WORDS.search(prompt, max(start, len(prompt) - 400))) else len(prompt)
    return _Stretch(prompt[start:end], prompt[:start], prompt[end:]) if start < end else None


def _after_introduction(prompt: str, start: int) -> int:
    """Where the text goes on after lines such as "Here it is:"."""
    introduction = _INTRODUCTION.match(prompt, start)
    return introduction.end() if introduction else start


def _structured(data: Any, source: str, target: Format, is_expected: bool) -> Any:
    """The data if it is more than a lone value. A table of one row is one record."""
    if source != "csv":
        return data if isinstance(data, dict | list) else None
    if not data or (len(data[0]) < 2 and not is_expected):
        return None
    records = data if target == "csv" else nest(data)
    return records[0] if len(records) == 1 else records
