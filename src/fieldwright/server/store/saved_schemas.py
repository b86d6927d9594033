"""The schemas that users have named. A document keeps its own copy, so none of this changes its fields."""

from collections.abc import Iterator
from contextlib import contextmanager

from sqlalchemy import Connection, delete, exc, insert, select, update

from fieldwright.errors import FieldwrightError
from fieldwright.server.schemas import NamedSchema
from fieldwright.server.store.database import Database
from fieldwright.server.store.records import missing
from fieldwright.server.store.tables import documents, label, profiles, schemas


class SavedSchemas:
    """An edit names the version that it was made on."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def names(self) -> list[str]:
        with self._database.transaction() as connection:
            return sorted(connection.scalars(select(schemas.c.name)), key=str.casefold)

    def get(self, name: str) -> tuple[NamedSchema, int] | None:
        """The schema and its version."""
        with self._database.transaction() as connection:
            row = connection.execute(select(schemas).where(schemas.c.name == label(name))).first()
        return (NamedSchema(row.name, row.schema_id, row.definition), row.version) if row else None

    def add(self, schema: NamedSchema) -> None:
        with self._naming(schema) as connection:
            connection.execute(insert(schemas).values(**_values(schema), version=1))

    def replace(self, name: str, version: int, schema: NamedSchema) -> None:
        current = update(schemas).where(schemas.c.name == label(name), schemas.c.version == version)
        with self._naming(schema) as connection:
            if not connection.execute(current.values(**_values(schema), version=version + 1)).rowcount:
                raise FieldwrightError(
                    "Someone else has changed or deleted this schema. Open it again, and repeat your edit.",
                    "edit_conflict",
                )
            for table in (documents, profiles) if schema.name != name else ():
                connection.execute(update(table).where(table.c.schema_name == name).values(schema_name=schema.name))

    def delete(self, name: str) -> None:
        with self._database.transaction() as connection:
            if not connection.execute(delete(schemas).where(schemas.c.name == label(name))).rowcount:
                raise missing("saved schema")

    @contextmanager
    def _naming(self, schema: NamedSchema) -> Iterator[Connection]:
        try:
            with self._database.transaction() as connection:
                yield connection
        except exc.IntegrityError:
            raise name_taken(schema.name) from None


def name_taken(name: str) -> FieldwrightError:
    return FieldwrightError(f"There is already a schema named {name!r}. Choose another name.", "name_taken")


def _values(schema: NamedSchema) -> dict[str, str]:
    return {"name": schema.name, "schema_id": schema.fingerprint, "definition": schema.definition}
