"""Adds stephen's jobs when the time of day calls for them. A missed or repeated tick is harmless."""

import datetime as dt
from collections.abc import Iterator

from e1brief.pipeline.windows import DAY, cutoff_on, day_of, local
from e1brief.schemas.settings import Settings
from e1brief.schemas.settings.environment import Environment
from e1brief.workers.days.progress import owed_days, progress_of
from e1brief.workers.jobs.runtime import Runtime
from e1brief.workers.ledger.connection import Transaction
from e1brief.workers.ledger.work import NewJob, first_job, jobs
from e1brief.workers.ledger.workspace_copy import find_settings

NOON = dt.time(12)
LAST_MINUTES = dt.timedelta(minutes=10)


def tick(runtime: Runtime, now: dt.datetime) -> None:
    with runtime.ledger.reading() as db:
        if not any(_called_for(db, now)):
            return
    with runtime.owing() as (db, owed):
        owed.extend(_called_for(db, now))


def _called_for(db: Transaction, now: dt.datetime) -> Iterator[NewJob]:
    settings = find_settings(db)
    if settings is None or not all(progress_of(db, topic) for topic in settings.topics):
        return
    for topic in settings.topics:
        if owed_days(db, settings, topic, now) and not first_job(
            db, task="publish", topic=topic, pending=True
        ):
            yield NewJob("publish", topic=topic)
    daily = {NewJob(job.task, job.note, job.topic, job.date) for job in jobs(db, date=day_of(now, settings))}
    yield from (owed for owed in _once_a_day(settings, now) if owed not in daily)


def _once_a_day(settings: Settings, now: dt.datetime) -> Iterator[NewJob]:
    day = day_of(now, settings)
    yield NewJob("prune", date=day)
    noon, last_minutes = _noon_of(day, settings), cutoff_on(day, settings) - LAST_MINUTES
    # A check that was missed is made up for, unless the brief is about to say it all.
    if noon <= now < max(last_minutes, noon + LAST_MINUTES):
        yield NewJob("noon", date=day)
    start = last_minutes - dt.timedelta(seconds=settings.llm.total_seconds * len(settings.topics))
    if start <= now < start + LAST_MINUTES / 2 and settings.llm.may_ask_ahead and Environment().llm_base_url:
        yield from (NewJob("ask", topic=topic, date=day) for topic in settings.topics)
    if settings.verify and last_minutes <= now < last_minutes + LAST_MINUTES / 2:
        yield from (NewJob("verify", topic=topic, date=day) for topic in settings.topics)


def _noon_of(day: dt.date, settings: Settings) -> dt.datetime:
    """The noon that falls inside that day's window."""
    return local(dt.datetime.combine(day if settings.cutoff > NOON else day - DAY, NOON), settings)
