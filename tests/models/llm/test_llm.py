import asyncio
import logging
import pickle
import subprocess
import sys
import threading
import time
import traceback
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from fieldwright import LLM, ModelError, UsageError
from fieldwright.models.llm import connection
from fieldwright.models.llm.providers import PROVIDERS
from fieldwright.models.llm.reply import read_arguments
from fieldwright.models.usage import Usage
from tests.models.llm.stand_in import KEY, Answer, Failure, StandIn, in_turn

SCHEMA = {
    "type": "object",
    "properties": {"city": {"type": ["string", "null"]}},
    "required": ["city"],
    "additionalProperties": False,
}
OSLO = Answer({"city": "Oslo"})


def ask(llm, prompt="I live in Oslo."):
    return llm.call("Find the city.", prompt, SCHEMA, name="record")


@pytest.mark.parametrize(("mode", "function"), [("function", "record"), ("native", None)])
def test_calls_in_either_mode(serve, mode, function):
    server, llm = serve(in_turn(OSLO), mode=mode)
    reply = ask(llm)
    assert (reply.data, reply.stop, reply.usage.requests) == ({"city": "Oslo"}, "done", 1)
    assert reply.usage.input_tokens > reply.usage.output_tokens > 0
    [request] = server.requests
    assert (request.function, request.prompt) == (function, "I live in Oslo.")
    assert request.instructions.startswith("Find the city.")
    assert "city" in request.schema["properties"]


def test_completes_free_text(serve):
    _, llm = serve(in_turn(Answer(text="Hello")))
    assert llm.complete("Greet me.").text == "Hello"


def test_retries_after_429(serve):
    server, llm = serve(in_turn(Failure(429), OSLO))
    reply = ask(llm)
    assert (reply.data, reply.usage.requests, len(server.requests)) == ({"city": "Oslo"}, 2, 2)


def test_waits_as_long_as_the_server_asks_and_otherwise_ever_longer(serve, monkeypatch):
    waits, sleep = [], asyncio.sleep
    monkeypatch.setattr(connection.asyncio, "sleep", lambda seconds: waits.append(seconds) or sleep(0))
    unasked = Failure(503, retry_after=None)
    _, llm = serve(in_turn(Failure(429, retry_after=7), unasked, unasked, OSLO))
    ask(llm)
    asked, second, third = filter(None, waits)
    assert asked == 7
    assert 5 < second < third
    assert second + third > 60


def test_gives_up_after_the_retries(serve):
    server, llm = serve(in_turn(Failure(503)), retries=2)
    with pytest.raises(ModelError, match="HTTP 503") as raised:
        ask(llm)
    assert (raised.value.code, raised.value.usage.requests, len(server.requests)) == ("model_unavailable", 3, 3)


@pytest.mark.parametrize("body", [b"<html>Sign in</html>", b"{}", b"[]"])
def test_a_page_that_is_no_answer_is_a_model_error(serve, body):
    _, llm = serve(in_turn(body), retries=0)
    with pytest.raises(ModelError, match="The model"):
        ask(llm)


def test_times_out(serve):
    released = threading.Event()
    _, llm = serve(lambda request: released.wait(5) and OSLO, timeout=0.05, retries=0)
    with pytest.raises(ModelError, match="MODEL_TIMEOUT"):
        ask(llm)
    released.set()


def test_a_bad_key_fails_at_once_and_is_never_shown(serve, caplog):
    caplog.set_level(logging.INFO)
    server, llm = serve(in_turn(Failure(401, f"Incorrect key: {KEY}")))
    with pytest.raises(ModelError, match="API_KEY") as raised:
        ask(llm)
    assert (raised.value.code, len(server.requests)) == ("bad_key", 1)
    assert KEY not in "".join([*traceback.format_exception(raised.value), caplog.text, repr(llm), llm.identity])


@pytest.mark.parametrize("model", ["openai:x", "ollama:x", "anthropic:claude-haiku-4-5", "gemini:gemini-3.8-flash"])
def test_a_providers_key_goes_to_another_address_only_when_the_user_says_so(model, monkeypatch):
    provider = PROVIDERS[model.partition(":")[0]]
    others = "OPENAI_API_KEY", "OPENAI_ADMIN_KEY", "OPENAI_ORG_ID", "OPENAI_PROJECT_ID", "ANTHROPIC_AUTH_TOKEN"
    for variable in (*provider.key_variables, *others):
        monkeypatch.setenv(variable, "providers-secret")
    monkeypatch.setenv("ANTHROPIC_CUSTOM_HEADERS", "X-Gateway-Key: providers-secret")
    with StandIn(in_turn(OSLO)) as server:
        llm = server.llm(model, api_key=None)
        ask(llm)
        monkeypatch.setenv("FIELDWRIGHT_MODEL_API_KEY", "servers-secret")
        ask(llm)
        monkeypatch.setenv(provider.address_variable, llm.base_url)
        ask(LLM(model))
    keyless, own, paired = server.headers
    assert "secret" not in keyless
    assert ("servers-secret" in own, "providers-secret" in own) == (True, False)
    assert ("servers-secret" in paired, "providers-secret" in paired) == (False, True)


