"""Turns a preparatory entry's own mark into an anchored one."""

from collections.abc import Iterator

from e1brief.pipeline.document.marks import StandingMark, standing_marks
from e1brief.pipeline.filing.own_entries import document_of
from e1brief.pipeline.filing.saved import SavedFile
from e1brief.pipeline.links.identity import current_key
from e1brief.pipeline.phrases import say
from e1brief.pipeline.text.cues import Cues
from e1brief.schemas.brief import Increment
from e1brief.schemas.document import Document, Entry

MOST_TRIALS = 12


def promote(increment: Increment, prior: Document, path: str, data: bytes) -> bytes:
    """The file with the story's marks changed. A mark that other entries share is left alone."""
    cues = prior.cues
    entries = _entries(path, data, cues)
    for index, entry in enumerate(entries):
        if entry.standing == "preparatory" and _is_about(entry, increment, prior):
            trials = _with_one_mark_changed(entry, data, cues)
            data = next((trial for trial in trials if _promotes_only(index, data, trial, path, cues)), data)
    return data


def _is_about(entry: Entry, increment: Increment, prior: Document) -> bool:
    keys = [current_key(key) for key in (increment.key, *increment.keys)]
    if (entry.keys and entry.keys[0] in keys) or keys[0] in entry.keys:
        return True
    # Known by title or name: it is the entry that the brief cites. One line may hold several.
    cite = increment.known_at
    cited = [was for was in prior.entries if cite and (was.path, was.lines[0]) == (cite.path, cite.lines[0])]
    named = any(name.lower() in increment.title.lower() for name in (entry.title, *entry.names) if name)
    return any(was.text == entry.text for was in cited) and (len(cited) == 1 or named)


def _with_one_mark_changed(entry: Entry, data: bytes, cues: Cues) -> Iterator[bytes]:
    for number, mark in _marks(entry, SavedFile(entry.path, data), cues)[:MOST_TRIALS]:
        file = SavedFile(entry.path, data)
        old = file.line(number)[mark.start : mark.end]
        new = say("en" if old.isascii() else "zh", "filing.anchored")
        file.replace(number, mark.start, mark.end, new.title() if old.istitle() else new)
        yield file.to_bytes()


def _marks(entry: Entry, file: SavedFile, cues: Cues) -> list[tuple[int, StandingMark]]:
    """The preparatory marks on the entry's lines, those that follow its title most closely first."""
    marks = []
    for number in range(entry.lines[0], entry.lines[1] + 1):
        line = file.line(number)
        start = max(0, line.find(entry.title or entry.text[:10]))
        found = [mark for mark in standing_marks(line, cues) if mark.standing == "preparatory"]
        marks += [(number, mark) for mark in sorted(found, key=lambda mark: (mark.start < start, mark.start))]
    return marks


def _promotes_only(index: int, before: bytes, after: bytes, path: str, cues: Cues) -> bool:
    """Whether the change promotes this entry and no unrelated one, as judged by reading the file again."""
    old, new = _entries(path, before, cues), _entries(path, after, cues)
    if len(old) != len(new) or new[index].standing != "anchored":
        return False
    first, last = old[index].lines
    others = (
        was
        for place, (was, now) in enumerate(zip(old, new, strict=True))
        if place != index and was.standing != now.standing
    )
    return all(
        first < other.lines[0] <= last or other.keys[:1] == old[index].keys[:1] != () for other in others
    )


def _entries(path: str, data: bytes, cues: Cues) -> tuple[Entry, ...]:
    return document_of({path: data}, cues, path).entries
