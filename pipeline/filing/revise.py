"""Carries out one filing: brings a day's entries in the document's files in line with its brief."""

from collections.abc import Collection, Sequence
from typing import Literal, NamedTuple

from e1brief.pipeline.document.read import read_document
from e1brief.pipeline.document.stamp import find_stamp
from e1brief.pipeline.filing.own_entries import OwnEntry, as_written, document_of, own_entries
from e1brief.pipeline.filing.placing import NumberedStory, insert_stories, stories_of
from e1brief.pipeline.filing.promotion import promote
from e1brief.pipeline.filing.saved import Files, SavedFile, as_read
from e1brief.pipeline.filing.stamping import raise_stamp
from e1brief.pipeline.filing.withdrawal import withdraw
from e1brief.pipeline.links.identity import current_key
from e1brief.schemas.brief import Brief, Increment
from e1brief.schemas.document import Document, Entry, Snapshot
from e1brief.schemas.errors import E1briefError
from e1brief.schemas.filing import Filing
from e1brief.schemas.settings import Settings

Result = Literal["filed", "rewritten", "moved", "present", "kept"]


class FilingRequest(NamedTuple):
    """What to file."""

    brief: Brief
    numbers: Sequence[int]
    """The numbers of the increments to file, counted from 1."""
    prior: Snapshot
    """The document that the brief was compared with."""
    revision: int = 0
    """What this revision has filed before stays as it is."""
    dropped: Collection[str] = ()
    """The keys of the stories to treat as if the brief lacked them."""
    by_name: bool = False
    """Whether the increments were asked for one by one, which brings back an entry that was deleted."""


class Outcome(NamedTuple):
    number: int
    increment: Increment
    result: Result
    """It is `kept` where the user has changed the entry, so that it may no longer follow the brief."""
    entry: Entry


class RevisedDocument(NamedTuple):
    files: dict[str, bytes]
    """All the document's files, whether or not they changed."""
    outcomes: list[Outcome]
    before: Document
    after: Document
    removed: list[Entry]
    """The entries of stories that have left the brief, as they stood."""
    kept: list[Entry]
    """The entries of such stories that stay: they were changed, or no record shows how they were filed."""
    deleted: list[NumberedStory]
    """The stories that are not filed again, because the user has deleted their entries."""


def revise(
    files: Files, request: FilingRequest, settings: Settings, history: Sequence[Filing] = ()
) -> RevisedDocument:
    """Bring the day's entries in line with the brief. `history` is what has been filed so far.

    It raises an error rather than file only some of the stories.
    """
    brief, cues, path = request.brief, settings.cues, settings.topics[request.brief.topic].document
    filings = [filing for filing in history if filing.date == brief.date]
    prior, before = read_document(request.prior, cues), document_of(files, cues, path)
    # `present` has the day's entries as they are now, and `written` as E2 wrote them.
    present = own_entries(files, brief.date, cues)
    written = _following_renames(as_written(filings, cues), present, before)
    told = {
        current_key(story.increment.key): story
        for story in stories_of(brief)
        if story.increment.key not in request.dropped
    }
    chosen = {key: story for key, story in told.items() if story.number in request.numbers}
    deleted = [] if request.by_name else [key for key in chosen if key in written and key not in present]
    # These are the stories that the user has written up in the meantime.
    theirs = {
        key: entry
        for key, story in chosen.items()
        if key not in present and (entry := _written_since(story.increment, prior, before))
    }
    # An entry is stale if another revision of the brief filed it, so that its words may be out of date.
    settled = {number for one in filings if one.revision == request.revision for number in one.numbers}
    stale = [key for key in chosen if key in present and key in written and told[key].number not in settled]
    gone = [key for key in present if key not in told]
    removed = [key for key in gone if present[key].is_like(written.get(key), anywhere=True)]
    lacking = [key for key in chosen if key not in (*present, *theirs, *deleted)]

    def refiled(again: Collection[str]) -> tuple[dict[str, bytes], dict[str, OwnEntry]]:
        """The files and the day's entries after the filing, if these entries are written again too."""
        revised = withdraw(files, [present[key] for key in (*removed, *again)], filings, cues)
        coming = [story for key, story in chosen.items() if key in (*again, *lacking)]
        if coming or removed:
            _promote(revised, [told[key] for key in told if key in (*present, *lacking)], prior)
            insert_stories(revised, coming, brief, prior, settings)
        return revised, own_entries(revised, brief.date, cues)

    # Only writing an entry again shows whether it differs. Those that do not then stay in their places.
    untouched = [key for key in stale if present[key].is_like(written[key])]
    revised, own = refiled(untouched)
    changed = [key for key in untouched if not present[key].is_like(own.get(key))]
    if changed != untouched:
        revised, own = refiled(changed)
    if unread := [told[key].number for key in (*lacking, *changed) if key not in own]:
        raise E1briefError(
            f"increment {unread[0]} would not read as an entry where it belongs in {path}: "
            "close the code fence or HTML comment that is open there. Nothing was changed"
        )
    if revised != files:
        _stamp(revised, files, brief, settings)

    def result(key: str) -> Result:
        if key in changed:
            return "rewritten" if own[key].section == present[key].section else "moved"
        if key in present and key in written and not present[key].is_like(written[key]):
            return "kept"
        return "filed" if key in lacking else "present"

    return RevisedDocument(
        files=revised,
        outcomes=[
            Outcome(*story, result(key), own[key].entry if key in own else theirs[key])
            for key, story in chosen.items()
            if key in own or key in theirs
        ],
        before=before,
        after=document_of(revised, cues, path),
        removed=[present[key].entry for key in removed],
        kept=[own[key].entry for key in gone if key in own],
        deleted=[told[key] for key in deleted if key not in theirs],
    )


def _following_renames(
    written: dict[str, OwnEntry], present: dict[str, OwnEntry], current: Document
) -> dict[str, OwnEntry]:
    """`written` under today's headings, so that renaming a heading does not count as moving its entries."""
    headings = {section.title for section in current.sections}
    renamed = (key for key in written if key in present and written[key].section not in headings)
    return written | {key: written[key]._replace(section=present[key].section) for key in renamed}


def _written_since(increment: Increment, prior: Document, current: Document) -> Entry | None:
    """The entry that somebody has written for a new story since the brief was made."""
    key = current_key(increment.key)
    if increment.verdict != "new" or any(key in entry.keys for entry in prior.entries):
        return None
    keyed = (entry for entry in current.entries if key in entry.keys)
    return next((entry for entry in keyed if not entry.filed or entry.keys[0] == key), None)


def _promote(files: dict[str, bytes], stories: Sequence[NumberedStory], prior: Document) -> None:
    for _, increment in stories:
        if (increment.verdict, increment.standing) == ("promotion", "anchored"):
            for path, data in files.items():
                files[path] = promote(increment, prior, path, data)


def _stamp(files: dict[str, bytes], original: Files, brief: Brief, settings: Settings) -> None:
    stamp = find_stamp([as_read(path, files[path]) for path in original if path in files], settings.cues)
    for path in {mark.path for mark in (*stamp.versions, *stamp.cutoffs)}:
        file = SavedFile(path, files[path])
        raise_stamp(file, stamp, brief.window.end, settings)
        files[path] = file.to_bytes()
