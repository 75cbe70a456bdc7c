"""What a link says about its source: the tier, and who publishes it."""

import re
from collections.abc import Iterable
from functools import cache, lru_cache

from e1brief.pipeline.catalogue import catalogue
from e1brief.schemas.settings.rating import RatingSettings, Tier

_ADDRESS = re.compile(r"(?:[a-z]+://)?(?:[^/@]*@)?(?:www\.)?([^/:?#]*)(?::\d*)?([^?#]*)")
_SECOND_LEVEL = frozenset({"ac", "co", "com", "edu", "gov", "net", "org"})
_ACCOUNT_ENDING = re.compile(r"[-_](?:ai|project|org|labs?|team|inc|io|dev|hq|blog)$")


def tier_of(url: str, settings: RatingSettings) -> Tier:
    """The tier of the longest matching site, the user's before the built-in ones."""
    return listed_tier(url, settings) or _built_in().tier(url) or "engineering"


def listed_tier(url: str, settings: RatingSettings) -> Tier | None:
    """The tier that the user gave the site, if any."""
    return _users(tuple(settings.tiers.items())).tier(url) if settings.tiers else None


def hosts_code(url: str) -> bool:
    return _split(url)[0] in catalogue("rating")["tiers"]["publishers"]["code"]


def publisher_of(url: str, settings: RatingSettings) -> str:
    """A name that `acme.com`, `blog.acme.ai`, `acme.github.io` and `github.com/acme-ai` all share."""
    name = _account(url)
    for group in (*settings.same_publisher, *catalogue("rating")["tiers"]["publishers"]["same"]):
        if name in map(_account, group):
            return _account(group[0])
    return name


def host_of(url: str) -> str:
    return _split(url)[0]


@lru_cache(maxsize=4096)
def _account(url: str) -> str:
    host, path = _split(url)
    labels = host.split(".")
    if labels[-1].isdigit():
        return host
    size = 3 if len(labels) > 2 and labels[-2] in _SECOND_LEVEL and len(labels[-1]) == 2 else 2
    domain, name = ".".join(labels[-size:]), labels[-size:][0]
    publishers = catalogue("rating")["tiers"]["publishers"]
    if domain in publishers["by_subdomain"] and len(labels) > size:
        name = labels[-size - 1]
    elif domain in publishers["by_path"] and path:
        name = path[0].removeprefix("@")
    return _ACCOUNT_ENDING.sub("", name).replace("-", "")


def _split(site: str) -> tuple[str, list[str]]:
    match = _ADDRESS.match(site.lower())
    host, path = match.groups() if match else ("", "")
    return host.rstrip("."), [part for part in path.split("/") if part]


class _Table:
    """Sites by tier, sorted out once for each host that is asked about."""

    def __init__(self, tiers: Iterable[tuple[Tier, Iterable[str]]]) -> None:
        sites = [(*_split(site), tier) for tier, sites in tiers for site in sites]
        sites.sort(key=lambda site: (-len(site[1]), -len(site[0].replace("*", ""))))
        self._sites = [(host.split(".")[::-1], path, tier) for host, path, tier in sites]
        self._paths = lru_cache(maxsize=2048)(self._paths_of)

    def tier(self, url: str) -> Tier | None:
        host, path = _split(url)
        pattern, tiers = self._paths(host)
        match = pattern.match("/".join(path) + "/")
        return tiers[match.lastindex - 1] if match and match.lastindex else None

    def _paths_of(self, host: str) -> tuple[re.Pattern[str], list[Tier]]:
        """A pattern with a group for each of the host's listed paths, and the groups' tiers."""
        labels = host.split(".")[::-1]
        known = {"*", *labels}
        listed = [
            (path, tier)
            for wanted, path, tier in self._sites
            if known.issuperset(wanted) and _fits(wanted, labels)
        ]
        groups = (
            "".join("[^/]+/" if part == "*" else re.escape(part) + "/" for part in path) for path, _ in listed
        )
        return re.compile("|".join(f"({group})" for group in groups)), [tier for _, tier in listed]


@cache
def _built_in() -> _Table:
    return _Table(catalogue("rating")["tiers"]["tiers"].items())


_users = lru_cache(maxsize=8)(_Table)


def _fits(wanted: list[str], parts: list[str]) -> bool:
    return len(wanted) <= len(parts) and all(
        one == "*" or one == part for one, part in zip(wanted, parts, strict=False)
    )
