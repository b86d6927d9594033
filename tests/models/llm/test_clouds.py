"""Azure, Bedrock, Vertex and model objects, and the settings that each kind of server is sent."""

import json

import pytest
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import rsa
from pydantic_ai.messages import ModelResponse, ToolCallPart
from pydantic_ai.models.fallback import FallbackModel
from pydantic_ai.models.function import FunctionModel

from fieldwright import LLM, ModelError, extract
from fieldwright.models.llm.endpoint import Endpoint
from tests.models.llm.stand_in import KEY, Answer, Failure, StandIn, in_turn
from tests.models.llm.test_llm import OSLO, ask

CLAUDE = "bedrock:us.anthropic.claude-haiku-4-5-20251001-v1:0"


@pytest.fixture(autouse=True)
def dummy_aws_account(monkeypatch, tmp_path):
    account = {"ACCESS_KEY_ID": "AKIDUMMY", "SECRET_ACCESS_KEY": "dummy", "REGION": "eu-west-1"}
    files = dict.fromkeys(("CONFIG_FILE", "SHARED_CREDENTIALS_FILE"), str(tmp_path / "none"))
    for name, value in (account | files).items():
        monkeypatch.setenv(f"AWS_{name}", value)
    for name in ("AWS_PROFILE", "AWS_BEARER_TOKEN_BEDROCK"):
        monkeypatch.delenv(name, raising=False)


@pytest.mark.parametrize(
    ("name", "given", "path"),
    [
        ("azure:prod", "", "/openai/v1/chat/completions"),
        ("azure:prod", "/?api-version=2026-01-01", "/openai/deployments/prod/chat/completions?api-version=2026-01-01"),
        ("openai:x", "/openai/deployments/prod/chat/completions?api-version=1", None),
    ],
)
def test_an_azure_deployment_is_sent_nothing_that_a_reasoning_model_refuses(name, given, path, monkeypatch):
    monkeypatch.setenv("AZURE_OPENAI_AD_TOKEN", "providers-secret")
    with StandIn(in_turn(OSLO)) as server:
        assert ask(server.llm(name, base_url=server.address + given)).data == {"city": "Oslo"}
    [request], [headers] = server.requests, server.headers
    assert request.path == (path or given)
    assert request.body.keys().isdisjoint(["temperature", "max_tokens"])
    assert (request.body["reasoning_effort"], KEY in headers, "providers-secret" in headers) == ("low", True, False)


def test_a_base_url_keeps_its_query():
    with StandIn(in_turn(OSLO)) as server:
        ask(server.llm(base_url=f"{server.url}?team=a"))
    assert server.requests[0].path == "/v1/chat/completions?team=a"


def test_settings_that_a_server_refuses_are_dropped_for_good():
    def script(request):
        if "max_tokens" in request.body:
            return Failure(400, "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead.")
        return Failure(400, "'temperature' does not support 0.0.") if "temperature" in request.body else OSLO

    with StandIn(script) as server:
        assert [ask(server.llm()).usage.requests for _ in range(2)] == [3, 1]
    assert server.requests[-1].body["max_completion_tokens"] == 2048


@pytest.mark.parametrize(
    ("model", "options", "effort"),
    [
        ("ollama:qwen3", {}, "none"),
        ("ollama:qwen3", {"reasoning": "high"}, "high"),
        ("openai:gpt-5", {}, "low"),
        ("openai:gpt-5", {"settings": {"openai_reasoning_effort": "medium"}}, "medium"),
        ("openai:local", {}, None),
    ],
)
def test_reasoning_is_low_unless_asked_for(model, options, effort):
    with StandIn(in_turn(OSLO)) as server:
        ask(server.llm(model, **options))
    assert server.requests[0].body.get("reasoning_effort") == effort


@pytest.mark.parametrize(
    ("address", "hosted", "context"),
    [
        ("https://eu.api.openai.com/v1", True, 64_000),
        ("https://api.openai.com.example.com/v1", False, 64_000),
        ("http://192.168.1.20:8000/v1", False, 8_192),
        ("http://vllm:8000/v1", False, 8_192),
    ],
)
def test_only_a_private_address_is_taken_for_a_small_server(address, hosted, context, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    endpoint = Endpoint.of(LLM("openai:x", base_url=address))
    assert (endpoint.hosted, endpoint.key == KEY, endpoint.context_tokens) == (hosted, hosted, context)


@pytest.mark.parametrize("mode", ["function", "native"])
def test_bedrock_is_signed_for_only_at_the_address_that_the_account_names(mode, monkeypatch):
    with StandIn(in_turn(OSLO)) as server:
        assert ask(server.llm(CLAUDE, mode=mode)).data == {"city": "Oslo"}
        monkeypatch.setenv("AWS_ENDPOINT_URL_BEDROCK_RUNTIME", server.address)
        assert ask(LLM(CLAUDE, mode=mode)).data == {"city": "Oslo"}
    elsewhere, own = server.headers
    assert (f"Bearer {KEY}" in elsewhere, "AKIDUMMY" in elsewhere, "AKIDUMMY" in own) == (True, False, True)


def test_bedrock_is_retried_by_us_alone():
    with StandIn(in_turn(Failure(500))) as server, pytest.raises(ModelError, match="500"):
        ask(server.llm(CLAUDE, retries=0))
    assert len(server.requests) == 1


def test_vertex_takes_a_key_or_a_service_account(monkeypatch, tmp_path):
    pem = serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    key = rsa.generate_private_key(65537, 2048).private_bytes(*pem).decode()
    with StandIn(in_turn(OSLO)) as server:
        account = {"type": "service_account", "client_email": "a@example.com", "token_uri": f"{server.address}/token"}
        (file := tmp_path / "account.json").write_text(json.dumps(account | {"private_key": key, "project_id": "acme"}))
        monkeypatch.setenv("GOOGLE_APPLICATION_CREDENTIALS", str(file))
        monkeypatch.setenv("GOOGLE_CLOUD_PROJECT", "acme")
        assert ask(server.llm("vertex:gemini-3.8-flash")).data == {"city": "Oslo"}
        monkeypatch.setenv("GOOGLE_VERTEX_BASE_URL", server.address)
        assert ask(LLM("vertex:gemini-3.8-flash", retries=0)).data == {"city": "Oslo"}
    assert [(KEY in each, "signed-in" in each) for each in server.headers] == [(True, False), (False, True)]
    assert "/projects/acme/locations/global/" in server.requests[1].path


def test_any_pydantic_ai_model_serves():
    def saying(city):
        def answer(messages, info):
            return ModelResponse([ToolCallPart(info.output_tools[0].name, {"city": city})])

        return FunctionModel(answer)

    for model, city in ((saying("Oslo"), "Oslo"), (LLM(FallbackModel(saying("Moss"), saying("Oslo"))), "Moss")):
        assert extract("From Oslo to Moss.", "city str", model=model).data == {"city": city}


def test_thoughts_that_use_up_the_limit_are_told_from_a_long_answer():
    with StandIn(in_turn(Answer(stop="length"))) as server:
        assert ask(server.llm()).overthought