def test_a_model_on_this_machine_is_not_asked_through_a_proxy(serve, monkeypatch):
    with StandIn(in_turn(OSLO)) as proxy:
        monkeypatch.setenv("http_proxy", proxy.address)
        for variable in ("no_proxy", "NO_PROXY"):
            monkeypatch.delenv(variable, raising=False)
        server, llm = serve(in_turn(OSLO))
        ask(llm)
    assert (len(server.requests), proxy.requests) == (1, [])


def test_a_redirect_takes_neither_the_document_nor_the_key_elsewhere(serve):
    with StandIn(in_turn(OSLO)) as elsewhere:
        _, llm = serve(in_turn(Failure(307, location=elsewhere.address)), retries=0)
        with pytest.raises(ModelError):
            ask(llm)
    assert not elsewhere.requests


def test_keeps_what_was_complete_at_a_length_stop(serve):
    _, llm = serve(in_turn(Answer({"city": "Oslo", "land": "Norway"}, stop="length", cut_at=28)))
    reply = ask(llm)
    assert (reply.stop, reply.data) == ("length", {"city": "Oslo"})


def test_json_that_breaks_off_is_a_length_stop_whatever_the_server_calls_it():
    with StandIn(in_turn(Answer({"city": "Oslo", "land": "Norway"}, cut_at=28))) as server:
        reply = ask(server.llm())
    assert (reply.stop, reply.data) == ("length", {"city": "Oslo"})


@pytest.mark.parametrize("model", ["anthropic", "gemini"])
def test_an_answer_that_the_provider_could_not_fit_to_the_schema_is_asked_in_the_other_mode(model):
    with StandIn(in_turn(Answer({"city": "Os"}, stop="off_schema"), OSLO)) as server:
        assert ask(server.llm(model)).data == {"city": "Oslo"}
    assert [request.function for request in server.requests] == ["record", None]


def test_several_calls_are_one_answer():
    first, second = {"city": None, "stops": ["Moss"]}, {"city": "Oslo", "stops": ["Ski"]}
    with StandIn(in_turn(Answer(first, further_calls=(second, second)))) as server:
        assert ask(server.llm(mode="function")).data == {"city": "Oslo", "stops": ["Moss", "Ski"]}


def test_knows_how_ollama_says_that_the_prompt_is_too_long():
    too_long = Failure(400, "the input length exceeds the context length")
    with StandIn(in_turn(too_long)) as server, pytest.raises(ModelError, match="MODEL_CONTEXT_TOKENS"):
        ask(server.llm("ollama:qwen3"))


def test_reports_a_refusal(serve):
    server, llm = serve(in_turn(Answer(text="I cannot help.", stop="refusal")))
    reply = ask(llm)
    assert (reply.stop, reply.data, len(server.requests)) == ("refusal", None, 1)


def test_reads_json_in_the_message_text_and_asks_natively_from_then_on(serve):
    server, llm = serve(in_turn(Answer(text='Sure!\n```json\n{"city": "Oslo"}\n```')), hosted=True)
    assert [ask(llm).data, ask(llm).data] == [{"city": "Oslo"}] * 2
    assert [request.function for request in server.requests] == ["record", None]


@pytest.mark.parametrize("first", [Failure(400, "Tools are not supported."), Answer(text="It is in Norway.")])
def test_turns_to_native_output_when_a_forced_call_is_not_honoured(serve, first):
    server, llm = serve(in_turn(first, OSLO), hosted=True)
    assert [ask(llm).usage.requests, ask(llm).usage.requests] == [2, 1]
    assert [request.function for request in server.requests] == ["record", None, None]


@pytest.mark.parametrize("model", ["ollama:llama3.2", "openai:local", "anthropic:claude-sonnet-5-5"])
def test_starts_with_native_output_where_forcing_is_known_not_to_work(model):
    with StandIn(in_turn(OSLO)) as server:
        assert ask(server.llm(model)).data == {"city": "Oslo"}
    assert [request.function for request in server.requests] == [None]


def test_speaks_to_a_compatible_server_in_the_words_that_all_of_them_know():
    with StandIn(in_turn(OSLO)) as server:
        reply = ask(server.llm(api_key=None, max_output_tokens=99, mode="function"))
    body = server.requests[0].body
    assert (body["tool_choice"], body["max_tokens"], body["tools"][0]["function"]["strict"]) == ("required", 99, True)
    assert reply.usage.cost is None


def test_tells_openai_not_to_store_and_knows_its_prices(monkeypatch):
    with StandIn(in_turn(OSLO)) as server:
        monkeypatch.setitem(PROVIDERS, "openai", replace(PROVIDERS["openai"], address=server.url))
        reply = ask(server.llm("openai:gpt-5.6-luna"))
    assert server.requests[0].body["store"] is False
    assert 0 < reply.usage.cost < 0.001


