"""The whole store."""

from fieldwright.server.store.bulk import Bulk
from fieldwright.server.store.database import Database
from fieldwright.server.store.documents import Documents
from fieldwright.server.store.parts import Parts
from fieldwright.server.store.profiles import Profiles
from fieldwright.server.store.queue import Claims
from fieldwright.server.store.saved_schemas import SavedSchemas
from fieldwright.server.store.thresholds import Thresholds


class Store:
    """Opens a database and brings it up to date. Every call blocks, and any thread may make one."""

    def __init__(self, address: str | None) -> None:
        self._database = Database(address)
        self.location = self._database.location
        self.documents = Documents(self._database)
        self.bulk = Bulk(self._database)
        self.parts = Parts(self._database)
        self.queue = Claims(self._database)
        self.schemas = SavedSchemas(self._database)
        self.thresholds = Thresholds(self._database)
        self.profiles = Profiles(self._database)

    def close(self) -> None:
        self._database.close()
