"""The kinds of source. Each is one module here, and has its row in `reader_of`."""

from collections.abc import Iterator
from typing import Protocol

from e1brief.schemas.settings.sources import SourceSettings
from e1brief.workers.outside.sources.entries import SourceEntry
from e1brief.workers.outside.sources.poll import Poll


class SourceReader(Protocol):
    EVERY_MINUTES: int
    GAP_SECONDS: float
    """The pause that its host gets after each request."""

    def default_url(self, source: SourceSettings) -> str:
        """Where it is polled, unless the settings give a `url`."""

    def entries(self, poll: Poll) -> Iterator[SourceEntry]:
        """All that the source lists, new or not. What it yields before a FetchError is kept."""


def reader_of(source: SourceSettings) -> SourceReader:
    """A kind's module is imported only when a source has it, since each brings its own parser."""
    match source.kind:
        case "arxiv":
            from e1brief.workers.outside.sources.kinds import arxiv

            return arxiv
        case "feed":
            from e1brief.workers.outside.sources.kinds import feed

            return feed
        case "github-releases":
            from e1brief.workers.outside.sources.kinds import github_releases

            return github_releases
        case "github-search":
            from e1brief.workers.outside.sources.kinds import github_search

            return github_search
        case "hacker-news":
            from e1brief.workers.outside.sources.kinds import hacker_news

            return hacker_news
        case "hf-papers":
            from e1brief.workers.outside.sources.kinds import hf_papers

            return hf_papers
