"""The store, on SQLite and on PostgreSQL."""

import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from dataclasses import replace
from datetime import timedelta
from pathlib import Path

import pytest
from alembic import command
from alembic.autogenerate import compare_metadata
from alembic.config import Config
from alembic.migration import MigrationContext
from sqlalchemy import MetaData, NullPool, Table, create_engine, text

from fieldwright.batch.lines import identity
from fieldwright.errors import FieldwrightError, UsageError
from fieldwright.evaluation.provenance import digest
from fieldwright.limits import DEFAULT_LIMITS
from fieldwright.server import corrections
from fieldwright.server.form import Change
from fieldwright.server.schemas import compiled, vet
from fieldwright.server.store.database import _MIGRATIONS, Database, _url
from fieldwright.server.store.listings import Filter
from fieldwright.server.store.records import Extracted, Lesson, Review
from fieldwright.server.store.store import Store
from fieldwright.server.store.tables import contents, files, metadata

SCHEMA = vet("name, age int", DEFAULT_LIMITS)
PATIENT = timedelta(hours=1)


@pytest.fixture
def store(database):
    with closing(Store(database)) as store:
        yield store


def result(name, confidence=0.5):
    return {"data": {"name": name, "age": None}, "confidence": confidence, "validation_errors": []}


def found(result, layout="{}"):
    return [Extracted(SCHEMA, result, layout)]


def extracted(store, text, confidence=0.5):
    id = store.documents.add("note", text, SCHEMA).id
    store.queue.finish(store.queue.claim(PATIENT), found(result(text, confidence), f'"{len(text)}"'))
    return store.documents.get(id).summary


def test_the_migrations_give_the_tables_of_today(database):
    with closing(Database(database)) as opened, opened.transaction() as connection:
        assert compare_metadata(MigrationContext.configure(connection), metadata) == []


@contextmanager
def first_release(database):
    """A connection to empty tables as the first release made them."""
    engine = create_engine(_url(database))
    with engine.begin() as connection:
        config = Config(attributes={"connection": connection})
        config.set_main_option("script_location", str(_MIGRATIONS))
        command.upgrade(config, "0001")
        yield connection
    engine.dispose()


@pytest.fixture
def old_store(database, tmp_path):
    """The dump of a database that the first release wrote, or its rows in PostgreSQL."""
    file = database if database.endswith(".db") else str(tmp_path / "old.db")
    with closing(sqlite3.connect(file)) as connection:
        connection.executescript(Path(__file__).with_name("store-0.1.0.sql").read_text())
    if file != database:
        with create_engine(_url(file), poolclass=NullPool).connect() as old, first_release(database) as new:
            for name in ("documents", "contents"):
                rows = old.execute(Table(name, MetaData(), autoload_with=old).select()).mappings().all()
                table = Table(name, MetaData(), autoload_with=new)
                for row in rows:
                    new.execute(table.insert().values({key: each for key, each in row.items() if each is not None}))
    with closing(Store(database)) as store:
        yield store


def test_a_store_of_the_first_release_opens(old_store):
    (approved,) = old_store.documents.approved(SCHEMA.fingerprint)
    assert (approved.source, approved.data) == ("Name: Ada Byron\nAge: 36", {"name": "Ada King", "age": 36})
    assert old_store.documents.get(approved.id).result["data"]["name"] == "Ada Byron"
    assert compiled(approved.schema, DEFAULT_LIMITS).fingerprint == approved.schema.fingerprint


def test_documents_of_the_first_release_are_searched_sorted_and_known_again(old_store):
    def names(search):
        return [summary.schema_name for summary in old_store.documents.find(Filter(search=search), 10)]

    assert (names(""), names("ada KING"), names("byron"), names("inv-0007")) == (
        ["invoice", "custom"],
        ["custom"],
        [],
        ["invoice"],
    )
    assert old_store.documents.find(Filter(("approved",)), 1)[0].key_values == {"name": "Ada King", "age": "36"}
    assert [use.label for use in old_store.documents.census()] == ["invoice", "name, age"]
    assert old_store.documents.holding(digest("Name: Ada Byron\nAge: 36"), [SCHEMA]) == "Text"


