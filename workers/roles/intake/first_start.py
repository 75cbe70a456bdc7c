"""Sets where a new topic's briefs begin: earlier notes are read as history, but get no briefs."""

import datetime as dt

from e1brief.pipeline.windows import DAY, cutoff_on, day_of, next_cutoff, sliding_window
from e1brief.schemas.settings import Settings
from e1brief.workers.days.admission import admit
from e1brief.workers.days.notes import brief_mark
from e1brief.workers.days.progress import Progress, progress_of, put_progress
from e1brief.workers.jobs.runtime import Runtime
from e1brief.workers.ledger.connection import Transaction
from e1brief.workers.ledger.notes import last_note_id
from e1brief.workers.logs import get_logger
from e1brief.workers.roles.intake.resuming import resume_topic, written_since_last_brief

log = get_logger()

STARTING_UP = dt.timedelta(seconds=30)
RESTARTING = dt.timedelta(minutes=15)
IMMINENT = dt.timedelta(minutes=5)
CRON_DELAY = dt.timedelta(hours=1)


def begin_topics(runtime: Runtime, settings: Settings, moment: dt.datetime) -> None:
    """Start the topics that are new. Call it once the notes that were there at `moment` are in the ledger."""
    with runtime.ledger.writing() as db:
        closed = day_of(moment, settings) - DAY
        for topic in settings.topics:
            if progress_of(db, topic) is None:
                due = _is_due(db, settings, moment, once=runtime.alone)
                resumed = resume_topic(db, runtime.root, settings, topic, closed)
                first, notices = resumed or (closed if due else closed + DAY, ())
                closed_at = cutoff_on(first - DAY, settings)
                # The briefs of these notes' days are not checked, and none can have seen them.
                missed = (
                    written_since_last_brief(db, runtime.root, settings, topic, closed_at) if resumed else ()
                )
                progress = Progress(
                    since=moment,
                    next_day=first,
                    closed_at=closed_at,
                    last_note=last_note_id(db),
                    missed=missed,
                    notices=notices,
                )
                put_progress(db, topic, progress)
                log.info("topic started", topic=topic, first_brief=str(first))


def _is_due(db: Transaction, settings: Settings, moment: dt.datetime, *, once: bool) -> bool:
    """Whether the window that closed last still gets its brief. Earlier ones never do."""
    closed = day_of(moment, settings) - DAY
    age = moment - cutoff_on(closed, settings)
    in_window = admit(db, settings, closed, sliding_window(closed, settings), None)
    has_notes = any(brief_mark(note.version.path, None, settings) is None for note in in_window)
    if once:
        # A new user's sources give a brief at once, unless tonight's is about to take what they bring.
        collecting = bool(settings.sources) and next_cutoff(moment, settings) - moment > IMMINENT
        return has_notes or collecting or age <= CRON_DELAY
    return age <= (RESTARTING if has_notes else STARTING_UP)
