"""Whatever happens between two runs, no result and no correction is lost."""

import csv
import json
import shutil
from pathlib import Path

import pytest

from fieldwright.batch.output import open_output
from fieldwright.errors import FieldwrightError
from fieldwright.formats import FORMATS
from tests.batch.test_batch import JOBS, OUT, batch, write_jobs
from tests.cli.commands import half_read_mail, invoice, read_lines, run, write_lines
from tests.models.llm.stand_in import Failure, StandIn, in_turn

SHEET, SIDECAR = Path("out.csv"), Path("out.csv.jsonl")
OLD = Path(__file__).with_name("sheet-0.1.0.csv")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("FIELDWRIGHT_READER", "off")


def fill(folder, files):
    for name, content in files.items():
        (file := Path(folder, name)).parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content.encode() if isinstance(content, str) else content)


def rows():
    return list(csv.DictReader(SHEET.read_text("utf-8-sig").splitlines()))


def totals():
    return {row["id"]: row["total_amount"] for row in rows()}


def test_a_csv_that_was_edited_or_has_lost_its_sidecar_is_left_alone():
    write_jobs(2)
    batch(output=SHEET)
    written, lines = SHEET.read_bytes(), SIDECAR.read_bytes()
    write_jobs(3)
    for edited in (
        written.replace(b"100.5", b"100.0"),
        b"".join(written.splitlines(keepends=True)[:-1]),
        written + b"by hand\r\n",
        written.replace(b",", b";"),
        written[3:],
    ):
        SHEET.write_bytes(edited)
        assert (batch(output=SHEET).status, SHEET.read_bytes(), SIDECAR.read_bytes()) == (2, edited, lines)
    SHEET.write_bytes(written)
    SIDECAR.rename("moved")
    assert (batch(output=SHEET).status, SHEET.read_bytes(), SIDECAR.exists()) == (2, written, False)

    Path("moved").rename(SIDECAR)
    SHEET.rename("mine.csv")
    assert "1 extracted, 2 already done" in batch(output=SHEET).err
    assert totals() == {"0": "100.5", "1": "101.5", "2": "102.5"}


def test_a_csv_that_lags_behind_a_killed_run_resumes_and_one_edited_meanwhile_is_kept():
    write_jobs(1)
    batch(output=SHEET)
    with open_output(SHEET) as killed:
        killed.append([read_lines(SIDECAR)[0] | {"id": "late", "job": "late"}])
    assert (batch(output=SHEET).status, list(totals())) == (0, ["0", "late"])
    with open_output(SHEET) as running, pytest.raises(FieldwrightError, match="edited during the run"):
        SHEET.write_text("corrected")
        running.finish([])
    assert (SHEET.read_text(), {*Path().iterdir()}) == ("corrected", {JOBS, SHEET, SIDECAR})


def test_a_csv_of_the_first_release_resumes_unless_it_was_edited():
    fill("in", {"a.txt": invoice(1), "c.txt": invoice(3)})
    shutil.copy(f"{OLD}.jsonl", SIDECAR)
    SHEET.write_bytes(OLD.read_bytes().replace(b"Alder", b"Elder"))
    assert batch(jobs="in", output=SHEET).status == 2
    shutil.copy(OLD, SHEET)
    assert batch(jobs="in", output=SHEET).status == 0
    assert totals() == {"a.txt": "101.5", "c.txt": "103.5", "'=b.txt": "102.5", "empty.txt": ""}
    assert read_lines(Path("out.csv.jsonl.replaced")) == [read_lines(Path(f"{OLD}.jsonl"))[1]]


def test_a_rerun_that_fails_keeps_the_result_and_says_when_it_is_stale():
    fill("in", {"a": invoice(1)})
    batch(jobs="in", output=SHEET)
    fill("in", {"a": "%PDF-1.7 and no more"})
    for _ in range(2):
        assert (batch(jobs="in", output=SHEET).status, totals()) == (1, {"a": "101.5"})
    assert [warning["code"] for warning in json.loads(rows()[0]["warnings"])] == ["stale_result"]
    fill("in", {"a": invoice(1)})
    assert (batch(jobs="in", output=SHEET).status, rows()[0]["warnings"]) == (0, "")


def test_a_mended_line_leaves_no_error_behind():
    JOBS.write_text("{torn\n")
    batch()
    write_jobs(1)
    assert (batch().status, [line["id"] for line in read_lines(OUT)]) == (0, [0])


