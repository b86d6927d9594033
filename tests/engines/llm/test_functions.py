import json

from hypothesis import given, settings
from hypothesis import strategies as st

from fieldwright.documents import Span, read_text
from fieldwright.engines.llm.functions import plan_functions, questions_of
from fieldwright.engines.llm.passages import split
from fieldwright.models.llm.providers import PROVIDERS
from fieldwright.schemas import load_schema
from tests.extraction.llm.scenes import knowing, record, run
from tests.models.llm.stand_in import StandIn


def functions(schema, provider="openai", tokens=100_000):
    root = load_schema(schema).root
    return plan_functions(root, list(questions_of(root)), PROVIDERS[provider], tokens)


def test_a_required_field_may_be_null_and_constraints_become_words():
    schema = record(code={"type": "string", "pattern": "^(?!0)", "description": "Part code"}) | {"required": ["code"]}
    [function] = functions(schema)
    assert function.json_schema["properties"] == {
        "code": {"type": ["string", "null"], "description": "Part code (pattern ^(?!0))"}
    }


def test_titles_labels_examples_and_lengths_reach_the_model():
    code = {"type": "string", "title": "Lot", "x-labels": ["Batch no."], "examples": ["L-7"], "minLength": 3}
    [function] = functions(record(codes={"type": "array", "items": code, "maxItems": 4}))
    described = function.json_schema["properties"]["codes"]["description"]
    assert described == '(minLength 3; maxItems 4; captioned Lot / Batch no.; such as "L-7")'


def test_splits_inside_nested_objects_by_the_providers_limit_and_by_tokens():
    schema = record(outer=record(**{f"field_{number}": "string" for number in range(40)}))
    assert [len(function.questions) for function in functions(schema, "anthropic")] == [16, 16, 8]
    small = functions(schema, tokens=600)
    assert sum(len(function.questions) for function in small) == 40
    assert all(function.tokens <= 600 for function in small)


def test_an_enum_past_the_limit_is_described_instead():
    [function] = functions(record(code={"enum": [f"C{number}" for number in range(1200)]}))
    assert '"enum"' not in json.dumps(function.json_schema)
    assert "C1199" in function.json_schema["properties"]["code"]["description"]


def test_deep_objects_are_flattened_for_the_model_and_nested_in_the_result():
    schema, expected = record(city="string"), {"city": "Oslo"}
    for _ in range(11):
        schema, expected = record(a=schema), {"a": expected}
    answer = {"a": {"a": {"a": {"a": {"a.a.a.a.a.a.a.city": "Oslo"}}}}}
    with StandIn(knowing(answer)) as server:
        assert run(server.llm(), "I live in Oslo.", schema).data == expected


def test_names_that_a_provider_forbids_are_replaced_and_restored():
    with StandIn(knowing({"__": "Oslo", "__-1": "Norway"})) as server:
        result = run(server.llm("anthropic"), "Oslo is in Norway.", record(城市="string", 国家="string"))
    assert result.data == {"城市": "Oslo", "国家": "Norway"}
    assert server.requests[0].schema["properties"]["__"]["description"] == "(named 城市)"


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(["word", " ", "\n", "12.50", "x" * 450, "  "]), max_size=200), st.integers(1, 300))
def test_passages_cover_every_character(pieces, tokens):
    document = read_text("".join(["start", *pieces]))
    covered = {at for passage in split(document, Span(0, len(document.text)), tokens) for at in range(*passage)}
    assert all(at in covered or character.isspace() for at, character in enumerate(document.text))
