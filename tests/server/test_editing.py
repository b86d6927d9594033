"""The review page's form and viewer in Chromium: no edit is lost, and none is made by accident."""

import io

import pytest
from playwright.sync_api import expect
from reportlab.pdfgen.canvas import Canvas

from tests.server.pages import button, field, opened, word
from tests.server.servers import ITEMISED, PDF, invoice, until


def pdf(*pages):
    canvas = Canvas(file := io.BytesIO(), invariant=True)
    for page in pages:
        for index, line in enumerate(page.splitlines()):
            canvas.drawString(60, 780 - 20 * index, line)
        canvas.showPage()
    canvas.save()
    return file.getvalue()


def long_invoice(rows):
    lines = "\n".join(f"Bracket type {chr(65 + n % 26)}{n:<8}  2         10.00     20.00" for n in range(rows))
    head = ITEMISED[: ITEMISED.index("Oak")]
    return f"{head}{lines}\n\nTotal: {20 * rows}.00 USD"


def enter(page, name, text):
    field(page, name).fill(text)
    page.keyboard.press("Enter")


def saved(page, server, document):
    """The data on the server, once the page says that it is there."""
    expect(page.locator("#save-state")).to_have_text("Saved")
    return server.document(document["id"])["data"]


def descriptions(data):
    return [row["description"] for row in data["line_items"]]


def come_back(page):
    page.evaluate("dispatchEvent(new Event('focus'))")


def reload(page):
    page.once("dialog", lambda dialog: dialog.accept())
    page.reload()


def test_text_in_a_field_that_was_not_left_survives_a_reload(page, server):
    server.extracted(server.add("Thanks, Alder. 12 or 14?"))
    document = opened(page, server, invoice(1))
    enter(page, "Vendor name", "Birch Ltd")
    saved(page, server, document)
    field(page, "Customer name").press_sequentially("Cedar")
    expect(page.locator("#save-state")).to_have_text("Editing…")
    reload(page)
    expect(field(page, "Customer name")).to_have_value("Cedar")
    assert saved(page, server, document)["customer_name"] == "Cedar"


def test_refused_text_stays_until_it_is_mended_or_discarded(page, server):
    other = server.extracted(server.add(invoice(1)))
    document = opened(page, server, ITEMISED)
    enter(page, "Line items 1 Quantity", "plenty")
    expect(page.locator("#save-state")).to_have_text("Not saved")
    button(page, "Add a row to Line items").click()
    page.locator(f"#document-{other['id']}").click()
    expect(field(page, "Line items 1 Quantity")).to_be_focused()
    reload(page)
    expect(field(page, "Line items 1 Quantity")).to_have_value("plenty")
    expect(page.locator("#fields")).to_contain_text("'plenty' cannot be read as a number")
    field(page, "Line items 1 Quantity").press("Escape")
    expect(field(page, "Line items 1 Quantity")).to_have_value("2")
    assert saved(page, server, document) == document["data"]


def test_a_date_typed_during_a_network_cut_is_saved_after_it(page, server):
    document = opened(page, server, invoice(1))
    page.context.set_offline(True)
    enter(page, "Due date", "1 May 2025")
    page.keyboard.press("Control+Enter")
    expect(page.locator("#toast")).to_contain_text("An edit is not saved")
    expect(page.locator("#save-state")).to_have_text("Not saved")
    expect(field(page, "Due date")).to_have_value("1 May 2025")
    page.context.set_offline(False)
    assert saved(page, server, document)["due_date"] == "2025-05-01"
    expect(page.locator("#unsaved")).to_be_hidden()


def test_a_save_whose_answer_was_lost_is_no_conflict(page, server):
    def lose_the_answer(route):
        route.fetch()
        route.abort()

    document = opened(page, server, invoice(1))
    page.route(f"**/documents/{document['id']}", lose_the_answer, times=1)
    enter(page, "Vendor name", "Birch Ltd")
    expect(page.locator("#save-state")).to_have_text("Not saved")
    assert server.document(document["id"])["data"]["vendor_name"] == "Birch Ltd"
    enter(page, "Vendor name", "Cedar Ltd")
    assert saved(page, server, document)["vendor_name"] == "Cedar Ltd"
    expect(page.locator(".theirs")).to_have_count(0)


def test_a_double_click_removes_one_row_which_keeps_its_identity_and_comes_back(page, server):
    document = opened(page, server, ITEMISED)
    enter(page, "Line items 2 Description", "Brass hooks")
    button(page, "Remove Line items 2").dblclick()
    button(page, "Add a row to Line items").dblclick()
    page.keyboard.type("Felt pad\n4\n")
    assert descriptions(saved(page, server, document)) == ["Oak shelf", "Wax polish", "Felt pad"]

    page.reload()
    expect(page.locator("#fields h3")).to_contain_text("3 rows")
    field(page, "Line items 3 Quantity").click()
    expect(field(page, "Line items 3 Quantity")).to_have_attribute("title", "Extracted: nothing")
    expect(page.locator("mark.evidence")).to_have_count(0)
    button(page, "Restore Line items 2").click()
    assert descriptions(saved(page, server, document)) == ["Oak shelf", "Brass hooks", "Wax polish", "Felt pad"]
    button(page, "Undo Line items 2 Description").click()
    expect(field(page, "Line items 2 Description")).to_have_value("Brass hook")


