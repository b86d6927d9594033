"""The guard is shown its events directly, so that a broken one still sends nothing."""

import socket
import sys

import pytest

from tests.network_guard import OutsideHostError


@pytest.mark.parametrize(
    ("event", "arguments"),
    [
        ("socket.getaddrinfo", ("provider.invalid", 443, 0, 0, 0)),
        ("socket.getaddrinfo", (b"localhost.invalid", 443, 0, 0, 0)),
        ("socket.gethostbyname", ("provider.invalid",)),
        ("socket.connect", (None, ("192.0.2.1", 443))),
        ("socket.connect", (None, ("2001:db8::1", 443, 0, 0))),
        ("socket.sendto", (None, ("192.0.2.1", 53))),
    ],
)
def test_refuses_other_hosts(event, arguments):
    with pytest.raises(OutsideHostError):
        sys.audit(event, *arguments)


def test_lets_loopback_through():
    with socket.create_server(("127.0.0.1", 0)) as server, socket.create_connection(server.getsockname()) as client:
        assert client.getpeername() == server.getsockname()
