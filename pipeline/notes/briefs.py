"""An E1 brief as a note: its increments are its items, and all the rest is set aside."""

import datetime as dt
import re
from contextlib import suppress
from urllib.parse import unquote

from e1brief.pipeline.links.key import arxiv_ids_of
from e1brief.pipeline.notes.cutting import Cutter
from e1brief.pipeline.notes.entries import Entry
from e1brief.pipeline.notes.labels import DATE, unnumbered
from e1brief.pipeline.notes.nodes import Node
from e1brief.pipeline.notes.scope import settle
from e1brief.pipeline.notes.subjects import Links
from e1brief.pipeline.notes.titles import clean_title
from e1brief.pipeline.text.cues import cue
from e1brief.schemas.notes import BriefMark

OUR_MARK = re.compile(
    r"^<!-- e1brief schema=\d+ topic=(.{1,200}?) date=(\S{10})[^\n>]{0,200}-->", re.MULTILINE
)
NUMBERED = re.compile(
    r"(?:\*\*)?([^\W\d①-⑳]{2,12}) ?(?:#?\d{1,2}(?:[:：.、·]| (?![条件个]))|[①-⑳])[\s:：、·—]*"
)
STARS = re.compile(r" ?[(（][⭐\ufe0f]{1,10}[)）]$")
HEADING = re.compile(r"(#{1,6})\s*")
CHAPTER = re.compile(r"(?:\*\*)?[一二三四五六七八九十]{1,2}、")
OPENING = 3000


def brief_mark(text: str, title: str) -> BriefMark | None:
    """`title` is the one in the front matter, if any."""
    if ours := OUR_MARK.search(text, 0, OPENING):
        return BriefMark(topic=unquote(ours[1]), date=_date_in(ours[2]), ours=True)
    for line in (title, text[:OPENING].lstrip().partition("\n")[0][:200]):
        if found := cue("brief_title").search(line.lower()):
            topic = DATE.sub("", line[: found.start()]).strip("#* ·•|:：—–-")
            return BriefMark(topic=topic or None, date=_date_in(line))
    return None


def _date_in(words: str) -> dt.date | None:
    if found := DATE.search(words):
        with suppress(ValueError):
            return dt.date(*map(int, found.groups()))
    return None


def _increment_title(heading: str) -> str | None:
    found = NUMBERED.match(heading)
    return heading[found.end() :] if found and cue("brief_increment").fullmatch(found[1].lower()) else None


def with_headings(text: str) -> str:
    """A brief that lost its Markdown, with its chapters and increments made headings again."""
    lines = text.split("\n")
    if any(
        (found := HEADING.match(line)) and _increment_title(line[found.end() :]) is not None for line in lines
    ):
        return text
    plain = not any(line.startswith("## ") for line in lines)
    for at, line in enumerate(lines):
        if _increment_title(line) is not None:
            lines[at] = f"###### {line}"
        elif CHAPTER.match(line):
            lines[at] = f"## {line}"
        elif plain and at and line.startswith("#"):  # A comment of a code block whose fence is gone.
            lines[at] = f"\\{line}"
    return "\n".join(lines)


def cut_brief(note: Node, mark: BriefMark) -> Cutter | None:
    """None where no increments can be found in another's brief, which is then read as any note."""
    cutter = Cutter(note)
    numbered = any(
        node.is_heading and _increment_title(node.part.text.text) is not None for node in note.walk()
    )
    _sort(cutter, note, (), mark, numbered=numbered or mark.ours)
    return cutter if cutter.items or mark.ours else None


def _sort(cutter: Cutter, parent: Node, context: tuple[str, ...], mark: BriefMark, *, numbered: bool) -> None:
    for node in parent.children:
        heading = node.part.text.text
        if not node.is_heading:
            cutter.set_aside([node], context)
        elif (title := _increment_title(heading)) is not None:
            # A story without a link is known by its title, so ours must come back as we wrote it.
            cutter.add(_increment(node, STARS.sub("", title) if mark.ours else clean_title(title)), context)
        elif not numbered and cue("brief_increments").match(unnumbered(heading).lower()):
            settle(node)
            known = len(cutter.items)
            cutter.cut(node, context)
            cutter.items[known:] = [
                item.model_copy(update={"shape": "increment"}) for item in cutter.items[known:]
            ]
        else:
            _sort(cutter, node, (*context, clean_title(heading)), mark, numbered=numbered)


def _increment(node: Node, title: str) -> Entry:
    """Its own links are those of its title and source lines. One increment may bundle several papers."""
    entry = Entry(node, guess=False)
    entry.shape, entry.title = "increment", title
    sourced = [
        place.node
        for place in entry.places
        if place.node is node or place.node.part.kind in ("link", "references")
    ]
    own = [ref for source in sourced for ref in source.part.refs]
    own = [ref for ref in own if ref.kind != "index"] or own or entry.links.own
    keys = {ref.key for ref in own}
    linked = {ref.key for ref in own if ref.written == "link"}
    own = [ref for ref in own if ref.written == "link" or ref.key not in linked]
    background = [ref for place in entry.places for ref in place.node.part.refs if ref.key not in keys]
    entry.links = Links(own, background, len(arxiv_ids_of(keys)) - 1)
    return entry