def test_rows_are_inserted_anywhere_and_every_edit_is_undone_and_redone(page, server):
    document = opened(page, server, ITEMISED)
    button(page, "Insert a row above Line items 1").click()
    page.keyboard.type("First")
    page.keyboard.press("Alt+Enter")
    page.keyboard.type("Second")
    field(page, "Line items 4 Total").press("Alt+Delete")
    enter(page, "Due date", "1 May 2025")
    enter(page, "Due date", "2 May 2025")
    edited = saved(page, server, document)
    assert descriptions(edited) == ["First", "Second", "Oak shelf", "Wax polish"]

    page.keyboard.press("Control+z")
    expect(field(page, "Due date")).to_have_value("2025-05-01")
    for _ in range(6):
        page.keyboard.press("Control+z")
    expect(button(page, "Undo")).to_be_disabled()
    assert saved(page, server, document) == document["data"]
    for _ in range(7):
        page.keyboard.press("Control+Shift+z")
    expect(field(page, "Due date")).to_have_value("2025-05-02")
    assert saved(page, server, document) == edited


def test_a_click_takes_the_whole_value_and_shift_click_reaches_a_later_page(page, server):
    pages = (
        "Chêne SARL\nFacture 77\nTotal TTC : 99,90 €\nRemise : -1 383,60 €\nLivrer au 12 rue",
        "des Lilas Lyon\nMerci",
    )
    document = opened(page, server, pdf(*pages))
    field(page, "Subtotal").click()
    word(page, "383,60").click()
    expect(field(page, "Subtotal")).to_have_value("-1383.60")
    field(page, "Purchase order").click()
    field(page, "Vendor address").click()
    word(page, "12").click()
    button(page, "Next page").click()
    word(page, "Lyon").click(modifiers=["Shift"])
    expect(field(page, "Vendor address")).to_have_value("12 rue, des Lilas Lyon")
    assert saved(page, server, document)["subtotal"] == -1383.6


def test_keys_after_approving_change_neither_that_document_nor_the_next(page, server):
    following = server.extracted(server.add(invoice(2)))
    document = opened(page, server, invoice(1))
    field(page, "Vendor name").fill("Birch Ltd")
    page.keyboard.press("Control+Enter")
    page.keyboard.type("stray keys go on\n", delay=40)
    expect(field(page, "Invoice number")).to_have_value("INV-0002")
    expect(page.locator("#save-state")).to_have_text("")
    approved = server.document(document["id"])
    assert (approved["status"], approved["data"]) == ("approved", document["data"] | {"vendor_name": "Birch Ltd"})
    assert server.document(following["id"])["version"] == following["version"]


def test_an_approved_document_is_locked_until_it_is_reopened(page, server):
    document = server.edit(server.extracted(server.add(ITEMISED)), status="approved").json()
    page.goto(f"{server.url}/#{document['id']}")
    field(page, "Vendor name").press("x")
    word(page, "Oak").click()
    expect(page.locator("#toast")).to_contain_text("Reopen it")
    expect(button(page, "Remove Line items 1")).to_be_hidden()
    assert server.document(document["id"]) == document
    button(page, "Reopen").click()
    expect(button(page, "Approve")).to_be_visible()
    word(page, "Oak").click()
    assert saved(page, server, document)["vendor_name"] == "Oak"


def test_enter_selects_the_next_value_and_holding_it_approves_nothing(page, server):
    document = opened(page, server, invoice(1))
    field(page, "Customer name").press("Enter")
    page.keyboard.type("X-9")
    for start in (field(page, "Invoice number"), page.locator("#fields textarea").last):
        start.focus()
        for _ in range(15):
            page.keyboard.down("Enter")
        page.keyboard.up("Enter")
    expect(button(page, "Approve")).to_be_focused()
    assert saved(page, server, document)["invoice_number"] == "X-9"
    assert server.document(document["id"])["status"] == "review"


def test_a_document_opens_at_its_failed_check_under_its_column_headings(page, server):
    document = server.extracted(server.add(long_invoice(50)))
    rows = document["data"]["line_items"]
    server.edit(document, data={"line_items": [*rows[:45], rows[45] | {"quantity": 3}, *rows[46:]]})
    opened(page, server, invoice(1))
    page.locator(f"#document-{document['id']}").click()
    expect(page.locator("#fields .active textarea")).to_have_attribute("aria-label", "Line items 46 Total")
    expect(field(page, "Line items 46 Total")).to_be_in_viewport()
    expect(field(page, "Line items 1 Total")).not_to_be_in_viewport()
    expect(page.get_by_role("columnheader", name="Unit price")).to_be_in_viewport()
    enter(page, "Line items 46 Total", "30")
    expect(page.locator("#fields")).to_contain_text(
        "The line items add up to 1,010.00, which is 10.00 more than the total amount of 1,000.00."
    )


