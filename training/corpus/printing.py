"""PDFs through Chromium. Many documents share a print job, which is far quicker than one each."""

from __future__ import annotations

import ctypes
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import pypdfium2 as pdfium
from playwright.sync_api import Page, sync_playwright

from training.corpus.sheet import Sheet

_STYLE = (Path(__file__).parent / "style.css").read_text(encoding="utf-8")
# Chromium would shrink the whole job to fit its widest table, so a document that is too wide gets smaller type.
_FIT = """() => {
    for (let round = 0; round < 6; round++) {
        const wide = [...document.querySelectorAll("article")].filter(a => a.scrollWidth > a.clientWidth + 2);
        const sizes = wide.map(a => parseFloat(a.style.fontSize) * Math.min(0.97, a.clientWidth / a.scrollWidth));
        wide.forEach((a, i) => a.style.fontSize = `${sizes[i]}pt`);
    }
}"""


def chromium() -> str | None:
    return shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")


@contextmanager
def open_tab() -> Iterator[Page]:
    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=chromium()) as browser:
        yield browser.new_page()


def _markup(sheets: list[Sheet]) -> str:
    style = _STYLE + "".join(sheet.page_rule for sheet in sheets)
    return f'<!doctype html><meta charset="utf-8"><style>{style}</style><body>{"".join(sheet.html for sheet in sheets)}'


def web_page(sheet: Sheet) -> str:
    return re.sub(r'<a href="box:[^"]*">|</a>| (?:col|row)span="1"| class=""', "", _markup([sheet]))


def print_all(tab: Page, sheets: list[Sheet], folder: Path) -> None:
    """Write each sheet's PDF, and give its texts their boxes."""
    tab.set_content(_markup(sheets))
    tab.evaluate(_FIT)
    by_name = {sheet.name: sheet for sheet in sheets}
    pages: dict[str, list[int]] = {sheet.name: [] for sheet in sheets}
    with pdfium.PdfDocument(tab.pdf(prefer_css_page_size=True, print_background=True)) as job:
        for number, page in enumerate(job):
            links = list(_take_links(job, page))
            if not links:
                continue
            sheet = by_name[links[0][0].removeprefix("box:").split("/")[0]]
            for address, box in links:
                sheet.texts[address].boxes.append([len(sheet.pages), *box])
            sheet.pages.append(page.get_size())
            pages[sheet.name].append(number)
        for name, numbers in pages.items():
            with pdfium.PdfDocument.new() as document:
                document.import_pages(job, numbers)
                document.save(folder / f"{name}.pdf")


def _take_links(job: Any, page: Any) -> Iterator[tuple[str, list[float]]]:
    """The address and box of each link, which is then removed from the page."""
    raw, height = pdfium.raw, page.get_height()
    buffer, rect = ctypes.create_string_buffer(200), raw.FS_RECTF()
    count = raw.FPDFPage_GetAnnotCount(page)
    for index in range(count):
        annotation = raw.FPDFPage_GetAnnot(page, index)
        action = raw.FPDFLink_GetAction(raw.FPDFAnnot_GetLink(annotation))
        raw.FPDFAction_GetURIPath(job, action, buffer, len(buffer))
        raw.FPDFAnnot_GetRect(annotation, rect)
        raw.FPDFPage_CloseAnnot(annotation)
        top, bottom = sorted((height - rect.top, height - rect.bottom))
        if bottom - top > 3:  # A link at the top of a page leaves a sliver on the page before.
            yield buffer.value.decode(), [round(edge, 1) for edge in (rect.left, top, rect.right, bottom)]
    for index in reversed(range(count)):
        raw.FPDFPage_RemoveAnnot(page, index)