def test_a_new_document_is_a_duplicate_of_one_of_the_first_release(old_store):
    (old,) = (old_store.documents.get(each.id) for each in old_store.documents.find(Filter(("review",)), 1))
    keys = identity({"data": old.data}, compiled(old.schema, DEFAULT_LIMITS), None)
    id = old_store.documents.add("again", b"a scan of it", old.schema).id
    old_store.queue.finish(old_store.queue.claim(PATIENT), [Extracted(old.schema, old.result, "{}", None, keys)])
    assert old_store.documents.get(id).summary.duplicate_of == old.summary.id


def test_rows_that_were_corrected_in_the_first_release_get_their_ids(old_store):
    """Of three rows the second was removed and the third reworded. An added one has the second's quantity."""
    (summary,) = old_store.documents.find(Filter(("review",)), 10)
    stored = old_store.documents.get(summary.id)
    rows = corrections.describe(stored, DEFAULT_LIMITS)["form"]["fields"]["line_items"]["rows"]
    assert [(row["id"], "removed" in row) for row in rows] == [(0, False), (1, True), (2, False), (5, False)]
    review = corrections.changed(stored, DEFAULT_LIMITS, [Change("restore", ("line_items", 1))])
    restored = old_store.documents.review(summary.id, summary.version, review)
    assert [row["description"] for row in restored.data["line_items"]] == ["Oak shelf", "Brass hook", "Wax", "Alder"]
    assert restored.spans == {"line_items[3].description": [[0, 5]]}


def test_files_of_the_first_release_are_moved_whole(database):
    with first_release(database) as connection:
        connection.exec_driver_sql(
            "INSERT INTO documents (id, name, status, version, schema_id, schema_name, created_at, updated_at, "
            "validation_errors, spans) VALUES ('a', 'a.pdf', 'queued', 1, 's', 's', '2025-03-04 00:00:00', "
            "'2025-03-04 00:00:00', '[]', '{}')"
        )
        connection.execute(text("INSERT INTO contents VALUES ('a', false, '{}', NULL, :file)"), {"file": b"\0\xff"})
    with closing(Store(database)) as store:
        claim = store.queue.claim(PATIENT)
        assert (claim.source, store.documents.get("a").file_digest) == (b"\0\xff", digest(b"\0\xff"))
        store.queue.finish(claim, found(result("Ada")) * 2)
        assert [summary.name for summary in store.documents.find(Filter(), 10)] == ["a.pdf", "a.pdf#2"]


def test_a_file_is_kept_once_until_its_last_document_goes(store, database):
    store.documents.add("bundle", b"file", SCHEMA)
    store.queue.finish(store.queue.claim(PATIENT), [Extracted(SCHEMA, result("Ada"), "{}", "1", ["same"])] * 5)
    first, *others = store.documents.find(Filter(), 10)
    assert [each.duplicate_of for each in (first, *others)] == [None, *[first.id] * 4]
    store.documents.delete(first.id)
    assert {store.documents.source(each.id) for each in others} == {b"file"}
    with ThreadPoolExecutor(4) as threads:
        list(threads.map(store.documents.delete, [each.id for each in others]))
    with closing(Database(database)) as opened, opened.transaction() as connection:
        assert connection.execute(files.select()).all() == []


def test_a_store_of_a_later_release_is_refused(database):
    with closing(Database(database)) as opened, opened.transaction() as connection:
        connection.exec_driver_sql("UPDATE alembic_version SET version_num = '9999'")
    with pytest.raises(UsageError, match="later release"):
        Database(database)


@pytest.mark.parametrize("database", ["postgresql"], indirect=True)
def test_a_database_that_is_down_is_reported_until_it_is_back(store, database, cluster):
    import psycopg

    name = database.rpartition("/")[2]
    with psycopg.connect(f"{cluster}/postgres", autocommit=True) as admin:
        admin.execute(f"ALTER DATABASE {name} ALLOW_CONNECTIONS false")
        admin.execute("SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE datname = %s", [name])
        with pytest.raises(FieldwrightError) as failure:
            store.documents.add("note", "text", SCHEMA)
        admin.execute(f"ALTER DATABASE {name} ALLOW_CONNECTIONS true")
    assert failure.value.code == "store_unavailable"
    assert store.documents.census() == []


