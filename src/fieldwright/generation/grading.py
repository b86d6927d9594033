"""Whether a response parses and holds every required path."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Literal, get_args

from fieldwright.errors import FormatError, UsageError
from fieldwright.formats import Format, format_named, loads
from fieldwright.formats.csv import first_row, read_table
from fieldwright.formats.data import as_text
from fieldwright.formats.paths import EVERY, Steps, parse_path
from fieldwright.generation.blocks import blocks

Rules = Literal["strict", "structeval"]
COLUMN_PREFIX = "csv::"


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
        data = _parse(response.removeprefix("\ufeff"), format, rules)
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
    return (path.removeprefix(COLUMN_PREFIX),) if format == "csv" else parse_path(path)


def _parse(response: str, format: Format, rules: Rules) -> Any:
    """The data of the document that the response offers; for CSV, its header as keys."""
    code = _code(response, format)
    if not code.strip():
        raise FormatError("The response is empty.")
    if format != "csv":
        return loads(code, format)
    if rules == "structeval":
        return dict.fromkeys(first_row(code, ","))
    loads(code, format)
    return dict.fromkeys(name.strip() for name in read_table(code)[0])


def _code(response: str, format: Format) -> str:
    """The block labelled with the format, else the first, unless the markers are part of a document."""
    found = list(blocks(response))
    if not found:
        return response.strip() if format == "xml" else response
    block = next((block for block in found if block.label == format), None)
    block = block or next((block for block in found if "\n" in block.code), found[0])
    inside_document = response[: block.start].strip() and _is_document(response, block.code, format)
    return response.strip() if inside_document or _is_code_element(response, format) else block.code


def _is_document(response: str, code: str, format: Format) -> bool:
    try:
        data = loads(response.strip(), format)
    except FormatError:
        return False
    if format not in ("yaml", "csv"):
        return True
    # Much prose is valid YAML or CSV by accident, so these need a second sign.
    return "\n" not in code and isinstance(data, dict | list) and len(data[0] if format == "csv" and data else data) > 1


def _is_code_element(response: str, format: Format) -> bool:
    """Whether `<code>` is the root of an XML document rather than a wrapper round one."""
    if format != "xml" or not response.lstrip().startswith("<code"):
        return False
    return _is_document(response, "", format) and not _is_document(next(blocks(response)).code, "", format)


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
