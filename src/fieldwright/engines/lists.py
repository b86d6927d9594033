"""Hands each list of objects to the readers of tables."""

from fieldwright.engines import tables
from fieldwright.engines.engine import Proposals
from fieldwright.errors import Problem
from fieldwright.schemas import Field, Schema


class TableEngine:
    def __init__(self, schema: Schema, *, has_model: bool) -> None:
        lists = [each for each in schema.root.walk() if each.item and not (each.is_item or _is_plain(each.item))]
        self._tables = [each for each in lists if each.item and each.item.children and None not in each.keys]
        self._gaps = [
            Problem(each.path, "needs_model", f"{each.path} nests lists too deeply to be filled offline. Use --model.")
            for each in lists
            if each not in self._tables and not has_model
        ]

    def propose(self, proposals: Proposals) -> None:
        document, checks = proposals.document, proposals.schema.checks
        proposals.tables |= {
            each: tables.propose(document, each, proposals.conventions, checks) for each in self._tables
        }
        proposals.warnings += self._gaps


def _is_plain(item: Field) -> bool:
    """Whether a list of these is one of single values, or inside a row one of strings."""
    in_row = None in item.keys[:-1]
    return item.type == "string" and not item.choices if in_row else item.type not in ("object", "array")
