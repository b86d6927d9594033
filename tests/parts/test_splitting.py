from random import Random

import pytest
from pydantic import BaseModel

from fieldwright import Extractor, LimitError, Limits, UsageError, extract, extract_all
from fieldwright.documents import Span, read_text, select_pages
from tests.documents import einvoices
from tests.documents.samples import message, saved, slip
from tests.parts.papers import PAYSLIP, TERMS, bill, payslip, printed, zipped

FIRST, SECOND = bill("A-1001", 50), bill("A-1002", 75)
OTHER = bill("7731", 10, sender="Quillon Paper plc")


def totals(results):
    return [(result.data["invoice_number"], result.data["total_amount"]) for result in results if result.fits]


def codes(result):
    return [problem.code for problem in result.validation_errors]


def offline(schema, **options):
    return Extractor(schema, reader=False, **options)


def test_each_invoice_of_a_pdf_has_its_own_result_with_the_files_page_numbers():
    results = extract_all(printed(FIRST, TERMS, "", SECOND, OTHER), "invoice")
    assert totals(results) == [("A-1001", 120), ("A-1002", 180), ("7731", 24)]
    assert [result.part["pages"] for result in results] == [[1, 2, 3], [4], [5]]
    assert results[1].to_dict()["part"] == {"index": 2, "count": 3, "pages": [4], "attachment": None}
    [evidence] = results[1].fields["total_amount"].evidence
    assert (evidence.page, results[1].text[evidence.start : evidence.end]) == (4, "180.00")


def test_evidence_points_into_the_text_that_was_given():
    text = f"\u200b{FIRST}\r\n\f{SECOND}"
    [evidence] = extract_all(text, "invoice")[1].fields["invoice_number"].evidence
    assert text[evidence.start : evidence.end] == "A-1002"


@pytest.mark.parametrize("seed", range(5))
def test_selected_pages_cite_the_same_words(seed):
    rng = Random(seed)
    document = read_text("x" + "".join(rng.choices(["ab", "é", "ﬁ", " ", "  ", "\t", "\n", "\r\n", "\f", "12"], k=300)))
    pages = [1, *(page for page in range(2, document.page_count + 1) if rng.random() < 0.5)]

    def cited(some, lines):
        return [some.cite(Span(w.start, w.end)) for line in lines for cell in line.cells for w in cell.words]

    selected = select_pages(document, pages, keep_source=True)
    assert cited(selected, selected.lines) == cited(document, [line for line in document.lines if line.page in pages])


def test_extract_gives_the_first_that_fits_and_says_that_there_are_more():
    text = "\f".join([bill("Q-9", 5, "QUOTATION"), FIRST, SECOND])
    first = extract(text, "invoice")
    assert (totals([first]), codes(first), first.part["index"]) == ([("A-1001", 120)], ["several_documents"], 2)
    chosen = extract(text, "invoice", pages="3-")
    assert (totals([chosen]), codes(chosen), chosen.part["pages"]) == ([("A-1002", 180)], [], [3])
    assert len(Extractor("invoice", split=False).extract_all(text)) == 1


@pytest.mark.parametrize("pages", ["0", "3-2", "two", "1,,2", [], [1.5], "9", "1-999999999"])
def test_pages_that_do_not_exist_are_refused(pages):
    with pytest.raises(UsageError, match="page"):
        extract(f"{FIRST}\f{SECOND}", "invoice", pages=pages)


@pytest.mark.parametrize("foot", ["", "Page {} of 2"])
def test_an_invoice_that_repeats_its_head_on_each_page_stays_whole(foot):
    head, _, sums = FIRST.rpartition("\n\n")
    [result] = extract_all(f"{head}\n{foot.format(1)}\f{head}\n\n{sums}\n{foot.format(2)}", "invoice")
    assert result.part["pages"] == [1, 2]


def test_each_attachment_is_a_document_and_the_note_about_them_is_none():
    body = "Hello,\n\ninvoices A-1001 (120.00) and 7731 (24.00) are attached. Total 144.00."
    mail = message(body, **{"a.pdf": printed(FIRST), "terms.pdf": printed(TERMS), "b.pdf": printed(OTHER)})
    results = extract_all(mail.as_bytes(), "invoice")
    assert totals(results) == [("A-1001", 120), ("7731", 24)]
    assert [(result.part["attachment"], result.part["pages"], result.fits) for result in results] == [
        ("a.pdf", [1], True),
        ("terms.pdf", [2], False),
        ("b.pdf", [3], True),
    ]


