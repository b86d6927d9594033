"""Whose answer is kept, given what the offline engines believed."""

from types import SimpleNamespace

import pytest

from fieldwright.documents import Span
from fieldwright.engines.candidate import Candidate, Slot, Table
from fieldwright.engines.draft import assemble
from fieldwright.engines.llm.engine import LlmEngine
from fieldwright.schemas import load_schema
from tests.extraction.by_hand import decided
from tests.extraction.llm.scenes import knowing, list_of, record
from tests.models.llm.stand_in import Answer, Failure, StandIn, in_turn

TEXT = "Seller: Alder Mills\nBuyer: Birch Foods\nCarrier: Cedar Freight\nNet 100\nTax 20\nGross 120\nPaid 50\n"
SCHEMA = record(seller="string", buyer="string", carrier="string", net="number", tax="number", gross="number")
CHECKED = SCHEMA | {"x-checks": ["net + tax == gross"]}
TRUTH = {
    "seller": "Alder Mills",
    "buyer": "Birch Foods",
    "carrier": "Cedar Freight",
    "net": 100,
    "tax": 20,
    "gross": 120,
}
SURE = {(name,): (value, 0.99) for name, value in TRUTH.items()}


def found(value, probability):
    start = TEXT.index(f" {value}") + 1
    return Candidate(value, (Span(start, start + len(str(value))),), "layout", probability=probability)


def consulted(script, offline, *, below=None, schema=SCHEMA, **options):
    """The merged draft, its data and the requests. `offline` maps keys to a value, or None, and its probability."""
    schema = load_schema(schema)
    slots, cells = [], {keys: found(*belief) for keys, belief in offline.items() if len(keys) > 1}
    for field in (field for field in schema.fields if (field.name,) in offline):
        value, probability = offline[field.name,]
        if value is None:
            slots.append(Slot(field, [], null_probability=probability))
        else:
            slots.append(Slot(field, [found(value, probability)], {}, (1 - probability) / 2))
    tables = {schema.fields[0]: [Table(cells, 0.99)]} if cells else {}
    with StandIn(script) as server:
        draft, proposals = decided(TEXT, schema, slots, tables, [LlmEngine(server.llm(**options), below)])
    merged = SimpleNamespace(values=draft.values, runners_up=draft.runners_up, **vars(proposals))
    return merged, assemble(schema, draft.values), server.requests


def asked(request):
    return list(request.schema["properties"])


def test_a_cascade_asks_nothing_when_the_offline_engines_are_sure():
    merged, data, requests = consulted(knowing(TRUTH), SURE, below=0.9)
    assert (data, requests, merged.usage.requests) == (TRUTH, [], 0)


def test_a_cascade_asks_only_about_uncertain_values_and_nulls_and_takes_the_mends():
    offline = SURE | {("gross",): (50, 0.55), ("carrier",): (None, 0.6)}
    merged, data, requests = consulted(knowing(TRUTH), offline, below=0.9)
    assert (data, list(map(asked, requests))) == (TRUTH, [["carrier", "gross"]])
    assert [merged.values[name,].engine for name in ("seller", "gross")] == ["layout", "llm"]
    assert merged.usage.input_tokens > 0


def test_a_cascade_asks_about_values_that_fail_a_check_however_sure():
    _, data, requests = consulted(knowing(TRUTH), SURE | {("gross",): (50, 0.95)}, below=0.9, schema=CHECKED)
    assert (data, asked(requests[0])) == (TRUTH, ["net", "tax", "gross"])


def test_a_cascade_asks_about_a_value_that_breaks_the_schema_however_sure():
    schema = record(gross={"type": "number", "minimum": 100})
    assert consulted(knowing(TRUTH), {("gross",): (50, 0.99)}, below=0.9, schema=schema)[1] == {"gross": 120}


def test_a_cascade_keeps_the_offline_record_through_an_outage():
    merged, data, _ = consulted(in_turn(Failure(503)), SURE | {("gross",): (120, 0.6)}, below=0.9)
    assert (data, merged.partial, merged.errors[0].code) == (TRUTH, True, "model_unavailable")


def test_a_sum_holds_an_offline_value_against_a_good_model():
    merged, data, _ = consulted(knowing(TRUTH | {"gross": 50}), SURE, schema=CHECKED)
    assert data == TRUTH
    assert [(warning.path, warning.code) for warning in merged.warnings] == [("gross", "model_overruled")]


def test_a_model_that_agrees_elsewhere_overrules_a_confident_mistake():
    _, data, _ = consulted(knowing(TRUTH), SURE | {("gross",): (50, 0.99)})
    assert data == TRUTH


def test_a_model_that_invents_elsewhere_does_not_overrule_a_likely_value():
    weak = TRUTH | {"seller": "Acme", "buyer": "John Doe", "carrier": "Foods", "gross": 50}
    merged, data, _ = consulted(knowing(weak), SURE | {("gross",): (120, 0.85)})
    assert data == TRUTH
    assert ("gross", "model_overruled") in [(warning.path, warning.code) for warning in merged.warnings]


