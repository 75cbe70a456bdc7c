"""Writes entries as an ordinary Markdown note, in which a stranger's text can only be text."""

import datetime as dt
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from e1brief.pipeline.links.identity import clean_url
from e1brief.pipeline.markdown.escaping import escape, escape_address, escape_label, escape_opening
from e1brief.pipeline.text.display import clip
from e1brief.workers.outside.sources.entries import SourceEntry
from e1brief.workers.workspace.formats.writing import FIELD_COLUMNS, TITLE_COLUMNS, web_link

TEXT_COLUMNS = 6000
NOTE_BYTES = 4_000_000
NOTE_ENTRIES = 2500
HEADING_LINK = re.compile(r"^## \[(.*)\]\((\S+)\)\r?$", re.MULTILINE)


class EntryHeading(NamedTuple):
    label: str
    link: str


def notes_of(heading: str, entries: Sequence[SourceEntry], zone: dt.tzinfo) -> Iterator[str]:
    """Yield the entries as one note, or as several where a first poll brings very many."""
    opening = f"# {escape(heading)}\n"
    sections: list[str] = []
    size = 0
    for entry in entries:
        sections.append(_section(entry, zone))
        size += len(sections[-1].encode())
        if size >= NOTE_BYTES or len(sections) == NOTE_ENTRIES:
            yield "\n".join([opening, *sections])
            sections, size = [], 0
    if sections:
        yield "\n".join([opening, *sections])


def entry_link(entry: SourceEntry) -> str | None:
    """The entry's address as a note spells it."""
    url = clean_url(entry.url or "")
    return url and escape_address(url)


def headings_in(note: str) -> list[EntryHeading]:
    return [EntryHeading(*found) for found in HEADING_LINK.findall(note)]


def written_among(listed: Sequence[SourceEntry], headings: Sequence[EntryHeading]) -> set[object]:
    """The identities of the entries that have one of these headings. A link of their own is enough."""
    whole, links = set(headings), {heading.link for heading in headings}
    listed_links = Counter(map(entry_link, listed))
    return {
        entry.identity
        for entry in listed
        if (link := entry_link(entry)) in links
        and (listed_links[link] == 1 or (_label(entry), link) in whole)
    }


def _label(entry: SourceEntry) -> str:
    title = clip(entry.title, TITLE_COLUMNS) or clip(next(_excerpt(entry.paragraphs), "(untitled)"), 80)
    return escape_label(title)


def _section(entry: SourceEntry, zone: dt.tzinfo) -> str:
    paragraphs, label, link = list(_excerpt(entry.paragraphs)), _label(entry), entry_link(entry)
    heading = f"[{label}]({link})" if link else re.sub(r"#$", r"\\#", label)
    date = entry.time and entry.time.astimezone(zone).date().isoformat()
    fields = [f"- {name}: {_value(value)}" for name, value in {**entry.fields, "Date": date}.items() if value]
    blocks = [f"## {heading}", "\n".join(fields), *(escape_opening(escape(text)) for text in paragraphs)]
    return "\n\n".join(filter(None, blocks)) + "\n"


def _value(text: str) -> str:
    url = None if " " in text else clean_url(text)
    return web_link(url, url) if url else escape(clip(text, FIELD_COLUMNS))


def _excerpt(paragraphs: Sequence[str]) -> Iterator[str]:
    """The opening paragraphs, whole unless the first alone is too long."""
    left = TEXT_COLUMNS
    for text in filter(None, (clip(paragraph, TEXT_COLUMNS) for paragraph in paragraphs)):
        if len(text) > left < TEXT_COLUMNS:
            yield "…"
            return
        left -= len(text)
        yield text
