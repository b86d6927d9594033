"""Files of several documents, duplicates, and the spreadsheets that are made of them."""

import csv
import json
import shutil
import subprocess
from datetime import datetime
from pathlib import Path
from zipfile import ZipFile

import pytest
from openpyxl import load_workbook

from examples.make_inbox import inbox
from fieldwright.batch.output import open_output
from fieldwright.errors import FieldwrightError, UsageError
from tests.batch.test_batch import JOBS, OUT, batch
from tests.batch.test_keeping import SHEET, fill, rows
from tests.cli.commands import EXAMPLES, bundle, invoice, read_lines, run, write_lines

BOOK, BOOK_LINES = Path("out.xlsx"), Path("out.xlsx.jsonl")
HOSTILE = {
    "number": "0037519",
    "card": "6011000990139424123",
    "serial": 6011000990139424123,
    "formula": "=1+1",
    "error_like": "#N/A",
    "note": 'a;b\tc, "d"',
    "escape": "_x0041_",
    "code": "2025-03-04",
    "city": "Łódź",
    "day": "2025-03-04",
    "total": -12.5,
}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("FIELDWRIGHT_READER", "off")


def sheets(path=BOOK):
    tables = {sheet.title: list(sheet.values) for sheet in load_workbook(path)}
    return {title: [dict(zip(header, row, strict=True)) for row in rows] for title, (header, *rows) in tables.items()}


def line(id, data, **more):
    plain = {"schema": "bill", "confidence": 0.9, "fields": {}, "validation_errors": [], "warnings": []}
    return {"id": id, "data": data, **plain, "kinds": {"day": "date", "total": "amount"}, **more}


def finish(output, *lines):
    with open_output(output) as opened:
        for each in lines:
            opened.append([each])
        opened.finish([])


def test_the_example_inbox_adds_up_in_both_spreadsheets():
    files, totals = inbox()
    assert sorted(files) == sorted(path.name for path in (EXAMPLES / "inbox").iterdir())
    ran = batch(jobs=EXAMPLES / "inbox", output=BOOK)
    book = sheets()
    assert list(book) == ["invoice", "invoice line_items", "Needs attention"]
    assert {row["invoice_number"]: row["total_amount"] for row in book["invoice"]} == totals
    places = {row["id"]: (row["source_file"], row["source_pages"]) for row in book["invoice"]}
    assert (places["bundle.pdf#3"], places["mail.eml#2"][0]) == (("bundle.pdf", "3"), "mail.eml > cleaning.pdf")
    for record in book["invoice"]:
        items = [item["total"] for item in book["invoice line_items"] if item["id"] == record["id"]]
        assert sum(items) == pytest.approx(record["subtotal"])
    left_out = {row["id"]: row["reason"] for row in book["Needs attention"] if row["reason"] != "check"}
    assert left_out == {"order.pdf": "other type", "resent.pdf": "duplicate", "statement.pdf": "other type"}
    assert (ran.status, "Records: 6 invoice" in ran.err, "2 of another type, 1 duplicate." in ran.err) == (
        0,
        True,
        True,
    )

    shutil.copy(BOOK_LINES, f"{SHEET}.jsonl")
    assert "6 already done" in batch(jobs=EXAMPLES / "inbox", output=SHEET).err
    assert sum(float(row["total_amount"] or 0) for row in rows()) == pytest.approx(sum(totals.values()))
    assert {row["id"]: row["duplicate_of"] for row in rows() if row["duplicate_of"]} == {"resent.pdf": "bundle.pdf#2"}


