"""What the two GitHub kinds share: the token, paging and error messages."""

from collections.abc import Iterator, Sequence
from urllib.parse import urljoin, urlsplit

from e1brief.schemas.settings.environment import Environment
from e1brief.workers.http.response import FetchError, Response
from e1brief.workers.outside.sources.poll import Poll

API = "https://api.github.com"


def pages(poll: Poll, urls: Sequence[str]) -> Iterator[Response]:
    """Yield each page in turn, or none if the first has not changed since the last poll."""
    headers = {"Accept": "application/vnd.github+json, application/atom+xml;q=0.9, */*;q=0.1"}
    if token := Environment().github_token:
        headers["Authorization"] = f"Bearer {token.get_secret_value().strip()}"
    response = poll.first_page(urls, headers)
    while response:
        if response.status == 403 and response.headers.get("x-ratelimit-remaining") == "0":
            raise FetchError(
                f"{response.status_line}: GitHub's rate limit is spent; E1BRIEF_GITHUB_TOKEN raises it"
            )
        response.require_success()
        yield response
        response = poll.fetch(_next_page(response, urls[0]), headers) if response.next_url else None


def _next_page(response: Response, configured: str) -> str:
    """Point the next page's link at the configured server, so that the token goes nowhere else."""
    link, server = urlsplit(urljoin(response.url, response.next_url)), urlsplit(configured)
    return link._replace(scheme=server.scheme, netloc=server.netloc).geturl()
