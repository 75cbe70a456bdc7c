"""Hugging Face daily papers, with their votes."""

import datetime as dt
from collections.abc import Iterator
from itertools import count

from pydantic import Field

from e1brief.pipeline.text.authors import listed_authors
from e1brief.pipeline.text.dates import parse_date
from e1brief.schemas.base import Model
from e1brief.schemas.settings.sources import SourceSettings
from e1brief.workers.http.addresses import endpoints, parameters, with_parameters
from e1brief.workers.outside.sources.entries import SourceEntry
from e1brief.workers.outside.sources.poll import Poll, json_list

EVERY_MINUTES = 360
GAP_SECONDS = 0.6
PATH = "/api/daily_papers"
HEADERS = {"Accept": "application/json"}


class ListedAuthor(Model):
    name: str = ""


class ListedPaper(Model):
    id: str
    title: str
    summary: str | None = None
    authors: tuple[ListedAuthor, ...] = ()
    upvotes: int = 0
    listed: str | None = Field(default=None, alias="submittedOnDailyAt")
    """`publishedAt` dates the paper, up to two weeks earlier."""
    code: str | None = Field(default=None, alias="githubRepo")
    project: str | None = Field(default=None, alias="projectPage")


class Listing(Model):
    paper: ListedPaper


def default_url(source: SourceSettings) -> str:
    return f"https://huggingface.co{PATH}"


def entries(poll: Poll) -> Iterator[SourceEntry]:
    # One below `min_votes` is not remembered, so a later poll takes it once it has the votes.
    listed = poll.to_the_end(_pages(poll))
    return (entry for entry in listed if int(entry.fields["Votes"] or 0) >= poll.source.min_votes)


def _pages(poll: Poll) -> Iterator[list[SourceEntry]]:
    """The answer has no total, and a short page need not be the last: only an empty one is."""
    first = poll.first_page(endpoints(poll.source.url or default_url(poll.source), PATH), HEADERS)
    if first is None:
        return
    response = first
    for page in count(int(parameters(first.url).get("p") or 0) + 1):
        values = json_list(response, "a list of papers")
        if not values:
            return
        yield [_entry(listing.paper) for listing in poll.records(values, Listing)]
        response = poll.fetch(with_parameters(first.url, p=page), HEADERS)
        if response.status == 404:
            return


def _entry(paper: ListedPaper) -> SourceEntry:
    return SourceEntry(
        id=paper.id,
        title=paper.title,
        url=f"https://arxiv.org/abs/{paper.id}",
        time=parse_date(paper.listed or "", dt.UTC),
        paragraphs=(paper.summary or "",),
        fields={
            "Authors": listed_authors([author.name for author in paper.authors]),
            "Votes": str(paper.upvotes),
            "Discussion": f"https://huggingface.co/papers/{paper.id}",
            "Code": paper.code,
            "Project": paper.project,
        },
    )
