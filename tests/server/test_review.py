"""Queue, correct, approve, export and learn over HTTP."""

import io
import json
import zipfile

import pytest

from fieldwright.evaluation.cases import read_cases
from fieldwright.extraction.profile import Profile
from fieldwright.formats import FORMATS, loads
from tests.cli.commands import half_read_mail, run, write_lines
from tests.server.servers import PDF, code, invoice, serving

GERMAN = "Eiche GmbH\nRechnung Nr. 77 vom 25.03.2025\nNetto 1.000,00 EUR\nMwSt 190,00 EUR\nGesamt 1.190,00 EUR"


def note(number):
    """Nothing in it says that the wanted reference is the second code."""
    return f"Delivery note\n\nReference: KA-{4100 + 7 * number}\nBay slot: ZQ-{8200 + 13 * number}\nWeight: {number} kg"


def label(number):
    return {"reference": f"ZQ-{8200 + 13 * number}"}


def test_a_queued_file_gets_a_result_a_layout_and_a_picture(server):
    document = server.extracted(server.add(("march.pdf", PDF)))
    assert (document["name"], document["status"]) == ("march.pdf", "review")
    (evidence,) = document["result"]["fields"]["invoice_number"]["evidence"]
    layout = server.get(f"/documents/{document['id']}/layout").json()
    assert layout["text"][evidence["start"] : evidence["end"]] == "INV-2025-0417"
    (box,) = (word[2:] for word in layout["pages"][0]["words"] if word[0] == evidence["start"])
    assert box == pytest.approx(evidence["box"], abs=1e-3)
    assert server.get(f"/documents/{document['id']}/pages/1").content.startswith(b"\x89PNG")
    assert code(server.get(f"/documents/{document['id']}/pages/2")) == (404, "no_such_page")


def test_a_bad_file_fails_alone_and_the_least_confident_come_first(server):
    ids = [server.add(source) for source in (PDF, PDF[:300], "Thanks, Alder. 12 or 14?", invoice(1))]
    server.extracted(ids[-1])
    *good, bad = server.listed()
    assert (bad["id"], bad["status"], bad["error"]["code"]) == (ids[1], "failed", "corrupt_document")
    confidences = [document["confidence"] for document in good]
    assert confidences == sorted(set(confidences))
    assert server.listed(status="review", offset=1, limit=1) == good[1:2]
    assert code(server.edit(bad, status="approved")) == (409, "wrong_status")


def test_a_correction_is_checked_and_kept_beside_the_extraction(server):
    document = server.extracted(server.add(GERMAN))
    edited = server.edit(document, data={"total_amount": 1200}, spans={"total_amount": [[0, 5]]}).json()
    assert edited == server.document(document["id"])
    assert edited["result"] == document["result"]
    assert edited["data"] == document["data"] | {"total_amount": 1200}
    assert [(problem["path"], problem["code"]) for problem in edited["validation_errors"]] == [
        ("total_amount", "check_failed")
    ]
    assert code(server.edit(edited, status="queued")) == (409, "wrong_status")
    restored = server.edit(edited, data={"total_amount": 1190}).json()
    assert (restored["corrected"], restored["validation_errors"], restored["spans"]) == (False, [], {})


def test_the_second_of_two_edits_is_refused(server):
    document = server.extracted(server.add(invoice(1)))
    assert server.edit(document, data={"vendor_name": "First"}).status_code == 200
    assert code(server.edit(document, data={"vendor_name": "Second"})) == (409, "edit_conflict")
    assert server.document(document["id"])["data"]["vendor_name"] == "First"


@pytest.mark.parametrize(
    "data",
    [{"colour": "red"}, {"subtotal": "ten"}, {"subtotal": 10**400}, {"line_items": {}}, {"line_items": [{"sku": 1}]}],
)
def test_data_of_the_wrong_shape_is_refused(server, data):
    assert code(server.edit(server.extracted(server.add(invoice(1))), data=data)) == (422, "invalid_value")


def test_words_are_read_by_the_documents_own_conventions(server):
    id = server.extracted(server.add(GERMAN))["id"]

    def parse(path, text):
        return server.post(f"/documents/{id}/parse", json={"path": path, "text": text})

    assert parse("line_items[].total", "1.408").json() == {"value": 1408}
    assert parse("due_date", "Fällig:03.04.2025").json() == {"value": "2025-04-03"}
    assert parse("currency", "€").json() == {"value": "EUR"}
    assert parse("total_amount", "Gesamt:1.190,00").json() == {"value": 1190}
    for path, text in (("due_date", "Eiche"), ("total_amount", "100+20"), ("total_amount", "1.2.3,50")):
        assert code(parse(path, text)) == (422, "invalid_value")


