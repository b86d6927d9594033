"""Adding documents and writing schemas, in Chromium."""

import io

import pytest
from playwright.sync_api import expect
from reportlab.lib.pdfencrypt import StandardEncryption
from reportlab.pdfgen.canvas import Canvas

from tests.server.pages import button, field, opened
from tests.server.servers import PDF, code, invoice

LEASE = "Tenant: Ada Byron\nMonthly rent: 950.00 EUR\nStart date: 1 May 2025\nFloor: 3"


def texts(*numbers):
    return [{"name": f"{n}.txt", "mimeType": "text/plain", "buffer": invoice(n).encode()} for n in numbers]


def choose(page, server, files):
    page.goto(server.url)
    page.get_by_role("navigation").get_by_text("Add documents").click()
    field(page, "Files").set_input_files(files)


def row(page, name):
    return page.locator("#uploads li", has_text=name)


def names(server):
    return [document["name"] for document in server.listed(sort="name")]


def locked():
    canvas = Canvas(file := io.BytesIO(), encrypt=StandardEncryption("sesame"))
    for index, line in enumerate(invoice(1).splitlines()):
        canvas.drawString(60, 780 - 20 * index, line)
    canvas.save()
    return file.getvalue()


def test_a_dropped_folder_lists_its_files_with_their_states(page, server, tmp_path):
    (tmp_path / "may/late").mkdir(parents=True)
    content = {"a.txt": invoice(1), "late/b.txt": invoice(2), "copy.txt": invoice(1), "empty.txt": "", ".hidden": "x"}
    for name, text in (content | {"unwanted.txt": invoice(3)}).items():
        (tmp_path / "may" / name).write_text(text)
    page.goto(server.url)
    expect(page.get_by_text("Drop documents here")).to_be_visible()
    browser, data = page.context.new_cdp_session(page), {"items": [], "dragOperationsMask": 1}
    for step in ("dragEnter", "dragOver", "drop"):
        event = {"type": step, "x": 700, "y": 200, "data": data | {"files": [str(tmp_path / "may")]}}
        browser.send("Input.dispatchDragEvent", event)
    button(page, "Remove may/unwanted.txt").click()
    button(page, "Extract").click()
    expect(page.locator("#uploads .badge")).to_have_text(["Added", "Duplicate", "Not added", "Added"])
    expect(row(page, "empty.txt")).to_contain_text("The document is empty")
    expect(row(page, "copy.txt")).to_contain_text("already here, as may/a.txt")
    assert names(server) == ["may/a.txt", "may/late/b.txt"]
    button(page, "Add anyway").click()
    expect(page.get_by_role("option", name="copy.txt")).to_contain_text("Duplicate")


def test_cancel_stops_an_upload_and_its_files_stay_out_of_the_next(page, server):
    choose(page, server, texts(1, 2))
    page.route("**/documents?once=*", lambda route: None)
    button(page, "Extract").click()
    expect(row(page, "1.txt")).to_contain_text("Uploading")
    with page.expect_event("requestfailed"):
        button(page, "Cancel").click()
    page.unroute_all(behavior="ignoreErrors")
    page.get_by_role("navigation").get_by_text("Add documents").click()
    field(page, "Files").set_input_files(texts(3))
    button(page, "Extract").click()
    expect(page.locator("#intake")).to_be_hidden()
    assert names(server) == ["3.txt"]


def test_files_that_are_added_during_an_upload_follow_it(page, server):
    choose(page, server, texts(1))
    held = []
    page.route("**/documents?once=*", lambda route: route.continue_() if held else held.append(route))
    with page.expect_request("**/documents?once=*"):
        button(page, "Extract").click()
    field(page, "Files").set_input_files(texts(2))
    expect(row(page, "2.txt")).to_contain_text("Ready")
    held[0].continue_()
    expect(page.locator("#intake")).to_be_hidden()
    assert names(server) == ["1.txt", "2.txt"]


def test_the_only_upload_fails_says_why_and_can_be_deleted(page, server):
    choose(page, server, [{"name": "torn.pdf", "mimeType": "application/pdf", "buffer": PDF[:300]}])
    button(page, "Extract").click()
    expect(page.locator("#notice")).to_contain_text("1 document could not be read")
    button(page, "See why").click()
    expect(page.locator("#notice")).to_contain_text("The PDF is damaged")
    button(page, "Delete").click()
    button(page, "Delete for good").click()
    expect(page.get_by_text("Drop documents here")).to_be_visible()


