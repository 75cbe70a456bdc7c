"""The rate limits of the services whose rules we know. Sources and primary look-ups both keep them."""

from e1brief.workers.http.fetcher import HostRules
from e1brief.workers.outside.sources import arxiv_api
from e1brief.workers.outside.sources.source import Source

KNOWN_HOSTS = {
    arxiv_api.DOMAIN: HostRules(unstated_wait=1800, shared_gap=arxiv_api.GAP_SECONDS),
    "github.com": HostRules(unstated_wait=60),
    "huggingface.co": HostRules(unstated_wait=300),
}


def service_of(source: Source, url: str) -> str:
    """Name the requests to a host that all wait when this one is refused."""
    kind = source.settings.kind
    # arXiv's API refuses for hours while its feeds answer.
    if kind == "arxiv" and not arxiv_api.is_api(url):
        return "arxiv feeds"
    # Feeds on one host are unrelated, while a service has one allowance for all its sources.
    return source.id if kind == "feed" else kind
