"""Extraction through each provider's SDK, against a model that misbehaves."""

import pytest

from fieldwright import ModelError
from tests.extraction.llm.scenes import (
    BILL,
    BILL_DATA,
    PARTS,
    errors,
    knowing,
    list_of,
    parts_in,
    parts_list,
    record,
    run,
)
from tests.models.llm.stand_in import Answer, Failure, in_turn


def every_part(request):
    return Answer({"parts": parts_in(request.prompt)})


@pytest.mark.parametrize("mode", ["function", "native"])
def test_a_call_becomes_cited_values_with_confidence_and_needs_no_logprobs(serve, mode):
    _, llm = serve(knowing(BILL_DATA), mode=mode)
    result = run(llm, BILL, "invoice")
    assert {name: value for name, value in result.data.items() if value} == BILL_DATA
    assert result.fields["invoice_date"].evidence[0].text == "3 March 2026"
    assert all(found.engine == "llm" and 0.5 < found.confidence < 1 for found in result.fields.values())
    assert (result.validation_errors, result.partial, result.calibrated) == ([], False, False)


def test_429_then_success(serve):
    _, llm = serve(in_turn(Failure(429), Answer({"vendor": "Kestrel Joinery Ltd"})))
    result = run(llm, BILL, "vendor str")
    assert (result.data, result.partial, result.usage.requests) == ({"vendor": "Kestrel Joinery Ltd"}, False, 2)


def test_503_for_ever_on_one_chunk_leaves_the_rest_marked_partial(serve):
    text = parts_list(120)
    server, llm = serve(lambda r: Failure(503) if "P-1060" in r.prompt else every_part(r), context_tokens=1500)
    result = run(llm, text, PARTS)
    lost = parts_in(next(request.prompt for request in server.requests if "P-1060" in request.prompt))
    assert all(part in result.data["parts"] for part in parts_in(text) if part not in lost)
    assert 0 < len(lost) < 60
    assert result.partial
    assert ("parts", "model_unavailable") in errors(result)
    assert result.usage.requests == len(server.requests)


def test_a_model_that_never_answers_is_an_error(serve):
    _, llm = serve(in_turn(Failure(503)))
    with pytest.raises(ModelError, match="503"):
        run(llm, BILL, "invoice")


def test_a_bad_key_stops_a_long_document_at_once(serve):
    server, llm = serve(in_turn(Failure(401)), context_tokens=1000, concurrency=1)
    with pytest.raises(ModelError, match="refused the key"):
        run(llm, parts_list(300), PARTS)
    assert len(server.requests) <= 2


def test_a_length_stop_continues_from_the_last_whole_row(serve):
    def script(request):
        parts = parts_in(request.prompt)
        return Answer({"parts": parts}, stop="length", cut_at=790) if len(parts) > 15 else Answer({"parts": parts})

    server, llm = serve(script)
    result = run(llm, parts_list(40), PARTS)
    assert (result.data["parts"], result.partial, errors(result)) == (parts_in(parts_list(40)), False, [])
    assert "Code          Count   Price" in server.requests[-1].prompt


def test_a_model_that_repeats_a_row_until_its_limit_is_not_asked_for_more(serve):
    text = parts_list(40)
    server, llm = serve(lambda request: Answer({"parts": parts_in(request.prompt)[:1] * 30}, stop="length", cut_at=790))
    result = run(llm, text, PARTS)
    assert (len(server.requests), result.partial, errors(result)) == (1, True, [("parts", "output_cut")])
    assert [part["price"] for part in result.data["parts"]] == [part["price"] for part in parts_in(text)]


def test_a_length_stop_that_never_ends_is_reported(serve):
    server, llm = serve(in_turn(Answer({"vendor": "Kestrel Joinery Ltd"}, stop="length", cut_at=15)))
    result = run(llm, BILL, "vendor str")
    assert result.partial
    assert ("vendor", "output_cut") in errors(result)
    assert len(server.requests) < 20