def test_a_message_is_the_document_when_it_holds_the_values():
    mail = message(FIRST, **{"terms.pdf": printed(TERMS)})
    assert totals(extract_all(mail.as_bytes(), "invoice")) == [("A-1001", 120)]


def test_a_ticket_keeps_its_attachments():
    mail = message("I was charged twice.", "Double charge", **{"a.pdf": printed(FIRST), "b.pdf": printed(SECOND)})
    [result] = offline("support_ticket").extract_all(mail.as_bytes())
    assert "charged twice" in result.text and "A-1002" in result.text


def test_an_einvoice_beside_another_printed_invoice_is_a_document_of_its_own():
    mail = message(**{"a.pdf": printed(OTHER), "b.xml": einvoices.CII.encode()})
    wanted = extract(einvoices.CII, "invoice")
    assert totals(extract_all(mail.as_bytes(), "invoice")) == [("7731", 24), *totals([wanted])]


def test_an_archive_gives_its_files_and_reports_one_that_cannot_be_read():
    files = {"may/a.pdf": printed(FIRST, SECOND), "__MACOSX/may/._a.pdf": b"\0\5", "b.txt": OTHER, "c.bin": bytes(99)}
    results = extract_all(zipped(files), "invoice")
    assert totals(results) == [("A-1001", 120), ("A-1002", 180), ("7731", 24)]
    assert [result.part["attachment"] for result in results] == ["may/a.pdf", "may/a.pdf", "b.txt"]
    assert [codes(result) for result in results] == [["attachment_skipped"], [], []]


def test_archives_in_archives_count_towards_one_limit():
    inner = zipped({"a.txt": FIRST + " " * 3000})
    with pytest.raises(LimitError, match="unpacked"):
        Extractor("invoice", limits=Limits(max_unpacked_bytes=9000)).extract(zipped(dict.fromkeys("abcd", inner)))


def test_a_users_schema_splits_documents_that_repeat_its_fields():
    results = offline(PAYSLIP).extract_all(f"{payslip('Ines Varga', 2100)}\f{payslip('Tom Reed', 1800)}")
    assert [result.data["net_pay"] for result in results] == [2100, 1800]


def test_a_report_keeps_its_appendix_although_it_is_numbered_anew():
    report = "INSPECTION REPORT\nSite: Mill Lane\nInspector: Ines Varga\nDate: 4 March 2025\nPage 1 of 1"
    appendix = "LABORATORY CERTIFICATE\nQuillon Labs, York YO1 7HH\nDate: 9 March 2025\nMoisture: 14\nPage 1 of 1"
    [result] = offline("site, inspector, moisture int").extract_all(f"{report}\f{appendix}")
    assert (result.data["site"], result.data["moisture"]) == ("Mill Lane", 14)


class Invoice(BaseModel):
    invoice_number: str
    total_amount: float


class Inbox(BaseModel):
    invoices: list[Invoice]


def test_a_list_of_documents_has_an_item_for_each():
    result = offline(Inbox).extract(printed(FIRST, bill("Q-9", 5, "QUOTATION"), SECOND))
    assert [(each.invoice_number, each.total_amount) for each in result.value.invoices] == [
        ("A-1001", 120),
        ("A-1002", 180),
    ]
    [evidence] = result.fields["invoices[1].total_amount"].evidence
    assert (evidence.page, result.text[evidence.start : evidence.end]) == (3, "180.00")
    assert "document_left_out" in [warning.code for warning in result.warnings]


def test_two_photos_of_one_invoice_are_one_document():
    first = slip(("INVOICE", "Page 1 of 2"), ("Invoice no.", "A-1001"), ("Steel bracket", "100.00"))
    second = slip(("Invoice no.", "A-1001"), ("Total", "120.00"), ("Thank you", "Page 2 of 2"))
    photos = {name: saved(picture.save, "PNG") for name, picture in (("1.png", first), ("2.png", second))}
    [result] = extract_all(zipped(photos), "invoice")
    assert (totals([result]), result.part["pages"]) == ([("A-1001", 120)], [1, 2])


def test_invoices_are_split_though_their_file_is_numbered_through():
    pages = [f"{page}\n\nPage {at} of 3" for at, page in enumerate([FIRST, SECOND, OTHER], 1)]
    assert totals(extract_all("\f".join(pages), "invoice")) == [("A-1001", 120), ("A-1002", 180), ("7731", 24)]
