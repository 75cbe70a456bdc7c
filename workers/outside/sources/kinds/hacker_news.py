"""Hacker News stories that match some search words and have gathered `min_points`."""

import datetime as dt
from collections.abc import Iterator

from pydantic import Field

from e1brief.schemas.base import Model
from e1brief.schemas.settings.sources import SourceSettings
from e1brief.workers.http.addresses import endpoints, with_parameters
from e1brief.workers.http.response import FetchError
from e1brief.workers.outside.sources.entries import SourceEntry
from e1brief.workers.outside.sources.html_text import paragraphs_of
from e1brief.workers.outside.sources.poll import Poll, json_of

EVERY_MINUTES = 180
GAP_SECONDS = 0.5
PATH = "/api/v1/search_by_date"
HEADERS = {"Accept": "application/json"}
PAGE_SIZE = 200


class Hit(Model):
    id: int = Field(alias="objectID")
    title: str
    time: dt.datetime = Field(alias="created_at_i")
    url: str | None = None
    points: int | None = None
    story_text: str | None = None


def default_url(source: SourceSettings) -> str:
    return f"https://hn.algolia.com{PATH}"


def entries(poll: Poll) -> Iterator[SourceEntry]:
    # The service knows no OR, and has refused filters on points, so both are done here.
    # A story below `min_points` is not remembered, so a later poll takes it once it has them.
    searches = [words.strip() for words in (poll.source.query or "").split(" OR ") if words.strip()]
    searches = searches or poll.quoted_keywords
    if not searches:
        raise FetchError("there is nothing to search for: give it a `query`, or a topic `keywords`")
    for words in searches:
        listed = poll.to_the_end(_pages(poll, words))
        yield from (entry for entry in listed if int(entry.fields["Points"] or 0) >= poll.source.min_points)


def _pages(poll: Poll, words: str) -> Iterator[list[SourceEntry]]:
    """Numbered pages end at 1,000 stories, so each page is asked for by the time of the last one's oldest."""
    url = endpoints(poll.source.url or default_url(poll.source), PATH)[0]
    until = poll.now
    while True:
        period = f"created_at_i>={poll.since.timestamp():.0f},created_at_i<={until.timestamp():.0f}"
        asked = with_parameters(url, query=words, tags="story", numericFilters=period, hitsPerPage=PAGE_SIZE)
        response = poll.fetch(asked, HEADERS)
        answer = json_of(response, "a list of stories")
        if not isinstance(answer, dict) or not isinstance(answer.get("hits"), list):
            raise response.unexpected("a list of stories")
        hits = list(poll.records(answer["hits"], Hit))
        yield list(map(_entry, hits))
        if not hits or answer.get("nbPages", 1) <= 1:
            return
        until = min(hit.time for hit in hits)


def _entry(hit: Hit) -> SourceEntry:
    thread = f"https://news.ycombinator.com/item?id={hit.id}"
    return SourceEntry(
        id=str(hit.id),
        title=hit.title,
        url=hit.url or thread,
        time=hit.time,
        paragraphs=paragraphs_of(hit.story_text or ""),
        fields={"Points": str(hit.points or 0), "Discussion": thread if hit.url else None},
    )
