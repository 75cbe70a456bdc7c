"""Writes entries as short paragraphs, under a section's one place for recent work."""

from collections.abc import Sequence
from itertools import dropwhile, takewhile

from e1brief.pipeline.document.marks import RECENT, RECENT_COMMENT
from e1brief.pipeline.filing.editable import EditableSection, Insertion
from e1brief.pipeline.filing.entry_text import EntryText, Statement
from e1brief.pipeline.phrases import say
from e1brief.schemas.base import Language

Paragraph = list[str]


def under_recent_work(
    place: EditableSection, paragraphs: Sequence[Paragraph], language: Language
) -> Insertion:
    """Add to the section's place for recent work, or open one if the section has text of its own."""
    file, lines = place.file, lines_of(paragraphs)
    marked = dropwhile(lambda block: not RECENT.search(file.line(block.first)), place.blocks)
    if recent := list(takewhile(lambda block: place.is_filed(block) or block.kind == "quote", marked)):
        return file.set_apart(recent[-1].last, lines)
    opening = [f"*{say(language, 'filing.recent')}* {RECENT_COMMENT}", ""] if place.written_blocks() else []
    return file.set_apart(place.end(), [*opening, *lines])


def paragraph_of(entry: EntryText, *, linked: bool = True) -> Paragraph:
    return with_statements(head_of(entry, linked=linked), entry.statements)


def head_of(entry: EntryText, *, linked: bool = True) -> str:
    """An entry's first line: its title, links, standing, date and comment."""
    head = f"**{entry.title}** {entry.links * linked}".rstrip() + entry.mark()
    return head + entry.comment(head)


def with_statements(head: str, statements: Sequence[Statement]) -> Paragraph:
    """The head, and a line for each statement.

    A quoted table or list follows in a block quote, so that no later entry takes it for the section's own.
    """
    lines = [head, *(one.sentence for one in statements if not one.block)]
    for one in statements:
        if one.block:
            lines += ["", f"> {one.lead}", ">", *(f"> {line}" for line in one.block)]
    return lines


def lines_of(paragraphs: Sequence[Paragraph]) -> list[str]:
    """The paragraphs, with a blank line between each two."""
    return [line for paragraph in paragraphs for line in ("", *paragraph)][1:]
