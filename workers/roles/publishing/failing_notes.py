"""Finds a note that passed its own stages, yet makes the whole day fail. No note may cost the brief."""

import datetime as dt

from e1brief.pipeline.decide import decide
from e1brief.schemas.inputs import Note
from e1brief.workers.days.gather import GatheredDay, gather_day
from e1brief.workers.jobs.outcomes import describe
from e1brief.workers.jobs.runtime import Runtime
from e1brief.workers.ledger.notes import last_version
from e1brief.workers.ledger.work import Job, add_dead_letter


def set_aside_failing_notes(runtime: Runtime, topic: str, date: dt.date, job: Job) -> None:
    """Make dead letters of such notes. If the day fails even without notes, none is to blame."""
    day = gather_day(runtime.ledger, topic, date)
    if not _failure(day, day.inputs.notes) or _failure(day, ()):
        return
    for note in day.inputs.notes:
        if error := _failure(day, (note,)):
            with runtime.ledger.writing() as db:
                version = last_version(db, note.path)
                if version and not version.removed and version.digest == note.digest:
                    add_dead_letter(db, job, version.id, error)


def _failure(day: GatheredDay, only: tuple[Note, ...]) -> str | None:
    try:
        decide(day.state, day.inputs.model_copy(update={"notes": only}))
    except Exception as error:  # noqa: BLE001 - any failure is what we are looking for
        return describe(error)
    return None
