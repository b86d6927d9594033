import os
import pickle
from pathlib import Path
from unittest import mock

import pytest

from fieldwright.errors import UsageError
from fieldwright.limits import Limits
from fieldwright.settings import Settings


@pytest.fixture(autouse=True)
def empty_environment(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with mock.patch.dict(os.environ, clear=True):
        yield


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_options_come_before_variables_and_variables_before_the_file(encoding):
    Path(".env").write_text(
        "FIELDWRIGHT_PASSWORD=a${b}\r\nFIELDWRIGHT_LOCALE=fr\r\nFIELDWRIGHT_PROFILE=a\r\n", encoding
    )
    os.environ.update(FIELDWRIGHT_LOCALE="de", FIELDWRIGHT_PROFILE="b")
    settings = Settings.load(profile=Path("c"), locale=None)
    assert (settings.password, settings.locale, settings.profile) == ("a${b}", "de", Path("c"))


DECISIVE = (
    "FIELDWRIGHT_MODEL FIELDWRIGHT_BASE_URL FIELDWRIGHT_MODEL_API_KEY FIELDWRIGHT_MODEL_CACHE FIELDWRIGHT_READER "
    "FIELDWRIGHT_DATABASE FIELDWRIGHT_API_KEYS FIELDWRIGHT_ENV_FILE OPENAI_API_KEY OPENAI_BASE_URL"
)
FOREIGN = "PYTHONPATH HTTPS_PROXY SSL_CERT_FILE HF_ENDPOINT DASK_SCHEDULER_ADDRESS"


def test_a_found_file_sets_only_what_is_harmless_and_a_named_one_nothing_foreign():
    Path(".env").write_text("".join(f"{name}=x\n" for name in f"{DECISIVE} {FOREIGN} FIELDWRIGHT_LOCALE".split()))
    before = set(os.environ)
    assert Settings.load() == Settings(locale="x", withheld=frozenset(DECISIVE.split()))
    assert set(os.environ) - before == {"FIELDWRIGHT_LOCALE"}
    assert Settings.load(Path(".env")).model == "x"
    assert set(os.environ) - before == {*DECISIVE.split(), "FIELDWRIGHT_LOCALE"}


@pytest.mark.parametrize("variable", ["FIELDWRIGHT_BASE_URL", "OPENAI_BASE_URL"])
def test_a_withheld_address_does_not_send_documents_to_the_provider_instead(variable):
    Path(".env").write_text(f"{variable}=http://127.0.0.1:1/v1")
    with pytest.raises(UsageError, match=f"{variable}.*--env-file"):
        Settings.load(model="openai:local").llm()
    assert Settings.load(Path(os.devnull), model="openai:local").llm()
    assert "127.0.0.1:1" in Settings.load(Path(".env"), model="openai:local").llm().identity


def test_a_named_file_must_be_there():
    os.environ["FIELDWRIGHT_ENV_FILE"] = "gone.env"
    with pytest.raises(UsageError, match="Cannot read gone"):
        Settings.load()


def test_a_key_and_an_address_select_no_model():
    os.environ.update(OPENAI_API_KEY="sk-test", FIELDWRIGHT_BASE_URL="http://127.0.0.1:1/v1")
    assert Settings.load().llm() is None


def test_model_options_reach_the_model_and_survive_pickling():
    os.environ.update(FIELDWRIGHT_MODEL="openai:small", FIELDWRIGHT_MODEL_MODE="native", FIELDWRIGHT_MODEL_RETRIES="0")
    llm = pickle.loads(pickle.dumps(Settings.load(base_url="http://127.0.0.1:1/v1"))).llm()
    assert (llm.name, llm.mode, llm.retries) == ("openai:small", "native", 0)


@pytest.mark.parametrize(("text", "reader"), [("", True), ("off", False), ("models/reader", Path("models/reader"))])
def test_the_reader_is_a_folder_or_off(text, reader):
    os.environ["FIELDWRIGHT_READER"] = text
    assert Settings.load().reader == reader


def test_a_path_in_the_file_may_start_at_home(tmp_path):
    os.environ["HOME"] = str(tmp_path)
    Path(".env").write_text("FIELDWRIGHT_READER=~/reader\nFIELDWRIGHT_PROFILE=~/a\nFIELDWRIGHT_MODEL_CACHE=~/b\n")
    settings = Settings.load(Path(".env"))
    assert (settings.reader, settings.profile) == (tmp_path / "reader", tmp_path / "a")
    assert settings.model_options == (("cache", tmp_path / "b"),)


def test_limits_are_variables():
    os.environ["FIELDWRIGHT_MAX_PAGES"] = "3"
    assert Settings.load().limits == Limits(max_pages=3)


@pytest.mark.parametrize(("name", "text"), [("FIELDWRIGHT_MAX_BYTES", "1 MB"), ("FIELDWRIGHT_ESCALATE_BELOW", "80")])
def test_a_bad_variable_is_named(name, text):
    os.environ[name] = text
    with pytest.raises(UsageError, match=name):
        Settings.load()


def test_the_password_is_not_shown():
    assert "secret" not in repr(Settings(password="secret"))
