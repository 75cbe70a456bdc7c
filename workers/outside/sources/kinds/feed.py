"""Any RSS or Atom feed."""

import datetime as dt
from collections.abc import Iterator
from urllib.parse import urljoin
from zoneinfo import ZoneInfo

from e1brief.pipeline.links.identity import clean_url
from e1brief.pipeline.text.cues import Cues, cue
from e1brief.pipeline.text.dates import parse_date
from e1brief.schemas.settings.sources import SourceSettings
from e1brief.workers.http.addresses import origin, without_secrets
from e1brief.workers.outside.sources import feeds
from e1brief.workers.outside.sources.entries import SourceEntry
from e1brief.workers.outside.sources.poll import Poll

EVERY_MINUTES = 60
GAP_SECONDS = 0.5
HEADERS = {"Accept": feeds.ACCEPT}


def default_url(source: SourceSettings) -> str:
    return source.url or ""


def entries(poll: Poll) -> Iterator[SourceEntry]:
    return poll.to_the_end(_pages(poll))


def _pages(poll: Poll) -> Iterator[list[SourceEntry]]:
    zone = ZoneInfo(poll.source.timezone or poll.settings.timezone)
    response = poll.first_page([default_url(poll.source)], HEADERS)
    while response:
        response.require_success()
        parsed = feeds.parse_feed(response)
        chinese = parsed.feed.get("language", "").lower().startswith("zh")
        yield [_entry(item, response.url, zone, chinese, poll.settings.cues) for item in parsed.entries]
        links = [link.get("href", "") for link in parsed.feed.get("links", ()) if link.get("rel") == "next"]
        # A feed's own text must not send us to another server.
        older = [link for link in links if origin(link) == origin(response.url)]
        response = poll.fetch(older[0], HEADERS) if older and parsed.entries else None


def _entry(item: feeds.Parsed, base: str, zone: dt.tzinfo, chinese: bool, cues: Cues) -> SourceEntry:
    link = item.get("feedburner_origlink") or item.get("link")
    url = _absolute(link, base) if link else None
    title, paragraphs, guid = feeds.entry_title(item), feeds.entry_text(item), item.get("id", "")
    is_teaser = len(paragraphs) > 1 and _leads_to_the_rest(paragraphs[-1], cues)
    return SourceEntry(
        id=clean_url(guid) or guid or url or f"{title} {paragraphs[:1]}",
        title=title,
        url=url,
        time=parse_date(feeds.date_text(item), zone, chinese=chinese),
        paragraphs=paragraphs[:-1] if is_teaser else paragraphs,
        fields={
            "Authors": ", ".join(feeds.authors_of(item)),
            "Status": "snippet only, the feed withholds the rest" if is_teaser else None,
        },
    )


def _leads_to_the_rest(paragraph: str, cues: Cues) -> bool:
    """A paid post has only a teaser in its feed, which ends in "Read more"."""
    return len(paragraph) < 60 and cue("teaser_link", cues).match(paragraph.lower()) is not None


def _absolute(link: str, base: str) -> str | None:
    try:
        return clean_url(urljoin(without_secrets(base), link))
    except ValueError:
        return None
