"""Inserts entries in one file: under their sections, or under a heading for those that have none."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import takewhile
from pathlib import PurePosixPath

from e1brief.pipeline.document.read import parts_of, read_document
from e1brief.pipeline.document.stamp import find_stamp
from e1brief.pipeline.filing.entry_text import EntryText, entry_text
from e1brief.pipeline.filing.layout import (
    EditableSection,
    Insertion,
    after_section,
    as_blocks,
    is_list_document,
    lay_out,
)
from e1brief.pipeline.filing.saved import SavedFile, as_read
from e1brief.pipeline.markdown.comments import outside_comments
from e1brief.pipeline.markdown.escaping import escape
from e1brief.pipeline.phrases import say
from e1brief.pipeline.text.cues import Cues
from e1brief.schemas.base import Language
from e1brief.schemas.brief import Brief, Increment
from e1brief.schemas.document import Document, DocumentFile, Section, Snapshot

_DEEPEST = 6
UNPLACED_CHAPTER = "unplaced.md"
UNPLACED_TITLES = (say("zh", "filing.unplaced"), say("en", "filing.unplaced"))


def unplaced_file(document: Document) -> str:
    """The file for increments that need a new section. In a folder it is a chapter of its own."""
    if unplaced := _unplaced_section(document.sections):
        return unplaced.path
    paths = {section.path for section in document.sections}
    is_file = document.path in paths if paths else PurePosixPath(document.path).suffix
    return document.path if is_file else f"{document.path}/{UNPLACED_CHAPTER}"


def insert_entries(
    path: str, data: bytes, placed: Sequence[tuple[Increment, Section | None]], brief: Brief, cues: Cues
) -> bytes:
    file, text = SavedFile(path, data), as_read(path, data)
    sections = read_document(Snapshot(path=path, files=(text,)), cues).sections
    parts = parts_of(text)
    footer = _footer(text, cues)
    places = {
        section.line: EditableSection(file, section, part, footer, cues)
        for section, part in zip(sections, parts, strict=True)
    }
    language, listing = file.language_for(brief.language), is_list_document(parts, cues)
    entries: dict[int | None, list[EntryText]] = defaultdict(list)
    proposed: dict[tuple[int, str], list[EntryText]] = defaultdict(list)
    for increment, section in placed:
        home = section or _unplaced_section(sections)
        if section and section.level < _DEEPEST and (new := increment.section and increment.section.new):
            home = next((one for one in _under(section, sections) if one.title == new), None)
            if home is None:
                proposed[section.line, new].append(entry_text(increment, brief, language))
                continue
        entries[home.line if home else None].append(entry_text(increment, brief, language))
    insertions = [lay_out(places[line], words, listing) for line, words in entries.items() if line]
    for (line, title), words in proposed.items():
        chapter = places[line].section
        last = [chapter, *_under(chapter, sections)][-1]
        heading = f"{'#' * (chapter.level + 1)} {escape(title)}"
        insertions.append(after_section(places[last.line], [heading, "", *as_blocks(words, listing)]))
    if None in entries:
        insertions.append(_new_section(list(places.values()), as_blocks(entries[None], listing), language))
    lines: dict[int, list[str]] = defaultdict(list)
    for insertion in insertions:
        lines[outside_comments(text.text, insertion.after)] += insertion.lines
    file.insert(lines)
    return file.to_bytes()


def _under(chapter: Section, sections: Sequence[Section]) -> list[Section]:
    later = (section for section in sections if section.line > chapter.line)
    return list(takewhile(lambda section: section.level > chapter.level, later))


def _unplaced_section(sections: Sequence[Section]) -> Section | None:
    return next((section for section in sections if section.title in UNPLACED_TITLES), None)


def _new_section(places: Sequence[EditableSection], lines: Sequence[str], language: Language) -> Insertion:
    """Add a section at the end, as deep as the others. A lone top heading counts as the file's title."""
    levels = [place.section.level for place in places if place.section.level]
    level = min(levels, default=1) + (levels.count(1) == 1)
    return after_section(places[-1], [f"{'#' * level} {say(language, 'filing.unplaced')}", "", *lines])


def _footer(file: DocumentFile, cues: Cues) -> int | None:
    stamp = find_stamp([file], cues)
    return min((mark.line for mark in (*stamp.versions, *stamp.cutoffs) if mark.at_foot), default=None)
