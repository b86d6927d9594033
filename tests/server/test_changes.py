"""Edits by several people, rows with ids, and splitting and merging, over HTTP and on both databases."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fieldwright.server.form import data_of, form_of
from tests.cli.commands import bundle
from tests.server.servers import ITEMISED, PDF, code, invoice, until


def change(server, document, *keys, **rest):
    return server.edit(document, changes=[{"keys": keys, **rest}])


def descriptions(response):
    return [row["description"] for row in response.json()["data"]["line_items"]]


def settled(server):
    """The documents by name, once all are extracted."""
    until(lambda: not server.listed(status=["queued", "running"]))
    return [server.document(each["id"]) for each in sorted(server.listed(), key=lambda each: each["name"])]


def merge(server, one, other, **options):
    body = {"version": one["version"], "other": other["id"], "other_version": other["version"], **options}
    return server.post(f"/documents/{one['id']}/merge", json=body)


def split(server, document, page, **options):
    return server.post(
        f"/documents/{document['id']}/split", json={"version": document["version"], "page": page} | options
    )


def test_racing_changes_all_succeed_unless_they_are_to_one_value(either_server):
    server = either_server
    document = server.extracted(server.add(invoice(1)))

    def race(names, values):
        def send(name, value):
            return change(server, document, name, was=document["data"][name], value=value).status_code

        with ThreadPoolExecutor(4) as threads:
            return list(threads.map(send, names, values))

    names = ["vendor_name", "vendor_address", "customer_name", "purchase_order"]
    assert race(names, "abcd") == [200] * 4
    statuses = race(["invoice_number"] * 4, "wxyz")
    assert sorted(statuses) == [200, 409, 409, 409]
    data = server.document(document["id"])["data"]
    assert [data[name] for name in (*names, "invoice_number")] == [*"abcd", "wxyz"[statuses.index(200)]]


def test_rows_are_named_by_id_and_a_change_may_be_sent_twice(server):
    document = server.extracted(server.add(ITEMISED))
    for step in (
        {"action": "remove", "keys": ["line_items", 0]},
        {"action": "add", "keys": ["line_items", 77], "before": 2},
        {"keys": ["line_items", 77, "description"], "value": "Alder", "spans": [[0, 5]]},
        {"keys": ["line_items", 2, "description"], "was": "Wax polish", "value": "Wax"},
    ):
        first, again = (server.edit(document, changes=[step]) for _ in range(2))
        assert first.json() == again.json()
    assert descriptions(again) == ["Brass hook", "Alder", "Wax"]
    assert again.json()["spans"] == {"line_items[1].description": [[0, 5]]}
    assert code(change(server, document, "line_items", 0, "total", was=20, value=1)) == (409, "edit_conflict")

    server.edit(again.json(), data={"vendor_name": "A program's"}).raise_for_status()
    restored = change(server, document, "line_items", 0, action="restore")
    assert descriptions(restored) == ["Oak shelf", "Brass hook", "Alder", "Wax"]


def test_a_change_touches_neither_an_approved_document_nor_a_newer_extraction(server):
    document = server.extracted(server.add(ITEMISED))
    server.edit(document, status="queued")
    again = server.extracted(document["id"])
    assert code(change(server, document, "line_items", 0, action="remove")) == (409, "edit_conflict")
    server.edit(again, status="approved")
    assert code(change(server, again, "line_items", 0, action="remove")) == (409, "wrong_status")


def test_a_sum_that_a_discount_explains_fails_only_once_it_is_changed(server):
    document = server.extracted(server.add(ITEMISED.replace("Total: 40.70", "Discount: 2.00\nTotal: 38.70")))
    assert [warning["code"] for warning in document["result"]["warnings"]] == ["adjusted"]
    assert change(server, document, "purchase_order", value="PO-1").json()["validation_errors"] == []
    (error,) = change(server, document, "total_amount", was=38.7, value=30).json()["validation_errors"]
    assert error["message"].endswith("comes to 40.70, which is 10.70 more than the total amount of 30.00.")


ROWS = st.lists(st.fixed_dictionaries({"n": st.integers(0, 2), "tags": st.lists(st.sampled_from("ab"), max_size=3)}))


@settings(derandomize=True, database=None, deadline=None, max_examples=60)
@given(ROWS, ROWS)
def test_a_form_gives_back_its_data_and_has_every_extracted_row_once(data, extracted):
    form = form_of(data, extracted, {})
    ids = [row["id"] for row in form["rows"]]
    assert data_of(form) == data
    assert len(set(ids)) == len(ids)
    assert set(ids) >= set(range(len(extracted)))


def test_a_change_that_does_not_fit_the_schema_is_refused(server):
    document = server.extracted(server.add(ITEMISED))
    for step in (
        {"keys": ["colour"], "value": "red"},
        {"keys": ["subtotal"], "was": 37, "value": "ten"},
        {"keys": ["subtotal", 0], "action": "add"},
        {"keys": ["line_items"], "action": "remove"},
        {"keys": ["line_items", 0], "value": 1},
    ):
        assert code(server.edit(document, changes=[step])) == (422, "invalid_value")


@pytest.mark.parametrize(
    ("path", "written", "clicked", "value"),
    [
        ("total_amount", "1 383,60 €", "383,60", 1383.6),
        ("total_amount", "-12\u202f383,60 €", "383,60", -12383.6),
        ("total_amount", "- 45,10 €", "45,10", -45.1),
        ("total_amount", "2    383,60", "383,60", 383.6),
        ("due_date", "4 mars 2025", "mars", "2025-03-04"),
        ("iban", "FR14 2004 1010 0505 0001 3M02 606", "1010", "FR1420041010050500013M02606"),
    ],
)
def test_a_word_gives_the_whole_value_that_it_is_part_of(server, path, written, clicked, value):
    text = f"Chêne SARL\nFacture 77\nTotal TTC : 99,90 €\nNote : {written}"
    id, start = server.extracted(server.add(text))["id"], text.rindex(clicked)
    words = {"path": path, "text": clicked, "span": [start, start + len(clicked)]}
    assert server.post(f"/documents/{id}/parse", json=words).json()["value"] == value


def test_a_click_on_a_credit_note_gives_the_sign_that_extraction_does(server):
    text = ITEMISED.replace("Invoice number", "CREDIT NOTE\nCredit note number").replace("Invoice date", "Date")
    document, start = server.extracted(server.add(text)), text.index("12.00")

    def click(path):
        words = {"path": path, "text": "12.00", "span": [start, start + 5]}
        return server.post(f"/documents/{document['id']}/parse", json=words).json()["value"]

    assert document["data"]["total_amount"] == -40.7
    assert [*map(click, ("total_amount", "line_items[].total", "line_items[].unit_price"))] == [-12, -12, 12]


def test_documents_of_a_file_are_merged_and_split(either_server):
    server = either_server
    server.add(("scan.txt", bundle(1, 2, 3).encode()))
    first, second, third = settled(server)
    third = server.edit(third, status="approved").json()
    first = change(server, first, "iban", value="mine").json()
    assert code(merge(server, first, second)) == (409, "wrong_status")
    assert code(merge(server, first, second | {"version": 99}, discard_corrections=True)) == (409, "edit_conflict")
    merge(server, first, second, discard_corrections=True).raise_for_status()
    both, last = settled(server)
    assert [(each["name"], each["part"]["pages"]) for each in (both, last)] == [
        ("scan.txt", [1, 2]),
        ("scan.txt#2", [3]),
    ]
    assert (last["id"], last["status"], last["data"]) == (third["id"], "approved", third["data"])

    assert code(split(server, both, 1)) == code(split(server, both, 3)) == (422, "bad_usage")
    split(server, both, 2).raise_for_status()
    assert [
        (each["data"]["total_amount"], each["part"]["index"], each["duplicate_of"]) for each in settled(server)
    ] == [
        (101.5, 1, None),
        (102.5, 2, None),
        (103.5, 3, None),
    ]


def test_whole_files_are_merged_and_split_again(either_server):
    server = either_server
    for name, source in (
        ("a.txt", b"Alder Ltd\nInvoice number: INV-0009"),
        ("b.txt", b"Total: 77.50 USD"),
        ("c.pdf", PDF),
    ):
        server.add((name, source))
    merge(server, *settled(server)[:2]).raise_for_status()
    merged, other = settled(server)
    assert (merged["data"]["invoice_number"], merged["data"]["total_amount"]) == ("INV-0009", 77.5)
    merge(server, merged, other).raise_for_status()
    (merged,) = settled(server)
    # In an archive, pictured pages come before plain text.
    split(server, merged, 2).raise_for_status()
    merged, other = settled(server)
    assert (merged["data"]["total_amount"], other["data"]["total_amount"]) == (3836.4, 77.5)
    assert server.get(f"/documents/{merged['id']}/pages/1").content.startswith(b"\x89PNG")
