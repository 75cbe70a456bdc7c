"""Fetches a linked page's main text, and tells whether that is the whole article or only a part."""

import re

from bs4 import UnicodeDammit

from e1brief.pipeline.links.identity import kind_of
from e1brief.pipeline.text.cues import Cues, cue
from e1brief.schemas.primary import PrimaryAnswer
from e1brief.schemas.settings import Settings
from e1brief.workers.http.fetcher import Fetcher
from e1brief.workers.http.guard import AddressGuard
from e1brief.workers.http.response import Response
from e1brief.workers.ledger.connection import Ledger
from e1brief.workers.outside.sources.hosts import KNOWN_HOSTS
from e1brief.workers.outside.sources.html_text import paragraphs_of

GAP_SECONDS = 0.5
PAGE_HEADERS = {"Accept": "text/html, application/xhtml+xml, text/plain;q=0.8"}
MAX_BYTES = 4_000_000
MAX_TAGS = 30_000
"""Finding the main text takes more than linear time, and cannot be interrupted."""
LONGEST_TEXT = 100_000
SHORTEST_ARTICLE = 200
LONGEST_SCRIPT_NOTICE = 400
LONGEST_CHALLENGE = 1000
LONGEST_TEASER = 4000
LONGEST_ABSTRACT_PAGE = 8000

BLOCKED = (401, 402, 403, 451, 521)
GONE = (404, 410)
NEEDS_SCRIPTS = "the page shows its text only with JavaScript"
MARKED_AS_PAID = re.compile(rb'"isAccessibleForFree"\s{0,9}:\s{0,9}"?false', re.IGNORECASE)
PAPER_TITLE = re.compile(rb"""name=["']citation_title""")


def page_fetcher(ledger: Ledger, settings: Settings, max_bytes: int, deadline: float) -> Fetcher:
    """Make a fetcher for strangers' links, which reaches only public addresses and the configured sources."""
    guard = AddressGuard(source.url for source in settings.sources if source.url)
    return Fetcher(ledger, KNOWN_HOSTS, "pages", GAP_SECONDS, max_bytes, deadline, guard.admit)


def fetch_page(url: str, ledger: Ledger, settings: Settings, deadline: float) -> PrimaryAnswer:
    fetcher = page_fetcher(ledger, settings, MAX_BYTES, deadline)
    return read_page(fetcher.get(url, PAGE_HEADERS), settings.cues)


def read_page(response: Response, cues: Cues) -> PrimaryAnswer:
    if response.status != 200:
        outcome = "blocked" if response.status in BLOCKED else "missing" if response.status in GONE else None
        return PrimaryAnswer.model_validate(
            {"outcome": outcome or "unreachable", "detail": response.status_line}
        )
    media_type = response.headers.get("content-type", "text/html").lower()
    if not re.match(r"text/(?:html|plain|markdown)|application/xhtml", media_type):
        return PrimaryAnswer(outcome="unreachable", detail="not a web page")
    if response.body.count(b"<") > 2 * MAX_TAGS:
        return PrimaryAnswer(outcome="unreachable", detail=f"more than {MAX_TAGS} elements")
    charset = re.findall(r"charset=[\"']?([\w-]{1,20})", media_type)
    source = (
        UnicodeDammit(response.body, charset, user_encodings=["utf-8"], is_html=True).unicode_markup or ""
    )
    main, whole = _texts(source) if "html" in media_type else (source, source)
    if is_withheld(main, whole.lower(), cues) or MARKED_AS_PAID.search(response.body):
        return PrimaryAnswer(outcome="blocked", text=main[:LONGEST_TEXT], detail="a paywall or a block page")
    if not main:
        return PrimaryAnswer(outcome="unreachable", detail="the page has no text")
    if needs_scripts(main, cues):
        return PrimaryAnswer(outcome="unreachable", detail=NEEDS_SCRIPTS)
    return PrimaryAnswer(
        outcome="abstract" if _is_partial(response, main, cues) else "full", text=main[:LONGEST_TEXT]
    )


def _texts(html: str) -> tuple[str, str]:
    """Return the headline with the main text, and all the text, since paywall notices lie outside it."""
    import trafilatura  # Slow to load, and a shortlist of papers never needs it.

    main = trafilatura.extract(html, favor_recall=True, include_comments=False) or ""
    headline = re.search(r"<title[^>]{0,100}>([^<]{1,300})", html, re.IGNORECASE)
    opening = paragraphs_of(headline[1]) if headline and main else ()
    return "\n".join((*opening, main)), "\n".join(paragraphs_of(html))


def is_withheld(main: str, whole: str, cues: Cues) -> bool:
    longest = {"page_challenge": LONGEST_CHALLENGE, "page_paywall": LONGEST_TEASER}
    return any(len(main) < length and cue(name, cues).search(whole) for name, length in longest.items())


def needs_scripts(main: str, cues: Cues) -> bool:
    """Only the main text counts, since many a readable page carries such a notice beside it."""
    return (
        len(main) < LONGEST_SCRIPT_NOTICE and cue("page_needs_scripts", cues).search(main.lower()) is not None
    )


def _is_partial(response: Response, text: str, cues: Cues) -> bool:
    """Tell whether the page holds only part of its story, so that a true figure may be missing from it."""
    return (
        not SHORTEST_ARTICLE <= len(text) <= LONGEST_TEXT
        or (len(text) < LONGEST_ABSTRACT_PAGE and PAPER_TITLE.search(response.body) is not None)
        or kind_of(response.url, cues) in ("thread", "index")
    )
