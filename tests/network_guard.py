"""A pytest plugin that keeps the tests' process off every host but loopback.

It hooks Python's audit events, which fire before a name is resolved or a packet is sent, whichever library asks.
"""

import ipaddress
import os
import sys

import pytest

_ADDRESS_EVENTS = frozenset({"socket.connect", "socket.sendto", "socket.sendmsg"})
_NAME_EVENTS = frozenset({"socket.getaddrinfo", "socket.gethostbyname"})


class OutsideHostError(RuntimeError):
    """A test tried to reach another host."""


def is_loopback(host):
    host = os.fsdecode(host or "localhost")
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return host == "localhost"
    return address.is_loopback or address.is_unspecified


def refuse_outside_hosts(event, arguments):
    if event in _NAME_EVENTS:
        host = arguments[0]
    elif event in _ADDRESS_EVENTS and isinstance(arguments[1], tuple):
        host = arguments[1][0]
    else:
        return
    if not is_loopback(host):
        raise OutsideHostError(f"Tests may reach only loopback, not {host!r}.")


def pytest_configure():
    # The hook does not reach subprocesses, which would download the reader where it is missing.
    os.environ["HF_HUB_OFFLINE"] = "1"
    # The cloud SDKs would ask their metadata services for credentials.
    os.environ |= {"AWS_EC2_METADATA_DISABLED": "true", "NO_GCE_CHECK": "true"}
    sys.addaudithook(refuse_outside_hosts)


@pytest.fixture(autouse=True)
def without_providers(monkeypatch):
    """Keep the developer's settings, keys and provider addresses out of the tests."""
    for name in list(os.environ):
        if name.endswith(("_API_KEY", "_BASE_URL")) or name.startswith(("FIELDWRIGHT_", "AZURE_", "GOOGLE_")):
            monkeypatch.delenv(name)
