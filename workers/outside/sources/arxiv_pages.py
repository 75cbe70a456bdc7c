"""Pages through a result of arXiv's API, and turns the items of its feeds into entries."""

import datetime as dt
from collections.abc import Iterator

from e1brief.pipeline.text.dates import parse_date
from e1brief.workers.http.addresses import parameters, with_parameters
from e1brief.workers.http.response import FetchError
from e1brief.workers.outside.sources import arxiv_api, feeds
from e1brief.workers.outside.sources.entries import SourceEntry
from e1brief.workers.outside.sources.poll import Poll

HEADERS = {"Accept": feeds.ACCEPT}
RETRIES_OF_AN_EMPTY_PAGE = 2


def api_pages(poll: Poll, url: str, parsed: feeds.Parsed) -> Iterator[list[SourceEntry]]:
    start, total = int(parameters(url).get("start") or 0), arxiv_api.total_of(parsed) or 0
    items = parsed.entries
    while start < total and (items := items or _api_page(poll, url, start)):
        yield papers_of(items)
        start, items = start + len(items), []


def _api_page(poll: Poll, url: str, start: int) -> list[feeds.Parsed]:
    """The API sometimes gives an empty page in mid-result, and fills it when asked again."""
    for _ in range(1 + RETRIES_OF_AN_EMPTY_PAGE):
        parsed = arxiv_api.parse_response(poll.fetch(with_parameters(url, start=start), HEADERS))
        if parsed.entries:
            return list(parsed.entries)
    if (arxiv_api.total_of(parsed) or 0) > start:
        raise FetchError(f"arXiv keeps giving an empty page after {start} results")
    return []


def papers_of(items: list[feeds.Parsed]) -> list[SourceEntry]:
    return [
        SourceEntry(
            id=paper,
            title=" ".join(item.get("title", "").split()),
            url=f"https://arxiv.org/abs/{paper}",
            time=parse_date(feeds.date_text(item), dt.UTC),
            paragraphs=(arxiv_api.abstract_of(item),),
            fields={
                "Authors": ", ".join(feeds.authors_of(item)),
                "Categories": ", ".join(tag.term for tag in item.get("tags", ()) if tag.term),
                "Comments": item.get("arxiv_comment"),
                "Venue": arxiv_api.journal_of(item),
            },
        )
        for item in items
        if (paper := arxiv_api.paper_id(item))
    ]
