"""Real calls to the OpenAI-compatible server at FIELDWRIGHT_TEST_LLM_URL. A model of 360M parameters is enough."""

import os

import pytest

from fieldwright import LLM, extract

URL = os.environ.get("FIELDWRIGHT_TEST_LLM_URL")
SENTENCE = "Invoice #INV-2024-0892 from Tech Solutions Ltd, total $7,020.00 USD, due December 15, 2024"
EXPECTED = {"vendor_name": "Tech Solutions Ltd", "invoice_number": "INV-2024-0892", "total_amount": 7020.0}

pytestmark = pytest.mark.skipif(not URL, reason="FIELDWRIGHT_TEST_LLM_URL names no server")


def model(mode):
    return LLM("openai:local", base_url=URL, mode=mode, max_output_tokens=260)


@pytest.mark.parametrize("mode", ["function", "native"])
def test_a_real_call_gives_cited_values(mode):
    result = extract(SENTENCE, "vendor_name, invoice_number, total_amount float", model=model(mode))
    assert result.data == EXPECTED
    assert (result.fields["total_amount"].engine, result.partial) == ("llm", False)
    assert "7,020.00" in result.fields["total_amount"].evidence[0].text


def test_a_sentence_takes_one_request_by_default():
    result = extract(SENTENCE, "invoice", model=LLM("openai:local", base_url=URL))
    assert ({name: result.data[name] for name in EXPECTED}, result.usage.requests) == (EXPECTED, 1)
