"""Runs one job: claims it, keeps its lease, limits its time and records how it ended."""

import errno
from collections.abc import Callable
from contextlib import suppress
from typing import Unpack

import structlog

from e1brief.pipeline.memo import forget_identities
from e1brief.schemas.settings import Settings
from e1brief.workers.jobs.outcomes import EXPECTED, Obsolete, Postponed, describe
from e1brief.workers.jobs.repeat import Repeat
from e1brief.workers.jobs.runtime import Runtime
from e1brief.workers.jobs.time_limit import OutOfTime, time_limit
from e1brief.workers.ledger import work
from e1brief.workers.ledger.connection import LedgerError
from e1brief.workers.ledger.notes import note_version
from e1brief.workers.ledger.work import Job, JobFilter, NewJob
from e1brief.workers.ledger.workspace_copy import settings_in_force
from e1brief.workers.logs import get_logger

log = get_logger()

OUTAGE_SECONDS = 2
WHOLE_DAY_FACTOR = 10
"""A job on a whole day has this many times the limit for one note."""


def perform(runtime: Runtime, *, last_chance: bool = False, **which: Unpack[JobFilter]) -> bool:
    """Run the job with that `id`. Return False if it does not meet the filter, as after a repeated message.

    With `last_chance`, a failure makes it a dead letter at once.
    """
    with runtime.ledger.writing() as db:
        job = work.start_job(db, **which)
        if job is None:
            return False
        settings = settings_in_force(db)
        note = None if job.note is None else note_version(db, job.note)
    context = {
        "role": job.role,
        "task": job.task,
        "job": job.id,
        "note": note and note.path,
        "topic": job.topic,
    }
    with structlog.contextvars.bound_contextvars(**context):
        _attempt(runtime, settings, job, 1 if last_chance else settings.service.attempts)
    return True


def drain(runtime: Runtime, *, until: Callable[[], bool] = lambda: False, **which: Unpack[JobFilter]) -> None:
    """Perform every job that meets the filter and may start.

    The oldest goes first, but a note goes through all its stages before the next is begun.
    """
    which["startable"] = True
    job = None
    while not until():
        with runtime.ledger.reading() as db:
            following = work.first_job(db, **(which | {"note": job.note})) if job and job.note else None
            job = following or work.first_job(db, **which)
        if job is None:
            return
        perform(runtime, id=job.id, startable=True)


def _attempt(runtime: Runtime, settings: Settings, job: Job, most_attempts: int) -> None:
    try:
        following = _handle(runtime, settings, job)
        with runtime.owing() as (db, owed):
            if work.finish(db, job):
                owed.extend(following)
        log.info("task done")
    except Postponed as later:
        with runtime.ledger.writing() as db:
            work.postpone(db, job, later.seconds, later.reason)
    except (Exception, OutOfTime) as error:  # noqa: BLE001 - whatever it is, it is this job's failure alone
        _record_failure(runtime, job, error, most_attempts)
    finally:
        forget_identities()  # The next job loads its own notes from the ledger.


def _handle(runtime: Runtime, settings: Settings, job: Job) -> list[NewJob]:
    def renew() -> None:
        with runtime.ledger.writing() as db:
            work.renew(db, job)

    handler = runtime.handlers_of(job.role)[job.task]
    seconds = settings.service.task_seconds
    if job.note is None:
        seconds = seconds * WHOLE_DAY_FACTOR + settings.llm.total_seconds
    with (
        Repeat(renew, work.LEASE.total_seconds() / 4, at_once=False),
        time_limit(seconds),
        suppress(Obsolete),
    ):
        return handler(runtime, settings, job)
    return []


def _record_failure(runtime: Runtime, job: Job, error: BaseException, most_attempts: int) -> None:
    text = describe(error)
    log.error(
        "task failed",
        error=text,
        attempt=job.attempts,
        exc_info=False if isinstance(error, EXPECTED) else error,
    )
    disk_full = isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
    with runtime.ledger.writing() as db:
        if disk_full or isinstance(error, LedgerError):
            work.postpone(db, job, OUTAGE_SECONDS, text)
        else:
            work.fail(db, job, text, most_attempts)
