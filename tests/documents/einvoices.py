"""The example invoice as CII, ZUGFeRD 1 and UBL, cut down to the elements that are read."""

import pypdfium2

from examples.make_invoice import invoice_pdf
from tests.documents.samples import saved

LINES = [
    ("Oak bookcase, five shelves", 4, 385.0, 1540.0),
    ("Walnut display table", 2, 612.5, 1225.0),
    ("Brass shelf label holders", 60, 3.2, 192.0),
    ("Delivery and fitting", 1, 240.0, 240.0),
]
EXPECTED = {
    "vendor_name": "Larkspur Joinery Ltd",
    "vendor_address": "14 Tannery Lane, Bristol BS3 4QT",
    "vendor_tax_id": "GB372810457",
    "customer_name": "Harbourlight Books Ltd",
    "invoice_number": "INV-2025-0417",
    "purchase_order": "PO-88213",
    "invoice_date": "2025-03-14",
    "due_date": "2025-04-13",
    "subtotal": 3197.0,
    "tax_amount": 639.4,
    "total_amount": 3836.4,
    "currency": "GBP",
    "iban": "GB82WEST12345698765432",
    "line_items": [dict(zip(["description", "quantity", "unit_price", "total"], line, strict=True)) for line in LINES],
}

_CII_LINE = """<IncludedSupplyChainTradeLineItem>
  <SpecifiedTradeProduct><Name>{}</Name></SpecifiedTradeProduct>
  <SpecifiedLineTradeDelivery><BilledQuantity unitCode="C62">{}</BilledQuantity></SpecifiedLineTradeDelivery>
  <SpecifiedLineTradeAgreement>
    <NetPriceProductTradePrice><ChargeAmount>{}</ChargeAmount></NetPriceProductTradePrice>
  </SpecifiedLineTradeAgreement>
  <SpecifiedLineTradeSettlement><SpecifiedTradeSettlementLineMonetarySummation>
    <LineTotalAmount>{}</LineTotalAmount>
  </SpecifiedTradeSettlementLineMonetarySummation></SpecifiedLineTradeSettlement>
</IncludedSupplyChainTradeLineItem>"""
CII = f"""<?xml version="1.0" encoding="UTF-8"?>
<!-- <ID>not this one</ID> -->
<rsm:CrossIndustryInvoice xmlns:rsm="urn:un:unece:uncefact:data:standard:CrossIndustryInvoice:100" xmlns="urn:ram">
<rsm:ExchangedDocument>
  <ID>INV-2025-0417</ID><IssueDateTime><DateTimeString format="102">20250314</DateTimeString></IssueDateTime>
</rsm:ExchangedDocument>
<rsm:SupplyChainTradeTransaction>
{"".join(_CII_LINE.format(*line) for line in LINES)}
<ApplicableHeaderTradeAgreement>
  <SellerTradeParty>
    <Name><![CDATA[Larkspur Joinery Ltd]]></Name>
    <PostalTradeAddress>
      <PostcodeCode>BS3 4QT</PostcodeCode><LineOne>14 Tannery Lane</LineOne>
      <CityName>Bristol</CityName><CountryID>GB</CountryID>
    </PostalTradeAddress>
    <SpecifiedTaxRegistration><ID schemeID="FC">11/222/33333</ID></SpecifiedTaxRegistration>
    <SpecifiedTaxRegistration><ID schemeID="VA">GB372810457</ID></SpecifiedTaxRegistration>
  </SellerTradeParty>
  <BuyerTradeParty><Name>Harbourlight Books Ltd</Name></BuyerTradeParty>
  <BuyerOrderReferencedDocument><IssuerAssignedID>PO-88213</IssuerAssignedID></BuyerOrderReferencedDocument>
</ApplicableHeaderTradeAgreement>
<ApplicableHeaderTradeSettlement>
  <InvoiceCurrencyCode>GBP</InvoiceCurrencyCode>
  <SpecifiedTradeSettlementPaymentMeans>
    <PayeePartyCreditorFinancialAccount><IBANID>GB82WEST12345698765432</IBANID></PayeePartyCreditorFinancialAccount>
  </SpecifiedTradeSettlementPaymentMeans>
  <SpecifiedTradePaymentTerms>
    <DueDateDateTime><DateTimeString format="102">20250413</DateTimeString></DueDateDateTime>
  </SpecifiedTradePaymentTerms>
  <SpecifiedTradeSettlementHeaderMonetarySummation>
    <TaxBasisTotalAmount>3197.00</TaxBasisTotalAmount>
    <TaxTotalAmount currencyID="EUR">760.00</TaxTotalAmount><TaxTotalAmount currencyID="GBP">639.40</TaxTotalAmount>
    <GrandTotalAmount>3836.40</GrandTotalAmount>
  </SpecifiedTradeSettlementHeaderMonetarySummation>
</ApplicableHeaderTradeSettlement>
</rsm:SupplyChainTradeTransaction>
</rsm:CrossIndustryInvoice>"""