def test_an_alternative_is_one_key_away(page, server):
    document = opened(page, server, "Alder Ltd\nInvoice\n\n4 March 2025\n9 March 2025\n\nTotal: 10.00 USD")
    name, (other, *_) = next(each for each in document["result"]["alternatives"].items() if each[0].endswith("_date"))
    expect(page.get_by_role("group", name="Other readings").get_by_text(other["value"]).first).to_be_visible()
    field(page, name.replace("_", " ").capitalize()).press("Alt+1")
    assert saved(page, server, document)[name] == other["value"] != document["data"][name]
    assert server.document(document["id"])["spans"][name][0][0] == other["evidence"][0]["start"]


@pytest.fixture
def colleague(browser):
    """Another person's tab."""
    with browser.new_page() as page:
        yield page


def test_two_people_edit_one_document_and_choose_where_they_disagree(page, colleague, either_server):
    server = either_server
    document = opened(page, server, ITEMISED)
    colleague.goto(page.url)

    def meanwhile(edit):
        """The page does not hear of the colleague's edit before it has made its own."""
        page.route("**/documents?*", lambda route: route.abort())
        edit()
        saved(colleague, server, document)

    meanwhile(lambda: enter(colleague, "Line items 1 Quantity", "7"))
    enter(page, "Line items 2 Quantity", "8")
    assert [row["quantity"] for row in saved(page, server, document)["line_items"]] == [7, 8, 1]
    expect(field(page, "Line items 1 Quantity")).to_have_value("7")

    for name, choice, kept in (("Vendor name", "Use mine Cedar", "Cedar"), ("IBAN", "Keep theirs Birch", "Birch")):
        enter(colleague, name, "Birch")
        saved(colleague, server, document)
        enter(page, name, "Cedar")
        expect(page.locator(".ways button")).to_have_text(["Keep theirs Birch", "Use mine Cedar"])
        expect(page.locator("#save-state")).to_have_text("Not saved")
        button(page, choice).click()
        assert saved(page, server, document)[name.lower().replace(" ", "_")] == kept

    meanwhile(lambda: button(colleague, "Remove Line items 3").click())
    enter(page, "Line items 3 Description", "Wax")
    button(page, "Use mine Wax").click()
    assert descriptions(saved(page, server, document)) == ["Oak shelf", "Brass hook", "Wax"]

    meanwhile(lambda: enter(colleague, "Subtotal", "1"))
    button(page, "Approve").click()
    expect(page.locator("#toast")).to_contain_text("Someone else has just changed")
    assert server.edit(server.document(document["id"]), status="approved").json()["data"]["subtotal"] == 1
    enter(page, "Currency", "EUR")
    button(page, "Reopen and save").click()
    assert saved(page, server, document)["currency"] == "EUR"


@pytest.mark.parametrize("is_edited", [False, True])
def test_a_document_that_was_deleted_elsewhere_closes(page, server, is_edited):
    document = opened(page, server, invoice(1))
    field(page, "Vendor name").fill("Birch Ltd" if is_edited else "Alder Ltd")
    server.delete(f"/documents/{document['id']}")
    page.keyboard.press("Enter") if is_edited else come_back(page)
    expect(page.get_by_text("This document is gone")).to_be_visible()
    assert page.evaluate("sessionStorage.length") == 0


def test_documents_are_merged_and_split(page, server):
    first = opened(page, server, ("scan.pdf", pdf(invoice(1), invoice(2))))
    enter(page, "Vendor name", "Birch Ltd")
    button(page, "Merge").click()
    dialog = page.get_by_role("dialog")
    expect(dialog).to_contain_text("This discards what was corrected or approved in scan.pdf.")
    expect(dialog.get_by_role("img")).to_have_count(2)
    button(dialog, "Merge").click()
    expect(page.locator("#sheet-label")).to_have_text("Page 1 of 2")
    assert [each["id"] for each in server.listed()] == [first["id"]]

    button(page, "Split").click()
    button(dialog, "Split").click()
    until(lambda: len(server.listed(status="review")) == 2)
    page.get_by_role("option", name="scan.pdf#2").click()
    expect(field(page, "Invoice number")).to_have_value("INV-0002")
    expect(button(page, "Split")).to_be_hidden()


def test_each_document_has_an_address(page, server):
    other = server.extracted(server.add(PDF))
    opened(page, server, invoice(1))
    page.locator(f"#document-{other['id']}").click()
    expect(page).to_have_url(f"{server.url}/#{other['id']}")
    page.go_back()
    expect(field(page, "Invoice number")).to_have_value("INV-0001")
