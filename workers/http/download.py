"""One HTTP request, within limits on time and size. It follows no redirect and keeps no cookie."""

import asyncio
import ssl
import zlib
from collections.abc import Mapping
from functools import cache
from importlib.metadata import version

import httpx

from e1brief.workers.http.proxies import PROXY_ADVICE, UNUSABLE_PROXY
from e1brief.workers.http.response import FetchError, Response

GZIP_OR_ZLIB = zlib.MAX_WBITS | 32


def download(
    url: str, headers: Mapping[str, str], *, seconds: float, max_bytes: int, pinned: str | None = None
) -> Response:
    """GET `url`, through the environment's proxy, or straight from the IP address `pinned`."""
    try:
        # Only cancellation bounds the whole exchange: httpx's timeouts start again with every byte.
        return asyncio.run(asyncio.wait_for(_get(url, headers, max_bytes, pinned), seconds))
    except TimeoutError:
        raise FetchError(f"no complete answer within {seconds:.0f} s") from None
    except httpx.ProxyError:
        raise FetchError("the proxy refused the connection") from None
    except httpx.ConnectError as error:
        raise FetchError(f"cannot connect: {error}") from None
    except (httpx.HTTPError, zlib.error) as error:
        raise FetchError(f"the answer is cut off or garbled ({type(error).__name__})") from None
    except (httpx.InvalidURL, UnicodeError):
        raise FetchError("a malformed address") from None


async def _get(url: str, headers: Mapping[str, str], max_bytes: int, pinned: str | None) -> Response:
    target = httpx.URL(url)
    sent = {"User-Agent": _user_agent(), "Accept-Encoding": "gzip", **headers}
    extensions = {}
    if pinned:
        sent["Host"] = target.netloc.decode("ascii")
        extensions["sni_hostname"] = target.raw_host.decode("ascii")
        target = target.copy_with(host=pinned)
    try:
        client = httpx.AsyncClient(verify=_certificates(), timeout=None, trust_env=not pinned)
    except UNUSABLE_PROXY:
        raise FetchError(PROXY_ADVICE) from None
    async with client, client.stream("GET", target, headers=sent, extensions=extensions) as answer:
        body = await _read(answer, max_bytes)
        next_url = answer.links.get("next", {}).get("url")
        return Response(url, answer.status_code, dict(answer.headers), body, next_url)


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
        raise FetchError("the answer is cut off")
    return bytes(body)


@cache
def _user_agent() -> str:
    return f"e1brief/{version('e1brief')} (nightly research brief; feed reader)"


@cache
def _certificates() -> ssl.SSLContext:
    return httpx.create_ssl_context()
