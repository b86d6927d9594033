"""What differs between providers."""

from __future__ import annotations

import os
import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any
from urllib.parse import parse_qsl

if TYPE_CHECKING:
    from httpx2 import AsyncClient
    from pydantic_ai.models import Model

    from fieldwright.models.llm.endpoint import Endpoint

_NO_KEY = "no-key"
"""Given no key at all, an SDK would send the one that it finds in the environment."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Provider:
    """One wire protocol, with its usual address and limits."""

    connect: Callable[[Endpoint, AsyncClient], Model]
    address: str = ""
    """Empty where it depends on the account."""
    hosts: str = ""
    """A pattern of the provider's own hosts, regional ones included."""
    address_variable: str = ""
    key_variables: tuple[str, ...] = ("",)
    needs_key: bool = True
    """False where the SDK has other ways to sign in."""
    extra: str | None = None
    """The optional dependency that brings its SDK."""
    max_values: int = 100
    """The most nullable values that one function may have."""
    ascii_names: bool = False
    """Whether a parameter's name is limited to 64 ASCII letters, digits, dots, dashes and underscores."""


def _openai(endpoint: Endpoint, http: AsyncClient) -> Model:
    from pydantic_ai.models.openai import OpenAIChatModel, OpenAIResponsesModel, OpenAIResponsesModelSettings
    from pydantic_ai.profiles.openai import OpenAIModelProfile
    from pydantic_ai.providers.openai import OpenAIProvider
    from pydantic_ai.providers.openai_compatible import OpenAICompatibleProvider

    if endpoint.is_azure:
        return _azure(endpoint, http)
    name, access = endpoint.model, _access(endpoint, http)
    if endpoint.hosted:
        # OpenAI's reasoning models take functions only through Responses, which keeps documents unless told not to.
        settings = OpenAIResponsesModelSettings(openai_store=False)
        return OpenAIResponsesModel(name, provider=OpenAIProvider(**access), settings=settings)
    # Ollama and others ignore `max_completion_tokens`, and OpenAI's reasoning models refuse `max_tokens`.
    reasons = (OpenAICompatibleProvider.model_profile(name) or {}).get("openai_supports_reasoning", False)
    profile = OpenAIModelProfile(
        supports_json_schema_output=True, openai_chat_supports_max_completion_tokens=bool(reasons)
    )
    return OpenAIChatModel(name, provider=OpenAICompatibleProvider("openai-compatible", **access, profile=profile))


def _azure(endpoint: Endpoint, http: AsyncClient) -> Model:
    """The address may be the resource's, or a deployment's whole URL as the portal shows it."""
    from pydantic_ai.models.openai import OpenAIChatModel
    from pydantic_ai.providers.azure import AzureProvider

    resource, *path = re.split(r"(?<!/)/openai(?=/|$)", endpoint.address, maxsplit=1)
    deployment = re.match(r"/deployments/([^/]+)", "".join(path))
    version = dict(parse_qsl(endpoint.query)).get("api-version") or os.environ.get("OPENAI_API_VERSION")
    if not version or path == ["/v1"] or resource.endswith("/v1"):
        resource, version = endpoint.address if endpoint.address.endswith("/v1") else f"{resource}/openai/v1", None
    key = endpoint.key or _NO_KEY
    provider = AzureProvider(azure_endpoint=resource, api_version=version, api_key=key, http_client=http)
    return OpenAIChatModel(deployment[1] if deployment else endpoint.model, provider=provider)


def _ollama(endpoint: Endpoint, http: AsyncClient) -> Model:
    from pydantic_ai.models.ollama import OllamaModel
    from pydantic_ai.providers.ollama import OllamaProvider

    return OllamaModel(endpoint.model, provider=OllamaProvider(**_access(endpoint, http)))


def _anthropic(endpoint: Endpoint, http: AsyncClient) -> Model:
    from pydantic_ai.models.anthropic import AnthropicModel
    from pydantic_ai.providers.anthropic import AnthropicProvider

    # The SDK adds the version itself.
    access: dict[str, Any] = _access(endpoint, http) | {"base_url": endpoint.address.removesuffix("/v1")}
    return AnthropicModel(endpoint.model, provider=AnthropicProvider(**access))


def _gemini(endpoint: Endpoint, http: AsyncClient) -> Model:
    from pydantic_ai.models.google import GoogleModel
    from pydantic_ai.providers.google import GoogleProvider

    return GoogleModel(endpoint.model, provider=GoogleProvider(**_access(endpoint, http)))


