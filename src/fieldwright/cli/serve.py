"""The `serve` command."""

from __future__ import annotations

import os
import re
from typing import TYPE_CHECKING, Annotated

import typer

from fieldwright.cli.options import TimeoutOption, resolve_schema, with_settings
from fieldwright.errors import FieldwrightError, UsageError
from fieldwright.limits import Limits
from fieldwright.settings import DEFAULT_TIME_LIMIT, Settings

if TYPE_CHECKING:
    import socket

    from fieldwright.server.schemas import NamedSchema

_NAMED = re.compile(r"([\w-]+)=(.+)", re.DOTALL)
# The singular is what `eval --url` sends, so one file can serve both ends.
_KEY_VARIABLES = ("FIELDWRIGHT_API_KEYS", "FIELDWRIGHT_API_KEY")


@with_settings()
def command(
    settings: Settings,
    host: Annotated[str, typer.Option(metavar="ADDRESS", help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[int, typer.Option("--port", min=0, max=65535, metavar="PORT", help="0 takes a free one.")] = 8000,
    database: Annotated[
        str | None,
        typer.Option(
            metavar="FILE|URL",
            help="A SQLite file or a postgresql:// URL. The default is FIELDWRIGHT_DATABASE, or your data folder.",
        ),
    ] = None,
    schema: Annotated[
        list[str] | None,
        typer.Option(metavar="[NAME=]SCHEMA", help="Offer one more schema by name, in any notation. May be repeated."),
    ] = None,
    workers: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Extraction processes. The default is one a core, up to 8.")
    ] = None,
    timeout: TimeoutOption = DEFAULT_TIME_LIMIT,
    max_requests: Annotated[
        int, typer.Option(min=1, metavar="N", help="Answer 503 while this many requests are in hand.")
    ] = 64,
    allow_keyless: Annotated[
        bool, typer.Option("--allow-keyless", help="Listen beyond loopback although FIELDWRIGHT_API_KEYS is not set.")
    ] = False,
    allow_host: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="A host name that a server without keys answers under. May be repeated."),
    ] = None,
) -> None:
    """Run the HTTP API and the review page. API keys come from FIELDWRIGHT_API_KEYS, separated by commas."""
    from dataclasses import replace

    from fieldwright.batch.pool import default_size
    from fieldwright.server.config import Config

    settings.refuse_without(*_KEY_VARIABLES, *(() if database else ("FIELDWRIGHT_DATABASE",)))
    keys = _keys()
    with _listen(host, port, anywhere=bool(keys) or allow_keyless) as listener:
        from fieldwright.server.app import serve

        # Settings that would fail every request stop the server from starting instead.
        replace(settings, profile=None).extractor("invoice")
        config = Config(
            settings=settings,
            schemas=_schemas(schema or [], settings.limits),
            database=database or os.environ.get("FIELDWRIGHT_DATABASE"),
            keys=keys,
            hosts=frozenset(name.lower() for name in (host, *(allow_host or []))),
            workers=workers or default_size(),
            time_limit=timeout,
            max_requests=max_requests,
        )
        serve(config, listener)


def _keys() -> frozenset[str]:
    listed = ",".join(os.environ.get(name, "") for name in _KEY_VARIABLES)
    if not listed.isascii():
        raise UsageError("An API key has characters that a header cannot carry. Use ASCII letters and digits.")
    return frozenset(key.strip() for key in listed.split(",")) - {""}


def _listen(host: str, port: int, *, anywhere: bool) -> socket.socket:
    import socket
    from ipaddress import ip_address

    try:
        family, *_, address = min(socket.getaddrinfo(host, port, type=socket.SOCK_STREAM))
        if not anywhere and not ip_address(address[0]).is_loopback:
            raise UsageError(
                f"Listening on {host} would let anyone on the network read the documents. "
                "Set FIELDWRIGHT_API_KEYS, or pass --allow-keyless if something else guards the server."
            )
        listener = socket.create_server(address, family=family)
    except (OSError, UnicodeError) as error:
        raise FieldwrightError(f"Cannot listen on {host}:{port}: {error}. Choose another --host or --port.") from None
    # Connections inherit it. Without it, each answer's body waits for the client to acknowledge its headers.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _schemas(specs: list[str], limits: Limits) -> dict[str, NamedSchema]:
    from fieldwright.schemas import load_schema
    from fieldwright.server.schemas import NamedSchema, builtin_schemas

    own: dict[str, NamedSchema] = {}
    for spec in specs:
        name, notation = named.groups() if (named := _NAMED.fullmatch(spec)) else (None, spec)
        schema = NamedSchema.of(load_schema(resolve_schema(notation), limits=limits), name)
        if own.setdefault(schema.name, schema) is not schema:
            raise UsageError(f"Two schemas are named {schema.name!r}. Name each, as in --schema NAME=SCHEMA.")
    return builtin_schemas() | own
