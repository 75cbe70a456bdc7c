"""Finds the entries that E2 filed on a day, as they stand now and as it wrote them."""

import datetime as dt
import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from e1brief.pipeline.document.marks import FILED
from e1brief.pipeline.document.read import read_document
from e1brief.pipeline.filing.saved import Files, as_read
from e1brief.pipeline.text.cues import Cues
from e1brief.schemas.document import Document, DocumentFile, Entry, Section, Snapshot
from e1brief.schemas.filing import Filing

ITEM_OR_ROW = re.compile(r"\s*(?:[-*+] |\d+[.)] |\|)")


class OwnEntry(NamedTuple):
    """An entry that E2 filed."""

    entry: Entry
    lines: tuple[str, ...]
    """Its lines, with the quotations that follow them."""
    section: str
    has_updates: bool
    """A later day has added to it. Taking it out would leave that under another story."""

    def is_like(self, other: "OwnEntry | None", *, anywhere: bool = False) -> bool:
        """Whether the two have the same words and, unless `anywhere`, stand under the same heading."""
        return (
            other is not None
            and (self.lines, self.has_updates) == (other.lines, other.has_updates)
            and (anywhere or self.section == other.section)
        )


def document_of(files: Files, cues: Cues, path: str = "") -> Document:
    return read_document(Snapshot(path=path, files=tuple(as_read(*file) for file in files.items())), cues)


def _section_of(entry: Entry, document: Document) -> Section:
    section = document.section_holding(entry.path, entry.lines[0])
    assert section
    return section


def own_entries(files: Mapping[str, bytes | None], day: dt.date, cues: Cues) -> dict[str, OwnEntry]:
    """The day's entries by their stories' keys."""
    found: dict[str, OwnEntry] = {}
    for path, data in files.items():
        text = as_read(path, data or b"").text
        if not data or f"e1brief {day}" not in text:
            continue
        document, lines = document_of({path: data}, cues), text.split("\n")
        for entry in document.entries:
            if entry.filed == day.isoformat() and entry.keys:
                end = end_of(entry, lines)
                updated = not entry.is_update and update_after(end, document, lines) is not None
                own = tuple(lines[entry.lines[0] - 1 : end])
                found.setdefault(
                    entry.keys[0], OwnEntry(entry, own, _section_of(entry, document).title, updated)
                )
    return found


def end_of(entry: Entry, lines: Sequence[str]) -> int:
    """The last line of an entry. Only a paragraph has quotations, each a lead-in and then a block."""
    last = entry.lines[1]
    if ITEM_OR_ROW.match(lines[entry.lines[0] - 1]):
        return last
    while [line[:2] for line in lines[last : last + 3]] == ["", "> ", ">"]:
        last += 3
        while last < len(lines) and lines[last].startswith(">"):
            last += 1
    return last


def update_after(end: int, document: Document, lines: Sequence[str]) -> Entry | None:
    """The update that directly follows this line of a one-file document, past a blank line at most."""
    following = end + 1 if "".join(lines[end : end + 1]).strip() else end + 2
    return next((one for one in document.entries if one.is_update and one.lines[0] == following), None)


def without_entries_since(snapshot: Snapshot, day: dt.date, cues: Cues) -> Snapshot:
    """Blank what E2 filed from the briefs of this day and later ones, which the day cannot have known."""
    return snapshot.model_copy(
        update={"files": tuple(_blanked(file, str(day), cues) for file in snapshot.files)}
    )


def _blanked(file: DocumentFile, since: str, cues: Cues) -> DocumentFile:
    if "e1brief" not in file.text or all(found[1] < since for found in FILED.finditer(file.text)):
        return file
    original, lines = file.text.split("\n"), file.text.split("\n")
    for entry in read_document(Snapshot(path=file.path, files=(file,)), cues).entries:
        if entry.filed and entry.filed >= since:
            for at in range(entry.lines[0] - 1, end_of(entry, original)):
                lines[at] = "| |" if original[at].startswith("|") else ""
    return DocumentFile(path=file.path, text="\n".join(lines))


def as_written(filings: Sequence[Filing], cues: Cues) -> dict[str, OwnEntry]:
    """The entries that one day's filings wrote and did not take out again."""
    written: dict[str, OwnEntry] = {}
    for filing in filings:
        before = own_entries({path: data for path, data, _ in filing.changes}, filing.date, cues)
        after = own_entries({path: data for path, _, data in filing.changes}, filing.date, cues)
        written |= {key: own for key, own in after.items() if not own.is_like(before.get(key))}
        written = {key: own for key, own in written.items() if key in after or key not in before}
    return written