def _vertex(endpoint: Endpoint, http: AsyncClient) -> Model:
    from pydantic_ai.models.google import GoogleModel
    from pydantic_ai.providers.google_cloud import GoogleCloudProvider

    access, project = _access(endpoint, http), os.environ.get("GOOGLE_CLOUD_PROJECT")
    if endpoint.is_trusted and not endpoint.options.api_key and (project or not endpoint.key):
        # Application Default Credentials. A key beside a project is usually one for the Gemini API.
        access |= {"api_key": None, "project": project, "location": os.environ.get("GOOGLE_CLOUD_LOCATION", "global")}
    return GoogleModel(endpoint.model, provider=GoogleCloudProvider(**access))


def _bedrock(endpoint: Endpoint, http: AsyncClient) -> Model:
    import boto3
    from botocore import UNSIGNED
    from botocore.config import Config
    from pydantic_ai.models.bedrock import BedrockConverseModel
    from pydantic_ai.providers.bedrock import BedrockProvider

    # The provider's own client would repeat each failed request, on top of our retries.
    options: dict[str, Any] = {"read_timeout": endpoint.options.timeout, "retries": {"total_max_attempts": 1}}
    options |= {"proxies": {}} if endpoint.is_loopback else {}
    if has_key := endpoint.key or not endpoint.is_trusted:
        options["signature_version"] = UNSIGNED
    session = boto3.Session(region_name=os.environ.get("AWS_REGION"))
    client = session.client("bedrock-runtime", endpoint_url=endpoint.address or None, config=Config(**options))
    if has_key:
        bearer = {"Authorization": f"Bearer {endpoint.key or _NO_KEY}"}
        client.meta.events.register("before-send", lambda request, **_: request.headers.update(bearer))
    return BedrockConverseModel(endpoint.model, provider=BedrockProvider(bedrock_client=client))


def _access(endpoint: Endpoint, http: AsyncClient) -> dict[str, Any]:
    # The SDKs append their paths to the base URL, so its query goes apart.
    http.params = http.params.merge(endpoint.query)
    return {"base_url": endpoint.address or None, "api_key": endpoint.key or _NO_KEY, "http_client": http}


def _given(endpoint: Endpoint, http: AsyncClient) -> Model:
    model: Model = endpoint.options.backend
    return model


GIVEN = Provider(connect=_given, needs_key=False)
"""For a model object that the user has set up."""

PROVIDERS = {
    "openai": Provider(
        connect=_openai,
        address="https://api.openai.com/v1",
        hosts=r"([\w-]+\.)?api\.openai\.com",
        address_variable="OPENAI_BASE_URL",
        key_variables=("OPENAI_API_KEY",),
    ),
    "ollama": Provider(
        connect=_ollama,
        address="http://127.0.0.1:11434/v1",
        address_variable="OLLAMA_BASE_URL",
        key_variables=("OLLAMA_API_KEY",),
    ),
    "anthropic": Provider(
        connect=_anthropic,
        address="https://api.anthropic.com",
        hosts=r"api\.anthropic\.com",
        address_variable="ANTHROPIC_BASE_URL",
        key_variables=("ANTHROPIC_API_KEY",),
        extra="anthropic",
        max_values=16,
        ascii_names=True,
    ),
    "gemini": Provider(
        connect=_gemini,
        address="https://generativelanguage.googleapis.com",
        hosts=r"generativelanguage\.googleapis\.com",
        address_variable="GOOGLE_GEMINI_BASE_URL",
        key_variables=("GEMINI_API_KEY", "GOOGLE_API_KEY"),
        extra="gemini",
    ),
    "azure": Provider(
        connect=_azure,
        hosts=r"[\w-]+\.(openai|cognitiveservices|services\.ai)\.azure\.(com|us)",
        address_variable="AZURE_OPENAI_ENDPOINT",
        key_variables=("AZURE_OPENAI_API_KEY",),
    ),
    "bedrock": Provider(
        connect=_bedrock,
        hosts=r"(vpce-[\w-]+\.)?bedrock-runtime(-fips)?\.[a-z]{2}(-[a-z]+)+-\d\.(vpce\.)?amazonaws\.com",
        address_variable="AWS_ENDPOINT_URL_BEDROCK_RUNTIME",
        key_variables=("AWS_BEARER_TOKEN_BEDROCK",),
        needs_key=False,
        extra="bedrock",
        max_values=16,
        ascii_names=True,
    ),
    "vertex": Provider(
        connect=_vertex,
        hosts=r"([\w-]+-)?aiplatform(\.\w+\.rep)?\.googleapis\.com",
        address_variable="GOOGLE_VERTEX_BASE_URL",
        key_variables=("GOOGLE_API_KEY",),
        needs_key=False,
        extra="gemini",
    ),
}