def test_an_open_map_is_shown_corrected_and_approved_with_its_keys(server):
    schema = {"type": "object", "additionalProperties": {"type": "string"}}
    document = server.extracted(server.add("Name: Ada Byron\nCity: Leeds\nTrade: Gardener", schema=schema))
    name, city, trade = keys = [field["name"] for field in document["outline"]]
    assert keys == list(document["data"])
    words = {"path": document["outline"][1]["path"], "text": "York"}
    assert server.post(f"/documents/{document['id']}/parse", json=words).json() == {"value": "York"}
    approved = server.edit(document, status="approved").json()
    assert (approved["data"], approved["corrected"]) == (document["data"], False)
    edited = server.edit(approved, data={city: "York", trade: None}).json()
    assert (edited["data"], edited["outline"]) == ({name: "Ada Byron", city: "York"}, document["outline"])


def test_a_deleted_document_is_gone(server):
    id = server.extracted(server.add(PDF))["id"]
    assert server.delete(f"/documents/{id}").status_code == 204
    for path in ("", "/layout", "/pages/1"):
        assert code(server.get(f"/documents/{id}{path}")) == (404, "not_found")


@pytest.mark.parametrize("format", FORMATS)
def test_only_approved_records_are_exported(server, format):
    server.add(invoice(1))
    assert code(server.get("/export", params={"format": format})) == (404, "not_found")
    server.edit(server.extracted(server.add(invoice(2))), data={"vendor_name": "=1+1"}, status="approved")
    response = server.get("/export", params={"format": format})
    exported = json.dumps(loads(response.text, format))
    assert "INV-0002" in exported
    assert "INV-0001" not in exported
    assert ('"\'=1+1"' if format == "csv" else '"=1+1"') in exported
    assert ("formula_escaped" in response.headers["X-Format-Losses"]) == (format == "csv")


@pytest.mark.parametrize("format", ["json", "csv"])
def test_an_unread_part_is_still_reported_after_an_edit_and_in_the_export(server, format):
    document = server.extracted(server.add(half_read_mail()))
    edited = server.edit(document, data={"vendor_name": "Birch Ltd"}, status="approved").json()
    assert "attachment_skipped" in [error["code"] for error in edited["validation_errors"]]
    exported = loads(server.get("/export", params={"format": format}).text, format)
    (record,) = exported if format == "csv" else exported["records"]
    assert "bill.pdf" in record["document_warnings"]


def test_exported_ground_truth_is_what_eval_reads(server, tmp_path):
    for id in (server.add(("../../march.pdf", PDF)), server.add("Name: Ada\nAge: 36", schema_name="person")):
        server.edit(server.extracted(id), status="approved")
    with zipfile.ZipFile(io.BytesIO(server.get("/export?format=cases").content)) as archive:
        assert not any(".." in name for name in archive.namelist())
        (export := tmp_path / "cases.zip").write_bytes(archive.fp.getvalue())
    text, file = read_cases(export)
    assert (text.name, file.name) == ("Text", "../../march.pdf")
    assert (file.source.read_bytes(), file.schema, file.expected["total_amount"]) == (PDF, "invoice", 3836.4)
    assert (text.source, text.expected) == ("Name: Ada\nAge: 36", {"name": "Ada", "age": 36})
    assert run("eval", export, "--url", server.url).status == 0
    assert run("eval", export, "--report", tmp_path / "report.html").status == 0
    assert "Scored the default profile, without an LLM." in (tmp_path / "report.html").read_text()


def test_a_learned_profile_is_put_to_use_and_can_be_taken_back(server):
    def reference():
        return server.post("/extract/text", json={"text": note(99), "schema": "reference str"}).json()["reference"]

    documents = [server.extracted(server.add(note(number), schema="reference str")) for number in range(13)]
    waiting, request = documents.pop(), {"schema_id": documents[0]["schema_id"]}
    assert code(server.post("/profiles", json=request)) == (422, "bad_usage")
    for number, document in enumerate(documents):
        server.edit(document, data=label(number), status="approved").raise_for_status()
    before = reference()

    profile = server.post("/profiles", json=request).json()
    assert profile["f1_before"] < 0.5 < profile["f1_after"]
    assert reference() == label(99)["reference"] != before
    server.edit(waiting, status="queued").raise_for_status()
    assert server.extracted(waiting["id"])["data"] == label(12)

    again = server.post("/profiles", json=request).json()
    assert (again["f1_before"], again["is_better"], again["active"]) == (1, False, False)
    assert Profile.from_bytes(server.get(f"/profiles/{profile['id']}/file").content).fingerprint == request["schema_id"]

    server.patch(f"/profiles/{profile['id']}", json={"active": False})
    assert reference() == before


def test_the_operators_profile_serves_only_its_own_schema(tmp_path, monkeypatch):
    monkeypatch.setenv("FIELDWRIGHT_READER", "off")
    cases = [{"input": note(number), "schema": "reference str", "expected": label(number)} for number in range(12)]
    assert run("learn", write_lines(tmp_path / "cases.jsonl", cases), "-o", tmp_path / "notes.json").status == 0
    with serving(tmp_path, "--profile", "notes.json", "--schema", "note=reference str") as server:
        answer = server.post("/extract/text", json={"text": note(99), "schema_name": "note"}).json()
        assert answer["reference"] == label(99)["reference"]
        assert server.post("/extract/text", json={"text": invoice(1)}).json()["invoice_number"] == "INV-0001"
