"""Validate schemas and data with jsonschema-rs, which imports fast and bounds the work of a `pattern`."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import datetime, time
from functools import cached_property
from typing import TYPE_CHECKING, Any

from fieldwright.errors import Problem, SchemaError
from fieldwright.schemas.field import write_path
from fieldwright.schemas.references import unresolved

if TYPE_CHECKING:
    import jsonschema_rs

_BACKTRACK_LIMIT = 100_000
_MAX_MESSAGE = 300


class Validator:
    """The user's original schema, compiled on first use."""

    def __init__(self, source: dict[str, Any]) -> None:
        self._source = source

    def __reduce__(self) -> tuple[type[Validator], tuple[dict[str, Any]]]:
        return Validator, (self._source,)

    def verify(self) -> None:
        """Raise a SchemaError that names the place, if the schema is not valid JSON Schema."""
        _ = self._compiled

    def problems(self, data: Any) -> list[Problem]:
        """Where the data breaks the schema."""
        return [_problem(cause, data) for error in self._compiled.iter_errors(data) for cause in _causes(error)]

    @cached_property
    def _compiled(self) -> jsonschema_rs.Validator:
        import jsonschema_rs as rs

        options: dict[str, Any] = {
            "offline": True,
            "validate_formats": True,
            # Documents give times without seconds or a zone, and web addresses without a scheme.
            "formats": {"time": _parses(time.fromisoformat), "date-time": _parses(datetime.fromisoformat), "uri": bool},
            "pattern_options": rs.FancyRegexOptions(backtrack_limit=_BACKTRACK_LIMIT),
        }
        source = {keyword: value for keyword, value in self._source.items() if keyword != "$schema"}
        named = re.search(r"draft-0[3467]|2019-09|2020-12", str(self._source.get("$schema")))
        drafts = {
            "2020-12": rs.Draft202012Validator,
            "2019-09": rs.Draft201909Validator,
            "draft-07": rs.Draft7Validator,
            "draft-06": rs.Draft6Validator,
            "draft-04": rs.Draft4Validator,
        }
        failures = []
        for draft in [drafts[named[0]]] if named and named[0] in drafts else drafts.values():
            try:
                return draft(source, **options)
            except ValueError as error:
                failures.append(error)
        raise _invalid(failures[0]) from failures[0]


def _parses(parse: Callable[[str], object]) -> Callable[[str], bool]:
    def accepts(text: str) -> bool:
        try:
            parse(text)
        except ValueError:
            return False
        return True

    return accepts


def _invalid(error: Any) -> SchemaError:
    if not hasattr(error, "kind"):
        return SchemaError(f"The schema is not valid JSON Schema: {error}. Correct it.")
    if error.kind.name == "$ref" and (quoted := re.search(r"'([^']*)'", error.message)):
        return unresolved(quoted[1])
    place = "/".join(map(str, error.instance_path))
    remedy = "Correct that keyword."
    if place.rpartition("/")[2] == "type":
        remedy = "Use string, number, integer, boolean, object or array; a date is a string with format date."
    return SchemaError(f"The schema is not valid JSON Schema at #/{place}: {error.message[:_MAX_MESSAGE]}. {remedy}")


def _causes(error: Any) -> Iterator[Any]:
    """For a union with one alternative of the value's type, as in `Address | None`, the faults within that one."""
    alternatives = [
        faults
        for faults in getattr(error.kind, "context", ())
        if not any(fault.kind.name == "type" and fault.instance_path == error.instance_path for fault in faults)
    ]
    if len(alternatives) == 1:
        yield from (cause for fault in alternatives[0] for cause in _causes(fault))
    else:
        yield error


def _keys(error: Any, data: Any) -> list[str | int]:
    """The place of the fault. The validator gives a property named "2024" as a number, like a list's index."""
    keys: list[str | int] = []
    for step in error.instance_path:
        names = data if isinstance(step, int) and isinstance(data, dict) else ()
        keys.append(next((name for name in names if re.fullmatch(rf"0*{step}", name)), step))
        with suppress(LookupError, TypeError):  # It also leaves out a name that is empty.
            data = data[keys[-1]]
    return keys


def _problem(error: Any, data: Any) -> Problem:
    if error.kind.name == "required":
        path = write_path([*_keys(error, data), error.kind.property])
        return Problem(path, "missing_required", f"{path} is required, but no value was found.")
    message = error.message if len(error.message) <= _MAX_MESSAGE else f"The value breaks `{error.kind.name}`"
    if hasattr(error.kind, "error") and error.schema_path[-1:] == ["pattern"]:
        message = "The schema's pattern takes too long to match this value. Simplify the pattern"
    return Problem(write_path(_keys(error, data)) or None, "invalid_value", f"{message}.")