def test_a_refusal_is_reported(serve):
    _, llm = serve(in_turn(Answer(text="I cannot help with that.", stop="refusal")))
    result = run(llm, BILL, "vendor str")
    assert (result.partial, errors(result)) == (True, [("vendor", "refused")])


def test_json_in_the_message_text_counts_as_the_call(serve):
    _, llm = serve(in_turn(Answer(text='Here it is: {"vendor": "Kestrel Joinery Ltd"} Anything else?')))
    result = run(llm, BILL, "vendor str")
    assert (result.data, result.fields["vendor"].engine) == ({"vendor": "Kestrel Joinery Ltd"}, "llm")


def test_invented_values_are_withheld_and_reported(serve):
    _, llm = serve(knowing(BILL_DATA | {"customer_name": "Globex Corporation", "due_date": "2026-04-02"}))
    result = run(llm, BILL, "invoice")
    assert (result.data["customer_name"], result.data["due_date"]) == (None, None)
    assert errors(result) == [("customer_name", "ungrounded"), ("due_date", "ungrounded")]
    assert "Globex Corporation" in result.validation_errors[0].message
    assert result.data["total_amount"] == 1440


def test_a_required_date_taken_from_another_fields_text_is_withheld(serve):
    date = {"type": "string", "format": "date"}
    schema = record(due_date=date, invoice_date=date) | {"required": ["due_date", "invoice_date"]}
    _, llm = serve(knowing({"invoice_date": "2026-03-03", "due_date": "2026-03-03"}))
    result = run(llm, BILL, schema)
    assert result.data == {"invoice_date": "2026-03-03", "due_date": None}
    assert errors(result) == [("due_date", "ungrounded"), ("due_date", "missing_required")]


def test_15_of_120_rows_with_a_normal_stop_are_followed_up(serve):
    _, llm = serve(lambda request: Answer({"parts": parts_in(request.prompt)[:15]}))
    result = run(llm, parts_list(120), PARTS)
    assert (result.data["parts"], result.partial) == (parts_in(parts_list(120)), False)
    assert {found.engine for found in result.fields.values()} == {"llm"}


def test_15_of_120_rows_however_often_asked_are_reported(serve):
    _, llm = serve(in_turn(Answer({"parts": parts_in(parts_list(15))})))
    result = run(llm, parts_list(120), PARTS)
    assert result.partial
    assert ("parts", "list_cut") in errors(result)


@pytest.mark.parametrize("mode", ["function", "native"])
def test_30_optional_fields(serve, mode):
    data = {f"slot_{number}": f"V{number}X" for number in range(30)}
    _, llm = serve(knowing(data), mode=mode)
    text = "\n".join(f"{name}: {value}" for name, value in data.items())
    result = run(llm, text, record(**dict.fromkeys(data, "string")))
    assert (result.data, errors(result)) == (data, [])


def test_a_row_of_30_optional_columns(serve):
    row = {f"column_{number}": 100 + number for number in range(30)}
    _, llm = serve(knowing({"rows": [{name: str(value) for name, value in row.items()}]}), mode="native")
    schema = record(rows=list_of(record(**dict.fromkeys(row, "integer"))))
    assert run(llm, "; ".join(map(str, row.values())), schema).data == {"rows": [row]}


@pytest.mark.parametrize(("answer", "kept"), [("KJ-4471", "KJ-4471"), ("Joinery", None)])
def test_a_pattern_with_lookahead_is_not_sent_but_is_enforced(serve, answer, kept):
    _, llm = serve(knowing({"reference": answer}), mode="native")
    result = run(llm, BILL if kept else "Kestrel Joinery", record(reference={"pattern": r"^(?=.*\d)[A-Z\d-]+$"}))
    assert result.data == {"reference": kept}
    assert set(errors(result)) == (set() if kept else {("reference", "invalid_value")})
