"""Open the database, and bring it up to date."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from alembic import command
from alembic.config import Config
from alembic.util import CommandError
from platformdirs import user_data_path
from sqlalchemy import URL, Connection, Engine, create_engine, event, exc, make_url

from fieldwright.errors import FieldwrightError, UsageError
from fieldwright.server.store.upgrading import catch_up

_MIGRATIONS = Path(__file__).with_name("migrations")
_MIGRATION_LOCK = 0x6669656C64
_PATIENCE_SECONDS = 30
_SQLITE_PRAGMAS = ("journal_mode = WAL", "synchronous = FULL", "secure_delete = ON", "foreign_keys = ON")


class Database:
    """SQLite at a path, by default in the user's data folder, or PostgreSQL at a URL."""

    def __init__(self, address: str | None) -> None:
        url = _url(address or str(user_data_path("fieldwright", appauthor=False) / "fieldwright.db"))
        self._is_sqlite = url.get_backend_name() == "sqlite"
        self.location = url.database if self._is_sqlite else url.set(query={}).render_as_string()
        self._engine = _sqlite(url) if self._is_sqlite else _postgres(url)
        try:
            self._upgrade()
        except exc.DBAPIError as error:
            cause = str(error.orig).partition("\n")[0]
            raise UsageError(f"Cannot open the database {self.location}: {cause}. Check --database.") from None
        except CommandError:
            raise UsageError(
                f"The database {self.location} was written by a later release or by another program. "
                "Upgrade Fieldwright, or name another with --database."
            ) from None

    @contextmanager
    def transaction(self) -> Iterator[Connection]:
        """Whatever is written in the block is durable once it ends."""
        try:
            with self._engine.begin() as connection:
                yield connection
        except (exc.OperationalError, exc.InterfaceError, exc.TimeoutError) as error:
            raise FieldwrightError(
                "The database cannot be reached, is locked, or its disk is full. Check it, and try again.",
                "store_unavailable",
            ) from error

    def scrub(self) -> None:
        """Drop the old pages that SQLite's log still holds after a deletion."""
        if self._is_sqlite:
            with self.transaction() as connection:
                connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)")

    def close(self) -> None:
        self._engine.dispose()

    def _upgrade(self) -> None:
        with self._engine.begin() as connection:
            # One server at a time, and all or nothing.
            lock = "BEGIN IMMEDIATE" if self._is_sqlite else f"SELECT pg_advisory_xact_lock({_MIGRATION_LOCK})"
            connection.exec_driver_sql(lock)
            config = Config(attributes={"connection": connection})
            config.set_main_option("script_location", str(_MIGRATIONS).replace("%", "%%"))
            command.upgrade(config, "head")
            catch_up(connection)


def _url(address: str) -> URL:
    if "://" not in address:
        return URL.create("sqlite", database=str(Path(address).expanduser()))
    try:
        url = make_url(address)
    except (exc.ArgumentError, ValueError):
        url = URL.create("unknown")
    if url.get_backend_name() in ("postgres", "postgresql"):
        return url.set(drivername="postgresql+psycopg")
    if url.drivername == "sqlite" and url.database not in (None, "", ":memory:"):
        return url
    raise UsageError("The database's URL cannot be used. Give a file's path, or postgresql://USER:PASSWORD@HOST/NAME.")


def _sqlite(url: URL) -> Engine:
    file = Path(str(url.database))
    try:
        if not file.exists():
            file.parent.mkdir(parents=True, exist_ok=True)
            file.touch(mode=0o600)
    except OSError as error:
        raise UsageError(
            f"Cannot create the database {file}: {error.strerror}. Name another with --database."
        ) from None
    engine = create_engine(url, hide_parameters=True, connect_args={"timeout": _PATIENCE_SECONDS})

    @event.listens_for(engine, "connect")
    def configure(connection: Any, _: Any) -> None:
        for pragma in _SQLITE_PRAGMAS:
            connection.execute(f"PRAGMA {pragma}")

    return engine


def _postgres(url: URL) -> Engine:
    try:
        return create_engine(url, hide_parameters=True, pool_pre_ping=True, connect_args={"connect_timeout": 10})
    except ImportError:
        raise UsageError(
            "PostgreSQL needs a driver. Install it with: pip install 'fieldwright[postgres]'", "missing_extra"
        ) from None
