"""tom keeps tonight's draft of each topic current."""

import datetime as dt

from e1brief.pipeline.decide import decide
from e1brief.pipeline.windows import day_of
from e1brief.schemas.settings import Settings
from e1brief.workers.clock import now
from e1brief.workers.days.gather import gather_day
from e1brief.workers.jobs.outcomes import Postponed, topic_of
from e1brief.workers.jobs.runtime import Runtime
from e1brief.workers.ledger.drafts import store_draft
from e1brief.workers.ledger.heartbeats import roles_alive
from e1brief.workers.ledger.work import Job, NewJob, first_job, last_run

GATHERING_SECONDS = 2
"""Notes come in bunches, and one draft serves a whole bunch."""
LONGEST_WAIT = dt.timedelta(seconds=20)
REST_FACTOR = 3
LONGEST_REST = dt.timedelta(minutes=5)


def redrafts(settings: Settings) -> list[NewJob]:
    return [NewJob("draft", topic=topic, delay=GATHERING_SECONDS) for topic in settings.topics]


def draft(runtime: Runtime, settings: Settings, job: Job) -> list[NewJob]:
    _rest(runtime, job)
    give_way(runtime, job)
    day = gather_day(runtime.ledger, topic_of(settings, job), day_of(now(), settings))
    day.keep_results()
    brief, _ = decide(day.state, day.inputs)
    with runtime.ledger.writing() as db:
        store_draft(db, brief)
    return []


def give_way(runtime: Runtime, job: Job) -> None:
    """Postpone the job while notes or a brief are waiting: they are more urgent, and would outdate it."""
    with runtime.ledger.reading() as db:
        busy = any(
            first_job(db, role=role, pending=True, on_notes=True)
            or first_job(db, role=role, pending=True, task="publish")
            for role in roles_alive(db)
        )
    if busy and not runtime.alone and now() < job.owed + LONGEST_WAIT:
        raise Postponed


def _rest(runtime: Runtime, job: Job) -> None:
    """Postpone a draft that follows closely on the last, so that a trickle of notes cannot fill a core."""
    if runtime.alone:
        return
    with runtime.ledger.reading() as db:
        last = last_run(db, NewJob("draft", topic=job.topic))
    if last:
        started, ended = last
        left = ended + min((ended - started) * REST_FACTOR, LONGEST_REST) - now()
        if left > dt.timedelta(0):
            raise Postponed(left.total_seconds())
