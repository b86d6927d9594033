from dataclasses import replace

from fieldwright.models.llm.tokens import estimate_tokens
from tests.extraction.llm.scenes import PARTS, errors, list_of, parts_in, parts_list, record, run
from tests.models.llm.stand_in import Answer, Failure, StandIn, in_turn

FILLER = "Nothing of note happened on this day of the voyage.\n"


def every_part(request):
    return Answer({"parts": parts_in(request.prompt)})


def test_rows_are_merged_across_chunks_that_each_fit_the_budget():
    text = parts_list(200)
    with StandIn(every_part) as server:
        result = run(server.llm(context_tokens=1600, max_output_tokens=600), text, PARTS)
    assert (result.data["parts"], result.partial) == (parts_in(text), False)
    assert len(server.requests) > 3
    assert all(estimate_tokens(f"{r.instructions}{r.prompt}{r.schema}") <= 1000 for r in server.requests)
    [last] = result.fields["parts[199].code"].evidence
    assert text[last.start : last.end] == "P-1199"


def test_a_value_is_found_at_the_end_of_one_very_long_line():
    text = FILLER.replace("\n", " ") * 200 + "We anchored at Port Selwyn."

    def script(request):
        return Answer({"harbour": "Port Selwyn" if "Port Selwyn" in request.prompt else None})

    with StandIn(script) as server:
        result = run(server.llm(context_tokens=1200), text, "harbour str")
    assert result.fields["harbour"].evidence[0].start == text.index("Port Selwyn")


def test_a_name_that_several_chunks_state_is_listed_once():
    text = f"Ines Varga came aboard.\n{FILLER * 100}Ines Varga went ashore."

    def script(request):
        return Answer({"crew": ["Ines Varga"] if "Ines" in request.prompt else []})

    with StandIn(script) as server:
        result = run(server.llm(context_tokens=1200), text, record(crew=list_of("string")))
    assert result.data == {"crew": ["Ines Varga"]}


def test_a_server_that_drops_the_start_of_a_prompt_gets_shorter_ones():
    def script(request):
        if len(request.prompt) <= 1500:
            return every_part(request)
        return replace(every_part(replace(request, prompt=request.prompt[-1500:])), input_tokens=512)

    text = parts_list(200)
    with StandIn(script) as server:
        result = run(server.llm(), text, PARTS)
    assert (result.data["parts"], result.partial) == (parts_in(text), False)


def test_a_server_that_refuses_a_long_prompt_gets_shorter_ones():
    too_long = Failure(400, "the request exceeds the available context size", kind="exceed_context_size_error")
    with StandIn(lambda request: too_long if len(request.prompt) > 1500 else every_part(request)) as server:
        result = run(server.llm(), parts_list(120), PARTS)
    assert (result.data["parts"], result.partial) == (parts_in(parts_list(120)), False)


def test_a_schema_that_cannot_fit_the_context_is_reported():
    schema = record(harbour={"type": "string", "description": FILLER * 100})
    with StandIn(in_turn(Answer({}))) as server:
        result = run(server.llm(context_tokens=1000), FILLER, schema)
    assert (result.partial, errors(result), server.requests) == (True, [("harbour", "context_exceeded")], [])


def test_rows_that_the_model_skipped_in_the_middle_are_asked_for():
    def script(request):
        parts = parts_in(request.prompt)
        return Answer({"parts": parts[:10] + parts[10:][-5:]})

    with StandIn(script) as server:
        result = run(server.llm(), parts_list(42), PARTS)
    assert (result.data["parts"], result.partial) == (parts_in(parts_list(42)), False)


def test_totals_that_look_like_rows_are_not_taken_for_skipped_rows():
    items = ["Milk", "Bread", "Jam"]
    totals = ["Subtotal", "Discount", "Net", "Tax", "Service", "Rounding", "Total", "Cash", "Card", "Change", "Saved"]
    text = "\n".join(f"{name}   {number + 1}.50" for number, name in enumerate(items + totals))
    with StandIn(in_turn(Answer({"items": items}))) as server:
        result = run(server.llm(), text, record(items=list_of("string")))
    assert (result.data, result.partial, len(server.requests)) == ({"items": items}, False, 1)
