"""The releases of one GitHub repository, from the REST API or from `releases.atom`."""

import datetime as dt
import re
from collections.abc import Iterator
from urllib.parse import unquote

import pyromark

from e1brief.pipeline.text.dates import parse_date
from e1brief.schemas.base import Model
from e1brief.schemas.settings.sources import SourceSettings
from e1brief.workers.http.addresses import endpoints
from e1brief.workers.http.response import Response
from e1brief.workers.outside.sources import feeds, github
from e1brief.workers.outside.sources.entries import SourceEntry
from e1brief.workers.outside.sources.html_text import paragraphs_of
from e1brief.workers.outside.sources.poll import Poll, json_list

EVERY_MINUTES = 120
GAP_SECONDS = 1.0

REPOSITORY_PAGE = re.compile(r"https?://(?:www\.)?github\.com/([\w.-]+/[\w.-]+?)(?:\.git|/releases)?/?")
RELEASE_PAGE = re.compile(r"/([^/]{1,100})/releases/tag/(.+)")


class Release(Model):
    id: int | None = None
    """It outlasts a renaming of the repository."""
    html_url: str
    name: str | None = None
    body: str | None = None
    draft: bool = False
    prerelease: bool = False
    published_at: str | None = None
    """`created_at` is the date of the commit."""


def default_url(source: SourceSettings) -> str:
    return f"{github.API}/repos/{source.repo}/releases"


def entries(poll: Poll) -> Iterator[SourceEntry]:
    return poll.to_the_end(_page(poll, response) for response in github.pages(poll, _addresses(poll.source)))


def _addresses(source: SourceSettings) -> list[str]:
    url = source.url or default_url(source)
    if page := REPOSITORY_PAGE.fullmatch(url):
        return [f"{github.API}/repos/{page[1]}/releases"]
    return endpoints(url, f"/repos/{source.repo}/releases") if source.repo else [url]


def _page(poll: Poll, response: Response) -> list[SourceEntry]:
    if b"<feed" in response.body[:500]:
        return [_from_atom(item) for item in feeds.parse_feed(response).entries]
    releases = poll.records(json_list(response, "a list of releases"), Release)
    return [_from_api(release) for release in releases if not release.draft]


def _from_api(release: Release) -> SourceEntry:
    # JSON can hold a lone surrogate, which pyromark refuses.
    body = (release.body or "").encode(errors="replace").decode()
    return SourceEntry(
        id=str(release.id or release.html_url),
        title=_title(release.name or "", release.html_url),
        url=release.html_url,
        time=parse_date(release.published_at or "", dt.UTC),
        paragraphs=paragraphs_of(pyromark.html(body, options=pyromark.Options.ENABLE_TABLES)),
        fields={"Status": "pre-release" if release.prerelease else None},
    )


def _from_atom(item: feeds.Parsed) -> SourceEntry:
    url = item.get("link", "")
    return SourceEntry(
        id=item.get("id") or url,
        title=_title(feeds.entry_title(item), url),
        url=url,
        time=parse_date(feeds.date_text(item), dt.UTC),
        paragraphs=feeds.entry_text(item),
    )


def _title(name: str, url: str) -> str:
    """Many releases are called just `v1.2`, or nothing: add the project and tag where missing."""
    found = RELEASE_PAGE.search(url)
    if not found:
        return name
    project, tag = found[1], unquote(found[2])
    lacking = [word for word in (project, tag) if word.lower().removeprefix("v") not in name.lower()]
    return " ".join([*lacking, name])
