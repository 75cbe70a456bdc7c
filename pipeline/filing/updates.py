"""Finds the entry that the document has for a story already, and adds an update to it."""

from e1brief.pipeline.document.marks import filed_comment
from e1brief.pipeline.filing.editable import EditableFile, Insertion
from e1brief.pipeline.filing.entry_text import EntryText, Statement, run_on
from e1brief.pipeline.filing.listings import BULLET
from e1brief.pipeline.filing.lists import nested_under
from e1brief.pipeline.filing.own_entries import end_of, update_after
from e1brief.pipeline.filing.prose import with_statements
from e1brief.pipeline.links.identity import current_key
from e1brief.pipeline.links.key import identifying
from e1brief.pipeline.markdown.blocks import Block
from e1brief.pipeline.picking.placement.index import section_index_of
from e1brief.schemas.base import Cite
from e1brief.schemas.brief import Increment
from e1brief.schemas.document import Document, Entry


def existing_entry(increment: Increment, prior: Document, current: Document) -> Entry | None:
    """The entry that an update or a promotion adds to.

    It has one of the story's links, or is the titled one that the brief cites. Entries in a list of contents
    or references do not count, and a story that the editor has moved gets an entry of its own.
    """
    if increment.verdict == "new" or increment.edited.get("section") == "editor":
        return None
    index, cite = section_index_of(current), increment.known_at
    keys = identifying(tuple(map(current_key, dict.fromkeys((increment.key, *increment.keys)))))
    cited = {
        one.text
        for one in prior.entries
        if cite and one.title and (one.path, one.lines) == (cite.path, cite.lines)
    }
    found = [
        entry
        for entry in current.entries
        if not entry.is_update and (entry.text in cited or not set(keys).isdisjoint(entry.keys))
        for section in [index.section_at(Cite(path=entry.path, lines=entry.lines))]
        if entry.filed or (section is not None and not index.parts[section].closed)
    ]
    return min(found, key=lambda one: (not one.title, not set(keys).intersection(one.keys[:1])), default=None)


def block_of(old: Entry, file: EditableFile) -> Block | None:
    """The list item, the row's table or the paragraph that is the entry. A mention in passing has none."""
    place = file.section_at(old.lines[0])
    if not (old.title or old.filed) or place.is_wrapped(old.lines[0]):
        return None
    for top in place.blocks:
        if top.kind == "paragraph" and top.first == old.lines[0] and not top.text.endswith((":", "：")):
            return top
        if top.kind == "table" and top.first < old.lines[0] <= top.last:
            return top
        if top.kind == "list" and top.first <= old.lines[0] <= top.last:
            return next((one for one in top.walk() if one.kind == "item" and one.first == old.lines[0]), None)
    return None


def add_update(file: EditableFile, block: Block, old: Entry, entry: EntryText) -> Insertion | None:
    """Nest it under a list's item, or let it follow a paragraph and the updates that it has."""
    key, statements = current_key(entry.increment.key), entry.statements
    after = block.last if block.kind == "item" else _end_of_updates(old, file)
    above = [one.keys[0] for one in file.document.entries if one.keys and one.lines[0] <= after]
    comment = filed_comment(entry.date, None if above[-1:] == [key] else key, entry.standing, is_update=True)
    opening = entry.say("updated", date=entry.date) + (
        "" if key in old.keys or not entry.url else f"{entry.links} "
    )
    if block.kind == "paragraph":
        return file.set_apart(after, with_statements(f"{opening.rstrip()} {comment}", statements))
    line = file.line(block.first)
    if not (bullet := BULLET.match(line.lstrip())):
        return None
    said = opening + run_on(one.sentence for one in statements)
    marker = line[: len(line) - len(line.lstrip())] + bullet[0]
    return Insertion(after, nested_under(marker, [Statement(f"{said.rstrip()} {comment}")]))


def _end_of_updates(old: Entry, file: EditableFile) -> int:
    lines = file.text.split("\n")
    end = end_of(old, lines)
    while update := update_after(end, file.document, lines):
        end = end_of(update, lines)
    return end
