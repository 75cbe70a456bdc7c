"""The jobs that wait, run or have ended. A message on a queue only holds the id of a row here."""

import datetime as dt
from collections.abc import Callable, Collection
from typing import Any, Literal, NamedTuple, TypedDict, Unpack

import sqlalchemy as sa

from e1brief.workers.backoff import Backoff
from e1brief.workers.clock import now
from e1brief.workers.ledger.connection import Transaction
from e1brief.workers.ledger.tables import work

Task = Literal[
    "read",
    "match",
    "weigh",
    "verify",
    "draft",
    "publish",
    "ask",
    "noon",
    "prune",
    "write",
    "derive",
    "apply",
    "push",
]
ROLE_OF: dict[Task, str] = {
    "read": "jay",
    "match": "spark",
    "weigh": "flyp",
    "verify": "flyp",
    "draft": "tom",
    "publish": "stephen",
    "ask": "stephen",
    "noon": "stephen",
    "prune": "stephen",
    # These need the workspace folder.
    "write": "watcher",
    "derive": "watcher",
    "apply": "watcher",
    "push": "watcher",
}
NEVER_GIVEN_UP: tuple[Task, ...] = ("publish", "write")
LEASE = dt.timedelta(seconds=8)
"""A running job keeps extending its lease by this much. If the lease runs out, its process has died."""
BACKOFF = Backoff(first=1, longest=20)
WORKER_DIED = "its worker died"
PENDING = work.c.state.in_(("waiting", "running"))


class NewJob(NamedTuple):
    """A job to be added, which may start after `delay` seconds."""

    task: Task
    note: int | None = None
    topic: str | None = None
    date: dt.date | None = None
    delay: float = 0


class Job(NamedTuple):
    id: int
    role: str
    task: Task
    note: int | None
    topic: str | None
    date: dt.date | None
    state: Literal["waiting", "running", "done", "dead"]
    attempts: int
    owed: dt.datetime
    due: dt.datetime
    """The time at which it may start. While it runs, this is the end of its lease."""
    sent: dt.datetime | None
    error: str | None


class PendingTask(NamedTuple):
    """Counts the waiting and running jobs of one task."""

    task: Task
    startable: int
    held_up: int
    """Those that have been startable for long."""
    slow: int
    """Those that have been running for long."""


COLUMNS = work.c[Job._fields]


class JobFilter(TypedDict, total=False):
    """Keywords that choose jobs. A job must meet all that are given."""

    id: int
    role: str
    roles: Collection[str]
    task: Task
    note: int
    topic: str
    date: dt.date
    state: Literal["waiting", "running", "done", "dead"]
    attempts: int
    pending: Literal[True]
    """It is waiting or running."""
    startable: Literal[True]
    """It is waiting, and its time has come."""
    due_before: dt.datetime
    on_notes: bool
    """Whether it is a stage of one note."""
    except_task: Task
    untried: Literal[True]
    """It has not failed by its own fault. Publishing gets a second try, without the notes that broke it."""


_CONDITIONS: dict[str, Callable[[Any], sa.ColumnElement[bool]]] = {
    "roles": work.c.role.in_,
    "pending": lambda _: PENDING,
    "startable": lambda _: (work.c.state == "waiting") & (work.c.due <= now()),
    "due_before": lambda moment: work.c.due < moment,
    "on_notes": lambda wanted: work.c.note.is_not(None) if wanted else work.c.note.is_(None),
    "except_task": lambda task: work.c.task != task,
    "untried": lambda _: sa.or_(
        work.c.error.is_(None),
        work.c.error == WORKER_DIED,
        (work.c.task == "publish") & (work.c.attempts == 1),
    ),
}


_PENDING_TASKS = (
    sa.select(
        work.c.task,
        sa.func.count().filter(work.c.state == "waiting", work.c.due <= sa.bindparam("now")),
        sa.func.count().filter(work.c.state == "waiting", work.c.due <= sa.bindparam("long_ago")),
        sa.func.count().filter(work.c.state == "running", work.c.started <= sa.bindparam("long_ago")),
    )
    .where(PENDING)
    .group_by(work.c.task)
)
"""It is built once, because an idle `serve` asks it every second."""


def _where(**which: Unpack[JobFilter]) -> list[sa.ColumnElement[bool]]:
    return [
        _CONDITIONS[name](value) if name in _CONDITIONS else work.c[name] == value
        for name, value in which.items()
    ]


def _select(db: Transaction, *conditions: sa.ColumnElement[bool], limit: int | None = None) -> list[Job]:
    query = sa.select(*COLUMNS).where(*conditions).order_by(work.c.id).limit(limit)
    return [Job(*row) for row in db.execute(query)]


def jobs(db: Transaction, **which: Unpack[JobFilter]) -> list[Job]:
    """The jobs that meet the filter, oldest first."""
    return _select(db, *_where(**which))


def first_job(db: Transaction, **which: Unpack[JobFilter]) -> Job | None:
    return next(iter(_select(db, *_where(**which), limit=1)), None)


def failures_since(db: Transaction, moment: dt.datetime) -> list[Job]:
    """The jobs, other than a note's stages, that have an error and are still owed or ended since then."""
    return _select(db, work.c.error.is_not(None), work.c.note.is_(None), PENDING | (work.c.ended >= moment))


def pending_tasks(db: Transaction, long_ago: dt.datetime) -> list[PendingTask]:
    return [PendingTask(*row) for row in db.execute(_PENDING_TASKS, {"now": now(), "long_ago": long_ago})]


