"""Files of several documents, other types and duplicates over HTTP."""

import io
import json
import zipfile

import pytest
from openpyxl import load_workbook

from examples.make_inbox import inbox
from fieldwright.formats import loads
from tests.cli.commands import bundle
from tests.server.servers import code, invoice

FILES, TOTALS = inbox()


def added(server, *names):
    for id in [server.add((name, FILES[name])) for name in names]:
        server.extracted(id)
    return {document["name"]: document for document in server.listed()}


def test_a_request_chooses_all_documents_some_pages_or_no_split(server):
    def answer(**query):
        return server.post("/extract/text", json={"text": bundle(1, 2, 3)}, params=query)

    assert [each["total_amount"] for each in answer(all=True).json()] == [101.5, 102.5, 103.5]
    assert [each["part"]["pages"] for each in answer(all=True, details=True, pages="2-").json()] == [[2], [3]]
    assert [error["code"] for error in answer().json()["validation_errors"]] == ["several_documents"]
    assert len(answer(all=True, split=False).json()) == 1
    assert (code(answer(pages="4")), code(answer(pages="x"))) == ((404, "no_such_page"), (422, "bad_usage"))


def test_each_document_gets_the_schema_that_fits(server):
    form = {"files": {"file": invoice(1).encode()}, "data": {"schema_name": ["person", "invoice"]}}
    assert server.post("/extract/file?details=true", **form).json()["schema"] == "invoice"
    document = server.extracted(server.post("/documents", **form).json()["id"])
    assert (document["schema_name"], document["data"]["total_amount"]) == ("invoice", 101.5)


def test_each_document_is_an_entry_that_is_redone_learned_from_and_deleted_alone(server):
    queue = added(server, "mail.eml")
    first, second = queue["mail.eml"], queue["mail.eml#2"]
    assert (len(queue), second["part"]["attachment"]) == (2, "cleaning.pdf")
    layout = server.get(f"/documents/{second['id']}/layout").json()
    assert "CK-10482" not in layout["text"]
    assert [page["page"] for page in layout["pages"]] == second["part"]["pages"]

    server.edit(first, status="approved").raise_for_status()
    server.edit(second, status="queued").raise_for_status()
    again = server.extracted(second["id"])
    assert (again["data"]["invoice_number"], again["part"], len(server.listed())) == ("M-7731", second["part"], 2)
    server.edit(again, status="approved").raise_for_status()
    assert server.post("/profiles", json={"schema_id": first["schema_id"]}).json()["f1_before"] > 0.95
    with zipfile.ZipFile(io.BytesIO(server.get("/export?format=cases").content)) as archive:
        cases = [json.loads(line) for line in archive.read("cases.jsonl").splitlines()]
    assert ["M-7731" in case["input"] for case in cases] == [True, False]

    server.delete(f"/documents/{first['id']}").raise_for_status()
    assert server.get(f"/documents/{second['id']}/pages/{second['part']['pages'][0]}").content.startswith(b"\x89PNG")


def test_a_duplicate_stops_being_one_when_it_is_corrected_or_its_original_goes(server):
    first, second, third = (server.extracted(server.add(invoice(1) + "!" * n)) for n in range(3))
    assert [each["duplicate_of"] for each in (first, second, third)] == [None, first["id"], first["id"]]
    assert [error["code"] for error in second["validation_errors"]] == ["duplicate"]
    edited = server.edit(second, data={"invoice_number": "INV-0002"}).json()
    assert (edited["duplicate_of"], edited["validation_errors"]) == (None, [])
    server.delete(f"/documents/{first['id']}")
    assert server.document(third["id"])["duplicate_of"] is None


def test_spreadsheets_hold_each_bill_once(server):
    for document in added(server, *FILES).values():
        server.edit(document, status="approved").raise_for_status()
    book = load_workbook(io.BytesIO(server.get("/export?format=xlsx").content))
    header, *rows = book["invoice"].values
    assert [(row[header.index("invoice_number")], row[header.index("total_amount")]) for row in rows] == [
        (number, TOTALS[number]) for number in ("0037519", "TP-2291", "TP-2304", "CN-0412", "CK-10482", "M-7731")
    ]
    assert [row[1] for row in book["Needs attention"].values][1:] == ["other type", "duplicate", "other type"]

    file = server.get("/export?format=csv").content
    rows = loads(file.decode(), "csv")
    assert (file[:3], file.count(b"\r\n"), "line_items" in rows[0]) == (b"\xef\xbb\xbf", len(rows) + 1, False)
    totals = {row["document_id"]: float(row["total_amount"] or 0) for row in rows}
    assert sum(totals.values()) == pytest.approx(sum(TOTALS.values()))