def test_a_rerun_with_fewer_documents_leaves_no_line_behind_and_eval_reads_the_first():
    fill("in", {"a": bundle(1, 2, 3), "a#2": invoice(4)})
    batch(jobs="in")
    assert [(each["id"], each["job"]) for each in read_lines(OUT)] == [
        ("a", "a"),
        ("a#2#", "a"),
        ("a#3", "a"),
        ("a#2", "a#2"),
    ]
    case = {"id": "a", "file": "in/a", "schema": "invoice", "expected": {"total_amount": 101.5}}
    assert json.loads(run("eval", write_lines(JOBS, [case]), "--results", OUT, "--json").out)["f1"] == 1
    fill("in", {"a": invoice(1)})
    batch(jobs="in")
    assert [each["id"] for each in read_lines(OUT)] == ["a", "a#2"]


def test_a_kill_between_the_lines_of_a_job_loses_nothing():
    def job(total, count):
        return [line(f"a#{n}" if n > 1 else "a", {"total": total}, job="a", job_lines=count) for n in (1, 2, 3)[:count]]

    with open_output(OUT) as output:
        output.append(job(1, 2))
        output.append(job(2, 3))
    written = OUT.read_bytes()
    ends = [at + 1 for at, byte in enumerate(written) if byte == ord("\n")]
    for end, totals, complete in zip(ends, ([1], [1, 1], [1, 1], [1, 1], [2, 2, 2]), [0, 1, 1, 1, 1], strict=True):
        for torn in (0, 20):
            OUT.write_bytes(written[: end + torn])
            with open_output(OUT) as output:
                assert output.entries["a"].complete == complete
                assert [each["data"]["total"] for each in output.content(output.entries["a"])] == totals
                output.append(job(3, 2))
            finish(OUT)
            assert [each["data"]["total"] for each in read_lines(OUT)] == [3, 3]


def test_a_duplicate_is_one_only_while_its_original_is():
    note = "Name: Ada\nAge: 36"
    fill(".", {"a": invoice(1), "b": invoice(1).replace("Alder Ltd", "ALDER LTD."), "note": note})
    own = "supplier, invoice_no, total float"
    jobs = [
        *({"id": name, "file": name} for name in "ab"),
        {"id": "other supplier", "input": invoice(1).replace("Alder", "Birch")},
        *({"id": f"own {name}", "file": name, "schema": own} for name in "ab"),
        *({"id": f"file {n}", "file": "note", "schema": "name, age int"} for n in (1, 2)),
        *({"id": f"text {n}", "input": note, "schema": "name, age int"} for n in (1, 2)),
    ]

    def duplicates():
        batch(jobs=write_lines(JOBS, jobs))
        marked = [each for each in read_lines(OUT) if "duplicate" in [e["code"] for e in each["validation_errors"]]]
        return {each["id"]: each["duplicate_of"] for each in marked}

    assert duplicates() == {"b": "a", "own b": "own a", "file 2": "file 1"}
    fill(".", {"a": invoice(2)})
    assert duplicates() == {"file 2": "file 1"}


def test_a_workbook_that_was_edited_or_has_lost_its_sidecar_is_left_alone():
    finish(BOOK, line("a", {"total": 1}))
    finish(BOOK, line("b", {"total": 2}))
    written, lines = BOOK.read_bytes(), BOOK_LINES.read_bytes()

    def correct():
        book = load_workbook(BOOK)
        book["bill"]["B2"] = 5
        book.save(BOOK)

    def add_a_part():
        with ZipFile(BOOK, "a") as archive:
            archive.writestr("xl/comments1.xml", "paid")

    def shorten_the_sidecar():
        BOOK_LINES.write_bytes(lines.splitlines(keepends=True)[0])

    for change in (correct, add_a_part, shorten_the_sidecar, BOOK_LINES.unlink, lambda: BOOK.write_text("mine")):
        change()
        changed = BOOK.read_bytes()
        with pytest.raises(UsageError, match="left alone"):
            finish(BOOK)
        assert BOOK.read_bytes() == changed
        BOOK.write_bytes(written)
        BOOK_LINES.write_bytes(lines)
    with open_output(BOOK) as killed:
        killed.append([line("c", {"total": 3})])
    with open_output(BOOK) as running, pytest.raises(FieldwrightError, match="edited during the run"):
        correct()
        running.finish([])
    Path("in").mkdir()
    BOOK.rename("in/mine.xlsx")
    assert "no documents" in batch(jobs="in", output=BOOK).err
    finish(BOOK)
    assert [row["total"] for row in sheets()["bill"]] == [1, 2, 3]


