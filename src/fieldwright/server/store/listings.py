"""What the queue shows, sorts and searches of each document, derived from its row in `documents`."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Literal

from sqlalchemy import ColumnElement, Connection, delete, insert, select

from fieldwright.schemas.kinds import guess_kind
from fieldwright.server.store.records import Json, Status
from fieldwright.server.store.tables import AnyRow, data_of, documents, label, listings

Order = Literal["priority", "confident", "newest", "oldest", "name"]

_ORDERS: dict[Order, tuple[ColumnElement[Any], ...]] = {
    "priority": (listings.c.priority, listings.c.created_at),
    "confident": (listings.c.priority > 1, listings.c.priority.desc(), listings.c.created_at),
    "newest": (listings.c.created_at.desc(),),
    "oldest": (listings.c.created_at,),
    "name": (listings.c.name, listings.c.created_at),
}
_SOURCES = documents.c[
    "id", "name", "status", "schema_id", "created_at", "confidence", "validation_errors", "corrections", "result"
]
_NOT_ALPHANUMERIC = re.compile(r"[\W_]+")
_LEAST_KEY_VALUES = 3
_LONGEST_KEY_VALUE = 60
_BATCH = 200


@dataclass(frozen=True, slots=True)
class Filter:
    """Which documents to list."""

    statuses: tuple[Status, ...] = ()
    schema_id: str | None = None
    search: str = ""

    def conditions(self) -> list[ColumnElement[bool]]:
        words = dict.fromkeys(filter(None, map(_folded, self.search.split())))
        return [
            *([listings.c.status.in_(self.statuses)] if self.statuses else []),
            *([listings.c.schema_id == self.schema_id] if self.schema_id else []),
            *(listings.c.words.like(f"%{word}%") for word in words),
        ]


def ordering(order: Order) -> tuple[ColumnElement[Any], ...]:
    return *_ORDERS[order], listings.c.document_id


def relist(connection: Connection, *ids: str) -> None:
    """Call it in the transaction that adds or changes the documents."""
    for start in range(0, len(ids), _BATCH):
        batch = ids[start : start + _BATCH]
        rows = connection.execute(select(*_SOURCES).where(documents.c.id.in_(batch)))
        fresh = [_listing(row) for row in rows]
        connection.execute(delete(listings).where(listings.c.document_id.in_(batch)))
        connection.execute(insert(listings), fresh)


def _listing(row: AnyRow) -> Json:
    result, data = row.result or {}, data_of(row) if row.result else {}
    is_clean = not any(result.get(key) for key in ("validation_errors", "warnings", "partial"))
    # A value is also found as it is printed, unless a reviewer has replaced it.
    standing = {name for name, value in data.items() if value == result["data"].get(name)}
    printed = (
        place["text"]
        for path, found in result.get("fields", {}).items()
        if path in standing
        for place in found["evidence"]
    )
    return {
        "document_id": row.id,
        "status": row.status,
        "schema_id": row.schema_id,
        "name": row.name.casefold(),
        "created_at": row.created_at,
        "priority": 2 if row.confidence is None else row.confidence - 2 * bool(row.validation_errors),
        "clean_confidence": row.confidence if is_clean else None,
        "corrected": row.corrections is not None,
        "key_values": _key_values(data),
        "words": " ".join(dict.fromkeys(map(_folded, (row.name, *_texts(data), *printed)))),
    }


def _folded(text: str) -> str:
    """Without case, accents, spaces and punctuation, so that `1.408,60` finds 1408.60."""
    return _NOT_ALPHANUMERIC.sub("", unicodedata.normalize("NFKD", text).casefold())


def _texts(value: Any) -> Iterator[str]:
    if isinstance(value, dict | list):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from _texts(inner)
    elif isinstance(value, float) and round(value, 2) == value:
        yield f"{value:,.2f}"
    elif value is not None and not isinstance(value, bool):
        yield str(value)


def _key_values(data: Json) -> dict[str, str]:
    """Who, which, when and how much: the first name, identifier and date, and the last amount. Else the first few."""
    single = {name: value for name, value in data.items() if not isinstance(value, dict | list)}
    kinds = {name: guess_kind(name, "", "string") for name in single}
    chosen = [next((name for name in kinds if kinds[name] == kind), None) for kind in ("name", "identifier", "date")]
    # Where the total is missing, the tax must not stand in for it.
    missing = {name for name in single if single[name] is None and guess_kind(name, "", "number") == "amount"}
    chosen += [name for name, value in single.items() if isinstance(value, float) or name in missing][-1:]
    shown = {name: text for name, value in data.items() if (text := next(_texts(value), None))}
    names = [name for name in dict.fromkeys(chosen) if name in shown]
    names += [name for name in shown if name not in names][: max(0, _LEAST_KEY_VALUES - len(names))]
    return {name: label(shown[name][:_LONGEST_KEY_VALUE]) for name in names}