ZUGFERD_1 = (
    CII.replace("CrossIndustryInvoice", "CrossIndustryDocument")
    .replace("rsm:Exchanged", "rsm:HeaderExchanged")
    .replace("rsm:SupplyChain", "rsm:SpecifiedSupplyChain")
    .replace("ApplicableHeader", "ApplicableSupplyChain")
    .replace("SpecifiedLine", "SpecifiedSupplyChain")
    .replace("HeaderMonetary", "Monetary")
    .replace("LineMonetary", "Monetary")
    .replace("IssuerAssignedID", "ID")
)

_UBL_LINE = """<InvoiceLine>
  <Item><Name>{}</Name></Item><InvoicedQuantity>{}</InvoicedQuantity>
  <Price><PriceAmount>{}</PriceAmount></Price><LineExtensionAmount>{}</LineExtensionAmount>
</InvoiceLine>"""
UBL = f"""<Invoice xmlns="urn:oasis:names:specification:ubl:schema:xsd:Invoice-2">
<ID>INV-2025-0417</ID><IssueDate>2025-03-14</IssueDate><DueDate>2025-04-13</DueDate>
<DocumentCurrencyCode>GBP</DocumentCurrencyCode>
<OrderReference><ID>PO-88213</ID></OrderReference>
<AccountingSupplierParty><Party>
  <PostalAddress>
    <StreetName>14 Tannery Lane</StreetName><CityName>Bristol</CityName><PostalZone>BS3 4QT</PostalZone>
    <Country><IdentificationCode>GB</IdentificationCode></Country>
  </PostalAddress>
  <PartyTaxScheme><CompanyID>GB372810457</CompanyID><TaxScheme><ID>VAT</ID></TaxScheme></PartyTaxScheme>
  <PartyLegalEntity><RegistrationName>Larkspur Joinery Ltd</RegistrationName></PartyLegalEntity>
</Party></AccountingSupplierParty>
<AccountingCustomerParty>
  <Party><PartyName><Name>Harbourlight Books Ltd</Name></PartyName></Party>
</AccountingCustomerParty>
<PaymentMeans><PayeeFinancialAccount><ID>GB82 WEST 1234 5698 7654 32</ID></PayeeFinancialAccount></PaymentMeans>
<TaxTotal><TaxAmount currencyID="GBP">639.40</TaxAmount></TaxTotal>
<LegalMonetaryTotal>
  <TaxExclusiveAmount>3197.00</TaxExclusiveAmount><TaxInclusiveAmount>3836.40</TaxInclusiveAmount>
</LegalMonetaryTotal>
{"".join(_UBL_LINE.format(*line) for line in LINES)}
</Invoice>"""


def hybrid_pdf(xml=CII):
    with pypdfium2.PdfDocument(invoice_pdf()) as pdf:
        pdf.new_attachment("factur-x.xml").set_data(xml.encode())
        return saved(pdf.save)
