"""Keeps the ledger's times true when the clock is set back.

Processes and hosts share leases, back-offs and pauses, so these are stored as times of day. The ledger
therefore remembers the last time that it saw, and moves them along with the clock.
"""

import datetime as dt

import sqlalchemy as sa

from e1brief.schemas.base import Model
from e1brief.workers.clock import now
from e1brief.workers.ledger.connection import Ledger, Transaction
from e1brief.workers.ledger.deliveries import deliveries
from e1brief.workers.ledger.named_values import get_value, put_value
from e1brief.workers.ledger.pauses import pauses
from e1brief.workers.ledger.primary_answers import answers
from e1brief.workers.ledger.sources import polls, sources
from e1brief.workers.ledger.tables import briefs, documents, drafts, heartbeats, notes, results, work
from e1brief.workers.ledger.work import LEASE
from e1brief.workers.ledger.workspace_copy import drop_scan
from e1brief.workers.logs import get_logger

log = get_logger()

LEAST_STEP = dt.timedelta(seconds=30)
"""Hosts differ by less than this, and a smaller step is simply waited out."""
PRECISION = dt.timedelta(seconds=2)
WAITS = (
    *work.c["owed", "due", "sent", "started", "ended"],
    *deliveries.c["due", "tried"],
    *sources.c["last_attempt", "last_success"],
    pauses.c.until,
    heartbeats.c.at,
    answers.c.at,
    results.c.stored,
    drafts.c.drafted,
)
HISTORY = (
    *notes.c["first_seen", "received", "removed"],
    *briefs.c["stored", "written"],
    documents.c.seen,
    polls.c.at,
)


class LastSeen(Model):
    at: dt.datetime


class ClockStep(Model):
    at: dt.datetime
    """The time just after the step."""
    seconds: float


class Withdrawal(Model):
    """Briefs that were published while the clock was ahead, and have been taken back."""

    at: dt.datetime
    first: dt.date
    last: dt.date


def follow_clock(ledger: Ledger) -> None:
    """Call it often, and before relying on a stored wait. Any process may."""
    with ledger.reading() as db:
        seen = get_value(db, "clock", LastSeen)
    if seen and -LEAST_STEP < now() - seen.at < PRECISION:
        return
    with ledger.writing() as db:
        seen, moment = get_value(db, "clock", LastSeen), now()
        put_value(db, "clock", LastSeen(at=moment))
        if seen and (step := seen.at - moment) >= LEAST_STEP:
            _move_waits(db, moment, step)
            drop_scan(db)  # It would pass for a scan made after the coming cutoff.
            put_value(db, "clock_step", ClockStep(at=moment, seconds=step.total_seconds()))
            log.warning("the clock was set back", seconds=round(step.total_seconds()))


def _move_waits(db: Transaction, moment: dt.datetime, step: dt.timedelta) -> None:
    """What was still to come stays as far off as it was. What had happened has happened by now."""
    for column in WAITS:
        moved = sa.cast(column, sa.Double) - step.total_seconds()
        value = sa.case((column > moment + step + PRECISION, moved), else_=moment.timestamp())
        db.execute(sa.update(column.table).where(column > moment).values({column: value}))
    db.execute(work.update().where(work.c.state == "running"), {"due": moment + LEASE})


def last_step(db: Transaction) -> ClockStep | None:
    return get_value(db, "clock_step", ClockStep)


def last_withdrawal(db: Transaction, topic: str) -> Withdrawal | None:
    return get_value(db, f"withdrawal:{topic}", Withdrawal)


def put_withdrawal(db: Transaction, topic: str, withdrawal: Withdrawal) -> None:
    put_value(db, f"withdrawal:{topic}", withdrawal)


def latest_event(db: Transaction) -> dt.datetime | None:
    """When the last note, document, brief or poll was recorded, by the clock of that moment."""
    columns = notes.c.received, documents.c.seen, briefs.c.stored, polls.c.at
    return max(filter(None, (db.scalar(sa.select(sa.func.max(column))) for column in columns)), default=None)


def redate_history(db: Transaction, moment: dt.datetime) -> None:
    """Date to this moment whatever was recorded as happening later. Only a trusted clock may do that."""
    timed_by_arrival = notes.c.first_seen > moment, notes.c.time == notes.c.first_seen
    db.execute(notes.update().where(*timed_by_arrival), {"time": moment})
    db.execute(sources.update().where(sources.c.floor > moment), {"floor": moment})
    for column in HISTORY:
        db.execute(sa.update(column.table).where(column > moment).values({column: moment}))
