"""Which of the environment's proxies a request goes through. The client and the guard both ask here."""

from urllib.parse import urlsplit
from urllib.request import getproxies, proxy_bypass


def proxy_for(url: str) -> str | None:
    """Return the proxy's address, or None if the request goes directly."""
    parts, proxies = urlsplit(url), getproxies()
    proxy = proxies.get(parts.scheme) or proxies.get("all")
    # NO_PROXY may name a host alone, or with its port.
    if not proxy or any(map(proxy_bypass, (parts.hostname or "", parts.netloc.rpartition("@")[2]))):
        return None
    # Desktop settings write `socks://` for SOCKS 5.
    return proxy.replace("socks://", "socks5://", 1) if "://" in proxy else f"http://{proxy}"
