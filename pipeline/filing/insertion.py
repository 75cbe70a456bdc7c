"""Inserts entries in one file: with their stories' old entries, in their sections, or in new ones."""

from collections import defaultdict
from collections.abc import Container, Iterator, Sequence
from pathlib import PurePosixPath
from typing import NamedTuple

from e1brief.pipeline.filing.editable import EditableFile, EditableSection, Insertion
from e1brief.pipeline.filing.entry_text import EntryText
from e1brief.pipeline.filing.listings import listing_of, size_of, usual_listing
from e1brief.pipeline.filing.lists import as_items, continue_list
from e1brief.pipeline.filing.new_sections import DEEPEST, add_sections, subsections_of, titled
from e1brief.pipeline.filing.prose import Paragraph, lines_of, paragraph_of, under_recent_work
from e1brief.pipeline.filing.tables import TableLayout, continue_table
from e1brief.pipeline.filing.updates import add_update, block_of
from e1brief.pipeline.links.identity import current_key
from e1brief.pipeline.markdown.blocks import Block
from e1brief.pipeline.phrases import say
from e1brief.schemas.base import Language
from e1brief.schemas.document import Document, Entry, Section

UNPLACED_CHAPTER = "unplaced.md"
UNPLACED_TITLES = (say("zh", "filing.unplaced"), say("en", "filing.unplaced"))
_SHORT_INTRODUCTION = 300


class Placed(NamedTuple):
    """An entry, and where it goes."""

    entry: EntryText
    section: Section | None
    new: str | None
    """The title of a section to create under that one, or at the end of the file."""
    old: Entry | None
    """What the document has on the story already."""


def unplaced_file(document: Document) -> str:
    """The file for increments that have no section. In a folder it is a chapter of its own."""
    if unplaced := next((one for one in document.sections if one.title in UNPLACED_TITLES), None):
        return unplaced.path
    paths = {section.path for section in document.sections}
    is_file = document.path in paths if paths else PurePosixPath(document.path).suffix
    return document.path if is_file else f"{document.path}/{UNPLACED_CHAPTER}"


def insert_entries(file: EditableFile, placed: Sequence[Placed], closed: Container[int]) -> bytes:
    """The file's bytes with the entries. `closed` has the lines of the headings that take no entry."""
    updates: list[Insertion] = []
    entries: dict[int, list[EntryText]] = defaultdict(list)
    remarks: dict[int, list[Paragraph]] = defaultdict(list)
    proposed: dict[int | None, dict[str, list[EntryText]]] = defaultdict(lambda: defaultdict(list))
    for entry, section, new, old in placed:
        block = old and block_of(old, file)
        if old and block and block.kind != "table" and (update := add_update(file, block, old, entry)):
            updates.append(update)
        elif old and current_key(entry.increment.key) in old.keys:
            remarks[file.section_at(old.lines[0]).section.line].append(paragraph_of(entry, linked=False))
        elif old and block and block.kind == "table" and not (table := TableLayout(file, block)).is_numbered:
            updates.append(Insertion(old.lines[1], table.rows([entry])))  # A later release of that project.
        elif home := file.section_at(old.lines[0]) if old else _home(file, section, new):
            entries[home.section.line].append(entry)
        else:
            proposed[section.line if section and section.level else None][new or ""].append(entry)
    usual = usual_listing(file)
    in_sections = [
        insertion
        for line in dict.fromkeys([*entries, *remarks])
        for insertion in _lay_out(
            file.section_at(line), entries[line], remarks[line], usual, placed[0].entry.language
        )
    ]
    sections = [
        add_sections(
            file,
            None if line is None else file.section_at(line),
            {title: _first_entries(file, those, usual) for title, those in proposed[line].items()},
            closed,
        )
        for line in sorted(proposed, key=lambda line: -(line or 0))  # A subsection before the next section.
    ]
    return file.with_insertions([*updates, *in_sections, *sections])


def _home(file: EditableFile, section: Section | None, new: str | None) -> EditableSection | None:
    """The section that takes the entry, if the file has it already."""
    place = section and file.section_at(section.line)
    if place and (not new or place.section.level == DEEPEST):
        return place
    among = subsections_of(place) if place else file.sections
    titles = UNPLACED_TITLES if new in UNPLACED_TITLES else (new or "",)
    return next(filter(None, (titled(title, among) for title in titles)), None)


def _lay_out(
    place: EditableSection,
    entries: Sequence[EntryText],
    remarks: list[Paragraph],
    usual: Block | None,
    language: Language,
) -> Iterator[Insertion]:
    """Continue the section's list or table of things. Where it has none, add paragraphs at its end."""
    if entries and (listing := listing_of(place)):
        yield from (continue_table if listing.kind == "table" else continue_list)(
            place.file, listing, entries
        )
    elif entries and usual and sum(map(size_of, place.blocks)) < _SHORT_INTRODUCTION:
        yield place.file.set_apart(place.end(), _first_entries(place.file, entries, usual))
    else:
        remarks = [*remarks, *map(paragraph_of, entries)]
    if remarks:
        yield under_recent_work(place, remarks, language)


def _first_entries(file: EditableFile, entries: Sequence[EntryText], usual: Block | None) -> list[str]:
    """The first entries of a section, in a list or table like the file's others if it is made of such."""
    if usual is None:
        return lines_of(list(map(paragraph_of, entries)))
    if usual.kind == "list":
        return [line for item in as_items(file, usual, entries, counted_on=False) for line in item]
    header = [file.line(usual.first), file.line(usual.first + 1)]
    return [*header, *TableLayout(file, usual).rows(entries, counted_on=False)]
