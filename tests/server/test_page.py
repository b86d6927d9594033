"""The review page in Chromium."""

import json

import pytest
from openpyxl import load_workbook
from playwright.sync_api import expect

from tests.server.pages import button, field, opened, word
from tests.server.servers import EXAMPLES, PDF, invoice


def test_upload_highlight_correct_approve_and_export(page, server):
    page.goto(server.url)
    page.get_by_role("navigation").get_by_text("Add documents").click()
    field(page, "Files").set_input_files(EXAMPLES / "invoice.pdf")
    button(page, "Extract").click()

    field(page, "Total amount").click()
    expect(page.get_by_alt_text("Page 1")).to_be_visible()
    highlight, total = page.locator("mark.evidence").bounding_box(), word(page, "£3,836.40").bounding_box()
    assert highlight == pytest.approx(total, abs=10)

    word(page, "£639.40").click()
    expect(field(page, "Total amount")).to_have_value("639.40")
    expect(page.locator(".field.failing")).to_contain_text("3,197.00 more than the total amount")
    button(page, "Undo Total amount").click()
    expect(page.locator(".field.failing")).to_have_count(0)

    field(page, "Vendor address").click()
    word(page, "52").drag_to(word(page, "3HH"))
    expect(field(page, "Vendor address")).to_have_value("52 Quay Street, Falmouth TR11 3HH")
    button(page, "Approve").click()
    expect(page.get_by_text("Nothing left to review")).to_be_visible()

    button(page, "Export").click()
    with page.expect_download() as download:
        page.get_by_role("button", name="JSON").click()
    (record,) = json.loads(download.value.path().read_text())["records"]
    assert (record["vendor_address"], record["total_amount"]) == ("52 Quay Street, Falmouth TR11 3HH", 3836.4)


def test_an_order_is_extracted_on_request_and_exported_as_a_workbook(page, server):
    server.extracted(server.add((EXAMPLES / "inbox/order.pdf").read_bytes()))
    page.goto(server.url)
    expect(page.locator("#documents")).to_contain_text("Another type")
    button(page, "Extract anyway").click()
    expect(field(page, "Total amount")).to_have_value("1016.10")
    expect(button(page, "Extract anyway")).to_be_hidden()
    button(page, "Approve").click()
    expect(page.get_by_text("Nothing left to review")).to_be_visible()
    button(page, "Export").click()
    with page.expect_download() as download:
        page.get_by_role("button", name="Excel").click()
    with download.value.path().open("rb") as file:
        assert 1016.1 in list(load_workbook(file)["invoice"].values)[1]


def test_a_review_needs_only_the_keyboard(page, server):
    document = opened(page, server, PDF)

    def press(*keys):
        for key in keys:
            page.keyboard.press(key)

    def tab_to(target):
        for _ in range(60):
            if target.evaluate("element => element === document.activeElement"):
                return
            press("Tab")
        pytest.fail("Tab never reached it.")

    tab_to(field(page, "Invoice date"))
    press("F2", "ArrowDown", "Shift+ArrowRight", "Shift+ArrowRight", "Enter")
    expect(field(page, "Invoice date")).to_have_value("2025-04-13")
    press("Enter", "Control+a")
    page.keyboard.type("soon")
    press("Control+Enter")
    expect(page.locator(".field.failing")).to_contain_text("cannot be read")
    assert server.document(document["id"])["status"] == "review"
    press("Control+a")
    page.keyboard.type("1 May 2025")

    tab_to(button(page, "Remove Line items 1"))
    press("Enter")
    tab_to(field(page, "Line items 3 Total"))
    press("Alt+Enter")
    page.keyboard.type("Varnish\n2\n5\n10")
    press("Control+Enter")
    expect(page.get_by_text("Nothing left to review")).to_be_visible()
    data = server.document(document["id"])["data"]
    varnish = {"description": "Varnish", "quantity": 2, "unit_price": 5, "total": 10}
    assert data["line_items"] == [*document["data"]["line_items"][1:], varnish]
    assert (data["invoice_date"], data["due_date"]) == ("2025-04-13", "2025-05-01")

    button(page, "Approved 1").click()
    page.get_by_role("listbox").press("ArrowDown")
    field(page, "Line items 1 Unit price").click()
    assert page.locator("mark.evidence").bounding_box() == pytest.approx(word(page, "£612.50").bounding_box(), abs=10)


def test_markup_in_a_document_shows_as_text(page, server):
    script, image = "<script>window.ran=1</script>", "<img/src=x/onerror=window.ran=1>"
    page.goto(server.url)
    page.get_by_role("navigation").get_by_text("Add documents").click()
    page.get_by_label("Or paste text").fill(f"{script}\n😀😀 Note: {image}\nAge: 36")
    button(page, "New schema").click()
    field(page, "Schema name").fill(image.replace("/", " "))
    button(page, "Code").click()
    field(page, "JSON Schema or shorthand").fill(json.dumps({"properties": {"age": {"type": "integer"}, "note": {}}}))
    button(page, "Save schema").click()
    expect(page.locator("#intake-schema")).to_have_value(image.replace("/", " "))
    button(page, "Extract").click()

    field(page, "Age").click()
    assert page.locator("mark.evidence").bounding_box() == pytest.approx(word(page, "36").bounding_box(), abs=10)
    field(page, "Note").click()
    word(page, script).click()
    expect(field(page, "Note")).to_have_value(script)
    expect(page.get_by_role("listbox")).to_contain_text(script)
    expect(page.locator("#schema-name")).to_have_text(image.replace("/", " "))
    assert page.locator("body script, img[onerror]").count() == 0
    assert page.evaluate("window.ran") is None


def test_a_long_integer_keeps_its_digits(page, server):
    document = opened(page, server, "Name: Ada\nAge: 36", schema_name="person")
    field(page, "Age").fill("12345678901234567891")
    button(page, "Approve").click()
    expect(page.get_by_text("Nothing left to review")).to_be_visible()
    assert server.document(document["id"])["data"]["age"] == 12345678901234567891


def test_the_page_asks_for_the_key_and_forgets_it_on_signing_out(page, keyed_server):
    keyed_server.post("/documents", files={"file": PDF}, headers={"X-API-Key": "first-key"})
    page.goto(keyed_server.url)
    field(page, "API key").fill("wrong")
    page.keyboard.press("Enter")
    expect(page.get_by_text("That key was refused.")).to_be_visible()
    expect(page.get_by_role("listbox")).to_be_empty()
    field(page, "API key").fill("first-key")
    page.keyboard.press("Enter")
    expect(page.get_by_alt_text("Page 1")).to_be_visible()
    button(page, "Sign out").click()
    expect(field(page, "API key")).to_be_visible()
    expect(page.get_by_role("listbox")).to_be_empty()
    assert page.evaluate("sessionStorage.length") == 0


def test_a_double_click_on_a_format_saves_one_file(page, server):
    server.edit(opened(page, server, invoice(1)), data={"vendor_name": "=1+1"}, status="approved")
    button(page, "Export").click()
    asked, csv = [], page.get_by_role("button", name="CSV")
    page.on("request", lambda request: "export" in request.url and asked.append(request.url))
    place = csv.bounding_box()
    csv.dblclick(delay=200)
    expect(page.locator("#export-remarks")).to_contain_text("Saved records.csv")
    assert (asked, csv.bounding_box()) == ([f"{server.url}/export?format=csv"], place)


def test_the_api_page_needs_no_other_host(page, server):
    page.goto(f"{server.url}/docs")
    expect(page.get_by_text("/extract/text")).to_be_visible()
