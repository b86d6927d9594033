"""How quick the queue is with many documents: `python -m benchmarks.search [--database URL] [--thousands N]`."""

import argparse
import random
import tempfile
import timeit
from contextlib import closing
from datetime import timedelta
from functools import partial
from pathlib import Path
from uuid import UUID

from sqlalchemy import String, func, insert, select

from benchmarks.scoring import print_header, print_row
from fieldwright.server.store.database import Database
from fieldwright.server.store.documents import Documents
from fieldwright.server.store.listings import Filter, Order, relist
from fieldwright.server.store.records import Json
from fieldwright.server.store.tables import documents, listings, now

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


def fill(address: str, thousands: int) -> None:
    """A thousand invoices, which are then copied under other ids and invoice numbers."""
    chance = random.Random(0)
    with closing(Database(address)) as database, database.transaction() as connection:
        if connection.execute(documents.select().limit(1)).first():
            raise SystemExit("The database has documents. Name an empty one.")
        connection.execute(insert(documents), rows := [invoice(number, chance) for number in range(1000)])
        relist(connection, *(originals := [row["id"] for row in rows]))
        for table, key in ((documents, documents.c.id), (listings, listings.c.document_id)):
            for copy in range(1, thousands):
                own = {key.name: func.substr(key, 1, 32, type_=String) + f"{copy:04}"}
                own["words"] = func.replace(listings.c.words, "inv000", f"inv{copy:03}")
                copies = select(*(own.get(column.name, column) for column in table.c)).where(key.in_(originals))
                connection.execute(insert(table).from_select(table.c.keys(), copies))
        if connection.dialect.name == "postgresql":
            connection.exec_driver_sql("ANALYZE")  # Autovacuum would, within a minute.


def measure(address: str) -> None:
    with closing(Database(address)) as database:
        print_header("Request", "Matches", "ms, best of 3")
        for name, query in _QUERIES.items():
            ask = partial(answer, Documents(database), *query)
            print_row(name, ask(), round(1000 * min(timeit.repeat(ask, number=1, repeat=3))))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--database", help="an empty PostgreSQL database; by default, a temporary SQLite file")
    parser.add_argument("--thousands", type=int, default=100, help="of documents")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        fill(address := arguments.database or str(Path(folder, "queue.db")), arguments.thousands)
        measure(address)


if __name__ == "__main__":
    main()
