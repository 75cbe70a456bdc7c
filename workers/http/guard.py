"""Keeps strangers' links away from this machine and its network."""

import re
import socket
from collections.abc import Callable, Iterable, Sequence
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from urllib.parse import urlsplit

from e1brief.schemas.settings.environment import Environment
from e1brief.workers.http.addresses import is_requestable, origin
from e1brief.workers.http.proxies import proxy_for
from e1brief.workers.http.response import FetchError

Resolver = Callable[[str], Sequence[str]]

NAT64 = ip_network("64:ff9b::/96")
GLOBAL_UNICAST = ip_network("2000::/3")
FAKE_IPS = ip_network("198.18.0.0/15")
"""A proxy with fake-IP DNS, such as Clash, answers every look-up with a placeholder from this range."""
DOMAIN_NAME = re.compile(r"[^:]+\.[^\W\d][^.:]*")
"""It has a dot, and is no spelling of an IP address."""
LOCAL_DOMAINS = ("localhost", "localdomain", "local", "internal", "intranet", "lan", "home", "corp", "arpa")


def look_up_host(host: str) -> list[str]:
    return [str(found[4][0]) for found in socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)]


class AddressGuard:
    def __init__(self, configured: Iterable[str], resolver: Resolver = look_up_host) -> None:
        """The servers of the `configured` addresses are trusted, each on its own scheme and port."""
        self._trusted = set(map(origin, configured))
        self._resolver = resolver

    def admit(self, url: str) -> str | None:
        """Return the checked IP address to connect to, so that a second look-up cannot give another.

        It returns None for a trusted server, and where the user's proxy does the look-up. An address that may
        not be fetched raises FetchError.
        """
        if not is_requestable(url) or "@" in urlsplit(url).netloc:
            raise FetchError("refused: not a well-formed http(s) address without credentials")
        _, host, _ = server = origin(url)
        if server in self._trusted:
            return None
        try:
            addresses = [ip_address(found) for found in self._resolver(host)]
        except (OSError, ValueError):
            addresses = []
        if not addresses:
            raise FetchError("its host name does not resolve")
        private = [address for address in addresses if not _is_public(address)]
        if private and not (all(address in FAKE_IPS for address in private) and _is_public_name(host)):
            raise FetchError("refused: not a public address")
        if proxy_for(url):
            return None
        if private and not Environment().fake_ip:
            raise FetchError("refused: not a public address; behind a fake-IP proxy, set E1BRIEF_FAKE_IP=1")
        # Many machines resolve IPv6 addresses that they cannot reach.
        return str(min(addresses, key=lambda address: address.version))


def _is_public_name(host: str) -> bool:
    """A placeholder says nothing about its target, so the name is all that can be judged."""
    name = host.encode("idna").decode().rstrip(".")
    return DOMAIN_NAME.fullmatch(name) is not None and name.rpartition(".")[2] not in LOCAL_DOMAINS


def _is_public(address: IPv4Address | IPv6Address) -> bool:
    if isinstance(address, IPv4Address):
        return address.is_global and not address.is_multicast
    # Several kinds of IPv6 address only wrap an IPv4 one.
    wrapped = (
        IPv4Address(address.packed[-4:]) if address in NAT64 else address.ipv4_mapped or address.sixtofour
    )
    return _is_public(wrapped) if wrapped else address.is_global and address in GLOBAL_UNICAST
