import json
import os
import socket
import subprocess
import sys

import pytest

from fieldwright import Extractor, ModelError
from fieldwright.models.reader import fetch, load
from fieldwright.models.reader.loading import encoder_name
from fieldwright.models.reader.store import location
from tests.models.reader import hub

WITH_MINIATURE_ADAPTER = """
import sys, pathlib
from fieldwright.models.reader import load, store
store.ADAPTERS = pathlib.Path(sys.argv[1])
"""
READ = """
from fieldwright.models.reader.prompts import Question
encoder = load(pathlib.Path(sys.argv[2]) if sys.argv[2:] else None, "the door is red")
questions = [Question("the door"), Question("the door", ("red", "green")), Question("is", ("dark red", "dark"))]
print(*(len(each.opens) for each in encoder.read(encoder.splitter.split("the door is red"), questions)))
"""


@pytest.fixture
def start(tmp_path):
    """Starts Python for a user who has downloaded nothing yet."""
    hub.write_adapters(tmp_path)
    inherited = {name: value for name, value in os.environ.items() if not name.startswith(("HF_", "FIELDWRIGHT_"))}

    def run(address, code, *arguments, home="home"):
        places = {name: str(tmp_path / home) for name in ("HOME", "XDG_CACHE_HOME")}
        return subprocess.Popen(
            [sys.executable, "-c", WITH_MINIATURE_ADAPTER + code, tmp_path, *arguments],
            env=inherited | places | {"HF_ENDPOINT": address},
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
        )

    return run


@pytest.fixture
def no_network():
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{unheard.getsockname()[1]}"


def test_concurrent_starts_download_and_build_once_and_only_the_encoder_that_the_text_needs(start):
    with hub.serve() as (address, downloads):
        outputs = [process.communicate() for process in [start(address, READ) for _ in range(3)]]
    assert [out for out, _ in outputs] == ["4 2 2\n"] * 3, outputs
    assert sum("Building the english reader" in err for _, err in outputs) == 1
    assert list(downloads.values()) == [1] * 3


def test_a_folder_made_after_an_interrupted_build_serves_a_machine_with_no_network(start, no_network, tmp_path):
    folder = tmp_path / "portable"
    download = """
(store.location(pathlib.Path(sys.argv[2]), "english").with_suffix(".part") / "spans").mkdir(parents=True)
from fieldwright.cli import main
sys.argv[1:] = ["download", "--to", sys.argv[2]]
main()
"""
    with hub.serve() as (address, _):
        assert f"ready in {folder}" in start(address, download, folder).communicate()[1]
    assert start(no_network, READ, folder, home="elsewhere").communicate()[0] == "4 2 2\n"


def test_with_no_network_the_layout_engine_answers_with_a_warning(start, no_network):
    code = """
import json, fieldwright
result = fieldwright.extract("Name: Ida Marsh\\nAge: 41", "name, age int")
print(json.dumps([result.data, {each.code: each.message for each in result.warnings}]))
"""
    data, warnings = json.loads(start(no_network, code).communicate()[0])
    assert data == {"name": "Ida Marsh", "age": 41}
    assert "fieldwright download" in warnings["reader_unavailable"]


def test_a_named_folder_without_a_reader_is_never_filled_unasked(tmp_path):
    result = Extractor("name str", reader=tmp_path).extract("Name: Ida Marsh")
    assert [f"download --to {tmp_path}" in each.message for each in result.warnings] == [True]
    assert not list(tmp_path.iterdir())


def test_a_damaged_reader_names_the_folder_to_delete(tmp_path):
    location(tmp_path, "english").mkdir()
    (location(tmp_path, "english") / "graph.onnx").write_bytes(b"")
    with pytest.raises(ModelError, match="Delete that folder"):
        load(tmp_path, "the door")


def test_a_place_that_cannot_hold_the_reader_is_refused_before_any_download(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(ModelError, match="writable folder"):
        fetch(tmp_path / "file")


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("Ottilie Brandvold and Ngozi Achterberg met in Szczecin", "english"),
        ("TOTAL PAID 12.50", "english"),
        ("12 345", "english"),
        ("Termin morgen absagen", "multilingual"),
        ("is de winkel open op zondag", "multilingual"),
        ("联系人是林海燕，邮箱暂缺。", "multilingual"),
    ],
)
def test_a_text_goes_to_the_encoder_of_its_language(text, name):
    assert encoder_name(text) == name
