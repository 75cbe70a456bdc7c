"""Any feed in RSS, Atom or JSON Feed."""

import datetime as dt
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple
from urllib.parse import urljoin
from zoneinfo import ZoneInfo

from e1brief.pipeline.links.identity import clean_url
from e1brief.pipeline.text.authors import listed_authors
from e1brief.pipeline.text.cues import Cues, cue
from e1brief.pipeline.text.dates import parse_date
from e1brief.schemas.settings.sources import SourceSettings
from e1brief.workers.http.addresses import origin, without_secrets
from e1brief.workers.http.response import Response
from e1brief.workers.outside.sources import feeds, reddit
from e1brief.workers.outside.sources.entries import SourceEntry
from e1brief.workers.outside.sources.json_feed import JsonFeedItem, is_json, parse_json_feed
from e1brief.workers.outside.sources.poll import Poll
from e1brief.workers.outside.sources.seen import with_traits

EVERY_MINUTES = 60
GAP_SECONDS = 0.5
HEADERS = {"Accept": f"{feeds.ACCEPT}, application/feed+json;q=0.8"}


def default_url(source: SourceSettings) -> str:
    return source.url or ""


def entries(poll: Poll) -> Iterator[SourceEntry]:
    return poll.to_the_end(_pages(poll))


class _Post(NamedTuple):
    """An entry as any of the formats gives it."""

    guid: str
    link: str | None
    title: str
    paragraphs: tuple[str, ...]
    date: str
    authors: tuple[str, ...]
    shared_link: str | None = None
    """Where the entry is a thread about a page elsewhere, that page."""


class _Page(NamedTuple):
    posts: list[_Post]
    language: str
    next_links: list[str]


def _pages(poll: Poll) -> Iterator[list[SourceEntry]]:
    zone = ZoneInfo(poll.source.timezone or poll.settings.timezone)
    response = poll.first_page([default_url(poll.source)], HEADERS)
    while response:
        response.require_success()
        page = _json_page(response, poll) if is_json(response) else _xml_page(response)
        chinese = page.language.lower().startswith("zh")
        yield [_entry(post, response.url, zone, chinese, poll.settings.cues) for post in page.posts]
        older = _next_page(page, response.url)
        response = poll.fetch(older, HEADERS) if older and page.posts else None


def _next_page(page: _Page, url: str) -> str | None:
    """The first well-formed next link on the same server. A feed's own text must not send us elsewhere."""
    for link in filter(None, page.next_links):
        with suppress(ValueError):
            if origin(address := urljoin(url, link)) == origin(url):
                return address
    return None


def _xml_page(response: Response) -> _Page:
    parsed = feeds.parse_feed(response)
    posts = [
        _Post(
            guid=item.get("id", ""),
            link=item.get("feedburner_origlink") or item.get("link"),
            title=feeds.entry_title(item),
            paragraphs=reddit.without_footer(feeds.entry_text(item)),
            date=feeds.date_text(item),
            authors=feeds.authors_of(item),
            shared_link=reddit.shared_link(item),
        )
        for item in parsed.entries
    ]
    links = [link.get("href", "") for link in parsed.feed.get("links", ()) if link.get("rel") == "next"]
    return _Page(posts, parsed.feed.get("language", ""), links)


def _json_page(response: Response, poll: Poll) -> _Page:
    feed = parse_json_feed(response)
    posts = [
        _Post(
            guid=item.id or "",
            link=item.url or item.external_url,
            title=" ".join((item.title or "").split()),
            paragraphs=feeds.whole_text((item.summary,) if item.summary else (), item.content),
            date=item.date_published or item.date_modified or "",
            authors=item.author_names,
        )
        for item in poll.records(feed.items, JsonFeedItem)
    ]
    return _Page(posts, feed.language or "", [feed.next_url] if feed.next_url else [])


def _entry(post: _Post, base: str, zone: dt.tzinfo, chinese: bool, cues: Cues) -> SourceEntry:
    url, paragraphs = _absolute(post.link, base) if post.link else None, post.paragraphs
    shared = _absolute(post.shared_link, base) if post.shared_link else None
    is_teaser = len(paragraphs) > 1 and _leads_to_the_rest(paragraphs[-1], cues)
    entry = SourceEntry(
        id=clean_url(post.guid) or post.guid or url or f"{post.title} {paragraphs[:1]}",
        title=post.title,
        url=shared or url,
        time=parse_date(post.date, zone, chinese=chinese),
        paragraphs=paragraphs[:-1] if is_teaser else paragraphs,
        fields={
            "Authors": None if shared else listed_authors(post.authors),
            "Discussion": url if shared else None,
            "Status": "snippet only, the feed withholds the rest" if is_teaser else None,
        },
    )
    return with_traits(entry)


def _leads_to_the_rest(paragraph: str, cues: Cues) -> bool:
    """A paid post has only a teaser in its feed, which ends in "Read more"."""
    return len(paragraph) < 60 and cue("teaser_link", cues).match(paragraph.lower()) is not None


def _absolute(link: str, base: str) -> str | None:
    try:
        return clean_url(urljoin(without_secrets(base), link))
    except ValueError:
        return None
