"""Finds the list or table of things that a section's new entries continue."""

import re
from collections.abc import Sequence

from e1brief.pipeline.document.entries import keys_of
from e1brief.pipeline.document.marks import FILED
from e1brief.pipeline.filing.editable import EditableFile, EditableSection
from e1brief.pipeline.markdown.blocks import Block
from e1brief.pipeline.text.cues import Cues, cue

BULLET = re.compile(r"( {0,3})(?:([-*+])|(\d{1,8})([.)]))([ \t]{1,4})")
LABELLED = re.compile(r"\W*\w+(?: \w+)?(?:[:：]|\W*$)")
# A heading such as "Paper link" is of the first kind that it names.
COLUMNS = ("code", "link", "standing", "date", "year", "venue", "version", "points", "title", "authors")


def listing_of(place: EditableSection) -> Block | None:
    """The section's last listing, if listings make up most of it, or a table or a list of links ends it."""
    file, blocks = place.file, place.written_blocks()
    found = [
        block
        for block in blocks
        if _can_be_continued(block, place)
        and (_lists_things(block, file.cues) or _is_alone(block, blocks, file.cues))
    ]
    if not found:
        return None
    dominant = 2 * sum(map(size_of, found)) >= sum(map(size_of, blocks))
    closing = found[-1] is blocks[-1] and (found[-1].kind == "table" or bool(_keys(found[-1])))
    return found[-1] if dominant or closing else None


def usual_listing(file: EditableFile) -> Block | None:
    """The longest list or table, where most of the file's text stands in such lists of things."""
    blocks = [(block, place) for place in file.sections for block in place.written_blocks()]
    listings = [
        block
        for block, place in blocks
        if _lists_things(block, file.cues) and _can_be_continued(block, place)
    ]
    members = (one for block in listings for one in block.children)
    filed = sum(size_of(one) for one in members if FILED.search(file.line(one.first)))
    is_usual = 2 * (sum(map(size_of, listings)) - filed) > sum(size_of(block) for block, _ in blocks) - filed
    return max(listings, key=lambda block: len(block.children)) if is_usual else None


def members_of(listing: Block) -> list[Block]:
    """Its items or rows, without a table's header."""
    return [child for child in listing.children if not child.level]


def examples_of(listing: Block, file: EditableFile) -> list[Block]:
    """The members that its author wrote, or else those that were filed."""
    members = members_of(listing)
    return [one for one in members if not FILED.search(file.line(one.first))] or members


def named_columns(table: Block, cues: Cues) -> dict[int, str]:
    """What each column holds, as far as its heading says."""
    headings = (cell.text.lower() for cell in table.children[0].children)
    kinds = (
        next((kind for kind in COLUMNS if cue(f"column_{kind}", cues).search(one)), "") for one in headings
    )
    return {index: kind for index, kind in enumerate(kinds) if kind}


def size_of(block: Block) -> int:
    return sum(len(leaf.text) for leaf in block.walk())


def _lists_things(block: Block, cues: Cues) -> bool:
    """Whether it lists papers, releases and the like, rather than the steps of an argument or concepts."""
    if block.kind not in ("list", "table") or not block.children:
        return False
    if block.kind == "table" and {"link", "date", "standing"}.intersection(
        named_columns(block, cues).values()
    ):
        return True
    members = members_of(block)
    return bool(members) and 2 * sum(bool(_keys(member)) for member in members) >= len(members)


def _is_alone(block: Block, blocks: Sequence[Block], cues: Cues) -> bool:
    """Whether it is a bulleted list or a table of titles, with nothing else in its section."""
    fits = not block.level if block.kind == "list" else "title" in named_columns(block, cues).values()
    return fits and len(blocks) == 1


def _can_be_continued(block: Block, place: EditableSection) -> bool:
    """Whether it is plain Markdown, stands in no admonition or component, and lists no groups."""
    if place.is_wrapped(block.first):
        return False
    if block.kind == "list" and 2 * sum(map(_is_a_group, block.children)) > len(block.children):
        return False
    if block.kind == "list" and block.children:
        return bool(BULLET.match(place.file.line(block.children[-1].first)))
    return block.kind == "table" and bool(re.fullmatch(r"[-|:\s]+", place.file.line(block.first + 1)))


def _is_a_group(item: Block) -> bool:
    """Whether it is a year or a category, with things under it. A link such as "Code:" is no thing."""
    nested = [one for part in item.children[1:] if part.kind == "list" for one in part.children]
    things = [one for one in nested if _keys(one) and not LABELLED.match(one.children[0].text)]
    return bool(things) and not _keys(item.children[0])


def _keys(block: Block) -> tuple[str, ...]:
    return keys_of(leaf.body for leaf in block.walk())
