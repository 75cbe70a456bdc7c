"""Looks an address up in lists of sites, where a site is `host` or `host/path` and `*` is a wildcard."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import Generic, TypeVar

from e1brief.pipeline.memo import A_DAY

Value = TypeVar("Value")

_ADDRESS = re.compile(r"(?:[a-z]+://)?(?:[^/@]*@)?(?:www\.)?([^/:?#]*)(?::\d*)?([^?#]*)")


def split_site(site: str) -> tuple[str, list[str]]:
    """The host without `www.` and the parts of the path, in lower case. The scheme may be missing."""
    match = _ADDRESS.match(site.lower())
    host, path = match.groups() if match else ("", "")
    return host.rstrip("."), [part for part in path.split("/") if part]


class SiteTable(Generic[Value]):
    """Gives the value of the longest site that covers an address, with its subdomains and lower pages."""

    def __init__(self, lists: Iterable[tuple[Value, Iterable[str]]]) -> None:
        sites = [(*split_site(site), value) for value, sites in lists for site in sites]
        sites.sort(key=lambda site: (-len(site[1]), -len(site[0].replace("*", ""))))
        self._sites = [(host.split(".")[::-1], _path_pattern(path), value) for host, path, value in sites]
        self._sites_of = lru_cache(maxsize=2048)(self._on_host)
        self.get = lru_cache(maxsize=A_DAY)(self._look_up)

    def _look_up(self, url: str) -> Value | None:
        host, path = split_site(url)
        below = "/".join(path) + "/"
        return next((value for pattern, value in self._sites_of(host) if pattern.match(below)), None)

    def _on_host(self, host: str) -> list[tuple[re.Pattern[str], Value]]:
        labels = host.split(".")[::-1]
        return [
            (pattern, value)
            for wanted, pattern, value in self._sites
            if wanted[0] in ("*", labels[0])
            and len(wanted) <= len(labels)
            and all(one in ("*", label) for one, label in zip(wanted, labels, strict=False))
        ]


def _path_pattern(path: list[str]) -> re.Pattern[str]:
    return re.compile("".join(re.escape(part).replace(r"\*", "[^/]+") + "/" for part in path))
