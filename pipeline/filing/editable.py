"""A file of the living document by its sections, and the places in them where new lines may go."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from e1brief.pipeline.document.entries import is_navigation
from e1brief.pipeline.document.marks import FILED, RECENT
from e1brief.pipeline.document.read import parts_of, read_document
from e1brief.pipeline.document.stamp import find_stamp
from e1brief.pipeline.filing.saved import SavedFile, as_read
from e1brief.pipeline.markdown.blocks import Block
from e1brief.pipeline.markdown.comments import outside_comments
from e1brief.pipeline.markdown.wrappers import wrappers_in
from e1brief.pipeline.text.cues import Cues
from e1brief.schemas.document import Section, Snapshot

ANCHOR = re.compile(r"\s*(?:<a (?:id|name)=[^<>]*>\s*(?:</a>)?\s*)?")
"""Matches all of a blank line, or of an anchor for the heading that follows."""


class Insertion(NamedTuple):
    """New lines, and the number of the line that they follow."""

    after: int
    lines: list[str]


class EditableFile(SavedFile):
    """A saved file together with what the document's reader finds in it."""

    def __init__(self, path: str, data: bytes, cues: Cues) -> None:
        super().__init__(path, data)
        read = as_read(path, data)
        self.cues, self.text, self.wrappers = cues, read.text, wrappers_in(read.text)
        self.document = read_document(Snapshot(path=path, files=(read,)), cues)
        self.sections = [
            EditableSection(self, section, *part)
            for section, part in zip(self.document.sections, parts_of(read), strict=True)
        ]
        stamp = find_stamp([read], cues)
        self.footer = min(
            (mark.line for mark in (*stamp.versions, *stamp.cutoffs) if mark.at_foot), default=None
        )
        """The line of a version or cutoff that closes the file, and so must stay last."""

    def section_at(self, line: int) -> "EditableSection":
        return next(one for one in reversed(self.sections) if one.section.line <= line)

    def set_apart(self, after: int, lines: Sequence[str]) -> Insertion:
        """Put lines after that one, with blank lines around them."""
        return Insertion(after, [*[""] * (after > 0), *lines, *[""] * bool(self.line(after + 1).strip())])

    def with_insertions(self, insertions: Iterable[Insertion]) -> bytes:
        """Make all the insertions at once. Those after one line keep their order, and share blank lines."""
        lines: dict[int, list[str]] = defaultdict(list)
        for after, added in insertions:
            there = lines[outside_comments(self.text, after)]
            there += added[1:] if there[-1:] == added[:1] == [""] else added
        self.insert(lines)
        return self.to_bytes()


class EditableSection(NamedTuple):
    """A section with its blocks, and the file that it stands in."""

    file: EditableFile
    section: Section
    heading: Block | None
    blocks: list[Block]

    def written_blocks(self) -> list[Block]:
        """Its blocks, without rules and navigation, and without the paragraphs that were filed."""
        written: list[Block] = []
        is_filed = False
        for block in self.blocks:
            is_filed = self.is_filed(block) or (is_filed and block.kind == "quote")
            if not (is_filed or self._is_furniture(block)):
                written.append(block)
        return written

    def is_filed(self, block: Block) -> bool:
        line = self.file.line(block.first)
        return block.kind == "paragraph" and bool(FILED.search(line) or RECENT.search(line))

    def is_wrapped(self, line: int) -> bool:
        """Whether text after this line would be in an admonition or a component, rather than the section."""
        return any(
            one.holds(line) and not (one.is_layout and one.holds(self.section.line))
            for one in self.file.wrappers
        )

    def end(self) -> int:
        """Its last line of text outside wrappers, before any rule, footer or link back to the top."""
        file, section = self.file, self.section
        first = self.heading.last if self.heading else 0
        passed = {
            line for one in self.blocks if self._is_furniture(one) for line in range(one.first, one.last + 1)
        }
        around = [one.last - 1 for one in file.wrappers if one.is_layout and one.first < first < one.last]
        last = min([section.end, *around])
        while True:
            while last > first and (last in passed or ANCHOR.fullmatch(file.line(last))):
                last -= 1
            later = (one for one in file.wrappers if one.holds(last) and one.first > first)
            if (opening := min((one.first for one in later), default=None)) is None:
                break
            last = opening - 1
        return max([last, *(one.last for one in file.wrappers if one.holds(last) and not one.is_layout)])

    def _is_furniture(self, block: Block) -> bool:
        return block.kind == "rule" or is_navigation(block.body) or block.first == self.file.footer
