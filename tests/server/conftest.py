from uuid import uuid4

import pytest

from tests.server.servers import postgresql, serving


@pytest.fixture(scope="package")
def shared_server(tmp_path_factory):
    options = "--schema", "person=name, age int", "--allow-host", "review.example"
    with serving(tmp_path_factory.mktemp("server"), *options, FIELDWRIGHT_MAX_BYTES="200000") as server:
        yield server


@pytest.fixture
def server(shared_server):
    """A server without keys, whose store is empty."""
    shared_server.clear()
    return shared_server


@pytest.fixture(scope="package")
def keyed_server(tmp_path_factory):
    with serving(tmp_path_factory.mktemp("keyed"), FIELDWRIGHT_API_KEYS="first-key, second-key") as server:
        yield server


@pytest.fixture(scope="package")
def cluster():
    with postgresql() as url:
        yield url


@pytest.fixture(params=["sqlite", "postgresql"])
def database(request, tmp_path):
    """The address of an empty database."""
    if request.param == "sqlite":
        return str(tmp_path / "store.db")
    url, name = request.getfixturevalue("cluster"), f"test_{uuid4().hex}"
    import psycopg

    with psycopg.connect(f"{url}/postgres", autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE {name}")
    return f"{url}/{name}"
