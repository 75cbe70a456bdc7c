"""Polite requests: each waits its host's turn among all workers, and obeys a service's back-off."""

import math
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import NamedTuple
from urllib.parse import urljoin

from e1brief.workers.clock import now
from e1brief.workers.http.addresses import DEFAULT_PORTS, is_requestable, is_under, origin
from e1brief.workers.http.client import request, run_requests
from e1brief.workers.http.rate_limits import seconds_to_wait
from e1brief.workers.http.response import FetchError, Response
from e1brief.workers.ledger.connection import Ledger
from e1brief.workers.ledger.pauses import pause, seconds_left

REQUEST_SECONDS = 30.0
MAX_BYTES = 16_000_000
MAX_REDIRECTS = 5
REDIRECTS = (301, 302, 303, 307, 308)

LEASE_SECONDS = 10.0
"""How long a request has its host to itself, and so the most that a killed worker makes others wait."""
SHORT_WAIT_SECONDS = 5.0
"""A back-off up to this long is waited out. A longer one fails the request without sending it."""
QUEUE_SECONDS = 120.0
LOOK_AGAIN_SECONDS = 0.2


class HostRules(NamedTuple):
    """What is known of the rate limit of a domain and the hosts under it."""

    unstated_wait: float = 0
    """The seconds to wait after a refusal that names no wait."""
    shared_gap: float | None = None
    """Where all its hosts count as one, the least pause between any two requests to them."""


def rate_limit_of(url: str, known: Mapping[str, HostRules]) -> tuple[str, HostRules]:
    """The name under which requests to this address take turns, and the rules that hold for them."""
    _, host, port = origin(url)
    domain = next((domain for domain in known if is_under(url, domain)), "")
    rules = known.get(domain, HostRules())
    if rules.shared_gap is not None:
        return domain, rules
    return host if port in DEFAULT_PORTS.values() else f"{host}:{port}", rules


@dataclass(frozen=True)
class Fetcher:
    ledger: Ledger
    known_hosts: Mapping[str, HostRules]
    """By domain."""
    service: str
    """Names the group of requests to a host that one back-off applies to."""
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
        pinned = self.admit(url)
        host, rules = rate_limit_of(url, self.known_hosts)
        self._wait_for_turn(host)
        started, back_off = time.monotonic(), 0.0
        try:
            seconds = min(REQUEST_SECONDS, self.deadline - started)
            response = run_requests(
                request(url, headers, seconds=seconds, max_bytes=self.max_bytes, pinned=pinned)
            )
            back_off = seconds_to_wait(response, now(), rules.unstated_wait)
            return response
        finally:
            gap = max(self.gap_seconds, rules.shared_gap or 0)
            self._end_turn(host, gap, back_off, leased=time.monotonic() - started < LEASE_SECONDS)

    def _wait_for_turn(self, host: str) -> None:
        give_up = min(self.deadline, time.monotonic() + QUEUE_SECONDS)
        while time.monotonic() < give_up:
            with self.ledger.writing() as db:
                back_off = seconds_left(db, f"{host} {self.service}")
                wait = max(back_off, seconds_left(db, host))
                if not wait:
                    return pause(db, host, LEASE_SECONDS)
            if back_off > SHORT_WAIT_SECONDS:
                raise FetchError(f"the service asked us to wait: {math.ceil(back_off / 60)} min to go")
            time.sleep(min(wait, LOOK_AGAIN_SECONDS))
        raise FetchError("no time was left to wait for the host's rate limit")

    def _end_turn(self, host: str, gap: float, back_off: float, *, leased: bool) -> None:
        with self.ledger.writing() as db:
            # Once our lease has run out, the pause that stands may be another worker's lease.
            pause(db, host, gap if leased else max(gap, seconds_left(db, host)))
            if back_off:
                pause(db, f"{host} {self.service}", back_off)


def _redirected(response: Response) -> str:
    try:
        url = urljoin(response.url, response.headers["location"])
    except ValueError:
        raise FetchError("a redirect to a malformed address") from None
    if not is_requestable(url):
        raise FetchError("a redirect to an address that is not http(s)")
    return url
