"""XML, and the e-invoices among it."""

import re

_EINVOICE_ROOT = re.compile(
    rb"<(?:[\w.-]{1,40}:)?(?:CrossIndustry(?:Invoice|Document)\s"
    rb"|(?:Invoice|CreditNote)\s[^<>]{0,2000}urn:oasis:names:specification:ubl)"
)


def is_einvoice(data: bytes) -> bool:
    return _EINVOICE_ROOT.search(data) is not None
