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


def test_the_file_gives_provider_keys_and_nothing_foreign():
    Path(".env").write_text("OPENAI_API_KEY=sk-test\nPYTHONPATH=/elsewhere\n")
    Settings.load()
    assert dict(os.environ).keys() & {"OPENAI_API_KEY", "PYTHONPATH"} == {"OPENAI_API_KEY"}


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
    settings = Settings.load()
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
