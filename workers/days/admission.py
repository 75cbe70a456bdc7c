"""Decides which of the ledger's notes belong to a topic's day."""

import datetime as dt
from typing import NamedTuple

from e1brief.pipeline.notes.times import note_time
from e1brief.pipeline.windows import DAY, cutoff_on, holds
from e1brief.schemas.brief import Window
from e1brief.schemas.settings import Settings
from e1brief.workers.days.progress import Progress
from e1brief.workers.ledger.connection import Transaction
from e1brief.workers.ledger.notes import NoteVersion, notes_between


class Admitted(NamedTuple):
    version: NoteVersion
    late: bool


def time_of(note: NoteVersion, settings: Settings) -> dt.datetime:
    return note_time(note.path, note.stamp, settings, first_seen=note.first_seen, modified=note.modified)[0]


def admit(
    db: Transaction, settings: Settings, day: dt.date, window: Window, progress: Progress | None
) -> list[Admitted]:
    """Give the window's notes and, if this is the topic's next brief, those that earlier briefs missed."""
    if progress is None or progress.next_day != day:
        found = notes_between(db, window.start, window.end)
        return [Admitted(note, False) for note in found if holds(window, time_of(note, settings))]
    opened = cutoff_on(day - DAY, settings)
    admitted = []
    last_taken = min((progress.last_note + 1, *progress.missed)) - 1
    for note in notes_between(db, window.start, window.end, or_after=last_taken):
        time = time_of(note, settings)
        # Moving the cutoff to later in the day leaves a gap after the window that was published.
        late = time <= opened and progress.has_yet_to_take(note.id, time)
        if late or holds(window, time):
            admitted.append(Admitted(note, late))
    return admitted
