"""The guard is asked with a fake resolver, and opens no connection. Only our own server is ever fetched."""

import pytest

from e1brief.workers.http.fetcher import Fetcher
from e1brief.workers.http.guard import AddressGuard
from e1brief.workers.http.response import FetchError
from e1brief.workers.ledger.connection import open_ledger
from tests.support.services import Answer

pytestmark = pytest.mark.usefixtures("server")

PUBLIC = "100.200.1.2"


def resolving_to(*addresses, configured=()):
    return AddressGuard(configured, lambda host: addresses)


@pytest.mark.parametrize(
    "address",
    [
        *(
            "127.0.0.1",
            "0.0.0.0",
            "10.1.2.3",
            "172.16.0.9",
            "192.168.1.9",
            "169.254.0.9",
            "100.64.0.9",
            "224.0.0.9",
        ),
        *("::1", "::", "fe80::9", "fd00::9", "ff0e::9", "::ffff:127.0.0.1", "::7f00:1", "64:ff9b::a01:203"),
        "2002:7f00:1::",
    ],
)
def test_one_private_address_among_a_names_addresses_refuses_it(address):
    with pytest.raises(FetchError, match="not a public address"):
        resolving_to(PUBLIC, address).admit("https://blog.invalid/post")


@pytest.mark.parametrize(
    "url",
    [
        "ftp://blog.invalid/a",
        "file:///a",
        "https://user:pw@blog.invalid/",
        "https:///a",
        "http://blog.invalid:99999/",
    ],
)
def test_other_schemes_credentials_and_malformed_addresses_are_refused(url):
    with pytest.raises(FetchError, match=r"refused|malformed"):
        resolving_to(PUBLIC).admit(url)


def test_a_public_name_is_pinned_to_the_address_that_was_checked():
    assert resolving_to("2a0f:1::9", PUBLIC).admit("https://blog.invalid/") == PUBLIC


def test_a_proxy_does_its_own_look_up_but_lifts_no_check(server, monkeypatch):
    monkeypatch.setenv("HTTPS_PROXY", server.url)
    assert resolving_to(PUBLIC).admit("https://blog.invalid/") is None
    with pytest.raises(FetchError, match="not a public address"):
        resolving_to("10.1.2.3").admit("https://blog.invalid/")
    with pytest.raises(FetchError, match="does not resolve"):
        resolving_to().admit("https://blog.invalid/")


def test_a_configured_server_is_trusted_on_its_own_port_only():
    guard = resolving_to("10.1.2.3", configured=["http://user:pw@wiki.invalid:8080/feed"])
    assert guard.admit("http://wiki.invalid:8080/post") is None
    with pytest.raises(FetchError, match="not a public address"):
        guard.admit("http://wiki.invalid:9090/post")


def test_the_pinned_address_is_the_one_connected_to(tmp_path, server):
    server.routes["/post"] = Answer("", 302, {"Location": "/next", "Set-Cookie": "id=1"})
    with open_ledger(tmp_path) as ledger:
        fetcher = Fetcher(ledger, {}, "pages", 0, admit=lambda url: "127.0.0.1")
        fetcher.get(f"http://blog.invalid:{server.port}/post", {})

    sent = [(request.headers["Host"], request.headers["Cookie"]) for request in server.requests]
    assert sent == [(f"blog.invalid:{server.port}", None)] * 2
