"""Opens the page's socket, and refuses a public address without a token."""

import ipaddress
import os
import socket

from e1brief.schemas.errors import E1briefError, UsageError
from e1brief.schemas.settings.environment import Environment
from e1brief.workers.outside.delivery.page_urls import DEFAULT_HOST, DEFAULT_PORT


def is_loopback(host: str) -> bool:
    """Judge by the spelling alone, because what a name resolves to can change."""
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


def page_url(host: str, listener: socket.socket) -> str:
    """Give an address at which the page answers. One that listens on all of them is named by loopback."""
    address, port = listener.getsockname()[:2]
    if ipaddress.ip_address(address).is_unspecified:
        host = "::1" if listener.family == socket.AF_INET6 else DEFAULT_HOST
    return f"http://[{host}]:{port}/" if ":" in host else f"http://{host}:{port}/"


def listen(host: str, port: int | None) -> socket.socket:
    port = DEFAULT_PORT if port is None else port
    if not is_loopback(host) and Environment().token is None:
        raise UsageError(
            f"listening on {host!r} would open the page to other machines: set E1BRIEF_TOKEN first"
        )
    if not 0 <= port <= 65_535:
        raise UsageError(f"--port must be from 0 to 65535, not {port}")
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno and error.errno > 0 else "No such address"
        raise E1briefError(
            f"cannot listen on {host}:{port}: {cause}. Choose another --host or --port"
        ) from None
