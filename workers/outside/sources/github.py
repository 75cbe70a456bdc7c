"""What the two GitHub kinds share: the token, paging and error messages."""

from collections.abc import Iterator, Sequence
from urllib.parse import urljoin, urlsplit

from e1brief.schemas.settings.environment import Environment
from e1brief.workers.http.response import FetchError, Response
from e1brief.workers.outside.sources.poll import Poll

API = "https://api.github.com"


def pages(poll: Poll, urls: Sequence[str]) -> Iterator[Response]:
    """Each page in turn; none if the first has not changed."""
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
        response = poll.fetch(_at_home(response, urls[0]), headers) if response.next_url else None


def _at_home(response: Response, home: str) -> str:
    """The next page on the configured server: a mirror's links name GitHub, and the token must not stray."""
    link, server = urlsplit(urljoin(response.url, response.next_url)), urlsplit(home)
    return link._replace(scheme=server.scheme, netloc=server.netloc).geturl()
