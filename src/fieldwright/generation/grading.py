"""Whether a response parses and holds every required path."""

import json
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any, Literal, get_args

from fieldwright.errors import FormatError, UsageError
from fieldwright.formats import Format, format_named, loads
from fieldwright.formats.csv import first_row, read_table
from fieldwright.formats.data import as_text
from fieldwright.formats.paths import EVERY, Steps, parse_path
from fieldwright.generation.blocks import blocks

Rules = Literal["strict", "structeval"]
_COLUMN_PREFIX = "csv::"
_MOST_BLOCKS = 20
_LONGEST_NAME = 5
_SENTENCE = re.compile(r"[A-Z](?:[^,;\t]|[,;] )*[.!?:…]")
_SPEAKS = re.compile(r"(?i)[,.!]|\b(?:sorry|sure|here|I|apologies|unfortunately)\b|(?: \S+){5}")
_JSON_OPENING = re.compile(r"""\{\s*["'}]|\[\s*["{[]|(?:^|(?<=: ))\[(?=[\s\d\]tfn-])|\A\s*[{[]""", re.MULTILINE)
_REASONING = re.compile(r"\s*<think>.*?</think>(?=\s*\S)", re.DOTALL)


@dataclass(frozen=True, slots=True)
class Grade:
    """The verdict on one response."""

    score: float
    """1.0 if the response parses and no path is missing, else 0.0. StructEval's rules give partial credit."""
    valid: bool
    error: str | None
    missing: list[str]

    @property
    def passed(self) -> bool:
        return self.valid and not self.missing


def grade(response: str, format: str, require: Sequence[str] = (), *, rules: Rules = "strict") -> Grade:
    """Check that the response, or the code block in it, parses in the format and has every required path."""
    if rules not in get_args(Rules):
        raise UsageError(f"There are no rules {rules!r}. Use one of: {', '.join(get_args(Rules))}.")
    format, paths = format_named(format), [require] if isinstance(require, str) else require
    wanted = [(path, steps_of(path, format)) for path in paths]
    try:
        data = _parse(response, format, rules, has_paths=bool(wanted))
    except FormatError as error:
        return Grade(0.0, False, str(error), [])
    holds: Callable[[Any, Steps], bool] = _holds_in_xml if format == "xml" else _holds
    if rules == "strict":
        missing = [path for path, steps in wanted if not holds(data, steps)]
        return Grade(float(not missing), True, None, missing)
    missing = [
        path
        for path, steps in wanted
        if ("[*]" in path and format != "csv") or not _holds_for_structeval(data, steps, format)
    ]
    return Grade(round(1 - 0.8 * len(missing) / max(len(wanted), 1), 4), True, None, missing)


def steps_of(path: str, format: Format) -> Steps:
    """The steps of a required path. A column's name is one step, whatever it holds."""
    return (path.removeprefix(_COLUMN_PREFIX),) if format == "csv" else parse_path(path)


def _parse(response: str, format: Format, rules: Rules, *, has_paths: bool) -> Any:
    """The data of the document that the response offers; for CSV, its header as keys."""
    code = _code(response, format)
    if rules == "strict" and not has_paths and _is_prose(code, format):
        raise FormatError(f"Not a {format.upper()} document: {'it is only prose' if code.strip() else 'it is empty'}.")
    if format != "csv":
        return loads(code.lstrip() if format == "xml" else code, format)
    code = code.removeprefix("\ufeff")
    if rules == "structeval":
        return dict.fromkeys(first_row(code, ","))
    rows = loads(code, format)
    return dict.fromkeys(name.strip() for name in (rows[0] if rows else read_table(code)[0]))


def _is_prose(code: str, format: Format) -> bool:
    """Whether the text parses only because nearly any sentence is valid YAML or CSV, and nothing is valid TOML."""
    lines = code.strip().splitlines()
    if not lines or format not in ("yaml", "csv") or (data := _parsed(code, format)) is None:
        return not lines
    if format == "csv":
        is_long = not lines[1:] and any(len(cell.split()) > _LONGEST_NAME for cell in lines[0].split(","))
        return is_long or all(_SENTENCE.fullmatch(line.strip()) for line in lines if line.strip())
    if isinstance(data, dict) and len(data) == 1:
        ((key, value),) = data.items()
        return bool(_SENTENCE.fullmatch(f"{key}: {value or ''}".strip()) and _SPEAKS.search(str(key)))
    return isinstance(data, str)


