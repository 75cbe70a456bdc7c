"""What a link says about its source: the site's tier, and who publishes it."""

import re
from collections.abc import Callable
from functools import cache, lru_cache

from e1brief.pipeline.catalogue import catalogue
from e1brief.pipeline.links.identity import key_of
from e1brief.pipeline.links.site_table import SiteTable, split_site
from e1brief.pipeline.text.display import clip
from e1brief.schemas.settings.rating import RatingSettings, Tier

_TIERS, _PUBLISHERS = (catalogue("rating")["tiers"][table] for table in ("tiers", "publishers"))
_ACCOUNT_ENDING = re.compile(rf"[-_](?:{'|'.join(_PUBLISHERS['account_endings'])})$")
_BUILT_IN = SiteTable[Tier](_TIERS.items())
_users_tiers = lru_cache(maxsize=8)(SiteTable[Tier])


def tier_of(url: str, settings: RatingSettings) -> Tier:
    """The tier of the longest matching site. The user's sites go before the built-in ones."""
    return listed_tier(url, settings) or _BUILT_IN.get(url) or "engineering"


def listed_tier(url: str, settings: RatingSettings) -> Tier | None:
    """The tier that the user gave the site, if any."""
    return _users_tiers(tuple(settings.tiers.items())).get(url) if settings.tiers else None


def host_of(url: str) -> str:
    return split_site(url)[0]


def hosts_code(url: str) -> bool:
    return host_of(url) in _PUBLISHERS["code"]


def label_of(url: str) -> str:
    """The short words under which a link is shown: `arXiv:2401.00001`, `store#12` or the host."""
    key = key_of(url)
    return key.label or host_of(url) if key else clip(url, 40)


def publisher_of(url: str, settings: RatingSettings) -> str:
    """A name that `acme.com`, `blog.acme.ai`, `acme.github.io` and `github.com/acme-ai` all share.

    A mirror of an arXiv paper publishes nothing of its own, so it has arXiv's name.
    """
    key = key_of(url)
    name = _account(key.url if key and key.arxiv and key.url else url)
    return _joined(settings.same_publisher).get(name, name)


@lru_cache(maxsize=8)
def _joined(users_groups: tuple[tuple[str, ...], ...]) -> dict[str, str]:
    """The name of the first group that each account belongs to, by account."""
    groups = reversed((*users_groups, *_PUBLISHERS["same"]))
    return {_account(site): _account(group[0]) for group in groups for site in group}


@lru_cache(maxsize=4096)
def _account(url: str) -> str:
    host, path = split_site(url)
    labels = host.split(".")
    if labels[-1].isdigit():
        return host
    size = _public_suffix()(host).count(".") + 2
    domain, name = ".".join(labels[-size:]), labels[-size:][0]
    if domain in _PUBLISHERS["by_subdomain"] and len(labels) > size:
        name = labels[-size - 1]
    elif domain in _PUBLISHERS["by_path"] and path:
        name = path[0].removeprefix("@")
    return _ACCOUNT_ENDING.sub("", name).replace("-", "")


@cache
def _public_suffix() -> Callable[[str], str]:
    """Gives a host's ending, such as `go.jp`, from the list that ships with tldextract."""
    # Importing and loading it takes 0.2 s, which a command that rates nothing should not pay.
    from tldextract import TLDExtract

    extract = TLDExtract(suffix_list_urls=(), cache_dir=None, include_psl_private_domains=True)
    return lambda host: extract(host).suffix
