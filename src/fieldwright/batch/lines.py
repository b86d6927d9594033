"""A result as a line of output, and what that line means for a spreadsheet."""

from __future__ import annotations

import json
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, Literal

from fieldwright.evaluation.provenance import digest
from fieldwright.formats.paths import leaf_paths

if TYPE_CHECKING:
    from fieldwright.schemas import Schema

Line = dict[str, Any]
Outcome = Literal["record", "duplicate", "other type", "failed"]

DOUBTFUL_BELOW = 0.8


def described(result: Line, schema: Schema, file_digest: str | None) -> Line:
    """What a spreadsheet must know of the schema, which a later run may no longer have."""
    kinds = {leaf.path: leaf.kind for leaf in schema.leaves if leaf.kind in ("amount", "date")}
    return {"schema_id": schema.fingerprint, "kinds": kinds, "identity": identity(result, schema, file_digest)}


def identity(result: Line, schema: Schema, file_digest: str | None) -> list[str]:
    """Digests, any of which another document shares only if it is a duplicate."""
    from fieldwright.engines.einvoice.binding import bind

    if is_other_type(result):
        return []
    bill = {own.name: _at(result["data"], field.data_keys) for field, own in bind(schema).values.items()}
    number, total = _folded(bill.get("invoice_number")), bill.get("total_amount")
    suppliers = [_folded(bill.get(name)) for name in ("vendor_name", "vendor_tax_id")]
    keys: list[object] = [[supplier, number, total] for supplier in suppliers if supplier and number and total]
    if file_digest:
        # Its pages stay its own when a reviewer splits or merges the documents before it.
        part = result.get("part") or {"index": 1, "count": 1}
        keys.append([file_digest, (part["count"] > 1 and part["pages"]) or part["index"]])
    return sorted({digest(json.dumps([schema.fingerprint, key]))[:16] for key in keys})


class Duplicates:
    """Marks each line that repeats an earlier one. An old mark is dropped, since the original may have gone."""

    def __init__(self) -> None:
        self._originals: dict[str, Any] = {}

    def marked(self, line: Line) -> Line:
        if "identity" not in line:
            return line
        original = next((self._originals[key] for key in line["identity"] if key in self._originals), None)
        for key in line["identity"]:
            self._originals.setdefault(key, line["id"] if original is None else original)
        errors = [error for error in _errors(line) if error["code"] != "duplicate"]
        errors += [] if original is None else [duplicate_error(original)]
        return line | {"validation_errors": errors, "duplicate_of": original}


def duplicate_error(original: object) -> Line:
    message = f"It repeats {original}: the same file, or the same supplier, number and total."
    return {"path": None, "code": "duplicate", "message": message}


def outcome(line: Line) -> Outcome:
    """Only records may be added up."""
    if "data" not in line:
        return "failed"
    if is_other_type(line):
        return "other type"
    return "record" if line.get("duplicate_of") is None else "duplicate"


def doubtful(line: Line) -> set[str]:
    """The paths of values that are unsure, withheld or break a rule."""
    fields = line.get("fields") or {}
    unsure = {path for path, found in fields.items() if found["confidence"] < DOUBTFUL_BELOW}
    return unsure | {error["path"] for error in _errors(line) if error["path"]}


def remarks(line: Line) -> Iterator[str]:
    """Why someone should look at this document."""
    if "data" not in line:
        yield line["error"]["message"]
        return
    stale = [warning for warning in line.get("warnings", ()) if warning["code"] == "stale_result"]
    for problem in (*_errors(line), *stale):
        yield f"{problem['path']}: {problem['message']}" if problem["path"] else problem["message"]
    if outcome(line) == "record":
        named = {error["path"] for error in _errors(line)}
        if unsure := doubtful(line) - named:
            yield f"Doubtful: {', '.join(path for path in leaf_paths(line['data']) if path in unsure)}."
        if _is_blank(line["data"]):
            yield "No value was found."


def origin(line: Line) -> dict[str, str | None]:
    """Where the document is and what it seems to be, as columns."""
    part, runs = line.get("part") or {}, list[list[int]]()
    for page in part.get("pages") or ():
        if runs and runs[-1][-1] == page - 1:
            runs[-1][1:] = [page]
        else:
            runs.append([page])
    return {
        "source_file": " > ".join(filter(None, (line.get("source_file"), part.get("attachment")))) or None,
        # With a hyphen or a bare comma, a spreadsheet would read a date or a number.
        "source_pages": ", ".join("–".join(map(str, run)) for run in runs) or None,
        "source_type": (line.get("document_type") or {}).get("name"),
    }


def is_other_type(line: Line) -> bool:
    return any(error["code"] == "wrong_document_type" for error in _errors(line))


def _errors(line: Line) -> list[Line]:
    # Users slim their output with tools such as jq.
    return line.get("validation_errors") or []


def _is_blank(value: Any) -> bool:
    if isinstance(value, dict | list):
        return all(map(_is_blank, value.values() if isinstance(value, dict) else value))
    return value is None


def _at(data: Any, keys: tuple[str | int, ...]) -> Any:
    for key in keys:
        data = data.get(key) if isinstance(data, dict) else None
    return data


def _folded(value: object) -> str:
    return "" if value is None else "".join(filter(str.isalnum, str(value).casefold()))
