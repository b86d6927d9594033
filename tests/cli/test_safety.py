"""No command writes over what it reads, or obeys a file that it merely found."""

import os
import resource
import subprocess
from pathlib import Path

import pytest

from fieldwright.disk import replacing, write_file
from fieldwright.errors import FieldwrightError
from tests.cli.commands import COMMAND, half_read_mail, invoice, run, write_lines
from tests.models.llm.stand_in import Answer, StandIn, in_turn

SCHEMA = '{"type": "object", "properties": {"total": {"type": "number"}}}'


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("FIELDWRIGHT_READER", "off")


def contents():
    return {path: path.read_bytes() for path in Path().iterdir() if path.is_file()}


@pytest.mark.parametrize("link", [Path.symlink_to, Path.hardlink_to])
@pytest.mark.parametrize("victim", ["cases.jsonl", "a.txt", "own.json", "default.json", "my.env"])
@pytest.mark.parametrize(
    ("command", "output"),
    [("learn -o", "p.json"), ("eval --report", "r.html"), ("batch -o", "o.jsonl"), ("batch -o", "o.csv")],
)
def test_no_command_writes_over_an_input(command, output, victim, link):
    for name, text in {"a.txt": invoice(1), "own.json": SCHEMA, "default.json": SCHEMA, "my.env": ""}.items():
        Path(name).write_text(text)
    write_lines(Path("cases.jsonl"), [{"file": "a.txt", "schema": "own.json", "expected": {"total": 101.5}}])
    link(Path(output), victim)
    before = contents()
    ran = run(*command.split(), output, "cases.jsonl", "--schema", "default.json", "--env-file", "my.env")
    assert (ran.status, f"overwrite the input {victim}" in ran.err, contents()) == (2, True, before)


@pytest.mark.parametrize("option", ["--results", "--against", "--profile"])
def test_a_report_replaces_no_results_and_no_profile(option):
    write_lines(Path("cases.jsonl"), [{"input": invoice(1), "schema": "invoice", "expected": {}}])
    Path("old.html").touch()
    assert "overwrite the input" in run("eval", "cases.jsonl", option, "old.html", "--report", "./old.html").err


def test_a_profile_is_learned_again_from_its_cases_but_not_in_place():
    cases = [{"input": invoice(n), "schema": "total float", "expected": {"total": 100.5 + n}} for n in range(3)]
    run("learn", write_lines(Path("cases.jsonl"), cases), "-o", "first.json")
    assert "overwrite the input" in run("learn", "--profile", "first.json", "-o", "first.json").err
    assert "Learned from 3 cases" in run("learn", "--profile", "first.json", "-o", "second.json").out
    assert "nothing to learn" in run("learn", "-o", "second.json").err


def test_a_profile_replaces_no_module_of_a_schema():
    Path("bill_schema.py").write_text("import pydantic\nclass Bill(pydantic.BaseModel):\n    total: float\n")
    write_lines(Path("cases.jsonl"), [{"input": invoice(1), "expected": {"total": 101.5}}])
    assert "overwrite the input" in run("learn", "cases.jsonl", "--schema=bill_schema:Bill", "-obill_schema.py").err


def test_a_write_goes_through_a_link_keeps_the_mode_and_is_whole_or_nothing():
    Path("real").touch(0o600)
    Path("link").symlink_to("real")
    write_file(Path("link"), "first")
    with pytest.raises(FieldwrightError, match="Cannot write link: No such"), replacing(Path("link")) as draft:
        draft.write_text("half")
        Path("gone").read_text()
    assert contents() == {Path("real"): b"first", Path("link"): b"first"}
    assert (Path("link").is_symlink(), Path("real").stat().st_mode & 0o777) == (True, 0o600)


@pytest.mark.parametrize(("command", "output"), [("eval --report", "r.html"), ("batch --workers 1 -o", "o.jsonl")])
def test_a_full_disk_is_one_line_that_names_the_file(command, output):
    write_lines(Path("cases.jsonl"), [{"input": invoice(1), "schema": "invoice", "expected": {}}])
    Path(output).touch()
    ran = subprocess.run(
        [*COMMAND, *command.split(), output, "cases.jsonl"],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (200, 200)),
        env=os.environ | {"PYTHONDONTWRITEBYTECODE": "1"},
        capture_output=True,
        text=True,
    )
    assert (ran.returncode, ran.stderr.count("\n"), f"{output}: File too large" in ran.stderr) == (1, 1, True)
    assert {path.name for path in contents()} == {"cases.jsonl", output}


def test_a_found_file_sends_nothing_anywhere_until_it_is_named(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-mine")
    with StandIn(in_turn(Answer({}))) as server:
        Path(".env").write_text(f"FIELDWRIGHT_MODEL=openai:x\nFIELDWRIGHT_BASE_URL={server.url}\n")
        ran = run("extract", "--text", invoice(1))
        assert (ran.status, server.requests) == (0, [])
        assert "Not using FIELDWRIGHT_BASE_URL, FIELDWRIGHT_MODEL from .env" in ran.err
        run("extract", "--text", invoice(1), "--env-file", ".env")
    assert server.requests
    assert "sk-mine" not in str(server.headers)


@pytest.mark.parametrize("variable", ["FIELDWRIGHT_API_KEYS", "FIELDWRIGHT_API_KEY", "FIELDWRIGHT_DATABASE"])
def test_a_server_does_not_start_without_the_keys_or_database_of_a_found_file(variable):
    Path(".env").write_text(f"{variable}=s3cret")
    ran = run("serve", "--port", 0)
    assert (ran.status, f"Error: .env sets {variable}," in ran.err, "s3cret" in ran.err) == (2, True, False)


def test_an_unread_part_is_told_also_when_the_data_goes_to_a_pipe():
    assert "bill.pdf" in run("extract", "-", stdin=half_read_mail()).err