def test_agreement_gives_more_confidence_than_either_witness_alone():
    def confidence(belief):
        return consulted(knowing(TRUTH), SURE | {("gross",): belief})[0].values["gross",].probability

    assert confidence((120, 0.7)) > confidence((None, 0.7)) > confidence((50, 0.99))


def test_a_model_can_take_away_an_unsure_value():
    _, data, _ = consulted(knowing(TRUTH | {"carrier": None}), SURE | {("carrier",): ("Freight", 0.5)}, below=0.9)
    assert data["carrier"] is None


def test_a_good_models_null_stands_against_a_sure_value_which_is_left_as_an_alternative():
    merged, data, _ = consulted(knowing(TRUTH | {"carrier": None}), SURE)
    assert data == TRUTH | {"carrier": None}
    assert [each.value for each in merged.runners_up["carrier",]] == ["Cedar Freight"]


def test_a_text_is_not_kept_for_a_field_that_the_model_holds_to_be_empty():
    offline = SURE | {("carrier",): (TRUTH["carrier"], 0.6), ("buyer",): (None, 0.6)}
    moved = TRUTH | {"carrier": None, "buyer": TRUTH["carrier"]}
    merged, data, _ = consulted(knowing(moved), offline)
    assert (data, merged.errors) == (moved, [])


def test_only_the_faulty_field_is_asked_again_with_the_reason_and_the_mend_is_kept():
    script = in_turn(Answer(TRUTH | {"carrier": "Oak Haulage"}), Answer({"carrier": "Cedar Freight"}))
    merged, data, [_, again] = consulted(script, SURE | {("carrier",): (None, 0.8)})
    assert (data, merged.errors, asked(again)) == (TRUTH, [], ["carrier"])
    assert '"Oak Haulage", which the document does not state' in again.prompt


def test_a_failed_check_is_asked_again():
    unknown = SURE | dict.fromkeys([("net",), ("tax",), ("gross",)], (None, 0.5))
    _, data, [_, again] = consulted(in_turn(Answer(TRUTH | {"gross": 50}), Answer(TRUTH)), unknown, schema=CHECKED)
    assert (data, asked(again)) == (TRUTH, ["net", "tax", "gross"])
    assert "- gross: " in again.prompt


@pytest.mark.parametrize("second", [Answer({"net": 100, "tax": None, "gross": 999}), Failure(503)])
def test_a_worse_second_answer_is_not_kept_and_there_is_no_third(second):
    first = TRUTH | {"gross": 50}
    unknown = SURE | dict.fromkeys([("net",), ("tax",), ("gross",)], (None, 0.5))
    merged, data, requests = consulted(in_turn(Answer(first), second), unknown, schema=CHECKED, retries=0)
    assert (data, merged.partial, len(requests)) == (first, False, 2)


@pytest.mark.parametrize(
    "answer",
    [{"carrier": "Oak Haulage"}, {"seller": "Acme", "buyer": "Jo Doe", "carrier": "Oak", "net": 777, "tax": 91}],
)
def test_nothing_is_asked_again_that_is_settled_or_of_a_poor_model(answer):
    offline = SURE if len(answer) == 1 else {keys: (value, 0.8) for keys, (value, _) in SURE.items()}
    merged, data, requests = consulted(knowing(TRUTH | answer), offline)
    assert (data, len(requests), len(merged.errors)) == (TRUTH, 1, len(answer))


@pytest.mark.parametrize(("invented", "kept"), [([], []), ([{"name": "Oak Haulage"}], ["Alder Mills"])])
def test_a_sure_row_that_the_model_lacks_stays_only_where_one_of_its_own_was_rejected(invented, kept):
    beliefs = [("Alder Mills", 0.99), ("Birch Foods", 0.9)]
    offline = {("firms", index, "name"): belief for index, belief in enumerate(beliefs)}
    script = knowing({"firms": [*invented, {"name": "Birch Foods"}, {"name": "Cedar Freight"}]})
    _, data, _ = consulted(script, offline, schema=record(firms=list_of(record(name="string"))))
    assert [firm["name"] for firm in data["firms"]] == [*kept, "Birch Foods", "Cedar Freight"]


def test_a_repeated_run_with_a_cache_is_free(tmp_path):
    with StandIn(knowing(TRUTH)) as server:
        arguments = (TEXT, load_schema(SCHEMA), [], {}, [LlmEngine(server.llm(cache=tmp_path), None)])
        (_, first), (draft, second) = decided(*arguments), decided(*arguments)
    assert (first.usage.requests, second.usage.requests, len(server.requests)) == (1, 0, 1)
    assert draft.values["gross",].value == 120


@pytest.mark.parametrize(("offline", "answer"), [("A+", "A-"), ("C++", "C#"), ("<18", ">18")])
def test_choices_that_differ_only_in_a_sign_do_not_agree(offline, answer):
    schema = load_schema(record(group={"enum": [offline, answer]}))
    slot = Slot(schema.fields[0], [Candidate(offline, (), "layout", probability=0.4)], null_probability=0.3)
    with StandIn(knowing({"group": answer})) as server:
        merged, _ = decided(TEXT, schema, [slot], {}, [LlmEngine(server.llm(), None)])
    assert merged.values["group",].value == answer
