"""Fetches the text of posts that a source lists by their titles alone."""

import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

from e1brief.pipeline.links.identity import kind_of
from e1brief.schemas.primary import PrimaryAnswer
from e1brief.schemas.settings import Settings
from e1brief.workers.http.response import FetchError
from e1brief.workers.ledger.connection import Ledger
from e1brief.workers.logs import get_logger
from e1brief.workers.outside.sources.entries import SourceEntry

KINDS = ("feed", "hacker-news")
MOST_IN_A_POLL = 40
SECONDS = 60
AT_ONCE = 4
SHORTEST_TEXT = 20
"""Anything shorter beside the title is a word such as "Comments"."""
LONGEST_SITE_NAME = 60

log = get_logger()


def with_articles(entries: Sequence[SourceEntry], ledger: Ledger, settings: Settings) -> list[SourceEntry]:
    """Return the entries that had no text, each with its page's text or a status that says why not."""
    bare = [entry for entry in entries if _lacks_text(entry) and _has_article(entry, settings)]
    deadline = time.monotonic() + SECONDS
    with ThreadPoolExecutor(AT_ONCE, "article") as pool:
        pages = list(pool.map(lambda entry: _read(entry, ledger, settings, deadline), bare[:MOST_IN_A_POLL]))
    unasked = PrimaryAnswer(outcome="unreachable", detail=f"a poll reads {MOST_IN_A_POLL} pages at most")
    pages += [unasked] * (len(bare) - len(pages))
    return [_completed(entry, page) for entry, page in zip(bare, pages, strict=True)]


def _lacks_text(entry: SourceEntry) -> bool:
    return len(" ".join(entry.paragraphs).replace(entry.title, "").strip()) < SHORTEST_TEXT


def _has_article(entry: SourceEntry, settings: Settings) -> bool:
    """The page of a thread without text holds only other people's comments."""
    return kind_of(entry.url, settings.cues) not in ("unlinked", "thread")


def _read(entry: SourceEntry, ledger: Ledger, settings: Settings, deadline: float) -> PrimaryAnswer:
    from e1brief.workers.outside.sources.pages import fetch_page  # Its parsers are slow to load.

    try:
        return fetch_page(entry.url or "", ledger, settings, deadline)
    except FetchError as error:
        return PrimaryAnswer(outcome="unreachable", detail=str(error))
    except Exception as error:  # No stranger's page may cost the poll.
        log.exception("article_unreadable")
        return PrimaryAnswer(outcome="unreachable", detail=type(error).__name__)


def _completed(entry: SourceEntry, page: PrimaryAnswer) -> SourceEntry:
    if page.outcome not in ("full", "abstract"):
        status = f"snippet only, the page was not read ({page.detail})"
        return replace(entry, fields=entry.fields | {"Status": status})
    lines = page.text.splitlines()
    # A page opens with its headline, often twice.
    opening = [
        line
        for line in lines[:2]
        if entry.title not in line or len(line) > len(entry.title) + LONGEST_SITE_NAME
    ]
    return replace(entry, paragraphs=(*opening, *lines[2:]))
