"""Where CII, UBL and FatturaPA keep each value of an invoice.

Paths leave out namespaces, which differ between versions. The first path that finds something wins. All that a path
with a leading `+` finds is one value: text is joined, and amounts are added up.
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
    addresses: Mapping[str, str]
    address: Address
    lines: Paths
    line_fields: Mapping[str, Paths]
    """Paths from a line's element."""
    base_quantity: Paths
    """How many units a line's price is for."""
    is_credit: str
    net_adjustment: str
    """An XPath number: what the charges and allowances on the whole invoice add to the sum of the lines."""
    gross_adjustment: str = "0"
    """What they add to the subtotal and the tax."""


_IS_CHARGE = "ChargeIndicator[normalize-space() = 'true' or . = 1]"
_CREDIT_CODES = "contains(' 81 83 261 262 296 308 396 420 458 532 381 ', concat(' ', normalize-space(.), ' '))"


def _cii(document: str, transaction: str, trade: str, totals: str, line_totals: str) -> Standard:
    agreement = f"{transaction}/Applicable{trade}Agreement"
    settlement = f"{transaction}/Applicable{trade}Settlement"
    seller, buyer = f"{agreement}/SellerTradeParty", f"{agreement}/BuyerTradeParty"
    line = trade.replace("Header", "Line")
    return Standard(
        fields={
            "vendor_name": (f"{seller}/Name",),
            "vendor_tax_id": (
                f"{seller}/SpecifiedTaxRegistration/ID[@schemeID='VA']",
                f"{seller}/SpecifiedTaxRegistration/ID",
            ),
            "customer_name": (f"{buyer}/Name",),
            "customer_tax_id": (f"{buyer}/SpecifiedTaxRegistration/ID[@schemeID='VA']",),
            "delivery_date": (f"{transaction}/*/ActualDeliverySupplyChainEvent/OccurrenceDateTime/DateTimeString",),
            "buyer_reference": (f"{agreement}/BuyerReference",),
            "amount_paid": (f"{settlement}/{totals}/TotalPrepaidAmount",),
            "amount_due": (f"{settlement}/{totals}/DuePayableAmount",),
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
        addresses={"vendor_address": f"{seller}/PostalTradeAddress", "customer_address": f"{buyer}/PostalTradeAddress"},
        address=Address(
            ("LineOne", "LineTwo", "LineThree"), "CityName", "CountrySubDivisionName", "PostcodeCode", "CountryID"
        ),
        # A group line repeats the sum of the lines under it, and an information line is not billed.
        lines=(
            f"{transaction}/IncludedSupplyChainTradeLineItem"
            "[not(AssociatedDocumentLineDocument/LineStatusReasonCode[.='GROUP' or .='INFORMATION'])]",
        ),
        line_fields={
            "description": ("SpecifiedTradeProduct/Name",),
            "product_code": ("SpecifiedTradeProduct/SellerAssignedID",),
            "tax_rate": ("*/ApplicableTradeTax/RateApplicablePercent", "*/ApplicableTradeTax/ApplicablePercent"),
            "quantity": (f"Specified{line}Delivery/BilledQuantity",),
            "unit_price": (f"Specified{line}Agreement/NetPriceProductTradePrice/ChargeAmount",),
            "total": (f"Specified{line}Settlement/{line_totals}/LineTotalAmount",),
        },
        base_quantity=(f"Specified{line}Agreement/NetPriceProductTradePrice/BasisQuantity",),
        is_credit=f"{document}/TypeCode[{_CREDIT_CODES}]",
        net_adjustment=f"sum({settlement}/{totals}/ChargeTotalAmount)"
        f" - sum({settlement}/{totals}/AllowanceTotalAmount)",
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
        "customer_tax_id": (f"{_CUSTOMER}/PartyTaxScheme/CompanyID",),
        "delivery_date": ("Delivery/ActualDeliveryDate",),
        "buyer_reference": ("BuyerReference",),
        "amount_paid": ("LegalMonetaryTotal/PrepaidAmount",),
        "amount_due": ("LegalMonetaryTotal/PayableAmount",),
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
    addresses={"vendor_address": f"{_SUPPLIER}/PostalAddress", "customer_address": f"{_CUSTOMER}/PostalAddress"},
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
        "product_code": ("Item/SellersItemIdentification/ID",),
        "tax_rate": ("Item/ClassifiedTaxCategory/Percent",),
        "quantity": ("InvoicedQuantity", "CreditedQuantity"),
        "unit_price": ("Price/PriceAmount",),
        "total": ("LineExtensionAmount",),
    },
    base_quantity=("Price/BaseQuantity",),
    is_credit=f"self::CreditNote | InvoiceTypeCode[{_CREDIT_CODES}]",
    net_adjustment=f"sum(AllowanceCharge[{_IS_CHARGE}]/Amount) - sum(AllowanceCharge[not({_IS_CHARGE})]/Amount)",
)

