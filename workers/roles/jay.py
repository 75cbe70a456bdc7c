"""jay cuts a note into items."""

import datetime as dt

from e1brief.pipeline.windows import DAY
from e1brief.schemas.settings import Settings
from e1brief.workers.clock import now
from e1brief.workers.days.notes import is_candidate
from e1brief.workers.days.progress import progress_of
from e1brief.workers.days.stages import Stages, as_note
from e1brief.workers.jobs.outcomes import note_of
from e1brief.workers.jobs.runtime import Runtime
from e1brief.workers.ledger.notes import update_note
from e1brief.workers.ledger.work import Job, NewJob


def read(runtime: Runtime, settings: Settings, job: Job) -> list[NewJob]:
    version = note_of(runtime, job)
    stages = Stages(runtime.ledger, settings)
    reading = stages.reading(version)
    stages.save()
    note = as_note(version, reading, settings)
    is_brief = note.reading.brief is not None
    if (note.time, reading.stamp, is_brief) != (version.time, version.stamp, version.is_brief):
        with runtime.ledger.writing() as db:
            update_note(db, version.id, time=note.time, stamp=reading.stamp, is_brief=is_brief)
    wanted = any(is_candidate(note, topic, settings) for topic in settings.topics)
    if not wanted or _is_history(runtime, settings, version.id, note.time):
        return []
    return [NewJob("match", note=version.id)]


def _is_history(runtime: Runtime, settings: Settings, note: int, time: dt.datetime) -> bool:
    """An old note that was there at the first start goes into no brief, so it needs no more stages."""
    if time > now() - 2 * DAY:
        return False
    with runtime.ledger.reading() as db:
        topics = [progress_of(db, topic) for topic in settings.topics]
    return all(progress is None or note <= progress.last_note for progress in topics)