def test_a_model_that_is_down_costs_no_result(monkeypatch):
    write_jobs(1)
    batch()
    before = OUT.read_bytes()
    monkeypatch.setenv("FIELDWRIGHT_MODEL_RETRIES", "0")
    with StandIn(in_turn(Failure(503))) as server:
        for options in ((), ("--escalate-below", 1)):
            ran = batch("--model", "openai:x", "--base-url", server.url, *options)
            assert (ran.status, "earlier result was kept" in ran.err, OUT.read_bytes()) == (1, True, before)


def test_a_model_that_only_a_found_file_names_never_has_its_results_replaced():
    write_jobs(1)
    batch()
    before = OUT.read_bytes()
    Path(".env").write_text("FIELDWRIGHT_MODEL=openai:x\nFIELDWRIGHT_LOCALE=de-DE")
    ran = batch()
    assert (ran.status, "--env-file" in ran.err, OUT.read_bytes()) == (2, True, before)


def test_jobs_without_ids_never_take_the_place_of_others():
    write_lines(JOBS, [{"input": invoice(1)}])
    batch()
    before = OUT.read_bytes()
    for name, job in (
        ("other.jsonl", {"input": invoice(2)}),
        ("other.jsonl", {"input": invoice(1), "schema": "receipt"}),
        ("other.jsonl", {"id": 1, "input": invoice(2)}),
        (JOBS, {"input": invoice(2)}),
    ):
        ran = batch(jobs=write_lines(Path(name), [job]))
        assert (ran.status, "another document" in ran.err, OUT.read_bytes()) == (2, True, before)
    write_lines(OUT, [read_lines(Path(f"{OLD}.jsonl"))[1] | {"id": "1"}])
    assert "another document" in batch().err


def test_a_folder_may_be_renamed_and_its_files_changed_but_another_is_refused():
    fill(".", {"march/scan.txt": invoice(1), "april/scan.txt": invoice(2)})
    batch(jobs="march", output=SHEET)
    assert (batch(jobs="april", output=SHEET).status, totals()) == (2, {"scan.txt": "101.5"})
    Path("march").rename("2025-03")
    assert "1 already done" in batch(jobs="2025-03", output=SHEET).err
    fill("2025-03", {"scan.txt": invoice(3)})
    assert (batch(jobs="2025-03", output=SHEET).status, totals()) == (0, {"scan.txt": "103.5"})


def test_outputs_and_litter_are_no_documents():
    litter = "desktop.ini", "sub/Thumbs.db", "~$bill.docx", "a.txt~", "__MACOSX/a.txt", "b.pdf.crdownload"
    fill("in", {"a.txt": invoice(1), "ledger.csv": "id,total\n7,20.00\n"} | dict.fromkeys(litter, invoice(2)))
    fill("in", {"old.csv": OLD.read_bytes().replace(b",", b";"), "old": Path(f"{OLD}.jsonl").read_bytes()})
    fill("in", {f"a.{format}": run("extract", "in/a.txt", "--format", format).out for format in FORMATS})
    fill("in", {"details.json": run("extract", "in/a.txt", "--details").out, "s.json": run("schemas", "invoice").out})
    write_lines(JOBS, [{"file": "in/a.txt", "schema": "invoice", "expected": {"total_amount": 101.5}}])
    run("eval", JOBS, "--report", "in/report.html")
    ran = batch("--schema", "in/s.json", jobs="in", output=SHEET)
    assert list(totals()) == ["a.txt", "ledger.csv"]
    assert "__MACOSX" in ran.err


def test_warnings_and_unread_parts_reach_the_csv_and_the_terminal():
    fill(".", {"mail.eml": half_read_mail()})
    write_lines(JOBS, [{"file": "mail.eml"}, {"input": "mail.eml"}])
    ran = batch(output=SHEET)
    assert "attachment_skipped" in rows()[0]["validation_errors"]
    assert "text_looks_like_path" in rows()[1]["warnings"]
    assert "attachment_skipped in 1" in ran.err


@pytest.mark.parametrize("kind", ["input", "file"])
@pytest.mark.parametrize("has_digest", [True, False])
def test_eval_refuses_results_of_other_documents(kind, has_digest):
    def write_case(number):
        Path("a.txt").write_text(invoice(number))
        source = {"input": invoice(number), "file": "a.txt"}[kind]
        write_lines(JOBS, [{kind: source, "schema": "invoice", "expected": {"total_amount": 101.5}}])

    write_case(1)
    batch()
    write_lines(OUT, [{key: value for key, value in read_lines(OUT)[0].items() if has_digest or key != "source"}])
    assert run("eval", JOBS, "--results", OUT).status == 0
    write_case(2)
    ran = run("eval", JOBS, "--results", OUT)
    assert (ran.status, ran.out, "other documents" in ran.err) == (2, "", True)