def test_a_file_that_is_no_database_is_left_alone(tmp_path):
    (file := tmp_path / "notes.txt").write_text("Not a database. " * 50)
    with pytest.raises(UsageError, match="not a database"):
        Database(str(file))
    assert file.read_text() == "Not a database. " * 50


@pytest.mark.parametrize(
    "source", ["'); DROP TABLE documents; -- \0 \ud83d 😀", bytes(range(256))], ids=["text", "file"]
)
def test_any_content_and_name_come_back(store, source):
    summary = store.documents.add("a\0b\n\ud83d%s", source, SCHEMA)
    claim = store.queue.claim(PATIENT)
    assert (summary.name, claim.source, claim.schema) == ("a b  %s", source, SCHEMA)
    store.queue.finish(claim, found(result("\0 \ud83d")))
    assert store.documents.get(summary.id).result == result("\0 \ud83d")


def test_documents_are_listed_least_confident_first(store):
    sure, doubtful = extracted(store, "a", 0.9), extracted(store, "b", 0.2)
    waiting = store.documents.add("note", "c", SCHEMA)
    assert store.documents.find(Filter(), 10) == [doubtful, sure, waiting]
    assert store.documents.find(Filter(("review",), SCHEMA.fingerprint), 10, 1) == [sure]
    assert store.documents.find(Filter(schema_id="0" * 16), 10) == []
    assert store.documents.census()[0].counts == {"queued": 1, "running": 0, "review": 2, "approved": 0, "failed": 0}


@pytest.mark.parametrize(
    ("search", "is_found"),
    [
        ("MULLER söhne", True),
        ("1.408,60", True),
        ("1408.6 hook", True),
        ("de89370400", True),
        ("東京", True),
        ("note", True),
        ("müller birch", False),
        ("m%r", False),
        ("' OR 1=1 --\0", False),
    ],
)
@pytest.mark.parametrize("database", ["sqlite"], indirect=True)
def test_a_search_finds_any_value_however_it_is_written(store, search, is_found):
    data = {"name": "Müller & Söhne", "iban": "DE89 3704 0044", "rows": [{"item": "Hook 東京都", "total": 1408.6}]}
    store.documents.add("note", "text", SCHEMA)
    store.queue.finish(store.queue.claim(PATIENT), found(result("") | {"data": data}))
    assert len(store.documents.find(Filter(search=search), 10)) == is_found


def test_a_threshold_approves_only_what_is_confident_clean_new_and_untouched(store):
    def arrive(confidence, identity=(), **problems):
        id = store.documents.add("note", "text", SCHEMA).id
        outcome = Extracted(SCHEMA, result("Ada", confidence) | problems, "{}", None, identity)
        store.queue.finish(store.queue.claim(PATIENT), [outcome])
        return store.documents.get(id).summary

    waiting, corrected = arrive(0.95), arrive(0.95)
    store.documents.review(corrected.id, corrected.version, Review("review", {"name": "Eve"}, {}, []))
    assert store.thresholds.set(SCHEMA.fingerprint, 0.9, approve_waiting=True) == 1
    assert store.documents.get(waiting.id).summary.approved_unread
    problem = [{"path": None, "code": "any", "message": ""}]
    later = arrive(0.9, ["a"]), arrive(0.99, ["a"]), arrive(0.89), arrive(1, warnings=problem)
    assert [each.status for each in (*later, arrive(1, validation_errors=problem))] == ["approved", *["review"] * 4]
    assert list(store.documents.approved(None)) == []
    described = store.thresholds.describe(SCHEMA.fingerprint)
    assert described["steps"][45] == {"confidence": 0.95, "above": 2, "reviewed": 1, "corrected": 1}


def test_a_bulk_step_leaves_what_has_changed_since_it_was_seen(store):
    plain, edited, gone = (extracted(store, text) for text in "abc")
    seen = {each.id: each.version for each in (plain, edited, gone)}
    store.documents.review(edited.id, edited.version, Review("review", {"name": "Eve"}, {}, []))
    store.documents.delete(gone.id)
    assert store.bulk.approve(seen) == {edited.id: "changed", gone.id: "deleted"}
    reasons = {plain.id: "approved", edited.id: "corrected", gone.id: "deleted"}
    assert store.bulk.extract(seen, None, discard_corrections=False) == reasons
    assert store.bulk.delete(seen | {plain.id: plain.version + 1}) == {edited.id: "changed", gone.id: "deleted"}
    assert [each.key_values for each in store.documents.find(Filter(), 10)] == [{"name": "Eve"}]