def stalled_roles(db: Transaction, sent_before: dt.datetime) -> set[str]:
    """The roles with a job that was sent before that time and has not been started."""
    query = sa.select(work.c.role).where(*_where(startable=True), work.c.sent < sent_before)
    return set(db.scalars(query.distinct()))


def jobs_to_send(
    db: Transaction, roles: Collection[str], lost: Collection[str], sent_before: dt.datetime, limit: int
) -> list[Job]:
    """The startable jobs of `roles` that were never sent, or were sent long ago to a role in `lost`."""
    unsent = work.c.sent.is_(None) | ((work.c.sent < sent_before) & work.c.role.in_(lost))
    return _select(db, *_where(startable=True), work.c.role.in_(roles), unsent, limit=limit)


def mark_sent(db: Transaction, sent: Collection[Job]) -> None:
    db.execute(work.update().where(work.c.id.in_([job.id for job in sent])), {"sent": now()})


def make_due(db: Transaction, *, clear_errors: bool = False, **which: Unpack[JobFilter]) -> None:
    """Let the waiting jobs that meet the filter start at once."""
    values: dict[str, object] = {"due": now(), "error": None} if clear_errors else {"due": now()}
    db.execute(work.update().where(work.c.state == "waiting", *_where(**which)), values)


def _like(owed: NewJob) -> sa.ColumnElement[bool]:
    subject = work.c.note == owed.note, work.c.topic == owed.topic, work.c.date == owed.date
    return sa.and_(work.c.role == ROLE_OF[owed.task], work.c.task == owed.task, *subject)


def add_job(db: Transaction, owed: NewJob, *, sending: bool = False) -> Job | None:
    """Add a job, or return None if the same one is waiting already.

    `sending` says that the caller will send it to the broker after the commit.
    """
    if db.scalar(sa.select(work.c.id).where(_like(owed), work.c.state == "waiting").limit(1)):
        return None
    moment = now()
    values = {
        "role": ROLE_OF[owed.task],
        "task": owed.task,
        "note": owed.note,
        "topic": owed.topic,
        "date": owed.date,
        "state": "waiting",
        "attempts": 0,
        "owed": moment,
        "due": moment + dt.timedelta(seconds=owed.delay),
        "sent": moment if sending and not owed.delay else None,
    }
    return Job(*db.execute(work.insert().returning(*COLUMNS), values).one())


def start_job(db: Transaction, **which: Unpack[JobFilter]) -> Job | None:
    """Start the job with that `id`, if it meets the filter. The attempt counts even if the process dies."""
    running = {"state": "running", "attempts": work.c.attempts + 1, "started": now(), "due": now() + LEASE}
    row = db.execute(work.update().where(*_where(**which)).values(running).returning(*COLUMNS)).first()
    return Job(*row) if row else None


def renew(db: Transaction, job: Job) -> None:
    db.execute(work.update().where(_still_ours(job)), {"due": now() + LEASE})


def finish(db: Transaction, job: Job) -> bool:
    """Mark the job as done. Returns False if another process did so first, or if its note is gone."""
    # In a ledger that was replaced meanwhile, the id is another job's.
    same = _like(NewJob(job.task, job.note, job.topic, job.date))
    unfinished = work.update().where(work.c.id == job.id, same, work.c.state != "done")
    return db.execute(unfinished, {"state": "done", "ended": now(), "error": None}).rowcount > 0


def postpone(db: Transaction, job: Job, seconds: float, error: str | None = None) -> None:
    """Let the job wait and try again. This attempt does not count, because the job was not at fault."""
    db.execute(
        work.update().where(_still_ours(job)), _waiting(seconds, error) | {"attempts": job.attempts - 1}
    )


def fail(db: Transaction, job: Job, error: str, most_attempts: int) -> None:
    """Let the job wait for another attempt or, after its last, make it a dead letter."""
    if job.attempts >= most_attempts and job.task not in NEVER_GIVEN_UP:
        values: dict[str, object] = {"state": "dead", "ended": now(), "error": error}
    else:
        values = _waiting(BACKOFF.after(job.attempts), error)
    db.execute(work.update().where(_still_ours(job)), values)


def add_dead_letter(db: Transaction, job: Job, note: int, error: str) -> None:
    """Record that this note makes the job fail, so that the next attempt leaves the note out."""
    values = {
        "role": job.role,
        "task": job.task,
        "topic": job.topic,
        "attempts": job.attempts,
        "error": error,
    }
    times = dict.fromkeys(("owed", "due", "ended"), now())
    db.execute(work.insert(), values | times | {"note": note, "state": "dead"})


def last_run(db: Transaction, owed: NewJob) -> tuple[dt.datetime, dt.datetime] | None:
    """When that task last started and ended, if it was done within about a day."""
    query = sa.select(work.c.started, work.c.ended).where(_like(owed), work.c.state == "done")
    row = db.execute(query.order_by(work.c.id.desc()).limit(1)).first()
    return (row.started, row.ended) if row else None


def abandoned(db: Transaction) -> list[Job]:
    """The running jobs whose lease has run out."""
    return jobs(db, state="running", due_before=now())


def _waiting(seconds: float, error: str | None) -> dict[str, object]:
    return {"state": "waiting", "due": now() + dt.timedelta(seconds=seconds), "sent": None, "error": error}


def _still_ours(job: Job) -> sa.ColumnElement[bool]:
    return sa.and_(work.c.id == job.id, work.c.state == "running", work.c.attempts == job.attempts)
