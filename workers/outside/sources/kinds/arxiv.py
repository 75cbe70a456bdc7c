"""arXiv: the daily feed of some categories, with the API for missed days; or a query of the API."""

import datetime as dt
import re
from collections.abc import Iterator
from urllib.parse import unquote, urlsplit

from e1brief.pipeline.text.dates import parse_date
from e1brief.schemas.settings.sources import SourceSettings
from e1brief.workers.http.addresses import (
    endpoints,
    fingerprint,
    is_bare,
    is_under,
    parameters,
    with_defaults,
    with_parameters,
)
from e1brief.workers.outside.sources import arxiv_api, feeds
from e1brief.workers.outside.sources.arxiv_days import (
    Batches,
    batch_between,
    day_at_arxiv,
    first_submission,
)
from e1brief.workers.outside.sources.arxiv_pages import HEADERS, api_pages, papers_of
from e1brief.workers.outside.sources.entries import SourceEntry
from e1brief.workers.outside.sources.poll import Poll

EVERY_MINUTES = 180
GAP_SECONDS = arxiv_api.GAP_SECONDS

LONGEST_OWED = dt.timedelta(days=21)
"""With the week that a request looks back, the API gets two weeks to catch up."""
FEED_CAP = 2000
PAGE_SIZE = 500
OLDEST_CROSS_LISTING = dt.timedelta(days=92)
CATEGORIES_IN_PATH = re.compile(r"/(?:rss|atom)/([\w.+-]+)/?$")


def default_url(source: SourceSettings) -> str:
    return arxiv_api.API if source.query else f"https://rss.arxiv.org{_feed_path(source)}"


def entries(poll: Poll) -> Iterator[SourceEntry]:
    response = poll.first_page(_addresses(poll), HEADERS)
    parsed = arxiv_api.parse_response(response) if response else None
    if response and arxiv_api.total_of(parsed) is not None:
        yield from poll.to_the_end(api_pages(poll, response.url, parsed))
        return
    items = parsed.entries if parsed else []
    papers = papers_of([item for item in items if _is_news(item, poll.now)])
    yield from papers
    if not _is_query(poll.source):
        batches = Batches.model_validate(poll.memory)
        _note_batch(poll, batches, items, papers)
        _note_gap(poll, batches, truncated=len(items) >= FEED_CAP)
        try:
            yield from _make_up(poll, batches)
        finally:
            poll.memory = batches.model_dump(mode="json")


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


def _note_batch(poll: Poll, batches: Batches, items: list[feeds.Parsed], papers: list[SourceEntry]) -> None:
    """Record a feed that shows a new batch. Its own date lags, so only its ids tell."""
    if _missed_a_day(poll):
        batches.newest = ""
    listing = (
        fingerprint(" ".join(sorted(item.get("id", "") for item in items))) if items else batches.listing
    )
    if any(paper not in poll.seen for paper in papers) if papers else listing != batches.listing:
        batches.day = day_at_arxiv(poll.now)
        batches.newest = max((paper.id for paper in papers), default=batches.newest)
    elif not poll.memory and poll.last_success:
        batches.day = day_at_arxiv(poll.last_success)  # Version 0.1 kept no record of batches.
    batches.listing = listing


def _note_gap(poll: Poll, batches: Batches, *, truncated: bool) -> None:
    """Record that the API must be asked, if a batch is missing or the feed was cut at its cap."""
    today = day_at_arxiv(poll.now)
    if batches.lacks(today):
        batches.newest = ""
        if not poll.last_success:
            poll.floor = min(poll.floor, first_submission(today))
    if not batches.owed_since and (truncated or batches.lacks(today) or _missed_a_day(poll)):
        batches.owed_since = poll.since if poll.last_success or truncated else poll.floor


def _make_up(poll: Poll, batches: Batches) -> Iterator[SourceEntry]:
    """Ask the API for what the feed has not shown, at each poll until the API has caught up with the feed."""
    today = day_at_arxiv(poll.now)
    if not batches.owed_since:
        return
    if (submitted := _submitted_since(poll, batches.owed_since)) is None:
        batches.owed_since = None
        if batches.lacks(today) and poll.seen.ids:
            poll.faults.append(f"the feed is empty or stale on {today}, and this server has no API")
        return
    highest = ""
    for paper in submitted:
        highest = max(highest, paper.id)
        if poll.is_new(paper):
            batches.day = today
        yield paper
    if "" < batches.newest <= highest or batches.owed_since < poll.now - LONGEST_OWED:
        batches.owed_since = None
    if batches.lacks(today):
        poll.faults.append(f"neither the feed nor the API has new papers for {today}: a delay, or a holiday")


def _missed_a_day(poll: Poll) -> bool:
    url = poll.source.url
    if not poll.last_success and url and not is_bare(url) and not is_under(url, arxiv_api.DOMAIN):
        return False  # The address of one feed elsewhere promises no API, and no day was missed yet.
    return batch_between(poll.last_success or poll.floor, poll.now)


def _submitted_since(poll: Poll, start: dt.datetime) -> Iterator[SourceEntry] | None:
    """Return the API's papers of the source's categories, or None at a mirror of the feeds alone."""
    api = arxiv_api.api_beside(poll.source.url)
    dates = f"submittedDate:[{start:%Y%m%d%H%M} TO {poll.now:%Y%m%d%H%M}]"
    url = _search(
        with_parameters(api, search_query=f"({_in_categories(poll.source)}) AND {dates}"), poll.source
    )
    response = poll.fetch(url, HEADERS)
    if response.status == 404 and api != arxiv_api.API:
        return None
    parsed = arxiv_api.parse_response(response)
    if arxiv_api.total_of(parsed) is None:
        return None
    # The dates bound the result, and its oldest page may be the one that was missed.
    return poll.to_the_end(api_pages(poll, url, parsed), newest_first=False)