_SELLER, _BUYER = (f"FatturaElettronicaHeader/{party}" for party in ("CedentePrestatore", "CessionarioCommittente"))
_BODY = "FatturaElettronicaBody[1]"
_GENERAL, _SUMMARY = f"{_BODY}/DatiGenerali/DatiGeneraliDocumento", f"{_BODY}/DatiBeniServizi/DatiRiepilogo"
_NAME = "*[self::Denominazione or self::Nome or self::Cognome]"
_FATTURA = Standard(
    fields={
        "vendor_name": (f"+{_SELLER}//{_NAME}[not(ancestor::RappresentanteFiscale)]",),
        "vendor_tax_id": (f"+{_SELLER}/DatiAnagrafici/IdFiscaleIVA/*", f"+{_SELLER}/IdFiscaleIVA/*"),
        "customer_name": (f"+{_BUYER}//{_NAME}[not(ancestor::RappresentanteFiscale)]",),
        "customer_tax_id": (f"+{_BUYER}/*/IdFiscaleIVA[not(parent::RappresentanteFiscale)]/*",),
        "amount_due": (f"+{_BODY}/DatiPagamento/DettaglioPagamento/ImportoPagamento",),
        "invoice_number": (f"{_GENERAL}/Numero",),
        "purchase_order": (f"{_BODY}/DatiGenerali/DatiOrdineAcquisto/IdDocumento",),
        "invoice_date": (f"{_GENERAL}/Data",),
        "due_date": (f"{_BODY}/DatiPagamento/DettaglioPagamento/DataScadenzaPagamento",),
        "subtotal": (f"+{_SUMMARY}/ImponibileImporto",),
        "tax_amount": (f"+{_SUMMARY}/Imposta", f"+{_BODY}/DatiBeniServizi/DatiIVA/Imposta"),
        "total_amount": (
            f"{_GENERAL}/ImportoTotaleDocumento",
            f"+{_SUMMARY}/*[self::ImponibileImporto or self::Imposta]",
            f"+{_BODY}/DatiBeniServizi/Importo",
        ),
        "currency": (f"{_GENERAL}/Divisa",),
        "iban": (f"{_BODY}/DatiPagamento/DettaglioPagamento/IBAN",),
    },
    addresses={"vendor_address": f"{_SELLER}/Sede", "customer_address": f"{_BUYER}//Sede"},
    address=Address(("Indirizzo | NumeroCivico",), "Comune", "Provincia", "CAP", "Nazione"),
    # The simplified invoice has no lines within its goods.
    lines=(f"{_BODY}/DatiBeniServizi/DettaglioLinee", f"{_BODY}/DatiBeniServizi[Importo]"),
    line_fields={
        "description": ("Descrizione",),
        "product_code": ("CodiceArticolo/CodiceValore",),
        "tax_rate": ("AliquotaIVA",),
        "quantity": ("Quantita",),
        "unit_price": ("PrezzoUnitario",),
        "total": ("PrezzoTotale", "Importo"),
    },
    base_quantity=(),
    is_credit=f"{_GENERAL}/TipoDocumento[.='TD04' or .='TD08']",
    net_adjustment=f"sum({_GENERAL}/DatiCassaPrevidenziale/ImportoContributoCassa | {_SUMMARY}/Arrotondamento)",
    # Discounts may be percentages, and stamp duty may or may not be billed: the stated total stands.
    gross_adjustment=f"boolean({_GENERAL}/*[self::ScontoMaggiorazione or self::DatiBollo or self::Arrotondamento])"
    f" * ({_GENERAL}/ImportoTotaleDocumento - sum({_SUMMARY}/ImponibileImporto | {_SUMMARY}/Imposta))",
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
    "FatturaElettronica": _FATTURA,
    "FatturaElettronicaSemplificata": _FATTURA,
}
"""By the name of the root element. ZUGFeRD 1 is CrossIndustryDocument."""
