"""The queue, its threshold and learning, in Chromium."""

from playwright.sync_api import expect

from tests.server.pages import button, field, opened
from tests.server.servers import ITEMISED, invoice, until
from tests.server.test_review import label, note

UNBALANCED = ITEMISED.replace("Total: 40.70", "Total: 45.70")


def added(server, **texts):
    ids = [server.add(text, name=name) for name, text in texts.items()]
    return [server.extracted(id) for id in ids]


def listed(page):
    return page.locator("#documents strong")


def test_rows_show_key_values_and_are_searched_and_sorted(page, either_server):
    added(either_server, b=invoice(1), a=invoice(2), c="Thanks, Alder. 12 or 14?", d=UNBALANCED)
    page.goto(either_server.url)
    expect(listed(page).first).to_have_text("d")
    expect(page.get_by_role("option", name="INV-0002")).to_contain_text("Alder Ltd102.50INV-0002")
    field(page, "Sort").select_option("By name")
    expect(listed(page)).to_have_text(["a", "b", "c", "d"])
    for words, found in (("brass HOOK", ["d"]), ("101,50", ["b"]), ("4 March 2025", ["a", "b", "d"]), ("birch", [])):
        field(page, "Search").fill(words)
        expect(listed(page)).to_have_text(found)
    expect(page.locator("#queue-empty")).to_contain_text("birch")
    field(page, "Vendor name").fill("Birch Ltd")
    page.keyboard.press("Enter")
    expect(listed(page)).to_have_text(["d"])
    page.reload()
    expect(button(page, "To review 1")).to_be_visible()


def test_moving_on_starts_from_where_a_corrected_document_stood(page, server):
    added(server, first=UNBALANCED, second="Thanks, Alder. 12 or 14?", third="Dear Birch, is it 15 or 17?")
    order = [document["name"] for document in server.listed()]
    page.goto(server.url)
    field(page, "Total amount").fill("40.70")
    page.keyboard.press("Enter")
    expect(listed(page).first).to_have_text(order[1])
    page.keyboard.press("Alt+ArrowDown")
    expect(page.locator("#document-name")).to_have_text(order[1])


def test_selected_documents_are_approved_extracted_again_and_deleted(page, either_server):
    server = either_server
    a, _, _ = added(server, a=invoice(1), b=invoice(2), c=invoice(3))
    page.goto(server.url)
    field(page, "Sort").select_option("By name")
    expect(listed(page)).to_have_text(["a", "b", "c"])
    field(page, "Select a").click()
    field(page, "Select b").click(modifiers=["Shift"])
    button(page, "Approve selected").click()
    button(page, "Approve all").click()
    expect(listed(page)).to_have_text(["c"])
    assert server.document(a["id"])["status"] == "approved"

    field(page, "Select all shown").check()
    button(page, "Re-extract selected").click()
    page.locator("#redo-schema").select_option("receipt")
    button(page, "Extract again").click()
    expect(page.locator("#schema-name")).to_have_text("Receipt")

    button(page, "Approved 2").click()
    expect(listed(page)).to_have_text(["a", "b"])
    field(page, "Select all shown").check()
    button(page, "Delete selected").click()
    button(page, "Delete for good").click()
    expect(page.locator("#toast")).to_have_text("Deleted 2 documents.")
    assert [document["name"] for document in server.listed()] == ["c"]


def test_the_keys_and_a_selection_reach_past_the_first_hundred(page, server):
    ids = [server.add(b"\0\1\2" * number) for number in range(1, 103)]
    server.extracted(ids[-1])
    page.goto(f"{server.url}/#{ids[99]}")
    button(page, "Failed 102").click()
    expect(listed(page)).to_have_count(100)
    for key, index in (("Down", 100), ("Down", 101), ("Up", 100), ("Up", 99)):
        page.keyboard.press(f"Alt+Arrow{key}")
        expect(page.get_by_role("listbox").get_by_role("option", selected=True)).to_have_id(f"document-{ids[index]}")
    field(page, "Select all shown").check()
    button(page, "Select all 102").click()
    button(page, "Delete selected").click()
    button(page, "Delete for good").click()
    expect(page.get_by_text("Drop documents here")).to_be_visible()


def test_a_threshold_shows_its_share_and_approves_unread(page, server):
    added(server, good=ITEMISED, bad=UNBALANCED.replace("0007", "0008"))
    page.goto(server.url)
    expect(listed(page)).to_have_count(2)
    button(page, "Auto-approve").click()
    field(page, "Threshold").fill("60")
    expect(page.locator("#threshold-figures")).to_contain_text("50%1 of the latest 2 documents")
    page.get_by_label("Also approve those").check()
    button(page, "Turn on").click()
    expect(listed(page)).to_have_text(["bad"])
    added(server, later=ITEMISED.replace("0007", "0009"))
    button(page, "Approved 1").or_(button(page, "Approved 2")).click()
    expect(page.locator("#documents .badge")).to_have_text(["Auto", "Auto"])


def test_learning_survives_a_reload_and_its_outcome_stays_with_its_schema(page, server):
    for number in range(6):
        document = server.extracted(server.add(note(number), name=f"note {number}", schema="reference str"))
        server.edit(document, data=label(number) if number else {"reference": "Nowhere"}, status="approved")
    opened(page, server, invoice(1))
    button(page, "Learn").click()
    button(page, "Start learning").click()
    under_way = until(lambda: (state := server.get("/profiles").json())["learning"] and state)
    # Learning may end before the page is back, so that is given what the server said meanwhile.
    page.route("**/profiles", lambda route: route.fulfill(json=under_way))
    page.reload()
    expect(page.locator("#progress")).to_have_text("Learning")
    page.unroute("**/profiles")
    button(page, "Learn").click()
    outcome = page.locator("#learning-outcome")
    expect(outcome).to_contain_text("is now in use", timeout=120_000)
    expect(outcome.locator(".unfound")).to_have_text("note 0 · Reference: Nowhere")
    learned, default = (page.locator("#profiles li").nth(index) for index in range(2))
    expect(learned).to_contain_text("In use")
    button(default, "Restore").click()
    expect(default).to_contain_text("In use")
    assert [profile["active"] for profile in server.get("/profiles").json()["profiles"]] == [False]
    page.locator("#learning-schema").select_option(label="Invoice (0 approved)")
    expect(outcome).to_have_text("Approve at least two documents first.")
