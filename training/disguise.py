"""A case of a built-in schema as a user might have described it: some of its fields, other names, no labels."""

import random
from collections.abc import Mapping
from dataclasses import replace

from fieldwright.evaluation.cases import Case
from fieldwright.schemas import load_schema

_NAMES = {
    "vendor_name": "seller supplier issuer company from billed_by vendor provider",
    "vendor_address": "seller_address supplier_address sender_address",
    "vendor_tax_id": "vat_number tax_id vat_id seller_vat",
    "customer_name": "buyer client customer bill_to recipient account_holder",
    "invoice_number": "number invoice_no reference document_id bill_number invoice_id",
    "purchase_order": "po order_number po_number order_ref",
    "invoice_date": "date issued issue_date billing_date issued_on",
    "due_date": "due pay_by deadline payment_due",
    "subtotal": "net net_amount before_tax net_total",
    "tax_amount": "tax vat sales_tax",
    "total_amount": "total amount gross grand_total gross_amount invoice_total",
    "iban": "bank_account account",
    "merchant_name": "store shop merchant business retailer",
    "merchant_address": "address store_address location",
    "payment_method": "paid_by tender payment",
    "job_title": "title role position job",
    "company_name": "company employer organisation",
    "location": "city based_in place",
    "employment_type": "type job_type",
    "salary_min": "min_salary pay_from lowest_pay",
    "salary_max": "max_salary pay_to highest_pay",
    "required_skills": "skills requirements",
    "years_experience": "experience min_years",
    "parties": "signatories contracting_parties",
    "effective_date": "start_date starts commencement",
    "term": "duration length",
    "governing_law": "jurisdiction law",
    "customer_email": "email reply_to",
    "issue_category": "category topic",
    "urgency": "priority severity",
    "os": "operating_system platform",
    "account_id": "account customer_number",
}
_TYPED_KEYWORDS = ("type", "format", "enum")
_MOST_FIELDS = 6


def disguised(case: Case, names: Mapping[str, str] | None = None) -> Case:
    """The same document and labels under an inline schema: with these names only, or else as training has them."""
    rng = random.Random(case.id)
    fields = [
        field
        for field in load_schema(case.schema).fields
        if field.name in (names or case.expected)
        and field.name in case.expected
        and not (field.item and field.item.children)
    ]
    described = rng.random() < 0.5
    properties, expected = {}, {}
    for field in rng.sample(fields, min(len(fields), _MOST_FIELDS)):
        name = rng.choice(names[field.name].split() if names else [field.name, *_NAMES.get(field.name, "").split()])
        definition = {keyword: field.json[keyword] for keyword in _TYPED_KEYWORDS if keyword in field.json}
        definition |= {"items": {"type": "string"}} if field.item else {}
        properties[name] = definition | ({"description": field.description} if described else {})
        if field.kind == "currency":
            properties[name]["description"] = "ISO 4217 code"
        expected[name] = case.expected[field.name]
    return replace(case, schema={"type": "object", "properties": properties}, expected=expected)
