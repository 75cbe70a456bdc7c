"""Keeps strangers' links away from this machine and its network."""

import socket
from collections.abc import Callable, Iterable, Sequence
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from urllib.parse import urlsplit
from urllib.request import getproxies, proxy_bypass

from e1brief.workers.http.addresses import is_requestable, origin
from e1brief.workers.http.response import FetchError

Resolver = Callable[[str], Sequence[str]]

NAT64 = ip_network("64:ff9b::/96")
GLOBAL_UNICAST = ip_network("2000::/3")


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
        scheme, host, _ = server = origin(url)
        if server in self._trusted:
            return None
        try:
            addresses = [ip_address(found) for found in self._resolver(host)]
        except (OSError, ValueError):
            addresses = []
        if not addresses:
            raise FetchError("its host name does not resolve")
        if not all(map(_is_public, addresses)):
            raise FetchError("refused: not a public address")
        if getproxies().keys() & {scheme, "all"} and not proxy_bypass(host):
            return None
        # Many machines resolve IPv6 addresses that they cannot reach.
        return str(min(addresses, key=lambda address: address.version))


def _is_public(address: IPv4Address | IPv6Address) -> bool:
    if isinstance(address, IPv4Address):
        return address.is_global and not address.is_multicast
    # Several kinds of IPv6 address only wrap an IPv4 one.
    wrapped = (
        IPv4Address(address.packed[-4:]) if address in NAT64 else address.ipv4_mapped or address.sixtofour
    )
    return _is_public(wrapped) if wrapped else address.is_global and address in GLOBAL_UNICAST
