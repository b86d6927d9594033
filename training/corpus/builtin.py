"""Labels under the built-in schemas, for the kinds whose options name one."""

from __future__ import annotations

import json
from importlib.resources import files
from typing import Any

from training.corpus.sheet import Sheet
from training.corpus.values import Value


def _label(value: Value | None) -> Any:
    # The built-in description leaves out the notes under a product's name.
    return value and (value.text.partition("\n")[0] if isinstance(value.label, str) else value.label)


def builtin_labels(sheet: Sheet, name: str) -> dict[str, Any]:
    """Labels for those of the schema's fields whose name the kind uses too, and that the page states."""
    schema = json.loads((files("fieldwright.schemas") / "builtin" / f"{name}.json").read_bytes())["properties"]
    labels = dict.fromkeys(sheet.kind.issuer.names, sheet.issuer.text) if sheet.issuer else {}
    for (block, field), answer in sheet.answers.items():
        if answer.value and block in sheet.kind.blocks and "party" not in block.options:
            labels |= dict.fromkeys(field.names, answer.value.label)
    for block in (block for block in sheet.kind.blocks if "line_items" in block.names):
        listing, wanted = sheet.listings[block], schema["line_items"]["items"]["properties"]
        columns = {key: field for field in listing.bindings for key in field.names if key in wanted}
        rows = [row for group in listing.groups for row in group.rows]
        labels["line_items"] = [{key: _label(row[field]) for key, field in columns.items()} for row in rows]
    return {key: labels[key] for key in schema if key in labels}