def test_lists_get_sheets_and_doubts_a_colour():
    data = {"id": "own", "to": {"city": "Graz"}, "tags": ["x"], "boxes": [{"kg": 2, "items": [{"sku": "\x07"}]}]}
    doubts = {"to.city": {"confidence": 0.99}, "boxes[0].kg": {"confidence": 0.4}}
    failure = {"id": "c", "error": {"code": "empty_document", "message": "Empty."}}
    finish(BOOK, line("a", data, fields=doubts, schema="a/b"), line("b", {"n": 1}, schema="A:B"), failure)
    book = sheets()
    assert list(book) == ["a b", "a b tags", "a b boxes", "a b items", "A B 2", "Needs attention"]
    assert book["a b"][0].items() >= {"id": "a", "data.id": "own", "to.city": "Graz"}.items()
    assert book["a b tags"] == [{"id": "a", "row": 1, "value": "x"}]
    assert book["a b items"] == [{"id": "a", "boxes row": 1, "row": 1, "sku": "\ufffd"}]
    cells = (cell for sheet in load_workbook(BOOK) for row in sheet for cell in row)
    assert [(cell.parent.title, cell.value) for cell in cells if cell.fill.fill_type] == [("a b boxes", 2)]
    attention = [(row["id"], row["reason"], row["details"]) for row in book["Needs attention"]]
    assert attention == [("a", "check", "Doubtful: boxes[0].kg."), ("c", "failed", "Empty.")]


def test_a_sheet_is_for_one_schema_whatever_keys_its_records_have():
    finish(BOOK, *(line(key, {key: 1}, schema_id=id) for key, id in ("a1", "b1", "c2")))
    assert [[row["id"] for row in sheet] for sheet in sheets().values()] == [["a", "b"], ["c"], []]


def test_of_several_schemas_only_the_first_fills_the_plain_columns():
    offered = {"offered": ["bill", "order"]}
    finish(SHEET, line("a", {"total": 1}, schema="order", **offered), line("b", {"total": 2}, **offered))
    assert [(row["total"], row["order.total"]) for row in rows()] == [("", "1"), ("2", "")]


def test_libreoffice_opens_both_formats(tmp_path):
    if not (soffice := shutil.which("soffice")):
        pytest.skip("LibreOffice is not installed: `soffice` is not on PATH.")
    for output in ("book.xlsx", "table.csv"):
        finish(Path(output), line("a", HOSTILE))
    assert Path("table.csv").read_bytes().startswith(b"\xef\xbb\xbf")
    assert Path("table.csv").read_bytes().count(b"\r\n") == 2
    command = [
        soffice,
        f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}",
        "--headless",
        "--convert-to",
        "xlsx",
    ]
    # As its dialog proposes: comma, semicolon and tab all part cells.
    for arguments in (["book.xlsx"], ["--infilter=Text - txt - csv (StarCalc):44/59/9,34", "table.csv"]):
        subprocess.run([*command, "--outdir", "opened", *arguments], check=True, capture_output=True, timeout=300)

    (row,) = sheets("opened/book.xlsx")["bill"]
    expected = HOSTILE | {"serial": HOSTILE["card"], "day": datetime(2025, 3, 4)}
    assert row.items() >= expected.items()
    (row,) = sheets("opened/table.xlsx")["table"]
    assert list(row) == next(csv.reader(Path("table.csv").read_text("utf-8-sig").splitlines()))
    assert row.items() >= {"id": "a", "note": HOSTILE["note"], "city": "Łódź", "total": -12.5}.items()
    books = map(load_workbook, Path("opened").iterdir())
    assert not [cell for book in books for row in book.active for cell in row if cell.data_type in "fe"]
