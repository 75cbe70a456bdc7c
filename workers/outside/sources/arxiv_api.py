"""arXiv's query API and the entries of its feeds, for collecting and for checking papers."""

import re
from urllib.parse import urlsplit

from e1brief.pipeline.links.arxiv import ARXIV_ID
from e1brief.workers.http.addresses import below, is_under, parameters
from e1brief.workers.http.response import FetchError, Response
from e1brief.workers.outside.sources.feeds import Parsed, parse_feed

DOMAIN = "arxiv.org"
SITE = f"https://{DOMAIN}"
API = "https://export.arxiv.org/api/query"
API_PATH = "/api/query"
GAP_SECONDS = 3.0

PAPER_ID = re.compile(rf"(?:/abs/|arXiv\.org:)({ARXIV_ID})", re.IGNORECASE)
ENDPOINT = re.compile(r"/(?:api/query|rss|atom)(?:/[^/]*)?$")


def api_beside(url: str | None) -> str:
    """The query API of the server that a source's `url` names: arXiv's own, or a mirror."""
    if url is None or is_under(url, DOMAIN):
        return API
    parts = urlsplit(url)
    base = parts._replace(path=ENDPOINT.sub("", parts.path), query="", fragment="")
    return below(base.geturl(), API_PATH)


def is_api(url: str) -> bool:
    return API_PATH in url or not {"search_query", "id_list"}.isdisjoint(parameters(url))


def parse_response(response: Response) -> Parsed:
    """Parse an answer of the API or a daily feed. Each reports an error as a feed."""
    if response.status != 400:
        response.require_success()
    try:
        parsed = parse_feed(response)
    except FetchError:
        response.require_success()
        raise
    for item in parsed.entries:
        if "/api/errors" in item.get("id", ""):
            raise _reported(item.get("summary", ""))
    if response.status == 400 and (reason := parsed.feed.get("subtitle")):
        raise _reported(reason)
    response.require_success()
    return parsed


def _reported(reason: str) -> FetchError:
    return FetchError(f"arXiv reports an error: {' '.join(reason.split())[:200]}")


def total_of(parsed: Parsed) -> int | None:
    """How many results the query has. None shows that this is a daily feed, not the API."""
    total = str(parsed.feed.get("opensearch_totalresults", ""))
    return int(total) if total.isdecimal() and len(total) < 10 else None


def paper_id(item: Parsed) -> str | None:
    """Return the id without its version, so that a paper is the same in every feed."""
    found = PAPER_ID.search(f"{item.get('id', '')} {item.get('link', '')}")
    return found[1] if found else None


def abstract_of(item: Parsed) -> str:
    text = " ".join(item.get("summary", "").split())
    return text.partition("Abstract:")[2].strip() if text.startswith("arXiv:") else text


def journal_of(item: Parsed) -> str | None:
    journal: str | None = item.get("arxiv_journal_ref") or item.get("arxiv_journal_reference")
    return journal
