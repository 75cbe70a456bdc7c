"""Looks papers up in arXiv's API, all in one request."""

import datetime as dt
import re
from collections.abc import Collection

from e1brief.pipeline.evidence.statements import venue
from e1brief.pipeline.links.arxiv import flaw_in, is_well_formed
from e1brief.pipeline.links.identity import clean_url, urls_in
from e1brief.pipeline.links.sites import hosts_code
from e1brief.pipeline.text.cues import Cues
from e1brief.pipeline.text.display import clip
from e1brief.pipeline.text.prose import Prose
from e1brief.schemas.primary import PrimaryAnswer
from e1brief.workers.clock import now
from e1brief.workers.http.addresses import with_parameters
from e1brief.workers.http.fetcher import Fetcher
from e1brief.workers.http.response import FetchError
from e1brief.workers.outside.sources import arxiv_api, feeds

API_LAG = dt.timedelta(days=14)
"""The API learns of a paper days after its announcement. Two weeks leave room to spare."""

WITHDRAWN = re.compile(
    r"(?:^\W{0,3}|\b(?:is|been|was|being|hereby)\s+)(?:withdrawn|retracted)\b"
    r"|\b(?:withdraw|withdrawing|retract|retracting)\s+(?:this|the|our)\s+(?:\w+\s+)?"
    r"(?:paper|manuscript|submission|article|work)",
    re.IGNORECASE,
)
ACCEPTED = re.compile(
    r"(?:^|[.;,] )(?:paper )?(?:accepted|to appear)(?: for publication)? (?:at|to|by|in) "
    r"(?:the )?([^.;,]{3,})",
    re.IGNORECASE,
)
ABOUT_SOMETHING_ELSE = re.compile(
    r"\b(?:earlier|previous|prior|former|supersedes|replaces)\b[^.]*$", re.IGNORECASE
)
NOTICE_AS_ABSTRACT = re.compile(
    r"\W{0,3}(?:th(?:is|e) (?:paper|manuscript|submission|article) (?:\w+ ){1,2})?withdrawn\b", re.IGNORECASE
)


def look_up(numbers: Collection[str], api: str, fetcher: Fetcher, cues: Cues) -> dict[str, PrimaryAnswer]:
    """Return arXiv's answer for each id, or raise FetchError."""
    # One malformed id would fail the whole request.
    asked = {number: _as_arxiv_spells_it(number) for number in sorted(filter(is_well_formed, numbers))}
    found: dict[str, PrimaryAnswer] = {}
    if asked:
        url = with_parameters(api, id_list=",".join(asked.values()), max_results=len(asked))
        parsed = arxiv_api.parse_response(fetcher.get(url, {"Accept": feeds.ACCEPT}))
        found = {(arxiv_api.paper_id(item) or "").lower(): _answer(item, cues) for item in parsed.entries}
        # An unknown id is simply left out, so only a whole answer to our very question shows one.
        if arxiv_api.total_of(parsed) != len(found) or found.keys() - asked.values():
            if found.keys().isdisjoint(asked.values()):
                raise FetchError("arXiv's answer is not about the papers that were asked for")
            return {number: found[spelt] for number, spelt in asked.items() if spelt in found}
    return {number: found.get(_as_arxiv_spells_it(number)) or _absent(number) for number in numbers}


def _absent(number: str) -> PrimaryAnswer:
    """The answer for an id that the API lacks. An id starts with the month of its announcement."""
    today, month = now().date(), number[:4]
    is_recent = month.isdecimal() and month >= f"{today - API_LAG:%y%m}"
    if is_recent and is_well_formed(number) and not flaw_in(number, today):
        return PrimaryAnswer(outcome="unreachable", detail="not in arXiv's API yet")
    return PrimaryAnswer(outcome="missing")


def _as_arxiv_spells_it(number: str) -> str:
    """The API knows `math.gt/0309136` as `math/0309136`."""
    return re.sub(r"\.[a-z]{2}/", "/", number)


def _answer(item: feeds.Parsed, cues: Cues) -> PrimaryAnswer:
    abstract, comment = arxiv_api.abstract_of(item), " ".join(item.get("arxiv_comment", "").split())[:2000]
    links = (clean_url(found.value) for found in urls_in(f"{comment} {abstract}"))
    return PrimaryAnswer(
        outcome="abstract",
        title=" ".join(item.get("title", "").split()),
        text=abstract,
        venue=venue(Prose(f"\n{comment}", cues))
        or _accepted_at(comment)
        or clip(arxiv_api.journal_of(item) or "", 60)
        or None,
        code_url=next((link for link in links if link and hosts_code(link)), None),
        withdrawn=_says_withdrawn(comment) or NOTICE_AS_ABSTRACT.match(abstract) is not None,
        authors=feeds.authors_of(item),
        detail=comment,
    )


def _accepted_at(comment: str) -> str | None:
    """A venue that is written out, where no acronym with a year names it."""
    found = ACCEPTED.search(comment)
    return clip(found[1], 60) if found else None


def _says_withdrawn(comment: str) -> bool:
    """arXiv has no flag for a withdrawal: the authors give their reason in the comment."""
    found = WITHDRAWN.search(comment)
    return found is not None and not ABOUT_SOMETHING_ELSE.search(comment[: found.start()])
