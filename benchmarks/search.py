"""How quick the queue is with many documents: `python -m benchmarks.search [--database URL] [--documents N]`."""

import argparse
import random
import statistics
import tempfile
import time
from collections.abc import Callable
from contextlib import closing
from datetime import timedelta
from functools import partial
from pathlib import Path
from uuid import UUID

from sqlalchemy import insert

from benchmarks.scoring import print_header, print_row
from fieldwright.server.store.database import Database
from fieldwright.server.store.documents import Documents
from fieldwright.server.store.listings import Filter, Order
from fieldwright.server.store.records import Json
from fieldwright.server.store.tables import documents, now

_BATCH = 1000
_GOODS = "oak", "pine", "brass", "steel", "walnut", "shelf", "hook", "hinge", "panel", "bracket", "polish", "lamp"
_QUERIES: dict[str, tuple[str, Order]] = {
    "The first page": ("", "priority"),
    "By name": ("", "name"),
    "A search for one invoice": ("INV-004217", "priority"),
    "A search for two words": ("walnut 2025-03", "priority"),
    "A search that finds all": ("ltd", "priority"),
    "A search that finds none": ("zebrawood", "priority"),
}


def invoice(number: int, chance: random.Random) -> Json:
    """A row of `documents`, with one to nine line items."""
    items = [
        {"description": " ".join(chance.sample(_GOODS, 3)), "quantity": 2.0, "unit_price": price, "total": 2 * price}
        for price in (chance.randrange(100, 99_999) / 100 for _ in range(chance.randint(1, 9)))
    ]
    data = {
        "vendor_name": f"Supplier {chance.randrange(2000)} Ltd",
        "vendor_address": f"{chance.randrange(200)} Quay Street, Falmouth TR{chance.randrange(99)} 3HH",
        "invoice_number": f"INV-{number:06}",
        "invoice_date": f"2025-{chance.randint(1, 12):02}-{chance.randint(1, 28):02}",
        "total_amount": chance.randrange(10**7) / 100,
        "iban": f"GB{chance.randrange(10**20):020}",
        "line_items": items,
    }
    time = now() - timedelta(minutes=number)
    return {
        "id": str(UUID(int=chance.getrandbits(128))),
        "name": f"scan-{chance.randrange(10**6)}.pdf",
        "status": "review",
        "version": 1,
        "schema_id": "0" * 16,
        "schema_name": "invoice",
        "confidence": chance.random(),
        "created_at": time,
        "updated_at": time,
        "validation_errors": [],
        "spans": {},
        "result": {"data": data},
    }


def answer(store: Documents, search: str, order: Order) -> int:
    """All that `GET /documents` asks of the store."""
    wanted = Filter(("review", "running", "queued"), None, search)
    uses = store.census()
    total = (store.count(wanted) if search else uses[0].counts)["review"]
    if total:
        store.find(wanted, 101, 0, order)
    return total


def milliseconds(action: Callable[[], object]) -> int:
    def once() -> float:
        started = time.perf_counter()
        action()
        return time.perf_counter() - started

    return round(1000 * statistics.median(once() for _ in range(3)))


def measure(address: str, count: int) -> None:
    chance = random.Random(0)
    with closing(Database(address)) as database:
        if Documents(database).census():
            raise SystemExit("The database has documents. Name an empty one.")
        with database.transaction() as connection:
            for start in range(0, count, _BATCH):
                connection.execute(insert(documents), [invoice(start + each, chance) for each in range(_BATCH)])
    started = time.perf_counter()
    with closing(Database(address)) as database:
        print(f"The first start after an upgrade, with {count:,} documents: {time.perf_counter() - started:.0f} s")
        with database.transaction() as connection:
            if connection.dialect.name == "postgresql":
                connection.exec_driver_sql("ANALYZE")  # Autovacuum would, within a minute.
        print_header("Request", "Matches", "ms")
        for name, query in _QUERIES.items():
            ask = partial(answer, Documents(database), *query)
            print_row(name, ask(), milliseconds(ask))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--database", help="an empty PostgreSQL database; by default, a temporary SQLite file")
    parser.add_argument("--documents", type=int, default=100_000, help="in whole thousands")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        measure(arguments.database or str(Path(folder, "queue.db")), arguments.documents)


if __name__ == "__main__":
    main()