def _unfenced(response: str, format: Format) -> str:
    """The longest JSON value or XML element that stands in the chat. One that is broken is returned as it is."""
    if format == "xml" and (element := re.search(r"(?s)(?<![^\s:])<[?\w].*>", response)):
        return element[0] if not re.search("[<>]", response[: element.start()]) else response
    found, at = [], 0
    for _ in range(_MOST_BLOCKS if format == "json" else 0):
        if not (opening := _JSON_OPENING.search(response, at)):
            break
        try:
            at = json.JSONDecoder().raw_decode(response, opening.start())[1]
        except (ValueError, RecursionError):
            return response[opening.start() :]
        found.append(response[opening.start() : at])
        if re.compile(r'\s*(?:[]}{[]|,\s*["{[])').match(response, at):  # A part of something broken.
            return response
    is_whole = format != "json" or not found or response.lstrip()[0] == '"'
    return response if is_whole else max(found, key=len)


def _code(response: str, format: Format) -> str:
    """The block labelled with the format, else the first of several lines, unless the whole is a document."""
    if reasoning := _REASONING.match(response):
        response = response[reasoning.end() :]
    whole = response.strip() if format == "xml" else response
    found = list(islice(blocks(response), _MOST_BLOCKS))
    if not found:
        return _unfenced(whole, format)
    block = max(found, key=lambda one: (one.label == format, "\n" in response[one.start : one.end], not one.label))
    opens_with_block = not response[: block.start].strip()
    if opens_with_block and (format != "xml" or _parsed(block.code, format)):
        return block.code
    data = _parsed(whole, format)
    # Much prose is valid YAML or CSV by accident, so these need a second sign.
    if format == "yaml" and data:
        data = isinstance(data, dict | list) and (
            response[block.start] != "<" or len(data) > 1 or not _is_structured(block.code)
        )
    if format == "csv" and data:
        data = len(data[0]) > 1
    return whole if data else block.code


def _is_structured(yaml: str) -> bool:
    """Whether this is meant as a YAML document, broken or not, and is no mere word in `<code>` tags."""
    return "\n" in yaml or isinstance(_parsed(yaml, "yaml"), dict | list)


def _parsed(text: str, format: Format) -> Any:
    try:
        return loads(text, format)
    except FormatError:
        return None


def _members(node: Any, key: str) -> Iterator[Any]:
    """The value under the key, if any. YAML keys such as `200` or `true` count under their spelling."""
    if isinstance(node, dict):
        if key in node:
            yield node[key]
        else:
            yield from (item for name, item in node.items() if isinstance(name, int | float) and as_text(name) == key)


def _holds(node: Any, steps: Steps) -> bool:
    if not steps:
        return True
    step, rest = steps[0], steps[1:]
    if isinstance(step, str):
        return any(_holds(member, rest) for member in _members(node, step))
    if not isinstance(node, list):
        return False
    items = node if step is EVERY else node[step : step + 1]
    return bool(items) and all(_holds(item, rest) for item in items)


def _holds_in_xml(node: Any, steps: Steps) -> bool:
    """As `_holds`, where one element is also a list of one, or a wrapper round the list of its children."""
    if not steps:
        return True
    step, rest = steps[0], steps[1:]
    elements = node if isinstance(node, list) else [node]
    if isinstance(step, str):
        return all(isinstance(one, dict) and step in one and _holds_in_xml(one[step], rest) for one in elements)
    if step is not EVERY:
        return step < len(elements) and _holds_in_xml(elements[step], rest)
    if node is None:
        return False
    children = [child for name, child in node.items() if name[0] not in "@#"] if isinstance(node, dict) else []
    return _holds_in_xml(elements, rest) or (bool(children) and all(_holds_in_xml(one, rest) for one in children))


def _holds_for_structeval(node: Any, steps: Steps, format: Format) -> bool:
    if not steps:
        return True
    step, rest = steps[0], steps[1:]
    if not isinstance(step, str):
        items = (node if step is EVERY else node[step : step + 1]) if isinstance(node, list) else []
        return any(_holds_for_structeval(item, rest, format) for item in items)
    if not isinstance(node, dict):
        return False
    key = step if step in node or format != "xml" else step.removeprefix("@")
    return key in node and _holds_for_structeval(node[key], rest, format)
