"""Reads RSS and Atom with feedparser, and refuses what only looks like a feed."""

import re
from typing import Any

from e1brief.workers.http.addresses import without_secrets
from e1brief.workers.http.response import FetchError, Response
from e1brief.workers.outside.sources.feed_bytes import safe_to_parse
from e1brief.workers.outside.sources.feed_parser import run_feedparser
from e1brief.workers.outside.sources.html_text import paragraphs_of

ACCEPT = "application/atom+xml, application/rss+xml, application/xml;q=0.9, */*;q=0.5"
CLOSING_TAG = re.compile(rb"</(?:\w{1,20}:)?(?:rss|feed|rdf)\s*>", re.IGNORECASE)

Parsed = Any
"""feedparser's untyped dictionary, for a feed or one of its entries."""


def parse_feed(response: Response) -> Parsed:
    body = safe_to_parse(response.body)
    headers = {
        "content-location": without_secrets(response.url),
        "content-type": response.headers.get("content-type", "application/xml"),
    }
    parsed = run_feedparser(body, headers)
    if not parsed.get("version"):
        raise response.unexpected("a feed")
    # `bozo` alone is too strict: many working feeds have a stray ampersand. Nothing is taken from a
    # cut-off feed, whose last entry would be written with half its text and never again.
    if parsed.bozo and not CLOSING_TAG.search(body[-4096:]):
        raise FetchError("the feed is cut off")
    return parsed


def entry_title(item: Parsed) -> str:
    detail = item.get("title_detail")
    # RSS does not say whether a title is HTML, and `<think>` in one is meant as text.
    if detail and "html" in detail.type and re.search(r"</\w|&#?\w{1,10};", detail.value):
        return " ".join(paragraphs_of(detail.value if "</" in detail.value else _tags_as_text(detail.value)))
    return " ".join(item.get("title", "").split())


def _tags_as_text(html: str) -> str:
    return html.replace("<", "&lt;")


def entry_text(item: Parsed) -> tuple[str, ...]:
    content = max(
        map(_paragraphs, item.get("content", ())), key=lambda parts: sum(map(len, parts)), default=()
    )
    return whole_text(_paragraphs(item.get("summary_detail")), content)


def whole_text(summary: tuple[str, ...], content: tuple[str, ...]) -> tuple[str, ...]:
    """An entry's summary and its content, without saying the same twice."""
    opening = " ".join(summary)[:40].rstrip(".… ")
    return content if content and opening in " ".join(content) else summary + content


def _paragraphs(detail: Parsed) -> tuple[str, ...]:
    if not detail:
        return ()
    return paragraphs_of(detail.value) if "html" in detail.type else tuple(detail.value.split("\n\n"))


def authors_of(item: Parsed) -> tuple[str, ...]:
    return tuple(name for author in item.get("authors", ()) if (name := author.get("name")))


def date_text(item: Parsed) -> str:
    # Asking for a missing `updated` makes feedparser warn.
    return next((str(item[name]) for name in ("published", "updated", "created") if name in item), "")
