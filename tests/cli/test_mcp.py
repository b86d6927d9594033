import asyncio
import json
import os
import shutil
import sys

import pytest
from mcp import Client, StdioServerParameters

from fieldwright.mcp.tools import server
from fieldwright.settings import Settings
from tests.cli.commands import EXAMPLES, run

SECRET = '{"properties": {"hunter2": {}}}'


@pytest.fixture
def inbox(tmp_path):
    (inbox := tmp_path / "inbox").mkdir()
    (outside := tmp_path / "inbox-private").mkdir()
    shutil.copy(EXAMPLES / "inbox" / "bundle.pdf", inbox)
    (inbox / "stay.json").write_text('{"properties": {"nights": {"type": "integer"}}}')
    (inbox / ".hidden.json").write_text(SECRET)
    (outside / "secret.json").write_text(SECRET)
    (inbox / "link.json").symlink_to(outside / "secret.json")
    (inbox / "door").symlink_to(outside)
    (inbox / "loop").symlink_to("loop")
    os.mkfifo(inbox / "pipe.json")
    return inbox


def call(target, *calls):
    async def talk():
        async with Client(target) as client:
            return [await client.call_tool(name, arguments) for name, arguments in calls]

    return asyncio.run(talk())


def test_each_tool_answers_over_stdio(inbox):
    arguments = ["-m", "fieldwright", "mcp", str(inbox), "--schema", str(inbox / "stay.json")]
    answers = call(
        StdioServerParameters(command=sys.executable, args=arguments, env={**os.environ, "FIELDWRIGHT_READER": "off"}),
        ("extract", {"file": "bundle.pdf"}),
        ("extract", {"text": "Nights: 3", "schema": "stay", "details": True}),
        ("list_schemas", {}),
        ("list_files", {}),
        ("suggest_schema", {"text": "Guest: Ada Byron\nNights: 3"}),
        ("convert", {"text": '{"a": [1]}', "source_format": "json", "to": "toml"}),
        ("grade", {"file": "stay.json", "format": "json", "require": ["properties.days"]}),
    )
    assert [answer.content[0].text for answer in answers if answer.is_error] == []
    bundle, stay, schemas, files, draft, converted, graded = (answer.structured_content for answer in answers)
    assert [each["data"]["total_amount"] for each in bundle["results"]] == [776.4, 947.7, 385.8]
    assert stay["results"][0]["fields"]["nights"]["evidence"][0]["start"] == 8
    assert schemas["stay"] == ["nights"] and "invoice" in schemas
    assert files["files"] == [str(inbox / "bundle.pdf"), str(inbox / "stay.json")]
    assert [*draft["properties"]] == ["guest", "nights"]
    assert converted["text"].startswith("a = [")
    assert graded["passed"] is False


def test_nothing_is_read_outside_the_folders(inbox):
    names = [
        *(f"{way}/secret.json" for way in ("../inbox-private", inbox.parent / "inbox-private", "door", "loop/../door")),
        *("link.json", "loop/../link.json", ".hidden.json", "pipe.json", "../absent.json", "a\0.json"),
    ]
    calls = [
        each
        for name in names
        for each in [
            ("extract", {"file": name}),
            ("extract", {"text": "Nights: 3", "schema": name}),
            ("list_schemas", {"name": name}),
            ("suggest_schema", {"file": name}),
            ("convert", {"file": name, "to": "yaml"}),
            ("grade", {"file": name, "format": "json"}),
        ]
    ]
    for answer in call(server([inbox], Settings()), *calls):
        assert answer.is_error and "There is no file" in answer.content[0].text
    (answer,) = call(server([], Settings()), ("extract", {"file": str(inbox / "bundle.pdf")}))
    assert "fieldwright mcp FOLDER" in answer.content[0].text


def test_a_schema_is_data_in_any_notation(inbox):
    text = (inbox / "stay.json").read_text()
    calls = [
        ("extract", {"text": "Nights: 3", "schema": each})
        for each in ("nights int", "stay.json", text, json.loads(text), "json:JSONDecoder")
    ]
    *answers, imported = call(server([inbox], Settings(reader=False)), *calls)
    assert [answer.structured_content["results"][0]["data"] for answer in answers] == [{"nights": 3}] * 4
    assert "no schema named" in imported.content[0].text


def test_a_missing_folder_stops_the_start(tmp_path):
    ran = run("mcp", tmp_path / "absent")
    assert (ran.status, ran.out) == (2, "") and "not a folder" in ran.err
