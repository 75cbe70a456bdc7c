"""Fetches the page of a note that is only an address, through the address guard."""

import time
from email.message import Message
from functools import partial
from pathlib import Path

from e1brief.pipeline.text.decode import Unreadable
from e1brief.schemas.settings import Settings
from e1brief.workers.http.response import FetchError, Response
from e1brief.workers.ledger.connection import Ledger
from e1brief.workers.outside.sources.pages import (
    NEEDS_SCRIPTS,
    PAGE_HEADERS,
    is_withheld,
    needs_scripts,
    page_fetcher,
)
from e1brief.workers.workspace.fetched_links import record_failure, record_page
from e1brief.workers.workspace.formats.page import convert_page, convert_text
from e1brief.workers.workspace.formats.pdf import convert_pdf
from e1brief.workers.workspace.formats.table import to_markdown

SECONDS = 45
MOST_BYTES = 16_000_000
HEADERS = {"Accept": f"{PAGE_HEADERS['Accept']}, application/pdf;q=0.8"}


def fetch_link(root: Path, ledger: Ledger, settings: Settings, path: str, url: str) -> None:
    """Record the page as Markdown, or else the cause of the failure."""
    try:
        response = page_fetcher(ledger, settings, MOST_BYTES, time.monotonic() + SECONDS).get(url, HEADERS)
        response.require_success()
        record_page(root, path, url, _markdown(response, settings))
    except (FetchError, Unreadable) as error:
        record_failure(root, path, url, str(error))


def _markdown(response: Response, settings: Settings) -> bytes:
    header = Message()
    header["Content-Type"] = response.headers.get("content-type", "text/html")
    kind, charset = header.get_content_type(), header.get_content_charset()
    if response.body.startswith(b"%PDF-"):
        return to_markdown(partial(convert_pdf, url=response.url), response.body)
    converters = {"text/html": convert_page, "application/xhtml+xml": convert_page}
    converters |= dict.fromkeys(("text/plain", "text/markdown"), convert_text)
    if kind not in converters:
        raise Unreadable("it leads to neither a web page nor a PDF")
    markdown = to_markdown(partial(converters[kind], url=response.url, charset=charset), response.body)
    if is_withheld(text := markdown.decode(), text.lower(), settings.cues):
        raise Unreadable("a paywall or a block page")
    if needs_scripts(text, settings.cues):
        raise Unreadable(NEEDS_SCRIPTS)
    return markdown
