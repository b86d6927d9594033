"""The pydantic-ai model that speaks to an endpoint."""

from __future__ import annotations

import os
import re
from typing import TYPE_CHECKING, Any
from urllib.parse import parse_qsl

if TYPE_CHECKING:
    from httpx2 import AsyncClient
    from pydantic_ai.models import Model

    from fieldwright.models.llm.endpoint import Endpoint

_NO_KEY = "no-key"
"""Given no key at all, an SDK would send the one that it finds in the environment."""


def model_at(endpoint: Endpoint, http: AsyncClient) -> Model:
    given: Model | None = endpoint.options.backend
    return given or _ADAPTERS[endpoint.options.name.partition(":")[0]](endpoint, http)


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


_ADAPTERS = {
    "openai": _openai,
    "ollama": _ollama,
    "anthropic": _anthropic,
    "gemini": _gemini,
    "azure": _azure,
    "bedrock": _bedrock,
    "vertex": _vertex,
}
