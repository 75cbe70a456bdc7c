"""The environment's proxy settings, which httpx reads each time that a client is made."""

import httpx

UNUSABLE_PROXY = (ImportError, ValueError, httpx.InvalidURL)
"""What making a client raises for them."""
PROXY_ADVICE = "HTTP_PROXY, HTTPS_PROXY, ALL_PROXY or NO_PROXY is unusable; socks5 needs httpx[socks]"
