"""Invoices as files, labelled by their embedded XML, by their publisher or by a model."""

import io
import json
from pathlib import PurePosixPath
from typing import Any

import pypdfium2
from lxml import etree

from training.sources.repositories import Clones
from training.sources.selection import Converted, Entry, file_case

LABELLED_BY_PUBLISHER = "Azure-Samples/azure-ai-document-processing-samples"
_PUBLISHER_FIELDS = {
    "invoice_number": "invoice_id",
    "tax_amount": "total_tax",
    "total_amount": "invoice_total",
    **{name: name for name in ("vendor_name", "vendor_tax_id", "customer_name", "purchase_order")},
    **{name: name for name in ("invoice_date", "due_date", "subtotal")},
}


def invoice(clones: Clones, entry: Entry) -> Converted:
    content, expected = clones.read(entry.repository, entry.path), {}
    if entry.repository == LABELLED_BY_PUBLISHER:
        labels = clones.read(entry.repository, str(PurePosixPath(entry.path).with_suffix(".json")))
        expected = _publisher_labels(json.loads(labels)["0_expected"])
    elif entry.path.endswith(".pdf") and (pdf := pypdfium2.PdfDocument(content)).count_attachments():
        if not entry.model_labels:
            attachments = map(pdf.get_attachment, range(pdf.count_attachments()))
            xml = [bytes(each.get_data()) for each in attachments if each.get_name().endswith(".xml")]
            expected = _xml_labels(etree.fromstring(xml[0]))
        # With its XML, the invoice would be answered from that and teach nothing.
        pages, saved = pypdfium2.PdfDocument.new(), io.BytesIO()
        pages.import_pages(pdf)
        pages.save(saved)
        content = saved.getvalue()
    if items := expected.get("line_items"):
        expected["line_items"] = [
            {key: value for key, value in item.items() if f"line_items.{at}.{key}" not in entry.unlabelled}
            for at, item in enumerate(items)
        ]
    return file_case(entry, content, "invoice", expected)


def _publisher_labels(labels: dict[str, Any]) -> dict[str, Any]:
    def plain(value: Any) -> Any:
        return value["amount"] if isinstance(value, dict) else value

    columns = ("description", "quantity", "unit_price", "total")
    items = [{key: plain(item[key]) for key in columns} for item in labels["items"]]
    return {field: plain(labels[name]) for field, name in _PUBLISHER_FIELDS.items()} | {"line_items": items}


def _xml_labels(root: etree._Element) -> dict[str, Any]:
    """Of ZUGFeRD 1 and 2. Not by the product's reader, whose mistakes would then be labels."""
    for element in root.iter(etree.Element):
        element.tag = etree.QName(element).localname

    def text(path: str, within: etree._Element = root) -> str | None:
        return within.xpath(f"normalize-space(.//{path})") or None

    def number(path: str, within: etree._Element = root) -> float | None:
        return (found := text(path, within)) and float(found)

    def day(path: str) -> str | None:
        return (found := text(f"{path}/DateTimeString")) and f"{found[:4]}-{found[4:6]}-{found[6:]}"

    street, postcode, city = (text(f"SellerTradeParty//{part}") for part in ("LineOne", "PostcodeCode", "CityName"))
    iban = text("PayeePartyCreditorFinancialAccount/IBANID")
    return {
        "vendor_name": text("SellerTradeParty/Name"),
        "vendor_address": f"{street}, {postcode} {city}",
        "vendor_tax_id": text("SellerTradeParty/SpecifiedTaxRegistration/ID[@schemeID='VA']"),
        "customer_name": text("BuyerTradeParty/Name"),
        "invoice_number": text("*[contains(name(), 'ExchangedDocument')]/ID"),
        "purchase_order": text("BuyerOrderReferencedDocument/*[self::ID or self::IssuerAssignedID]"),
        "invoice_date": day("IssueDateTime"),
        "due_date": day("DueDateDateTime"),
        "subtotal": number("TaxBasisTotalAmount"),
        "tax_amount": number("TaxTotalAmount"),
        "total_amount": number("GrandTotalAmount"),
        "currency": text("InvoiceCurrencyCode"),
        "iban": iban and iban.replace(" ", ""),
        "line_items": [
            {
                "description": text("SpecifiedTradeProduct/Name", line),
                "quantity": number("BilledQuantity", line),
                "unit_price": number("NetPriceProductTradePrice/ChargeAmount", line),
                "total": number("LineTotalAmount", line),
            }
            for line in root.xpath(".//IncludedSupplyChainTradeLineItem[.//LineTotalAmount]")
        ],
    }
