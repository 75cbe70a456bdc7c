"""Passes over a day that has its brief already: from `replay --publish`, or from an earlier ledger."""

import datetime as dt
from collections.abc import Iterable

from e1brief.pipeline.windows import cutoff_on, sliding_window
from e1brief.schemas.brief import Brief
from e1brief.schemas.settings import Settings
from e1brief.workers.days.admission import admit
from e1brief.workers.days.ledger_archive import LedgerArchive
from e1brief.workers.days.notes import is_ours, told_on
from e1brief.workers.days.progress import progress_of
from e1brief.workers.days.stages import Stages, as_note
from e1brief.workers.ledger.connection import Ledger
from e1brief.workers.ledger.notes import NoteVersion, brief_notes_around, last_note_id


def missed_by_existing_brief(
    ledger: Ledger, settings: Settings, topic: str, day: dt.date
) -> tuple[list[NoteVersion], int] | None:
    """Give the day's notes that its brief lacks, and the last note's id. It is None if there is no brief."""
    archive = LedgerArchive(ledger)
    stored = (archive.find(name, day) for name in settings.names_of(topic))
    brief = next((one for _, one in archive.readable(one for one in stored if one and one.revision)), None)
    markdown = None if brief else _markdown_of(ledger, settings, topic, day)
    with ledger.reading() as db:
        admitted = admit(db, settings, day, sliding_window(day, settings), progress_of(db, topic))
        notes, last_note = [one.version for one in admitted], last_note_id(db)
    if brief:
        return not_taken_by(brief, notes), last_note
    if markdown:
        # The Markdown does not list every note, so the files' times have to tell.
        return [one for one in notes if one.modified > markdown.modified and not one.is_brief], last_note
    return None


def not_taken_by(brief: Brief, notes: Iterable[NoteVersion]) -> list[NoteVersion]:
    """Give the notes that the brief does not list as they are now. One in another folder is the same."""
    listed = {(report.path.rpartition("/")[2], report.size) for report in brief.notes}
    return [
        one for one in notes if not one.is_brief and (one.path.rpartition("/")[2], one.size) not in listed
    ]


def _markdown_of(ledger: Ledger, settings: Settings, topic: str, day: dt.date) -> NoteVersion | None:
    with ledger.reading() as db:
        versions = brief_notes_around(db, cutoff_on(day, settings))
    stages = Stages(ledger, settings)
    for version in versions:
        note = as_note(version, stages.reading(version), settings)
        if is_ours(note) and any(told_on(note, name, settings) == day for name in settings.names_of(topic)):
            return version
    return None
