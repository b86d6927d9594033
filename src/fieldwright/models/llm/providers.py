"""What differs between providers."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True, kw_only=True)
class Provider:
    """One wire protocol, with its usual address and limits."""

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


GIVEN = Provider(needs_key=False)
"""For a model object that the user has set up."""

PROVIDERS = {
    "openai": Provider(
        address="https://api.openai.com/v1",
        hosts=r"([\w-]+\.)?api\.openai\.com",
        address_variable="OPENAI_BASE_URL",
        key_variables=("OPENAI_API_KEY",),
    ),
    "ollama": Provider(
        address="http://127.0.0.1:11434/v1",
        address_variable="OLLAMA_BASE_URL",
        key_variables=("OLLAMA_API_KEY",),
    ),
    "anthropic": Provider(
        address="https://api.anthropic.com",
        hosts=r"api\.anthropic\.com",
        address_variable="ANTHROPIC_BASE_URL",
        key_variables=("ANTHROPIC_API_KEY",),
        extra="anthropic",
        max_values=16,
        ascii_names=True,
    ),
    "gemini": Provider(
        address="https://generativelanguage.googleapis.com",
        hosts=r"generativelanguage\.googleapis\.com",
        address_variable="GOOGLE_GEMINI_BASE_URL",
        key_variables=("GEMINI_API_KEY", "GOOGLE_API_KEY"),
        extra="gemini",
    ),
    "azure": Provider(
        hosts=r"[\w-]+\.(openai|cognitiveservices|services\.ai)\.azure\.(com|us)",
        address_variable="AZURE_OPENAI_ENDPOINT",
        key_variables=("AZURE_OPENAI_API_KEY",),
    ),
    "bedrock": Provider(
        hosts=r"(vpce-[\w-]+\.)?bedrock-runtime(-fips)?\.[a-z]{2}(-[a-z]+)+-\d\.(vpce\.)?amazonaws\.com",
        address_variable="AWS_ENDPOINT_URL_BEDROCK_RUNTIME",
        key_variables=("AWS_BEARER_TOKEN_BEDROCK",),
        needs_key=False,
        extra="bedrock",
        max_values=16,
        ascii_names=True,
    ),
    "vertex": Provider(
        hosts=r"([\w-]+-)?aiplatform(\.\w+\.rep)?\.googleapis\.com",
        address_variable="GOOGLE_VERTEX_BASE_URL",
        key_variables=("GOOGLE_API_KEY",),
        needs_key=False,
        extra="gemini",
    ),
}
