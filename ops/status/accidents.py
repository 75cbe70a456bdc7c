"""Finds notes that reach no brief, text that a save left outside its file, and what the clock has done."""

import datetime as dt
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from e1brief.pipeline.text.decode import Unreadable, decode
from e1brief.pipeline.windows import DAY, cutoff_on, day_of, local
from e1brief.schemas.brief import Brief
from e1brief.schemas.settings import Settings
from e1brief.schemas.status import Accidents, ClockStatus, UnreadableNote, WithdrawnDays
from e1brief.workers.days.admission import time_of
from e1brief.workers.days.progress import closed_ahead
from e1brief.workers.ledger.blobs import get_blob
from e1brief.workers.ledger.briefs import last_published, load_brief
from e1brief.workers.ledger.clock_steps import last_step, last_withdrawal
from e1brief.workers.ledger.connection import Transaction
from e1brief.workers.ledger.drafts import load_draft
from e1brief.workers.ledger.notes import NoteVersion, current_notes
from e1brief.workers.ledger.work import jobs
from e1brief.workers.workspace.files import locate, read_start
from e1brief.workers.workspace.layout import is_text_name
from e1brief.workers.workspace.rewrite import stranded_saves
from e1brief.workers.workspace.settings import Workspace


def read_accidents(db: Transaction, workspace: Workspace, now: dt.datetime) -> Accidents:
    notes, dead = current_notes(db), {job.note for job in jobs(db, state="dead", on_notes=True)}
    return Accidents(
        unreadable_notes=tuple(_unreadable(db, workspace, [note for note in notes if note.id not in dead])),
        failed_nights=_failed_nights(workspace.settings, notes, dead) if dead else (),
        stranded_saves=tuple(stranded_saves(workspace.root)),
        clock=_clock(db, workspace.settings, now),
    )


def _unreadable(db: Transaction, workspace: Workspace, notes: list[NoteVersion]) -> Iterator[UnreadableNote]:
    """A file of another format counts only if it cannot be opened. What it holds is for the brief to list."""
    failed = {
        report.path
        for brief in _latest_briefs(db, workspace.settings)
        for report in brief.notes
        if report.status == "failed"
    }
    for note in notes:
        error = note.error or (note.path in failed and _why_not_text(db, note))
        if error and (is_text_name(note.path) or not _opens(workspace.root, note.path)):
            yield UnreadableNote(path=note.path, error=error)


def _latest_briefs(db: Transaction, settings: Settings) -> Iterator[Brief]:
    for topic in settings.topics:
        record = last_published(db, topic)
        yield from filter(None, (record and load_brief(db, record), load_draft(db, topic)))


def _why_not_text(db: Transaction, note: NoteVersion) -> str | None:
    try:
        decode(get_blob(db, note.digest) or b"")
    except Unreadable as error:
        return str(error)
    return None


def _opens(root: Path, path: str) -> bool:
    with suppress(Unreadable):
        read_start(locate(root, path), 1)
        return True
    return False


def _failed_nights(
    settings: Settings, notes: list[NoteVersion], dead: set[int | None]
) -> tuple[dt.date, ...]:
    nights: dict[dt.date, set[int]] = defaultdict(set)
    for note in notes:
        if not note.is_brief and not note.error:
            nights[day_of(note.time or time_of(note, settings), settings)].add(note.id)
    return tuple(sorted(day for day, ids in nights.items() if ids <= dead))


def _clock(db: Transaction, settings: Settings, now: dt.datetime) -> ClockStatus:
    """A step is reported for a day, and a withdrawal until a day after its last brief was due again."""
    step = last_step(db)
    step = step if step and abs(now - step.at) < DAY else None
    return ClockStatus(
        set_back_at=step and local(step.at, settings),
        set_back_seconds=round(step.seconds) if step else None,
        closed_ahead=closed_ahead(db, settings, now),
        withdrawn={
            topic: WithdrawnDays(first=days.first, last=days.last)
            for topic in settings.topics
            if (days := last_withdrawal(db, topic))
            and now < max(days.at, cutoff_on(days.last, settings)) + DAY
        },
    )
