"""Find things on the review page."""

from playwright.sync_api import expect


def field(page, name):
    return page.get_by_label(name, exact=True)


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def word(page, text):
    return page.locator("#sheet").get_by_text(text, exact=True)


def opened(page, server, source, **schema):
    document = server.extracted(server.add(source, **schema))
    page.goto(f"{server.url}/#{document['id']}")
    expect(page.locator("#fields :focus")).to_be_visible()
    return document
