"""One HTTP request, within limits on time and size. It follows no redirect and keeps no cookie."""

import asyncio
import logging
import ssl
import zlib
from collections.abc import Coroutine, Mapping
from functools import cache
from importlib.metadata import version
from typing import TypeVar
from urllib.parse import urlencode

import httpx
from socksio import SOCKSError

from e1brief.workers.http.proxies import proxy_for
from e1brief.workers.http.response import FetchError, Response

T = TypeVar("T")

JSON = "application/json; charset=utf-8"
FORM = "application/x-www-form-urlencoded"
GZIP_OR_ZLIB = zlib.MAX_WBITS | 32
PROXY_ADVICE = "HTTP_PROXY, HTTPS_PROXY, ALL_PROXY or NO_PROXY is unusable; a proxy is http(s) or socks5"

# An address may hold a secret. httpx logs each one at INFO, and names it in its errors: hence `from None`.
logging.getLogger("httpx").setLevel(logging.WARNING)


def run_requests(work: Coroutine[object, None, T]) -> T:
    """Run a coroutine that makes requests. Unlike `asyncio.run`, this abandons a name look-up that hangs."""
    loop = asyncio.new_event_loop()
    try:
        return loop.run_until_complete(work)
    finally:
        loop.run_until_complete(loop.shutdown_asyncgens())
        loop.close()


async def request(
    url: str,
    headers: Mapping[str, str],
    *,
    seconds: float,
    max_bytes: int,
    json: bytes | None = None,
    form: Mapping[str, str] | None = None,
    pinned: str | None = None,
) -> Response:
    """GET `url`, or POST `json` or a `form`. Any status is a response, and anything less raises FetchError.

    The request goes through the environment's proxy, unless `pinned` gives the IP address to connect to.
    """
    sent = {"User-Agent": _user_agent(), "Accept-Encoding": "gzip", **headers}
    content = json if form is None else urlencode(form).encode()
    if content is not None:
        sent["Content-Type"] = JSON if form is None else FORM
    try:
        target, extensions = httpx.URL(url), {}
        if pinned:
            sent["Host"] = target.netloc.decode("ascii")
            extensions["sni_hostname"] = target.raw_host.decode("ascii")
            target = target.copy_with(host=pinned)
        method = "GET" if content is None else "POST"
        # Only cancellation bounds the whole exchange: httpx's timeouts start again with every byte.
        async with (
            asyncio.timeout(seconds),
            _client(None if pinned else proxy_for(url)) as client,
            client.stream(method, target, content=content, headers=sent, extensions=extensions) as answer,
        ):
            body, next_url = await _read(answer, max_bytes), answer.links.get("next", {}).get("url")
            return Response(url, answer.status_code, dict(answer.headers), body, next_url)
    except TimeoutError:
        raise FetchError(f"no complete answer within {seconds:.0f} s", "timeout") from None
    except httpx.ProxyError:
        raise FetchError("the proxy refused the connection", "connection") from None
    except SOCKSError:
        raise FetchError("the proxy does not speak SOCKS 5", "connection") from None
    except httpx.ConnectError as error:
        raise FetchError(f"cannot connect: {error}", "connection") from None
    except (httpx.InvalidURL, httpx.UnsupportedProtocol, ValueError):
        raise FetchError("a malformed address", "settings") from None
    except (httpx.HTTPError, zlib.error) as error:
        raise FetchError(f"the answer is cut off or garbled ({type(error).__name__})", "connection") from None


def _client(proxy: str | None) -> httpx.AsyncClient:
    try:
        return httpx.AsyncClient(verify=_certificates(), timeout=None, proxy=proxy, trust_env=False)
    except OSError:
        raise FetchError("SSL_CERT_FILE or SSL_CERT_DIR is unusable", "settings") from None
    except (ValueError, httpx.InvalidURL):
        raise FetchError(PROXY_ADVICE, "settings") from None


async def _read(answer: httpx.Response, max_bytes: int) -> bytes:
    """The body, unpacked here because httpx would unpack a compression bomb whole."""
    packed = answer.headers.get("content-encoding", "").lower() in ("gzip", "x-gzip", "deflate")
    unpacker = zlib.decompressobj(GZIP_OR_ZLIB)
    body = bytearray()
    async for chunk in answer.aiter_raw():
        body += unpacker.decompress(chunk, max_bytes + 1 - len(body)) if packed else chunk
        if max(len(body), answer.num_bytes_downloaded) > max_bytes:
            raise FetchError(f"the answer is larger than the limit of {max_bytes / 1e6:g} MB")
    if packed and body and not unpacker.eof:
        raise FetchError("the answer is cut off", "connection")
    return bytes(body)


@cache
def _user_agent() -> str:
    return f"e1brief/{version('e1brief')} (nightly research brief; feed reader)"


@cache
def _certificates() -> ssl.SSLContext:
    return httpx.create_ssl_context()
