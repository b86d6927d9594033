"""What differs between providers."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from httpx2 import AsyncClient
    from pydantic_ai.models import Model


@dataclass(frozen=True, slots=True, kw_only=True)
class Provider:
    """One wire protocol, with its usual address and limits."""

    connect: Callable[[str, str, str, AsyncClient], Model]
    """Takes the model's name, the address, the key and the client to send with."""
    address: str
    address_variable: str
    key_variables: tuple[str, ...]
    extra: str | None = None
    """The optional dependency that brings its SDK."""
    hosted: bool = True
    """Whether the usual address is a service that wants a key and has a large context."""
    max_values: int = 100
    """The most nullable values that one function may have."""
    ascii_names: bool = False
    """Whether a parameter's name is limited to 64 ASCII letters, digits, dots, dashes and underscores."""


def _openai(name: str, address: str, key: str, http: AsyncClient) -> Model:
    from pydantic_ai.models.openai import OpenAIChatModel, OpenAIResponsesModel, OpenAIResponsesModelSettings
    from pydantic_ai.profiles.openai import OpenAIModelProfile
    from pydantic_ai.providers.openai import OpenAIProvider
    from pydantic_ai.providers.openai_compatible import OpenAICompatibleProvider

    if address == PROVIDERS["openai"].address:
        # OpenAI's reasoning models take functions only through Responses, which keeps documents unless told not to.
        settings = OpenAIResponsesModelSettings(openai_store=False)
        return OpenAIResponsesModel(
            name, provider=OpenAIProvider(base_url=address, api_key=key, http_client=http), settings=settings
        )
    # Ollama and others ignore `max_completion_tokens`, and OpenAI's reasoning models refuse `max_tokens`.
    reasons = (OpenAICompatibleProvider.model_profile(name) or {}).get("openai_supports_reasoning", False)
    profile = OpenAIModelProfile(
        supports_json_schema_output=True, openai_chat_supports_max_completion_tokens=bool(reasons)
    )
    server = OpenAICompatibleProvider(
        "openai-compatible", base_url=address, api_key=key, http_client=http, profile=profile
    )
    return OpenAIChatModel(name, provider=server)


def _ollama(name: str, address: str, key: str, http: AsyncClient) -> Model:
    from pydantic_ai.models.ollama import OllamaModel
    from pydantic_ai.providers.ollama import OllamaProvider

    return OllamaModel(name, provider=OllamaProvider(base_url=address, api_key=key, http_client=http))


def _anthropic(name: str, address: str, key: str, http: AsyncClient) -> Model:
    from pydantic_ai.models.anthropic import AnthropicModel
    from pydantic_ai.providers.anthropic import AnthropicProvider

    # The SDK adds the version itself.
    return AnthropicModel(
        name, provider=AnthropicProvider(base_url=address.removesuffix("/v1"), api_key=key, http_client=http)
    )


def _gemini(name: str, address: str, key: str, http: AsyncClient) -> Model:
    from pydantic_ai.models.google import GoogleModel
    from pydantic_ai.providers.google import GoogleProvider

    return GoogleModel(name, provider=GoogleProvider(base_url=address, api_key=key, http_client=http))


PROVIDERS = {
    "openai": Provider(
        connect=_openai,
        address="https://api.openai.com/v1",
        address_variable="OPENAI_BASE_URL",
        key_variables=("OPENAI_API_KEY",),
    ),
    "ollama": Provider(
        connect=_ollama,
        address="http://127.0.0.1:11434/v1",
        address_variable="OLLAMA_BASE_URL",
        key_variables=("OLLAMA_API_KEY",),
        hosted=False,
    ),
    "anthropic": Provider(
        connect=_anthropic,
        address="https://api.anthropic.com",
        address_variable="ANTHROPIC_BASE_URL",
        key_variables=("ANTHROPIC_API_KEY",),
        extra="anthropic",
        max_values=16,
        ascii_names=True,
    ),
    "gemini": Provider(
        connect=_gemini,
        address="https://generativelanguage.googleapis.com",
        address_variable="GOOGLE_GEMINI_BASE_URL",
        key_variables=("GEMINI_API_KEY", "GOOGLE_API_KEY"),
        extra="gemini",
    ),
}
