from datetime import date

import pytest

from fieldwright import Extractor
from fieldwright.documents import Span, read_text
from fieldwright.engines.candidate import Candidate
from fieldwright.engines.fitting import Fitting, refusal
from fieldwright.schemas import load_schema
from fieldwright.values import settle

EITHER = {"properties": {"code": {"type": ["integer", "string"]}}}
SOON = date.today().year + 3


def judged(schema, text, written, value):
    """The value as the field takes it, and the reason to refuse it."""
    document, [field] = read_text(text), load_schema(schema).fields
    start = document.text.index(written)
    fitting = Fitting(document, settle(document.text))
    fitted = fitting.fit(field, Candidate(value, (Span(start, start + len(written)),), "reader"))
    return (fitted.value, refusal(field, fitted, document)) if fitted else (None, None)


@pytest.mark.parametrize(
    ("schema", "text", "written", "value", "expected"),
    [
        ("email str", "邮箱暂缺。", "邮箱暂缺。", "邮箱暂缺。", None),
        ("email str", "ada@example.org", "ada@example.org", "ada@example.org", "ada@example.org"),
        ("body str: The email", "See you", "See you", "See you", "See you"),
        ("phone str", "Phone: not given", "not given", "not given", None),
        ("phone str", "1-800-GO-TOOLS", "1-800-GO-TOOLS", "1-800-GO-TOOLS", "1-800-GO-TOOLS"),
        ("website str", "nordlys.dk", "nordlys.dk", "nordlys.dk", "nordlys.dk"),
        ("total_amount float", "Total weight: 158.40 kg", "158.40", 158.4, None),
        ("total amount", "Total weight (kg): 158.40", "158.40", 158.4, None),
        ("total_amount float", "Total 158.40 T", "158.40", 158.4, 158.4),
        ("total_weight float", "Total weight: 158.40 kg", "158.40", 158.4, 158.4),
        ("cost float", "Apples $3.99 lb", "3.99", 3.99, 3.99),
        ("lowest float", "It fell to minus five", "five", 5.0, None),
        ("revenue float", "Revenue was ₹7.8 Cr", "7.8", 7.8, None),
        ("lowest float", "Range  -40  125", "-40  125", -40125.0, None),
        ("date_of_birth date", f"24/03/{SOON % 100}", "24/03/" + str(SOON)[2:], f"{SOON}-03-24", f"{SOON - 100}-03-24"),
        ("date_of_birth date", "24/03/05", "24/03/05", "2005-03-24", "2005-03-24"),
        ("date_of_birth date", "In 2024. Born on 3 May", "3 May", "2024-05-03", None),
        ("expected date", f"24/03/{SOON % 100}", "24/03/" + str(SOON)[2:], f"{SOON}-03-24", f"{SOON}-03-24"),
        ("maturity date", "24/03/70", "24/03/70", "1970-03-24", "2070-03-24"),
        ("signed date", "24/03/65", "24/03/65", "2065-03-24", "1965-03-24"),
        (EITHER, "AB-77X", "AB-77X", "AB-77X", "AB-77X"),
        (EITHER, "0042", "0042", "0042", "0042"),
        (EITHER, "42", "42", "42", 42),
        (EITHER, "36 years", "36 years", "36 years", 36),
        (EITHER, "Count: <5", "5", "5", "<5"),
    ],
)
def test_a_field_takes_only_what_it_means(schema, text, written, value, expected):
    assert judged(schema, text, written, value) == (expected, None)


@pytest.mark.parametrize(
    ("schema", "text", "reason"),
    [
        ("lead float", "Lead: <5", "'<5' is a bound"),
        ("lead float", "Lead ≥ 5 mg", "'≥ 5' is a bound"),
        ("lead float", "Lead  >5", "'>5' is a bound"),
        ("lead float", "Lead: less than 5", "'less than 5' is a bound"),
        ("cost float", "Cost: < $5", "'< $5' is a bound"),
        ("part int", "Part: AB-5X", "'AB-5X' is a code"),
        ("part int", "Part: INV-2024-5", "'INV-2024-5' is a code"),
        ("part int", "Part: PO-5", None),
        ("max_lead float", "Lead: <5", None),
        ("boxes int", "You wrote:\n> 5 boxes", None),
        ("boxes int", "Boxes -> 5", None),
        ("boxes int", "Boxes <5>", None),
    ],
)
def test_a_bound_or_a_code_is_no_number(schema, text, reason):
    _, refusal = judged(schema, text, "5", 5)
    assert (refusal and refusal.partition(" and not")[0]) == reason


@pytest.mark.parametrize(
    ("text", "schema", "data", "rejected"),
    [
        (
            "Invoice number: INV-2025-0417\nInvoice date: 14 March 2025\nPhone number: 0117 496 0958",
            "invoice number, invoice date, phone number",
            {"invoice_number": "INV-2025-0417", "invoice_date": "2025-03-14", "phone_number": "0117 496 0958"},
            [],
        ),
        ("Code: AB-77X", EITHER, {"code": "AB-77X"}, []),
        ("Date of birth: 24/03/65", "date_of_birth date", {"date_of_birth": "1965-03-24"}, []),
        ("Revenue: ₹7.8 Cr", "revenue float", {"revenue": 78_000_000}, []),
        ("Lead: <0.5\nZinc: 2.1", "lead float, zinc float", {"lead": None, "zinc": 2.1}, ["lead"]),
        ("Total weight: 158.40 kg", "total_amount float", {"total_amount": None}, []),
        ("Temperature: minus five", "temperature int", {"temperature": -5}, []),
        ("Email: 邮箱暂缺。", "email str", {"email": None}, []),
    ],
)
def test_the_pipeline_gives_the_value_or_the_reason(text, schema, data, rejected):
    result = Extractor(schema, reader=False).extract(text)
    assert (result.data, [problem.path for problem in result.validation_errors]) == (data, rejected)
