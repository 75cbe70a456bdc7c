"""A living document: its files as they stood, and what was read from them."""

import datetime as dt
from typing import Literal

from e1brief.schemas.base import Cite, Lines, Model
from e1brief.schemas.notes import Passage
from e1brief.schemas.settings.cues import NO_CUES, Cues

Standing = Literal["anchored", "preparatory"]


class DocumentFile(Model):
    path: str
    text: str


class Snapshot(Model):
    """The document's files, in reading order. There are none where the document does not exist yet."""

    path: str
    files: tuple[DocumentFile, ...] = ()
    origin: Literal["ledger", "git", "current", "missing"] = "current"
    revision: str | None = None


class Section(Model):
    """A heading and its own text, without that of its subsections."""

    path: str
    line: int
    end: int
    """The last line before the next heading of any depth."""
    level: int
    """The heading's depth. Text under no heading has level 0, and the file's name as its title."""
    title: str
    parent: int | None = None
    """The position of the enclosing section among the document's sections."""
    passages: tuple[Passage, ...] = ()
    filed_lines: frozenset[int] = frozenset()
    standing: Standing = "anchored"
    """That of its entries which have no mark of their own. It comes from its heading, or from one above."""
    entry_count: int = 0
    """How many of the document's entries are its own."""
    block_count: int = 0
    """How many paragraphs, bullets and cells it has, so that they count while it is left unread."""
    digest: str | None = None
    """A hash by which a later reading knows it as unchanged. A section without one is always read again."""

    @property
    def written(self) -> tuple[Passage, ...]:
        """Those of its passages that its author wrote, rather than E2."""
        return tuple(passage for passage in self.passages if passage.line not in self.filed_lines)


class Entry(Model):
    """Something that the document already holds, by id, link, title or bare name."""

    path: str
    lines: Lines
    text: str
    keys: tuple[str, ...] = ()
    title: str | None = None
    names: tuple[str, ...] = ()
    standing: Standing = "anchored"
    filed: str | None = None
    """The date of the brief from which E2 filed it, in ISO form."""
    is_update: bool = False
    """E2 filed it as an addition to the entry above it."""


class Document(Model):
    path: str
    digest: str
    """A hash of the files' paths and texts, and of the cues."""
    cues: Cues = NO_CUES
    """The added cues with which it was read. Whatever is derived from it uses the same."""
    version: str | None = None
    cutoff: dt.datetime | None = None
    """The time up to which the document is current. If it has no zone, the workspace's zone applies."""
    sections: tuple[Section, ...] = ()
    entries: tuple[Entry, ...] = ()
    read_alone: dict[int, Entry] = {}
    """The entries whose keys or standing another entry has changed, as they were before, by position."""

    def section_number(self, path: str, line: int) -> int | None:
        """The position of the section whose heading stands on that line."""
        return next((n for n, one in enumerate(self.sections) if one.line == line and one.path == path), None)

    def section_holding(self, path: str | None, line: int) -> Section | None:
        return next((one for one in self.sections if one.path == path and one.line <= line <= one.end), None)


class Match(Model):
    """spark's result for one item: the entry of the document that already holds it."""

    where: Cite
    by: Literal["id", "title", "name"]
    standing: Standing
    text: str
