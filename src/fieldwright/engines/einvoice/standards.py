"""Where CII and UBL keep each field of the invoice schema.

Paths leave out namespaces, which differ between versions. The first path that finds something wins.
"""

from collections.abc import Mapping
from typing import NamedTuple

Paths = tuple[str, ...]


class Address(NamedTuple):
    """Paths from an address element."""

    street_lines: Paths
    city: str
    region: str
    postcode: str
    country: str


class Standard(NamedTuple):
    fields: Mapping[str, Paths]
    vendor_address: str
    address: Address
    lines: Paths
    line_fields: Mapping[str, Paths]
    """Paths from a line's element."""


def _cii(document: str, transaction: str, trade: str, totals: str, line_totals: str) -> Standard:
    agreement = f"{transaction}/Applicable{trade}Agreement"
    settlement = f"{transaction}/Applicable{trade}Settlement"
    seller = f"{agreement}/SellerTradeParty"
    line = trade.replace("Header", "Line")
    return Standard(
        fields={
            "vendor_name": (f"{seller}/Name",),
            "vendor_tax_id": (
                f"{seller}/SpecifiedTaxRegistration/ID[@schemeID='VA']",
                f"{seller}/SpecifiedTaxRegistration/ID",
            ),
            "customer_name": (f"{agreement}/BuyerTradeParty/Name",),
            "invoice_number": (f"{document}/ID",),
            "purchase_order": (
                f"{agreement}/BuyerOrderReferencedDocument/IssuerAssignedID",
                f"{agreement}/BuyerOrderReferencedDocument/ID",
            ),
            "invoice_date": (f"{document}/IssueDateTime/DateTimeString", f"{document}/IssueDateTime"),
            "due_date": (
                f"{settlement}/SpecifiedTradePaymentTerms/DueDateDateTime/DateTimeString",
                f"{settlement}/SpecifiedTradePaymentTerms/DueDateDateTime",
            ),
            "subtotal": (f"{settlement}/{totals}/TaxBasisTotalAmount",),
            "tax_amount": (f"{settlement}/{totals}/TaxTotalAmount",),
            "total_amount": (f"{settlement}/{totals}/GrandTotalAmount",),
            "currency": (f"{settlement}/InvoiceCurrencyCode",),
            "iban": (f"{settlement}/SpecifiedTradeSettlementPaymentMeans/PayeePartyCreditorFinancialAccount/IBANID",),
        },
        vendor_address=f"{seller}/PostalTradeAddress",
        address=Address(
            ("LineOne", "LineTwo", "LineThree"), "CityName", "CountrySubDivisionName", "PostcodeCode", "CountryID"
        ),
        lines=(f"{transaction}/IncludedSupplyChainTradeLineItem",),
        line_fields={
            "description": ("SpecifiedTradeProduct/Name",),
            "quantity": (f"Specified{line}Delivery/BilledQuantity",),
            "unit_price": (f"Specified{line}Agreement/NetPriceProductTradePrice/ChargeAmount",),
            "total": (f"Specified{line}Settlement/{line_totals}/LineTotalAmount",),
        },
    )


_SUPPLIER, _CUSTOMER = "AccountingSupplierParty/Party", "AccountingCustomerParty/Party"
_UBL = Standard(
    fields={
        "vendor_name": (f"{_SUPPLIER}/PartyLegalEntity/RegistrationName", f"{_SUPPLIER}/PartyName/Name"),
        "vendor_tax_id": (
            f"{_SUPPLIER}/PartyTaxScheme[TaxScheme/ID='VAT']/CompanyID",
            f"{_SUPPLIER}/PartyTaxScheme/CompanyID",
        ),
        "customer_name": (f"{_CUSTOMER}/PartyLegalEntity/RegistrationName", f"{_CUSTOMER}/PartyName/Name"),
        "invoice_number": ("ID",),
        # Peppol prescribes "NA" where there is no order.
        "purchase_order": ("OrderReference/ID[.!='NA']",),
        "invoice_date": ("IssueDate",),
        "due_date": ("DueDate", "PaymentMeans/PaymentDueDate", "PaymentTerms/PaymentDueDate"),
        "subtotal": ("LegalMonetaryTotal/TaxExclusiveAmount",),
        "tax_amount": ("TaxTotal/TaxAmount",),
        "total_amount": ("LegalMonetaryTotal/TaxInclusiveAmount", "LegalMonetaryTotal/PayableAmount"),
        "currency": ("DocumentCurrencyCode",),
        "iban": ("PaymentMeans/PayeeFinancialAccount/ID",),
    },
    vendor_address=f"{_SUPPLIER}/PostalAddress",
    address=Address(
        ("StreetName | BuildingNumber", "AdditionalStreetName", "AddressLine/Line"),
        "CityName",
        "CountrySubentity",
        "PostalZone",
        "Country/IdentificationCode",
    ),
    lines=("InvoiceLine", "CreditNoteLine"),
    line_fields={
        "description": ("Item/Name", "Item/Description"),
        "quantity": ("InvoicedQuantity", "CreditedQuantity"),
        "unit_price": ("Price/PriceAmount",),
        "total": ("LineExtensionAmount",),
    },
)

STANDARDS = {
    "CrossIndustryInvoice": _cii(
        "ExchangedDocument",
        "SupplyChainTradeTransaction",
        "HeaderTrade",
        "SpecifiedTradeSettlementHeaderMonetarySummation",
        "SpecifiedTradeSettlementLineMonetarySummation",
    ),
    "CrossIndustryDocument": _cii(
        "HeaderExchangedDocument",
        "SpecifiedSupplyChainTradeTransaction",
        "SupplyChainTrade",
        "SpecifiedTradeSettlementMonetarySummation",
        "SpecifiedTradeSettlementMonetarySummation",
    ),
    "Invoice": _UBL,
    "CreditNote": _UBL,
}
"""By the name of the root element. ZUGFeRD 1 is CrossIndustryDocument."""

FIELD_NAMES = frozenset({*_UBL.fields, "vendor_address", "line_items"})
