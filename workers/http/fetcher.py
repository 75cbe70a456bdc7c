"""Polite requests: each waits its host's turn among all workers, and obeys a service's back-off."""

import math
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from urllib.parse import urljoin

from e1brief.workers.clock import now
from e1brief.workers.http.addresses import DEFAULT_PORTS, is_under, origin
from e1brief.workers.http.backoff import seconds_to_wait
from e1brief.workers.http.download import download
from e1brief.workers.http.response import FetchError, Response
from e1brief.workers.ledger.connection import Ledger
from e1brief.workers.ledger.pauses import pause, seconds_left
from e1brief.workers.outside.sources import arxiv_api

REQUEST_SECONDS = 30.0
MAX_BYTES = 16_000_000
MAX_REDIRECTS = 5
REDIRECTS = (301, 302, 303, 307, 308)

LEASE_SECONDS = 10.0
"""How long a request has its host to itself, and so the most that a killed worker makes others wait."""
PATIENCE_SECONDS = 5.0
"""A back-off up to this long is waited out. A longer one fails the request without sending it."""
QUEUE_SECONDS = 120.0
LOOK_AGAIN_SECONDS = 0.2


def host_of(url: str) -> str:
    """Who shares one rate limit. arXiv's covers all its hosts."""
    _, host, port = origin(url)
    if is_under(url, arxiv_api.DOMAIN):
        return arxiv_api.DOMAIN
    return host if port in DEFAULT_PORTS.values() else f"{host}:{port}"


@dataclass(frozen=True)
class Fetcher:
    ledger: Ledger
    service: str
    """On one host, the requests that a back-off applies to."""
    gap_seconds: float
    max_bytes: int = MAX_BYTES
    deadline: float = math.inf
    """On the monotonic clock."""
    admit: Callable[[str], str | None] = lambda url: None
    """Sees each address, also after a redirect. It may raise FetchError, or give the IP address to use."""

    def get(self, url: str, headers: Mapping[str, str]) -> Response:
        for _ in range(MAX_REDIRECTS + 1):
            response = self._request(url, headers)
            if response.status not in REDIRECTS or "location" not in response.headers:
                return response
            url = _redirected(response)
            if origin(url) != origin(response.url):
                headers = {name: value for name, value in headers.items() if name != "Authorization"}
        raise FetchError(f"more than {MAX_REDIRECTS} redirects")

    def _request(self, url: str, headers: Mapping[str, str]) -> Response:
        pinned, host = self.admit(url), host_of(url)
        self._wait_for_turn(host)
        started, back_off = time.monotonic(), 0.0
        try:
            seconds = min(REQUEST_SECONDS, self.deadline - started)
            response = download(url, headers, seconds=seconds, max_bytes=self.max_bytes, pinned=pinned)
            back_off = seconds_to_wait(response, now())
            return response
        finally:
            self._end_turn(host, back_off, leased=time.monotonic() - started < LEASE_SECONDS)

    def _wait_for_turn(self, host: str) -> None:
        give_up = min(self.deadline, time.monotonic() + QUEUE_SECONDS)
        while time.monotonic() < give_up:
            with self.ledger.writing() as db:
                back_off = seconds_left(db, f"{host} {self.service}")
                wait = max(back_off, seconds_left(db, host))
                if not wait:
                    return pause(db, host, LEASE_SECONDS)
            if back_off > PATIENCE_SECONDS:
                raise FetchError(f"the service asked us to wait: {math.ceil(back_off / 60)} min to go")
            time.sleep(min(wait, LOOK_AGAIN_SECONDS))
        raise FetchError("no time was left to wait for the host's rate limit")

    def _end_turn(self, host: str, back_off: float, *, leased: bool) -> None:
        gap = max(self.gap_seconds, arxiv_api.GAP_SECONDS if host == arxiv_api.DOMAIN else 0)
        with self.ledger.writing() as db:
            # Once our lease has run out, the pause that stands may be another worker's lease.
            pause(db, host, gap if leased else max(gap, seconds_left(db, host)))
            if back_off:
                pause(db, f"{host} {self.service}", back_off)


def _redirected(response: Response) -> str:
    try:
        url = urljoin(response.url, response.headers["location"])
        scheme, host, _ = origin(url)
    except ValueError:
        raise FetchError("a redirect to a malformed address") from None
    if scheme not in DEFAULT_PORTS or not host:
        raise FetchError("a redirect to an address that is not http(s)")
    return url
