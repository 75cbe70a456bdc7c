"""The rate limits of the services whose rules we know. Sources and primary look-ups both keep them."""

from e1brief.workers.http.fetcher import HostRules
from e1brief.workers.outside.sources import arxiv_api

KNOWN_HOSTS = {
    arxiv_api.DOMAIN: HostRules(unstated_wait=1800, shared_gap=arxiv_api.GAP_SECONDS),
    "github.com": HostRules(unstated_wait=60),
    "huggingface.co": HostRules(unstated_wait=300),
}
