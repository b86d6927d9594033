"""Accuracy and confidence on the dev splits: `python -m benchmarks.accuracy ../shared [SET...] [--keep FOLDER]`."""

import argparse
import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

from benchmarks.scoring import Record, judge, print_header, print_row, results, split, summary
from training.disguise import disguised

TARGETS = {
    "invoices": 0.95,
    "receipts-sroie": 0.94,
    "everyday": 0.85,
    "zero-shot-bfcl": 0.86,
    "zero-shot-sgd": 0.78,
    "zero-shot-redocred": 0.84,
    "zero-shot-crossner": 0.58,
    "jobs": None,
    "tickets": None,
    "contracts-nda": 0.80,
    "ad-orders": 0.60,
    "hard-cases": None,
    "receipts-sroie-scans": 0.80,
    "invoice-scans": 0.80,
    "receipts-world": 0.80,
    "e-invoices": 0.98,
    "contracts-nda-pdf": None,
    "paperwork": 0.85,
    "tables": None,
    "forms": 0.86,
    "receipts-cord": 0.92,
    "extract-bench": 0.60,
    "desk-work": 0.88,
    "other-languages": 0.65,
    "reported-faults": None,
}
PARTS: dict[str, list[tuple[str, float, Callable[[str], bool]]]] = {
    "jobs": [
        ("without required_skills", 0.70, lambda field: field != "required_skills"),
        ("required_skills", 0.35, lambda field: field == "required_skills"),
    ],
    "tickets": [("issue_category", 0.75, lambda field: field == "issue_category")],
}
POOLS = {
    "zero-shot sets and everyday": [name for name in TARGETS if name.startswith("zero-shot") or name == "everyday"],
    "seven sets of documents": [
        "paperwork",
        "tables",
        "forms",
        "receipts-cord",
        "desk-work",
        "reported-faults",
        "extract-bench",
    ],
}
RENAMED = ("invoices", "receipts-sroie")
"""These are also extracted with a few of their fields, under other names and with no labels."""
UNSEEN_NAMES = {
    "vendor_name": "creditor payee contractor_name",
    "vendor_address": "creditor_address payee_address registered_office",
    "vendor_tax_id": "vat_registration tax_registration_no fiscal_number",
    "customer_name": "debtor payer invoiced_party",
    "invoice_number": "doc_ref voucher_no billing_document_number",
    "purchase_order": "customer_order_id requisition_no buyers_reference",
    "invoice_date": "doc_date raised_on date_of_issue",
    "due_date": "payable_until maturity settle_before",
    "subtotal": "amount_excl_tax taxable_base pre_tax_sum",
    "tax_amount": "output_tax vat_charged tax_sum",
    "total_amount": "sum_payable amount_incl_tax final_price",
    "iban": "payee_iban remit_to_account",
    "merchant_name": "outlet trader place_of_purchase",
    "merchant_address": "outlet_address premises where",
    "date": "purchased_on day transaction_day",
    "time": "purchased_at clock_time",
    "payment_method": "settled_with means_of_payment",
}
"""No weights were fitted under any of these."""
COLUMNS = ("f1", "table_f1", "perfect", "null_rate", "sure_precision", "sure_recall", "auroc", "ece")


def extracted(shared: Path, name: str, keep: Path | None) -> list[Record]:
    """The set's results, from the folder `keep` if an earlier run left them there."""
    saved = keep and keep / f"{name}.json"
    if saved and saved.exists():
        return list(json.loads(saved.read_text()))
    found = results(split(shared, name))
    if saved:
        saved.write_text(json.dumps(found))
    return found


def report(title: str, target: float | None, judged: list[Any]) -> None:
    scores = summary(judged)
    doubted = sum((outcome.output.confidence or 0) < 0.8 for outcome in judged)
    cases = f"{scores['cases']}" + (f" ({scores['failed']} failed)" if scores["failed"] else "")
    figures = (None if scores[column] is None else float(scores[column]) for column in COLUMNS)
    print_row(title, cases, target and f"{target:.2f}", *figures, doubted)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path)
    parser.add_argument("sets", nargs="*", metavar="SET", help="all by default")
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="save each set's results here, and reuse them")
    arguments = parser.parse_args()
    shared, judged = arguments.shared, {}
    print_header("Set", "Cases", "F1 target", *COLUMNS, "Records below 0.8")
    for name in arguments.sets or TARGETS:
        cases, found = split(shared, name), extracted(shared, name, arguments.keep)
        judged[name] = judge(cases, found)
        report(name, TARGETS[name], judged[name])
        for part, target, keep in PARTS.get(name, ()):
            report(f"{name}: {part}", target, judge(cases, found, keep))
    if {"contracts-nda", "contracts-nda-pdf"} <= judged.keys():
        printed = [case.expected for case in split(shared, "contracts-nda-pdf")]
        texts = zip(split(shared, "contracts-nda"), judged["contracts-nda"], strict=True)
        report("those contracts as text", None, [each for case, each in texts if case.expected in printed])
    for name in (name for name in RENAMED if name in judged):
        cases = [disguised(case, UNSEEN_NAMES) for case in split(shared, name)]
        report(f"{name}, under a user's own schema", None, judge(cases, results(cases)))
    for title, names in POOLS.items():
        if judged.keys() >= set(names):
            report(title, None, [each for name in names for each in judged[name]])


if __name__ == "__main__":
    main()
