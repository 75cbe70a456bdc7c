"""Takes single entries out of a document, with the headings and promotions that were made for them."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import zip_longest

from e1brief.pipeline.document.marks import RECENT, standing_marks
from e1brief.pipeline.filing.editable import EditableFile
from e1brief.pipeline.filing.listings import members_of
from e1brief.pipeline.filing.new_sections import subsections_of
from e1brief.pipeline.filing.own_entries import OwnEntry
from e1brief.pipeline.filing.saved import Files, SavedFile, as_read
from e1brief.pipeline.text.cues import Cues
from e1brief.schemas.base import Lines
from e1brief.schemas.filing import Filing


def withdraw(
    files: Files, going: Sequence[OwnEntry], filings: Sequence[Filing], cues: Cues
) -> dict[str, bytes]:
    """The files without these entries, and with every mark that the filings promoted as it was."""
    left = dict(files)
    for path, data in files.items() if going else ():
        changes = [change for filing in filings for change in filing.changes if change.path == path]
        if not changes:
            continue
        added, removed = Counter[str](), Counter[str]()
        for change in changes:
            before, after = (Counter(as_read(path, side or b"").text.split("\n")) for side in change[1:])
            added, removed = added + (after - before), removed + (before - after)
        file = SavedFile(path, data)
        _demote(file, added, removed, cues)
        for own in sorted(going, key=lambda own: -own.entry.lines[0]):
            if own.entry.path == path:
                file.remove(own.entry.lines[0], own.entry.lines[0] + len(own.lines) - 1)
        while lines := _left_empty(EditableFile(path, file.to_bytes(), cues), added):
            file.remove(*lines)
        left[path] = file.to_bytes()
        if not left[path] and changes[0].before is None:
            del left[path]
    return left


def _demote(file: SavedFile, added: Counter[str], removed: Iterable[str], cues: Cues) -> None:
    """Put back each line that a filing changed in nothing but its mark of standing."""

    def unmarked(line: str) -> str:
        for mark in reversed(standing_marks(line, cues)):
            line = f"{line[: mark.start]}\0{line[mark.end :]}"
        return line

    originals = {unmarked(line): line for line in reversed(list(removed))}
    for number in range(1, len(file) + 1):
        if (line := file.line(number)) in added and (original := originals.get(unmarked(line))):
            file.replace(number, 0, len(line), original)


def _left_empty(file: EditableFile, added: Counter[str]) -> Lines | None:
    """The lines of a heading, a table or a place for recent work that E2 made, and that is now empty."""
    for place in file.sections:
        for block, following in zip_longest(place.blocks, place.blocks[1:]):
            if RECENT.search(file.line(block.first)) and not (following and place.is_filed(following)):
                return block.first, block.last
            if block.kind == "table" and not members_of(block) and file.line(block.first) in added:
                return block.first, block.first + 1
        heading = place.heading
        if heading and file.line(heading.first) in added and not subsections_of(place):
            below = range(heading.last + 1, place.end() + 1)
            if not any(file.line(number).strip() for number in below):
                return heading.first, heading.last
    return None
