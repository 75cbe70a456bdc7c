"""Carries out one filing: turns the document's files into those that also hold the increments."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple

from e1brief.pipeline.document.read import read_document
from e1brief.pipeline.document.stamp import find_stamp
from e1brief.pipeline.filing.insertion import insert_entries, unplaced_file
from e1brief.pipeline.filing.promotion import promote
from e1brief.pipeline.filing.saved import SavedFile, as_read
from e1brief.pipeline.filing.sections import SectionLostError, find_again
from e1brief.pipeline.filing.stamping import raise_stamp
from e1brief.pipeline.links.identity import current_key
from e1brief.pipeline.text.cues import Cues
from e1brief.schemas.brief import Brief, Increment
from e1brief.schemas.document import Document, Entry, Section, Snapshot
from e1brief.schemas.errors import E1briefError
from e1brief.schemas.settings import Settings

Files = Mapping[str, bytes]
"""A document's files by path, in reading order."""


class FilingRequest(NamedTuple):
    """What to file."""

    brief: Brief
    numbers: Sequence[int]
    """The numbers of the increments to file, counted from 1."""
    prior: Snapshot
    """The document that the brief was compared with."""


class Outcome(NamedTuple):
    number: int
    increment: Increment
    result: Literal["filed", "present"]
    entry: Entry


class RevisedDocument(NamedTuple):
    files: dict[str, bytes]
    """All the document's files, whether or not they changed."""
    outcomes: list[Outcome]
    before: Document
    after: Document


def revise(files: Files, request: FilingRequest, settings: Settings) -> RevisedDocument:
    """File those of the increments that the document lacks. It raises an error rather than file only some."""
    brief, path = request.brief, settings.topics[request.brief.topic].document
    prior, before = read_document(request.prior, settings.cues), _read(path, files, settings.cues)
    chosen = {number: brief.increments[number - 1] for number in request.numbers}
    lacking = {number: one for number, one in chosen.items() if not _entry_for(one, brief, prior, before)}
    revised = dict(files)
    if lacking:
        _promote(revised, list(lacking.values()), prior, before)
        _insert(revised, _sections(lacking, prior, before), brief, before)
        _stamp(revised, files, brief, settings)
    after = _read(path, revised, settings.cues)
    outcomes = []
    for number, increment in chosen.items():
        entry = _entry_for(increment, brief, prior, after)
        if entry is None or (number in lacking and not entry.filed):
            raise E1briefError(
                f"increment {number} would not read as an entry where it belongs in {path}: "
                "close the code fence or HTML comment that is open there. Nothing was changed"
            )
        outcomes.append(Outcome(number, increment, "filed" if number in lacking else "present", entry))
    return RevisedDocument(revised, outcomes, before, after)


def _read(path: str, files: Files, cues: Cues) -> Document:
    return read_document(Snapshot(path=path, files=tuple(as_read(*file) for file in files.items())), cues)


def _entry_for(increment: Increment, brief: Brief, prior: Document, current: Document) -> Entry | None:
    """The entry filed from this brief, or one that somebody has written for a new story since."""
    key = current_key(increment.key)
    keyed = [entry for entry in current.entries if key in entry.keys]
    ours = (entry for entry in keyed if entry.filed == brief.date.isoformat() and entry.keys[0] == key)
    if entry := next(ours, None):
        return entry
    if increment.verdict != "new" or any(key in entry.keys for entry in prior.entries):
        return None
    return next((entry for entry in keyed if not entry.filed or entry.keys[0] == key), None)


def _sections(
    lacking: Mapping[int, Increment], prior: Document, current: Document
) -> list[tuple[Increment, Section | None]]:
    placed = []
    for number, increment in lacking.items():
        try:
            target = increment.section
            placed.append((increment, find_again(target, prior, current) if target else None))
        except SectionLostError as error:
            raise SectionLostError(
                f"increment {number} cannot be filed: {error}. Nothing was changed. "
                "Restore the heading, or choose the other increments with --only"
            ) from None
    return placed


def _promote(
    files: dict[str, bytes], increments: Sequence[Increment], prior: Document, current: Document
) -> None:
    paths = dict.fromkeys(entry.path for entry in current.entries if entry.standing == "preparatory")
    for increment in increments:
        for path in paths if (increment.verdict, increment.standing) == ("promotion", "anchored") else ():
            files[path] = promote(increment, prior, path, files[path])


def _insert(
    files: dict[str, bytes],
    placed: Sequence[tuple[Increment, Section | None]],
    brief: Brief,
    document: Document,
) -> None:
    by_file = defaultdict(list)
    for increment, section in placed:
        by_file[section.path if section else unplaced_file(document)].append((increment, section))
    for path, entries in by_file.items():
        files[path] = insert_entries(path, files.get(path, b""), entries, brief, document.cues)


def _stamp(files: dict[str, bytes], original: Files, brief: Brief, settings: Settings) -> None:
    stamp = find_stamp([as_read(path, files[path]) for path in original], settings.cues)
    for path in {mark.path for mark in (*stamp.versions, *stamp.cutoffs)}:
        file = SavedFile(path, files[path])
        raise_stamp(file, stamp, brief.window.end, settings)
        files[path] = file.to_bytes()
