"""Writes an entry in a shape that was learnt from its neighbours."""

import re

from e1brief.pipeline.document.titles import is_tag
from e1brief.pipeline.filing.entry_text import EntryText, link_to
from e1brief.pipeline.filing.shapes import LINK, Part, Shape, words_of
from e1brief.pipeline.links.key import Key
from e1brief.pipeline.links.sites import host_of, label_of
from e1brief.pipeline.markdown.escaping import escape, escape_address, escape_label
from e1brief.pipeline.text.cues import Cues, cue
from e1brief.pipeline.text.display import NAME
from e1brief.pipeline.text.short_dates import SHORT_DATE, ShortDate, spelt_like

_WIDEST_NAME = 24
"""Where no neighbour's title is wider than this, an entry with a summary gives only its name."""
_ROOM_FOR_A_SENTENCE = 140


def in_shape(entry: EntryText, shape: Shape, cues: Cues, summary: str = "") -> str:
    """Write the entry as one line of that shape. A part that it lacks is left out, with its punctuation."""
    by_name = bool(summary) and shape.widths.get("title", 0) <= _WIDEST_NAME
    line = ""
    for group in shape.groups:
        is_mark = any(part.kind == "standing" for part in group.parts)
        date = entry.date.timetuple()[:3] if is_mark else entry.published
        texts = [_part(entry, part, date, cues, summary, by_name=by_name) for part in group.parts]
        if inner := group.between.join(filter(None, texts)):
            # The neighbours' sentences may run on from their titles, but a quoted one does not.
            runs_on = (
                group.parts[0].kind == "summary"
                and not group.before.strip()
                and line.rstrip("*")[-1:] not in ":：."
            )
            line += (" – " if runs_on else group.before) * bool(line) + inner.join(group.brackets)
    return line


def _part(entry: EntryText, part: Part, date: ShortDate, cues: Cues, summary: str, *, by_name: bool) -> str:
    match part.kind:
        case "title":
            return _title(entry, part.example, by_name=by_name)
        case "tag":
            return tag_like(part.example, entry, date)
        case "summary":
            return summary
        case "standing":
            return entry.standing
        case "authors":
            return escape(entry.increment.authors or "")
    return _source(entry, part, cues)


def room_like(width: int) -> int:
    """The columns that a summary may take beside neighbours that take at most `width`."""
    return max(width * 5 // 4, _ROOM_FOR_A_SENTENCE)


def tag_like(example: str, entry: EntryText, date: ShortDate) -> str:
    """Give `arXiv 2026` for `ICLR 2025`, and `2026.10` for `2026.03`."""
    if not (found := SHORT_DATE.search(example)):
        return "-".join(f"{part:02}" for part in date)
    before, spelt, after = example[: found.start()], spelt_like(found, date), example[found.end() :]
    if not any(map(str.isalpha, before + after)):
        return before + spelt + after
    wrapping = example[: len(example) - len(example.lstrip("*_`"))]
    return f"{venue_of(entry)} {spelt}".strip().join((wrapping, wrapping[::-1]))


def venue_of(entry: EntryText) -> str:
    return "arXiv" if Key(entry.increment.key).arxiv else escape(host_of(entry.url or ""))


def _title(entry: EntryText, example: str, *, by_name: bool) -> str:
    title = entry.increment.title.strip() or entry.increment.key
    if by_name and entry.increment.edited.get("title") != "editor" and (named := NAME.match(title)):
        title = named[1]
    bold = "**" if "**" in example[:3] else ""
    if not (entry.url and LINK.search(example)):
        return escape(title).strip().join((bold, bold))
    if example.startswith("["):
        return link_to(entry.url, escape_label(title).strip().join((bold, bold)))
    return link_to(entry.url, escape_label(title).strip()).join((bold, bold))


def _source(entry: EntryText, part: Part, cues: Cues) -> str:
    """The link to the story or its code, labelled as the example is wherever that label is true of it."""
    url = entry.code_url if part.kind == "code" else entry.url
    if not url:
        return ""
    if part.kind == "address":
        return f"<{escape_address(url)}>" if part.example[0] == "<" or re.search(r"[*_\[(]", url) else url
    if part.kind == "id" and Key(entry.increment.key).arxiv:
        return label_of(url)
    link, words = LINK.search(part.example), words_of(part.example)
    if not (link and words):
        return link_to(url)
    is_paper = Key(entry.increment.key).kind_with(cues) == "paper"
    if is_tag(words):
        label = tag_like(words, entry, entry.published)
    elif part.kind == "code" or any(
        cue(name, cues).fullmatch(words.lower())
        for name in ("link_word_of_any", *["link_word_of_paper"] * is_paper)
    ):
        label = words
    else:
        label = (
            "arXiv"
            if words.lower() == "arxiv" and Key(entry.increment.key).arxiv
            else escape_label(label_of(url))
        )
    return link_to(url, link[1][1:-1].replace(words, label))
