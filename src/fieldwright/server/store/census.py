"""Which schemas the documents have, and what to call each."""

import json
from collections import Counter
from dataclasses import replace
from typing import get_args

from sqlalchemy import Connection, func, select

from fieldwright.server.store.records import SchemaUse, Status
from fieldwright.server.store.tables import AnyRow, contents, documents, label, listings

_UNNAMED = "custom"
_FIELDS_NAMED = 3


def census(connection: Connection) -> list[SchemaUse]:
    """A schema without a name is labelled by its fields, and those of one label are numbered by age."""
    groups = documents.c.schema_id, documents.c.schema_name, documents.c.status
    uses: dict[str, SchemaUse] = {}
    for id, name, status, count in connection.execute(
        select(*groups, func.count()).group_by(*groups).order_by(*groups)
    ):
        use = uses.setdefault(id, SchemaUse(id, name, name, dict.fromkeys(get_args(Status), 0)))
        use.counts[status] += count
    namesakes, seen = Counter(use.schema_name for use in uses.values()), Counter[str]()
    unclear = [id for id, use in uses.items() if use.schema_name == _UNNAMED or namesakes[use.schema_name] > 1]
    for first in sorted(filter(None, (_first(connection, id) for id in unclear)), key=lambda row: row.created_at):
        use = uses[first.schema_id]
        name = use.schema_name
        if name == _UNNAMED and (fields := list(json.loads(first.schema_definition).get("properties") or ())):
            name = label(", ".join(fields[:_FIELDS_NAMED])) + ("…" if fields[_FIELDS_NAMED:] else "")
        seen[name] += 1
        uses[use.schema_id] = replace(use, label=name if seen[name] == 1 else f"{name} (version {seen[name]})")
    return sorted(uses.values(), key=lambda use: use.label.casefold())


def _first(connection: Connection, schema_id: str) -> AnyRow | None:
    query = select(listings.c.schema_id, listings.c.created_at, contents.c.schema_definition)
    query = query.join(contents, contents.c.document_id == listings.c.document_id)
    return connection.execute(
        query.where(listings.c.schema_id == schema_id).order_by(listings.c.created_at).limit(1)
    ).first()