@pytest.mark.parametrize(
    ("words", "counted", "cut"),
    [(3000, 3100, False), (3000, 1500, True), (2000, 2048, True), (3000, 0, False), (100, 2048, False)],
)
def test_sees_from_the_token_count_that_the_prompt_was_cut(words, counted, cut):
    with StandIn(in_turn(replace(OSLO, input_tokens=counted))) as server:
        assert ask(server.llm(), "something " * words).prompt_cut is cut


def test_a_provider_whose_count_happens_to_be_a_power_of_two_has_cut_nothing(monkeypatch):
    with StandIn(in_turn(replace(OSLO, input_tokens=2048))) as server:
        monkeypatch.setitem(PROVIDERS, "openai", replace(PROVIDERS["openai"], address=server.url))
        assert not ask(server.llm("openai:gpt-5.6-luna"), "something " * 2000).prompt_cut


def test_bounds_the_requests_in_flight():
    running, seen = set(), []

    def script(request):
        running.add(request.prompt)
        time.sleep(0.05)
        seen.append(len(running))
        running.remove(request.prompt)
        return OSLO

    with StandIn(script) as server, ThreadPoolExecutor(6) as pool:
        list(pool.map(lambda number: ask(server.llm(concurrency=2), str(number)), range(6)))
    assert len(seen) == 6
    assert max(seen) <= 2


def test_works_inside_a_running_event_loop_and_after_pickling():
    async def main(llm):
        return ask(pickle.loads(pickle.dumps(llm)))

    with StandIn(in_turn(OSLO)) as server:
        assert asyncio.run(main(server.llm())).data == {"city": "Oslo"}


def test_a_cached_answer_is_free_and_holds_no_key(tmp_path):
    with StandIn(in_turn(OSLO)) as server:
        first, second = ask(server.llm(cache=tmp_path)), ask(server.llm(cache=tmp_path, api_key="another"))
        [kept] = tmp_path.iterdir()
        assert second == replace(first, usage=Usage())
        assert KEY not in kept.read_text()
        kept.write_text("{")
        assert ask(server.llm(cache=tmp_path)).usage.requests == 1
        assert ask(server.llm(cache=tmp_path), "I live in Bergen.").usage.requests == 1


def test_names_the_missing_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "pydantic_ai.models.anthropic", None)
    with StandIn(in_turn(OSLO)) as server, pytest.raises(ModelError, match=r"fieldwright\[anthropic\]"):
        ask(server.llm("anthropic"))


def test_names_the_missing_key(monkeypatch):
    monkeypatch.delenv("OPENAI_API_KEY", raising=False)
    with StandIn(in_turn(OSLO)) as server, pytest.raises(ModelError, match="Set OPENAI_API_KEY"):
        monkeypatch.setitem(PROVIDERS, "openai", replace(PROVIDERS["openai"], address=server.url))
        ask(server.llm(api_key=None))
    assert not server.requests


@pytest.mark.parametrize(
    ("name", "options", "remedy"),
    [
        ("gpt-5", {}, "provider:name"),
        ("openai:", {}, "provider:name"),
        ("openai:x", {"base_url": "localhost:8080"}, "Write it like"),
        ("openai:x", {"mode": "tool"}, "function, native"),
        ("openai:x", {"reasoning": "lots"}, "off, low"),
        ("openai:x", {"max_cost": 0.1}, "Use max_total_tokens"),
        ("azure:x", {}, "AZURE_OPENAI_ENDPOINT"),
        (7, {}, "pydantic-ai model"),
        ("openai:x", {"concurrency": 0}, "above 0"),
        ("openai:x", {"context_tokens": 1000, "max_output_tokens": 1000}, "Raise context_tokens"),
        ("openai:x", {"api_key": "sk-a\nb"}, "Copy it again"),
    ],
)
def test_refuses_bad_options(name, options, remedy):
    with pytest.raises(UsageError, match=remedy):
        LLM(name, **options)


def test_naming_a_model_loads_no_sdk():
    code = "import sys, fieldwright; fieldwright.LLM('openai:x'); sys.exit('pydantic_ai' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('<tool_call>\n{"name": "f", "arguments": {"a": 1}}\n</tool_call>', {"a": 1}),
        ('{"name": "f", "arguments": "{\\"a\\": 1}"}', {"a": 1}),
        ('{"name": "Ada", "age": 36}', {"name": "Ada", "age": 36}),
        ('{"a": 1, "b": 702', {"a": 1}),
        ('{"a": 1, "b": "half a wo', {"a": 1}),
        ("No {braces} that matter.", None),
        ('{"a": 1, b: 2}', None),
    ],
)
def test_reads_arguments_however_they_are_wrapped(text, expected):
    assert read_arguments(text, "f") == expected
