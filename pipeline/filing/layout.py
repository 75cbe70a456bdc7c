"""Where in a section new entries go, and in what form: rows, list items or paragraphs."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from e1brief.pipeline.document.entries import is_navigation, keys_of
from e1brief.pipeline.document.read import SectionBlocks
from e1brief.pipeline.filing.entry_text import EntryText
from e1brief.pipeline.filing.saved import SavedFile
from e1brief.pipeline.filing.tables import as_rows, columns_of
from e1brief.pipeline.markdown.blocks import Block
from e1brief.pipeline.text.cues import Cues
from e1brief.schemas.document import Section

BULLET = re.compile(r"( {0,3})(?:([-*+])|(\d{1,8})([.)]))([ \t]{1,4})")


class Insertion(NamedTuple):
    after: int
    lines: list[str]


class EditableSection(NamedTuple):
    """A section of a file that is open for editing."""

    file: SavedFile
    section: Section
    part: SectionBlocks
    footer: int | None
    """The line of a version or cutoff that closes the file, and so must stay last."""
    cues: Cues


def lay_out(place: EditableSection, entries: Sequence[EntryText], list_document: bool) -> Insertion:
    """Continue the section's list or table of things. Where it has none, add paragraphs at its end."""
    listing = _list_to_continue(place)
    if listing and listing.kind == "table":
        # A table without rows ends with the line of dashes, which is no block.
        return Insertion(max(listing.last, listing.first + 1), as_rows(listing, entries, place.cues))
    if listing:
        return _continue_list(place.file, listing, entries)
    as_list = list_document and sum(map(_size, place.part.blocks)) < 300
    return after_section(place, as_blocks(entries, as_list))


def as_blocks(entries: Sequence[EntryText], as_list: bool) -> list[str]:
    if as_list:
        return [line for entry in entries for line in _item("- ", entry)]
    return [line for entry in entries for line in ("", *_paragraph(entry))][1:]


def _paragraph(entry: EntryText) -> list[str]:
    """A table or list follows as a quotation, so that no later entry takes it for the section's own."""
    lines = [_head(entry), *(one.sentence for one in entry.statements if not one.block)]
    for one in entry.statements:
        if one.block:
            lines += ["", f"> {one.lead}", ">", *(f"> {line}" for line in one.block)]
    return lines


def after_section(place: EditableSection, lines: Sequence[str]) -> Insertion:
    """Put lines after a section's text, before any rule, footer or link back to the top."""
    file, section, (heading, blocks), footer, _ = place
    content = [block for block in blocks if not _is_rule_or_navigation(block) and block.first != footer]
    after = content[-1].last if content else heading.last if heading else section.end
    while after < min(section.end, (footer or section.end + 1) - 1) and file.line(after + 1).strip():
        after += 1
    if after == 1 and not heading and not file.line(1):
        return Insertion(0, list(lines))
    return Insertion(after, ["", *lines, *([""] if file.line(after + 1).strip() else [])])


def is_list_document(parts: Sequence[SectionBlocks], cues: Cues) -> bool:
    """Whether most of the text stands in lists or tables of linked or named things."""
    blocks = [block for part in parts for block in part.blocks]
    return 2 * sum(_size(block) for block in blocks if _lists_things(block, cues)) > sum(map(_size, blocks))


def _list_to_continue(place: EditableSection) -> Block | None:
    """The last list or table, if such things make up most of the section or close it with their links."""
    blocks = [block for block in place.part.blocks if not _is_rule_or_navigation(block)]
    found = [
        block
        for block in blocks
        if _is_markdown(block, place.file)
        and (_lists_things(block, place.cues) or _is_alone(block, blocks, place.cues))
    ]
    if not found:
        return None
    dominant = 2 * sum(map(_size, found)) >= sum(map(_size, blocks))
    closing = found[-1] is blocks[-1] and (found[-1].kind == "table" or bool(_keys(found[-1])))
    return found[-1] if dominant or closing else None


def _lists_things(block: Block, cues: Cues) -> bool:
    """Whether it lists papers, releases and the like, rather than the steps of an argument or concepts."""
    if (
        block.kind == "table"
        and block.children
        and columns_of(block, cues).keys() & {"link", "date", "standing"}
    ):
        return True
    rows = [child for child in block.children if not child.level] if block.kind in ("list", "table") else []
    return bool(rows) and 2 * sum(bool(_keys(row)) for row in rows) >= len(rows)


def _is_alone(block: Block, blocks: Sequence[Block], cues: Cues) -> bool:
    """Whether it is a bulleted list or a table of titles, with nothing else in its section."""
    fits = not block.level if block.kind == "list" else "title" in columns_of(block, cues)
    return fits and len(blocks) == 1


def _is_markdown(block: Block, file: SavedFile) -> bool:
    """Whether the list or table is written in Markdown. One in HTML cannot be continued."""
    if block.kind == "list" and block.children:
        return bool(BULLET.match(file.line(block.children[-1].first)))
    return block.kind == "table" and bool(re.fullmatch(r"[-|:\s]+", file.line(block.first + 1)))


def _continue_list(file: SavedFile, block: Block, entries: Sequence[EntryText]) -> Insertion:
    last = block.children[-1]
    found = BULLET.match(file.line(last.first))
    assert found
    indent, bullet, number, delimiter, gap = found.groups()
    spaced = len(block.children) > 1 and not file.line(last.first - 1).strip()
    lines = []
    for place, entry in enumerate(entries, 1):
        marker = indent + (bullet or f"{int(number) + place}{delimiter}") + gap
        lines += [""] * spaced + _item(marker, entry)
    return Insertion(block.last, lines)


def _item(marker: str, entry: EntryText) -> list[str]:
    nested = " " * len(marker.expandtabs(4)) + (marker.strip() if marker.strip() in "*+" else "-")
    lines = [marker + _head(entry)]
    for one in entry.statements:
        # With no blank line above or below the block, the document's list stays as tight as it was.
        lines.append(f"{nested} {one.lead or one.sentence}")
        lines += [f"{' ' * len(nested)} {line}" for line in one.block]
    return lines


def _head(entry: EntryText) -> str:
    return f"{entry.title} {entry.links}".rstrip() + entry.mark()


def _is_rule_or_navigation(block: Block) -> bool:
    return block.kind == "rule" or is_navigation(block.body)


def _keys(block: Block) -> tuple[str, ...]:
    return keys_of(leaf.body for leaf in block.walk())


def _size(block: Block) -> int:
    return sum(len(leaf.text) for leaf in block.walk())
