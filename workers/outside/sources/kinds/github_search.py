"""Rising repositories: those that gathered `min_stars` within a month of their creation."""

import datetime as dt
from collections.abc import Iterator

from e1brief.pipeline.text.dates import parse_date
from e1brief.schemas.base import Model
from e1brief.schemas.settings.sources import SourceSettings
from e1brief.workers.http.addresses import endpoints, parameters, with_defaults
from e1brief.workers.http.response import Response
from e1brief.workers.outside.sources import github
from e1brief.workers.outside.sources.entries import SourceEntry
from e1brief.workers.outside.sources.poll import Poll, json_of

EVERY_MINUTES = 720
GAP_SECONDS = 2.0
PATH = "/search/repositories"

YOUNG = dt.timedelta(days=30)
MAX_KEYWORDS = 6
"""GitHub allows five operators in a query."""


class Repository(Model):
    id: int
    """It outlasts a renaming."""
    full_name: str
    html_url: str
    description: str | None = None
    language: str | None = None
    topics: tuple[str, ...] = ()
    stargazers_count: int = 0
    created_at: str | None = None
    pushed_at: str | None = None


def default_url(source: SourceSettings) -> str:
    return github.API + PATH


def entries(poll: Poll) -> Iterator[SourceEntry]:
    urls = [
        url if "q" in parameters(url) else with_defaults(url, q=_query(poll), sort="stars", per_page=100)
        for url in endpoints(poll.source.url or default_url(poll.source), PATH)
    ]
    return poll.to_the_end((_page(poll, page) for page in github.pages(poll, urls)), newest_first=False)


def _query(poll: Poll) -> str:
    terms = poll.source.query or " OR ".join(poll.quoted_keywords[:MAX_KEYWORDS])
    limits = {"created:": f">={poll.now - YOUNG:%Y-%m-%d}", "stars:": f">={poll.source.min_stars}"}
    return " ".join([terms, *(name + limit for name, limit in limits.items() if name not in terms)]).strip()


def _page(poll: Poll, response: Response) -> list[SourceEntry]:
    answer = json_of(response, "a list of repositories")
    if not isinstance(answer, dict) or not isinstance(answer.get("items"), list):
        raise response.unexpected("a list of repositories")
    if answer.get("incomplete_results"):
        poll.faults.append("GitHub's search timed out and gave only part of its results")
    return [_entry(repository) for repository in poll.records(answer["items"], Repository)]


def _entry(repository: Repository) -> SourceEntry:
    return SourceEntry(
        id=str(repository.id),
        title=repository.full_name,
        url=repository.html_url,
        time=parse_date(repository.pushed_at or repository.created_at or "", dt.UTC),
        paragraphs=(repository.description or "",),
        fields={
            "Stars": str(repository.stargazers_count),
            "Created": (repository.created_at or "")[:10],
            "Language": repository.language,
            "Tags": ", ".join(repository.topics),
        },
    )
