"""What the work table tells an operator: lag, throughput and dead letters."""

import datetime as dt
from collections.abc import Collection
from typing import NamedTuple

import sqlalchemy as sa

from e1brief.workers.clock import now
from e1brief.workers.ledger.connection import Transaction
from e1brief.workers.ledger.identities import mark_missed
from e1brief.workers.ledger.notes import add_note, note_version
from e1brief.workers.ledger.tables import notes, work
from e1brief.workers.ledger.work import PENDING, NewJob, add_job

ROLES = ("jay", "spark", "flyp", "tom", "stephen")
"""The roles, in the order in which a note passes through them."""


class Backlog(NamedTuple):
    depth: int = 0
    """The number of jobs that are waiting or running."""
    running: int = 0
    oldest: dt.datetime | None = None
    """When the oldest of them was added."""
    done: int = 0
    """The number of jobs that were finished in the period."""
    seconds_each: float | None = None
    """Their mean running time."""


class DeadLetter(NamedTuple):
    id: int
    role: str
    task: str
    path: str | None
    topic: str | None
    date: dt.date | None
    attempts: int
    error: str
    since: dt.datetime


def backlogs(db: Transaction, period: dt.timedelta = dt.timedelta(minutes=5)) -> dict[str, Backlog]:
    """The backlog of each role. Finished jobs are kept for a day, so `period` must not be longer."""
    running = sa.func.count().filter(work.c.state == "running")
    pending = sa.select(work.c.role, sa.func.count(), running, sa.func.min(work.c.owed)).where(PENDING)
    seconds = sa.func.avg(sa.cast(work.c.ended, sa.Double) - sa.cast(work.c.started, sa.Double))
    finished = sa.select(work.c.role, sa.func.count(), seconds).where(
        work.c.state == "done", work.c.ended >= now() - period
    )
    owed = {role: rest for role, *rest in db.execute(pending.group_by(work.c.role))}
    done = {role: rest for role, *rest in db.execute(finished.group_by(work.c.role))}
    return {role: Backlog(*owed.get(role, (0, 0, None)), *done.get(role, (0, None))) for role in ROLES}


def dead_letters(db: Transaction) -> list[DeadLetter]:
    named = {"path": notes.c.path, "since": work.c.ended}
    query = (
        sa.select(*(named[name] if name in named else work.c[name] for name in DeadLetter._fields))
        .outerjoin_from(work, notes, work.c.note == notes.c.id)
        .where(work.c.state == "dead")
    )
    return [DeadLetter(*row) for row in db.execute(query.order_by(work.c.id))]


def retry(db: Transaction, ids: Collection[int]) -> int:
    """Turn these dead letters into new jobs, which the sweep will send. Returns how many there were."""
    buried = work.delete().where(work.c.state == "dead", work.c.id.in_(ids))
    letters = db.execute(buried.returning(*work.c["task", "note", "topic", "date"])).all()
    for task, note, topic, date in letters:
        if note is None:
            add_job(db, NewJob(task, topic=topic, date=date))
        elif version := note_version(db, note):
            # It arrives anew, so that it counts as late if its brief is out already.
            mark_missed(db, note)
            add_job(db, NewJob("read", note=add_note(db, version)))
    return len(letters)