def test_a_schema_that_is_renamed_during_an_extraction_keeps_its_new_name(store):
    store.schemas.add(SCHEMA)
    id = store.documents.add("note", "text", SCHEMA).id
    claim = store.queue.claim(PATIENT)
    store.schemas.replace(SCHEMA.name, 1, replace(SCHEMA, name="Person"))
    store.queue.finish(claim, found(result("Ada")))
    assert store.documents.get(id).summary.schema_name == "Person"


def test_racing_claims_take_each_document_once(store):
    ids = [store.documents.add("note", "text", SCHEMA).id for _ in range(20)]
    with ThreadPoolExecutor(4) as threads:
        claims = list(threads.map(store.queue.claim, [PATIENT] * 24))
    assert sorted(claim.id for claim in claims if claim) == sorted(ids)


@pytest.mark.parametrize("restarted", [True, False])
def test_a_claim_that_was_taken_over_stores_nothing(store, restarted):
    id = store.documents.add("note", "text", SCHEMA).id
    first = store.queue.claim(PATIENT)
    if restarted:
        store.queue.resume()
    second = store.queue.claim(PATIENT if restarted else timedelta(0))
    store.queue.finish(second, found(result("second"), '"second"'))
    store.queue.finish(first, found(result("first"), '"first"') * 2)
    store.queue.fail(first, FieldwrightError("Too late."))
    assert (store.documents.get(id).result, store.documents.layout(id)) == (result("second"), '"second"')
    assert [summary.status for summary in store.documents.find(Filter(), 10)] == ["review"]


def test_of_racing_edits_exactly_one_is_stored(store):
    document = extracted(store, "original")

    def edit(name):
        return store.documents.review(document.id, document.version, Review("approved", {"name": name}, {}, []))

    with ThreadPoolExecutor(4) as threads:
        attempts = [threads.submit(edit, name) for name in "abcd"]
    (winner,) = (attempt.result() for attempt in attempts if not attempt.exception())
    assert {attempt.exception().code for attempt in attempts if attempt.exception()} == {"edit_conflict"}
    assert store.documents.get(document.id) == winner
    assert winner.result == result("original")


def test_deleting_a_document_leaves_none_of_it(store, database, tmp_path):
    def on_disk():
        return b"".join(file.read_bytes() for file in tmp_path.iterdir())

    document = extracted(store, "Zebrawood " * 2000)
    store.documents.review(document.id, document.version, Review("review", {"name": "Zebrawood Ltd"}, {}, []))
    store.profiles.add(SCHEMA, Lesson(b"{}", 2, [(document.id, "name", "Zebrawood Ltd")], 0.5, 0.5, False))
    assert (b"Zebrawood" in on_disk()) == database.endswith(".db")
    store.documents.delete(document.id)
    assert b"zebrawood" not in on_disk().lower()
    with closing(Database(database)) as opened, opened.transaction() as connection:
        assert connection.execute(contents.select()).all() == []


def test_a_document_that_is_deleted_while_it_is_read_stays_deleted(store):
    store.documents.add("note", "text", SCHEMA)
    claim = store.queue.claim(PATIENT)
    store.documents.delete(claim.id)
    store.queue.finish(claim, found(result("late")))
    assert store.documents.census() == []


def test_each_schema_has_one_profile_in_use_and_earlier_ones_can_be_restored(store):
    other = vet("city, zip", DEFAULT_LIMITS)
    first, _, _ = (
        store.profiles.add(schema, Lesson(content, 2, [], 0.5, 0.75, True))
        for schema, content in [(SCHEMA, b"first"), (SCHEMA, b"second"), (other, b"other")]
    )
    assert store.profiles.in_use(SCHEMA.fingerprint) == b"second"
    store.profiles.choose(first.id, True)
    assert [profile.active for profile in store.profiles.all()] == [True, False, True]
    assert store.profiles.in_use(SCHEMA.fingerprint) == b"first"
    store.profiles.delete(first.id)
    assert (store.profiles.in_use(SCHEMA.fingerprint), store.profiles.in_use(other.fingerprint)) == (None, b"other")