@pytest.mark.parametrize("is_given_at_once", [False, True])
def test_a_locked_pdf_takes_its_password(page, server, is_given_at_once):
    choose(page, server, [{"name": "bill.pdf", "mimeType": "application/pdf", "buffer": locked()}])
    if is_given_at_once:
        page.get_by_text("Locked PDFs").click()
    else:
        button(page, "Extract").click()
        button(page, "See why").click()
    password = field(page, "Password" if is_given_at_once else "PDF password")
    password.fill("wrong")
    password.press("Enter")
    expect(page.get_by_text("The password does not open this PDF")).to_be_visible()
    password.fill("sesame")
    password.press("Enter")
    expect(field(page, "Total amount")).to_have_value("101.50")
    expect(page.get_by_alt_text("Page 1")).to_be_visible()


def test_a_schema_is_written_in_a_form_kept_and_edited(page, server):
    page.goto(server.url)
    page.get_by_role("navigation").get_by_text("Add documents").click()
    button(page, "New schema").click()
    field(page, "Schema name").fill("Lease")
    field(page, "Field name").click()
    page.keyboard.type("tenant\nmonthly_rent")
    field(page, "Field type").first.select_option("Name")
    field(page, "Field type").last.select_option("Amount")
    expect(page.locator("#schema-preview li")).to_have_text(["TenantName", "Monthly rentAmount"])
    button(page, "Save schema").click()
    expect(page.locator("#intake-schema")).to_have_value("Lease")
    page.get_by_label("Or paste text").fill(LEASE)
    button(page, "Extract").click()
    expect(field(page, "Monthly rent")).to_have_value("950.00")

    page.reload()
    page.get_by_role("navigation").get_by_text("Add documents").click()
    expect(page.locator("#intake-schema")).to_have_value("Lease")
    button(page, "Cancel").click()
    button(page, "Schemas").click()
    button(page, "Edit Lease").click()
    field(page, "Schema name").fill("Flat lease")
    button(page, "Add field").click()
    page.keyboard.type("floor")
    page.get_by_label("Extract its 1 unreviewed document again").check()
    button(page, "Save schema").click()
    button(page, "Close").click()
    expect(field(page, "Floor")).to_have_value("3")
    expect(page.locator("#schema-name")).to_have_text("Flat lease")


def test_a_copied_schema_keeps_what_the_form_does_not_show(page, server):
    page.goto(server.url)
    button(page, "Schemas").click()
    button(page, "Copy Invoice").click()
    field(page, "Schema name").fill("Invoice")
    button(page, "Save schema").click()
    expect(page.locator("#schema-errors")).to_contain_text("already a schema named")
    field(page, "Schema name").fill("Bill")
    button(page, "Save schema").click()
    expect(button(page, "Edit Bill")).to_be_visible()
    original, copy = (server.get(f"/schemas/{name}").json()["schema"] for name in ("invoice", "Bill"))
    assert copy == original | {"title": "Bill"}


def test_a_documents_schema_is_changed_to_one_drafted_from_it(page, server):
    document = opened(page, server, LEASE, schema_name="person")
    field(page, "Age").fill("40")
    button(page, "Change schema").click()
    button(page, "Draft from this document").click()
    expect(page.locator("#schema-preview")).to_contain_text("Ada Byron")
    field(page, "Schema name").fill("Lease")
    button(page, "Save schema").click()
    expect(page.locator("#redo-schema")).to_have_value("Lease")
    button(page, "Extract again").click()
    assert server.document(document["id"])["data"]["age"] == 40
    page.get_by_label("Discard its corrections").check()
    button(page, "Extract again").click()
    expect(field(page, "Start date")).to_have_value("2025-05-01")


def test_a_saved_schema_serves_every_route_and_refuses_a_stale_edit(either_server):
    server, lease = either_server, {"name": "Lease & co", "schema": "tenant, floor int"}
    assert server.post("/schemas", json=lease).status_code == 201
    assert code(server.post("/schemas", json=lease)) == (409, "name_taken")
    assert code(server.post("/schemas", json=lease | {"name": ".."})) == (422, "invalid_request")
    assert server.post("/extract/text", json={"text": LEASE, "schema_name": "Lease & co"}).json()["floor"] == 3
    server.add(LEASE, schema_name="Lease & co")
    edit = {"name": "Lease", "schema": "tenant str", "version": 1}
    assert server.put("/schemas/Lease & co", json=edit).json()["version"] == 2
    assert code(server.put("/schemas/Lease", json=edit)) == (409, "edit_conflict")
    server.add(LEASE, schema_name="Lease")
    server.add(LEASE, schema="rent amount, start date")
    labels = [use["label"] for use in server.get("/documents").json()["schemas"]]
    assert labels == ["Lease", "Lease (version 2)", "rent, start"]
