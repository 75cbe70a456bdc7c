"""arXiv: the daily feed of some categories, with the API for missed days; or a query of the API."""

import datetime as dt
import re
from collections.abc import Iterator
from urllib.parse import unquote, urlsplit
from zoneinfo import ZoneInfo

from e1brief.pipeline.text.dates import parse_date
from e1brief.schemas.settings.sources import SourceSettings
from e1brief.workers.http.addresses import (
    endpoints,
    is_bare,
    is_under,
    parameters,
    with_defaults,
    with_parameters,
)
from e1brief.workers.http.response import FetchError
from e1brief.workers.outside.sources import arxiv_api, feeds
from e1brief.workers.outside.sources.entries import SourceEntry
from e1brief.workers.outside.sources.poll import Poll

EVERY_MINUTES = 180
GAP_SECONDS = arxiv_api.GAP_SECONDS
HEADERS = {"Accept": feeds.ACCEPT}

ANNOUNCING_ZONE = ZoneInfo("America/New_York")
FEED_CAP = 2000
PAGE_SIZE = 500
RETRIES_OF_AN_EMPTY_PAGE = 2
OLDEST_CROSS_LISTING = dt.timedelta(days=92)
CATEGORIES_IN_PATH = re.compile(r"/(?:rss|atom)/([\w.+-]+)/?$")


def default_url(source: SourceSettings) -> str:
    return arxiv_api.API if source.query else f"https://rss.arxiv.org{_feed_path(source)}"


def entries(poll: Poll) -> Iterator[SourceEntry]:
    response = poll.first_page(_addresses(poll), HEADERS)
    parsed = arxiv_api.parse_response(response) if response else None
    if response and arxiv_api.total_of(parsed) is not None:
        yield from poll.to_the_end(_api_pages(poll, response.url, parsed))
        return
    items = parsed.entries if parsed else []
    yield from _papers([item for item in items if _is_news(item, poll.now)])
    if not _is_query(poll.source) and (start := _start_of_gap(poll, truncated=len(items) >= FEED_CAP)):
        yield from _fill(poll, start)


def _feed_path(source: SourceSettings) -> str:
    return f"/rss/{'+'.join(source.categories)}"


def _is_query(source: SourceSettings) -> bool:
    url = source.url or ""
    return bool(source.query) or "search_query" in parameters(url) or arxiv_api.API_PATH in url


def _addresses(poll: Poll) -> list[str]:
    source = poll.source
    url = source.url or default_url(source)
    if CATEGORIES_IN_PATH.search(urlsplit(url).path) or "id_list" in parameters(url):
        return [url]
    paths = [arxiv_api.API_PATH] if _is_query(source) else [_feed_path(source), arxiv_api.API_PATH]
    return [
        _search(address, source) if _is_query(source) or arxiv_api.API_PATH in address else address
        for address in endpoints(url, *paths)
    ]


def _search(url: str, source: SourceSettings) -> str:
    query = source.query or _in_categories(source)
    return with_defaults(
        url, search_query=query, sortBy="submittedDate", sortOrder="descending", max_results=PAGE_SIZE
    )


def _in_categories(source: SourceSettings) -> str:
    in_path = CATEGORIES_IN_PATH.search(unquote(urlsplit(source.url or "").path))
    names = in_path[1].split("+") if in_path else source.categories
    # A feed takes a whole archive by its name, such as `cs`; the API wants a wildcard.
    return " OR ".join(f"cat:{name}" if "." in name else f"cat:{name}*" for name in names)


def _is_news(item: feeds.Parsed, now: dt.datetime) -> bool:
    """A replacement is no news, nor is the cross-listing of an old paper. An id starts with its month."""
    announcement = item.get("arxiv_announce_type", "new")
    if announcement != "cross":
        return not announcement.startswith("replace")
    announced = parse_date(feeds.date_text(item), dt.UTC) or now
    month = (arxiv_api.paper_id(item) or "")[:4]
    return month.isdecimal() and month >= f"{announced - OLDEST_CROSS_LISTING:%y%m}"


def _start_of_gap(poll: Poll, *, truncated: bool) -> dt.datetime | None:
    """Return from when to ask the API, if the feed was cut at its cap or a weekday's feed was missed."""
    if truncated:
        return poll.since
    url = poll.source.url
    if not poll.last_success and url and not is_bare(url) and not is_under(url, arxiv_api.DOMAIN):
        return None  # The address of one feed elsewhere promises no API, and no day was missed yet.
    first, last = (
        time.astimezone(ANNOUNCING_ZONE).date() for time in (poll.last_success or poll.floor, poll.now)
    )
    between = (first + dt.timedelta(days) for days in range(1, (last - first).days))
    if not any(day.weekday() < 5 for day in between):
        return None
    return poll.since if poll.last_success else poll.floor


def _fill(poll: Poll, start: dt.datetime) -> Iterator[SourceEntry]:
    api = arxiv_api.api_beside(poll.source.url)
    dates = f"submittedDate:[{start:%Y%m%d%H%M} TO {poll.now:%Y%m%d%H%M}]"
    url = _search(
        with_parameters(api, search_query=f"({_in_categories(poll.source)}) AND {dates}"), poll.source
    )
    response = poll.fetch(url, HEADERS)
    if response.status == 404 and api != arxiv_api.API:
        return  # A mirror of the feeds alone.
    parsed = arxiv_api.parse_response(response)
    if arxiv_api.total_of(parsed) is not None:
        yield from poll.to_the_end(_api_pages(poll, url, parsed))


def _api_pages(poll: Poll, url: str, parsed: feeds.Parsed) -> Iterator[list[SourceEntry]]:
    start, total = int(parameters(url).get("start") or 0), arxiv_api.total_of(parsed) or 0
    items = parsed.entries
    while start < total and (items := items or _api_page(poll, url, start)):
        yield _papers(items)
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


def _papers(items: list[feeds.Parsed]) -> list[SourceEntry]:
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
