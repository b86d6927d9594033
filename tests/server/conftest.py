import shutil
from uuid import uuid4

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.server.servers import postgresql, serving

expect.set_options(timeout=30_000)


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


@pytest.fixture(scope="package")
def postgresql_server(tmp_path_factory, cluster):
    with serving(tmp_path_factory.mktemp("postgresql"), FIELDWRIGHT_DATABASE=f"{cluster}/postgres") as server:
        yield server


@pytest.fixture(params=["shared_server", "postgresql_server"], ids=["sqlite", "postgresql"])
def either_server(request):
    """A server with an empty store, on each database in turn."""
    server = request.getfixturevalue(request.param)
    server.clear()
    return server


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


@pytest.fixture(scope="module")
def browser():
    """Playwright keeps an event loop running in this thread, in which other modules' `asyncio.run` would fail."""
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium:
        pytest.skip("Chromium is not installed: `chromium` is not on PATH.")
    with sync_playwright() as playwright:
        # No name resolves, so the browser reaches nothing but the address under test.
        arguments = ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--no-proxy-server"]
        yield playwright.chromium.launch(executable_path=chromium, args=arguments)


@pytest.fixture
def page(browser):
    """A tab in which any script error or breach of the content security policy fails the test."""
    page, faults = browser.new_page(viewport={"width": 1440, "height": 900}), []
    page.on("pageerror", faults.append)
    page.on("console", lambda message: "Content Security Policy" in message.text and faults.append(message.text))
    yield page
    page.close()
    assert faults == []
