"""Where a model is served, once the provider's defaults and variables are applied."""

from __future__ import annotations

import hashlib
import os
import re
from dataclasses import dataclass, field
from ipaddress import ip_address
from urllib.parse import parse_qsl, urlsplit

from fieldwright.errors import UsageError
from fieldwright.models.llm.options import Options
from fieldwright.models.llm.providers import GIVEN, PROVIDERS, Provider

UNPROXIED = dict.fromkeys(("all://localhost", "all://127.0.0.1", "all://[::1]"))
"""Mounts for an HTTP client, so that what is meant for this machine does not leave it through a proxy."""

_OTHER_KEY = "FIELDWRIGHT_MODEL_API_KEY"
_OLLAMA_PORT = 11434
_LARGE_CONTEXT, _OLLAMA_CONTEXT, _SMALL_CONTEXT = 64_000, 4_096, 8_192
_MOST_OUTPUT = 16_000
_SHORTEST_SECRET = 16
_PRIVATE_NAME = re.compile(r"[^.]+|.+\.(local|localhost|internal|lan|svc|home\.arpa)")
_CLOSED_MODEL = re.compile(r"(.*[/.])?(gpt-[4-9]|o[1-9]\b|claude|gemini)", re.IGNORECASE)
"""Nobody hosts these themselves, so a private address is a gateway's. They all take images."""
_SEEING_MODEL = re.compile(r"vision|llava|pixtral|[\d-]vl\b|nova-(2|pro|lite)|llama-?4|gemma-?[3-9]", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Endpoint:
    """A model at an address, with the limits that apply there."""

    options: Options
    provider: Provider
    model: str
    address: str = field(repr=False)
    """Without its query, and empty where the SDK works it out."""
    query: str = field(repr=False)
    hosted: bool
    """Whether this is the provider's own service, whose prices are known."""
    is_trusted: bool
    """Whether the provider's credentials may go there: to itself, or to the address that the user set beside them."""

    @classmethod
    def of(cls, llm: Options) -> Endpoint:
        prefix, _, model = llm.name.partition(":")
        if llm.backend is None and (prefix not in PROVIDERS or not model):
            raise UsageError(
                f"The model {llm.name!r} is not of the form provider:name, as in openai:gpt-5.6-luna. "
                f"The providers are {', '.join(PROVIDERS)}. For any compatible server use openai:NAME and a base URL."
            )
        provider = PROVIDERS[prefix] if llm.backend is None else GIVEN
        usual = os.environ.get(provider.address_variable) or provider.address
        address, _, query = (llm.base_url or getattr(llm.backend, "base_url", None) or usual).partition("?")
        address = address.rstrip("/").removesuffix("/chat/completions")
        if not address and provider.needs_key:
            raise UsageError(f"The model {llm.name} needs an address. Set {provider.address_variable} or a base URL.")
        scheme, host, _ = origin = _origin(address) if address else ("", "", None)
        is_own = (
            not address
            or (scheme == "https" and bool(re.fullmatch(provider.hosts, host)))
            or (bool(provider.address) and origin == _origin(provider.address))
        )
        is_trusted = is_own or address == usual.partition("?")[0].rstrip("/").removesuffix("/chat/completions")
        hosted = not _is_private(host) if provider is GIVEN and host else is_own and prefix != "ollama"
        return cls(llm, provider, model, address, query, hosted, is_trusted)

    def check(self) -> None:
        """Refuse options that no request could work with."""
        if self.max_output_tokens >= self.context_tokens:
            raise UsageError(
                f"An answer of {self.max_output_tokens:,} tokens leaves no room in a context of "
                f"{self.context_tokens:,}. Raise context_tokens or lower max_output_tokens."
            )
        if not (self.key.isascii() and self.key.isprintable()):
            raise UsageError("The model's key holds a character that no key has. Copy it again.")

    @property
    def key_variables(self) -> tuple[str, ...]:
        return self.provider.key_variables if self.is_trusted else (_OTHER_KEY,)

    @property
    def key(self) -> str:
        return (self.options.api_key or next(filter(None, map(os.environ.get, self.key_variables)), "")).strip()

    @property
    def is_ollama(self) -> bool:
        return self.options.name.startswith("ollama:") or urlsplit(self.address).port == _OLLAMA_PORT

    @property
    def is_azure(self) -> bool:
        is_there = re.fullmatch(PROVIDERS["azure"].hosts, self._host) or "api-version=" in self.query
        return self.options.name.startswith("azure:") or bool(is_there)

    @property
    def is_loopback(self) -> bool:
        return self._host in ("localhost", "127.0.0.1", "::1")

    @property
    def is_small(self) -> bool:
        """Whether this is a server of the user's own, with a short context and a grammar that holds it to a schema."""
        is_gateway = self.is_azure or self.options.name.startswith(("bedrock:", "vertex:"))
        is_large = self.hosted or is_gateway or _CLOSED_MODEL.match(self.model) or not _is_private(self._host)
        return self.is_ollama or not is_large

    @property
    def sees(self) -> bool:
        """Whether the model is known to take images. One that refuses them after all is asked without."""
        return self.is_azure or bool(_CLOSED_MODEL.match(self.model) or _SEEING_MODEL.search(self.model))

    @property
    def context_tokens(self) -> int:
        usual = _OLLAMA_CONTEXT if self.is_ollama else _SMALL_CONTEXT if self.is_small else _LARGE_CONTEXT
        return self.options.context_tokens or usual

    @property
    def max_output_tokens(self) -> int:
        return self.options.max_output_tokens or min(self.context_tokens // 4, _MOST_OUTPUT)

    @property
    def identity(self) -> str:
        llm = self.options
        parts = [llm.name, self.shown_address, llm.mode, self.context_tokens, self.max_output_tokens]
        further = [llm.reasoning, llm.vision, llm.max_requests, llm.max_total_tokens, llm.max_cost]
        further += sorted({**(getattr(llm.backend, "settings", None) or {}), **llm.settings}.items())  # type: ignore[arg-type]
        if any(each is not None for each in further):
            parts.append(hashlib.sha256(repr(further).encode()).hexdigest()[:12])  # Settings may hold a secret.
        return " ".join(map(str, parts))

    @property
    def shown_address(self) -> str:
        """The address without the parts that may hold a secret."""
        parts = urlsplit(self.address)
        return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path}" if self.address else "its provider"

    def redact(self, text: str) -> str:
        """The text without the key, which some servers echo."""
        in_query = (value for _, value in parse_qsl(self.query) if len(value) >= _SHORTEST_SECRET)
        for secret in filter(None, (self.key, urlsplit(self.address).password, *in_query)):
            text = text.replace(secret, "***")
        return text

    @property
    def _host(self) -> str:
        return urlsplit(self.address).hostname or ""


def _origin(address: str) -> tuple[str, str, int | None]:
    try:
        parts = urlsplit(address)
        if parts.scheme in ("http", "https") and parts.hostname:
            return parts.scheme, parts.hostname, parts.port
    except ValueError:
        pass
    raise UsageError("The model's base URL is not a web address. Write it like http://127.0.0.1:8080/v1.")


def _is_private(host: str) -> bool:
    try:
        return not ip_address(host).is_global
    except ValueError:
        return bool(_PRIVATE_NAME.fullmatch(host))
