import json
import subprocess
import sys

import pytest

from fieldwright.cli.terminal import one_line, printable
from fieldwright.formats import FORMATS, loads
from tests.cli.commands import COMMAND, bundle, invoice, on_terminal, run

TEXT = invoice(7)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("FIELDWRIGHT_READER", "off")
    (tmp_path / "invoice.txt").write_text(TEXT)
    return tmp_path


@pytest.mark.parametrize("source", [["--text", TEXT], ["invoice.txt"], ["-"], []])
def test_prints_the_flat_form_when_piped(source):
    ran = run("extract", *source, stdin=TEXT.encode())
    flat = json.loads(ran.out)
    assert (ran.status, flat["total_amount"], flat["line_items"]) == (0, 107.5, None)
    assert list(flat)[-2:] == ["confidence", "validation_errors"]


def test_details_point_into_the_text():
    assert "text" not in json.loads(run("extract", "invoice.txt", "--details").out)
    result = json.loads(run("extract", "invoice.txt", "--with-text").out)
    place = result["fields"]["invoice_number"]["evidence"][0]
    assert result["text"][place["start"] : place["end"]] == "INV-0007"


@pytest.mark.parametrize("format", FORMATS)
def test_writes_every_format(format):
    assert "INV-0007" in str(loads(run("extract", "invoice.txt", "--format", format.upper()).out, format))


def test_imports_a_class_from_the_current_folder(folder):
    (folder / "bills.py").write_text(
        "from pydantic import BaseModel\nclass Bill(BaseModel):\n    invoice_number: str\n"
    )
    result = json.loads(run("extract", "invoice.txt", "--schema", "bills:Bill", "--details").out)
    assert (result["schema"], list(result["data"])) == ("Bill", ["invoice_number"])


def test_warnings_go_to_standard_error():
    ran = run("extract", "--text", "invoice.pdf")
    assert "looks like a file name" in ran.err
    assert "confidence" in json.loads(ran.out)


def test_an_address_without_a_model_is_not_silently_ignored():
    ran = run("extract", "invoice.txt", "--base-url", "http://127.0.0.1:1/v1")
    assert (ran.status, "--base-url is not used" in ran.err) == (0, True)


@pytest.mark.parametrize(
    ("args", "status", "cause"),
    [
        (["missing.pdf"], 2, "Cannot read missing.pdf"),
        (["."], 2, "Cannot read ."),
        (["invoice.txt", "--text", "x"], 2, "both a file and --text"),
        (["invoice.txt", "--schema", "invoce"], 2, "no schema named 'invoce'"),
        (["invoice.txt", "--schema", "nowhere:Bill"], 2, "Cannot import the schema"),
        (["invoice.txt", "--locale", "klingon"], 2, "klingon"),
        (["invoice.txt", "--profile", "invoice.txt"], 2, "not a profile"),
        (["--text", " "], 1, "empty"),
    ],
)
def test_a_failure_is_one_line_and_an_exit_code(args, status, cause):
    ran = run("extract", *args)
    assert (ran.status, ran.out, ran.err.count("\n")) == (status, "", 1)
    assert cause in ran.err


def test_standard_input_is_held_to_the_size_limit(monkeypatch):
    monkeypatch.setenv("FIELDWRIGHT_MAX_BYTES", "10")
    assert "FIELDWRIGHT_MAX_BYTES" in run("extract", stdin=TEXT.encode()).err


def test_a_terminal_gets_a_table_in_which_text_stays_text():
    names = {"[red]:smile:[/nope]": {"type": "number", "x-labels": ["Total"]}, "a\x1b]0;title\x07": {"type": "number"}}
    shown = on_terminal("extract", "invoice.txt", "--schema", json.dumps({"type": "object", "properties": names}))
    assert "Confidence" in shown
    assert "[red]:smile:[/nope]" in shown
    assert "a\\u001b]0;title\\u0007" in shown
    assert "\x1b]" not in shown


def test_control_characters_are_spelled_out():
    assert printable("a\x1b[2J\x9b\u202e\r\tb\n") == "a\\u001b[2J\\u009b\\u202e\\u000d\tb\n"
    assert one_line("a\n b\x08") == "a b\\u0008"


def test_schemas_lists_and_prints():
    assert run("schemas").out.split() == ["contract", "invoice", "job_description", "receipt", "support_ticket"]
    assert "total_amount" in json.loads(run("schemas", "invoice").out)["properties"]
    assert list(json.loads(run("schemas", "name, age int").out)["properties"]) == ["name", "age"]


def test_help_loads_no_model_library():
    traced = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "fieldwright", "--help"], capture_output=True, text=True, check=True
    )
    loaded = {line.rpartition("|")[2].strip() for line in traced.stderr.splitlines()}
    assert "typer" in loaded
    assert not loaded & {"numpy", "ctranslate2", "onnxruntime", "pydantic_ai", "pypdfium2", "fastapi", "distributed"}


def test_a_size_limit_beyond_the_machines_memory_lifts_the_limit(tmp_path, monkeypatch):
    monkeypatch.setenv("FIELDWRIGHT_MAX_BYTES", "9" * 20)
    (file := tmp_path / "bill.txt").write_text(invoice(1))
    for ran in (run("extract", file), run("extract", "-", stdin=file.read_bytes())):
        assert json.loads(ran.out)["total_amount"] == 101.5


def test_all_documents_some_pages_or_no_split():
    def extracted(*options):
        return run("extract", "--text", bundle(1, 2, 3), *options).out

    assert [each["total_amount"] for each in json.loads(extracted("--all"))] == [101.5, 102.5, 103.5]
    assert json.loads(extracted("--pages", "2"))["total_amount"] == 102.5
    assert len(json.loads(extracted("--all", "--no-split"))) == 1
    for format in FORMATS:
        assert "INV-0003" in str(loads(extracted("--all", "--format", format), format))


def test_csv_that_goes_to_a_file_has_a_byte_order_mark(tmp_path):
    with (tmp_path / "out.csv").open("wb") as file:
        subprocess.run([*COMMAND, "extract", "--text", invoice(1), "--format", "csv"], stdout=file, check=True)
    header, row, _ = (tmp_path / "out.csv").read_bytes().split(b"\r\n")
    assert (header[:3], b"[]" in row) == (b"\xef\xbb\xbf", False)
