"""Writes entries as an ordinary Markdown note, in which a stranger's text can only be text."""

import datetime as dt
import re
from collections.abc import Iterator, Sequence

from e1brief.pipeline.links.identity import clean_url
from e1brief.pipeline.markdown.escaping import escape, escape_address, escape_label, escape_opening
from e1brief.pipeline.text.display import clip
from e1brief.workers.outside.sources.entries import SourceEntry

TITLE_COLUMNS = 300
FIELD_COLUMNS = 500
TEXT_COLUMNS = 6000
NOTE_BYTES = 4_000_000
NOTE_ENTRIES = 2500
HEADING_LINK = re.compile(r"^## \[.*\]\((\S+)\)\r?$", re.MULTILINE)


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


def links_in(note: str) -> list[str]:
    return HEADING_LINK.findall(note)


def _section(entry: SourceEntry, zone: dt.tzinfo) -> str:
    paragraphs = list(_excerpt(entry.paragraphs))
    title = clip(entry.title, TITLE_COLUMNS) or clip(next(iter(paragraphs), "(untitled)"), 80)
    link = entry_link(entry)
    heading = f"[{escape_label(title)}]({link})" if link else re.sub(r"#$", r"\\#", escape_label(title))
    date = entry.time and entry.time.astimezone(zone).date().isoformat()
    fields = [f"- {name}: {_value(value)}" for name, value in {**entry.fields, "Date": date}.items() if value]
    blocks = [f"## {heading}", "\n".join(fields), *(escape_opening(escape(text)) for text in paragraphs)]
    return "\n\n".join(filter(None, blocks)) + "\n"


def _value(text: str) -> str:
    url = None if " " in text else clean_url(text)
    return f"[{escape_label(url)}]({escape_address(url)})" if url else escape(clip(text, FIELD_COLUMNS))


def _excerpt(paragraphs: Sequence[str]) -> Iterator[str]:
    """The opening paragraphs, whole unless the first alone is too long."""
    left = TEXT_COLUMNS
    for text in filter(None, (clip(paragraph, TEXT_COLUMNS) for paragraph in paragraphs)):
        if len(text) > left < TEXT_COLUMNS:
            yield "…"
            return
        left -= len(text)
        yield text
