"""The proxies are our own, on loopback, and the guard's resolver is injected."""

import socketserver
import threading

import pytest

from e1brief.workers.http.fetcher import Fetcher
from e1brief.workers.http.guard import AddressGuard
from e1brief.workers.http.response import FetchError
from e1brief.workers.ledger.connection import open_ledger
from tests.support.proxies import socks_proxy
from tests.support.services import Answer

pytestmark = pytest.mark.usefixtures("server")

PLACEHOLDER = "198.18.0.7"
POST = "http://blog.invalid/post"


def fake_ip_guard(*more):
    return AddressGuard((), lambda host: [PLACEHOLDER, *more])


@pytest.fixture
def fetch(tmp_path):
    with open_ledger(tmp_path) as ledger:
        yield lambda url: Fetcher(ledger, {}, "pages", 0, admit=fake_ip_guard().admit).get(url, {})


@pytest.mark.parametrize("scheme", ["socks5", "socks5h", "socks"])
def test_a_page_is_read_through_a_socks_proxy_with_fake_addresses(server, fetch, monkeypatch, scheme):
    server.routes["/post"] = "text"
    with socks_proxy(server.port) as proxy:
        monkeypatch.setenv("all_proxy", f"{scheme}://{proxy.address}")
        monkeypatch.setenv("no_proxy", "localhost,127.0.0.0/8,::1,fd00::/8")
        assert fetch(POST).body == b"text"
    assert proxy.asked == ["blog.invalid"]


def test_a_proxy_that_speaks_no_socks_is_named(fetch, monkeypatch):
    class Web(socketserver.BaseRequestHandler):
        def handle(self):
            self.request.recv(99)
            self.request.sendall(b"HTTP/1.1 400 Bad Request\r\n\r\n")

    with socketserver.TCPServer(("127.0.0.1", 0), Web) as proxy:
        threading.Thread(target=proxy.handle_request, daemon=True).start()
        monkeypatch.setenv("all_proxy", f"socks5://127.0.0.1:{proxy.server_address[1]}")
        with pytest.raises(FetchError, match="does not speak SOCKS"):
            fetch(POST)


def test_a_redirect_to_a_local_name_never_reaches_the_proxy(server, fetch, monkeypatch):
    monkeypatch.setenv("HTTP_PROXY", server.url)
    server.routes["/post"] = Answer("", 302, {"Location": "http://printer.lan/inner"})
    with pytest.raises(FetchError, match="not a public address"):
        fetch(POST)
    assert server.paths() == ["/post"]


@pytest.mark.parametrize(
    "host",
    [
        *(PLACEHOLDER, "10.1.2.3", "0xa.1.2.0x3", "167838211", "[fd00::9]", "[::ffff:10.1.2.3]"),
        *("localhost", "wiki", "wiki.", "a.localhost", "nas.local.", "db.INTERNAL", "nas.home.arpa"),
        "nas.ｌａｎ",
    ],
)
def test_placeholders_admit_no_address_and_no_local_name(server, monkeypatch, host):
    monkeypatch.setenv("HTTP_PROXY", server.url)
    with pytest.raises(FetchError, match="not a public address"):
        fake_ip_guard().admit(f"http://{host}/")


def test_a_private_address_beside_a_placeholder_is_refused(server, monkeypatch):
    monkeypatch.setenv("HTTP_PROXY", server.url)
    with pytest.raises(FetchError, match="not a public address"):
        fake_ip_guard("10.1.2.3").admit(POST)


def test_without_the_proxy_a_placeholder_is_used_only_if_the_user_says_so(server, monkeypatch):
    monkeypatch.setenv("HTTP_PROXY", server.url)
    monkeypatch.setenv("NO_PROXY", "blog.invalid")
    with pytest.raises(FetchError, match="set E1BRIEF_FAKE_IP"):
        fake_ip_guard().admit(POST)
    monkeypatch.setenv("E1BRIEF_FAKE_IP", "true")
    assert fake_ip_guard().admit(POST) == PLACEHOLDER
