"""Who may use the server. These checks run before any of a body is read."""

import hmac
from ipaddress import ip_address
from urllib.parse import urlsplit

from starlette.datastructures import Headers
from starlette.types import Scope

from fieldwright.errors import FieldwrightError
from fieldwright.server.config import Config

KEY_HEADER = "X-API-Key"

# The review page at `/` checks the key itself, since its refusal is the form that asks for one.
_OPEN_PATHS = frozenset({"/", "/health", "/docs", "/openapi.json"})
_LINKABLE_PATHS = frozenset({"/", "/docs"})


def is_open(path: str) -> bool:
    """Whether the path neither does work nor shows data."""
    return path in _OPEN_PATHS or path.startswith("/static/")


def has_access(headers: Headers, keys: frozenset[str]) -> bool:
    given = headers.get(KEY_HEADER, "").encode("latin-1")
    return not keys or any(hmac.compare_digest(given, key.encode()) for key in keys)


def admit(scope: Scope, config: Config) -> None:
    """Raise unless the request has a key or, where there are none, cannot have been made by another web site."""
    headers = Headers(scope=scope)
    if not config.keys:
        _check_host(headers.get("host", "localhost"), config.hosts)
        _check_origin(headers, linkable=scope["path"] in _LINKABLE_PATHS)
    elif not is_open(scope["path"]) and not has_access(headers, config.keys):
        raise FieldwrightError(f"The API key is missing or wrong. Send it in the {KEY_HEADER} header.", "unauthorized")


def _check_host(host: str, allowed: frozenset[str]) -> None:
    """A site can point its own name at this machine and so become the same origin. It cannot do that with a number."""
    try:
        name = urlsplit(f"//{host}").hostname or ""
        if name != "localhost" and name not in allowed:
            ip_address(name)
    except ValueError:
        raise FieldwrightError(
            "The server has no API keys and does not answer under this host name. "
            "Use its IP address, set keys, or start it with --allow-host NAME.",
            "forbidden_host",
        ) from None


def _check_origin(headers: Headers, *, linkable: bool) -> None:
    foreign_origin = "origin" in headers and headers["origin"].partition("://")[2] != headers.get("host")
    # Browsers send no Origin with images and scripts, but they do say where those were asked for.
    foreign_site = headers.get("sec-fetch-site") in ("cross-site", "same-site") and not linkable
    if foreign_origin or foreign_site:
        raise FieldwrightError(
            "The request came from another web site. Use the server's own page, or call it from a program.",
            "forbidden_origin",
        )
