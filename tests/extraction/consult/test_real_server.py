"""Real calls to the OpenAI-compatible server at FIELDWRIGHT_TEST_LLM_URL. A model of 360M parameters is enough."""

import os

import pytest

from fieldwright import LLM, extract

URL = os.environ.get("FIELDWRIGHT_TEST_LLM_URL")
SENTENCE = "Invoice #INV-2024-0892 from Tech Solutions Ltd, total $7,020.00 USD, due December 15, 2024"
EXPECTED = {
    "vendor_name": "Tech Solutions Ltd",
    "invoice_number": "INV-2024-0892",
    "total_amount": 7020.0,
    "currency": "USD",
    "due_date": "2024-12-15",
}

pytestmark = pytest.mark.skipif(not URL, reason="FIELDWRIGHT_TEST_LLM_URL names no server")


@pytest.mark.parametrize("mode", ["function", "native"])
def test_extracts_an_invoice_through_a_real_call(mode):
    result = extract(SENTENCE, "invoice", model=LLM("openai:local", base_url=URL, mode=mode, max_output_tokens=400))
    assert {name: result.data[name] for name in EXPECTED} == EXPECTED
    assert sum(result.fields[name].engine == "llm" for name in EXPECTED) >= 3
    assert not result.partial
    assert result.usage.output_tokens > 0
