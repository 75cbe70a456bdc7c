"""stephen publishes at the cutoff, checks the day at noon and keeps the ledger small."""

from e1brief.schemas.settings import Settings
from e1brief.workers.clock import now
from e1brief.workers.days.progress import owed_days
from e1brief.workers.jobs.outcomes import Obsolete, topic_of
from e1brief.workers.jobs.runtime import Runtime
from e1brief.workers.ledger import retention
from e1brief.workers.ledger.work import WORKER_DIED, Job, NewJob
from e1brief.workers.roles.publishing.ahead import ask_before_cutoff
from e1brief.workers.roles.publishing.closing import close_window
from e1brief.workers.roles.publishing.failing_notes import set_aside_failing_notes
from e1brief.workers.roles.publishing.noon import check_noon
from e1brief.workers.roles.publishing.publish import publish_day
from e1brief.workers.roles.tom import give_way, redrafts


def publish(runtime: Runtime, settings: Settings, job: Job) -> list[NewJob]:
    """Publish the topic's earliest owed day. Days go in order, since each starts from the one before."""
    topic = topic_of(settings, job)
    with runtime.ledger.reading() as db:
        days = owed_days(db, settings, topic, now())
    if not days:
        return []
    notices = close_window(runtime, settings, topic, days[0], job.owed)
    if job.attempts > 1 and job.error != WORKER_DIED:
        set_aside_failing_notes(runtime, topic, days[0], job)
    publish_day(runtime, topic, days[0], notices)
    return (
        [NewJob("publish", topic=topic)] if days[1:] else [d for d in redrafts(settings) if d.topic == topic]
    )


def ask(runtime: Runtime, settings: Settings, job: Job) -> list[NewJob]:
    if job.date is None:
        raise Obsolete
    ask_before_cutoff(runtime.ledger, topic_of(settings, job), job.date)
    return []


def noon(runtime: Runtime, settings: Settings, job: Job) -> list[NewJob]:
    give_way(runtime, job)
    check_noon(runtime.ledger, settings, now())
    return []


def prune(runtime: Runtime, settings: Settings, job: Job) -> list[NewJob]:
    with runtime.ledger.writing() as db:
        retention.prune(db, now(), settings.service.retention_days)
    return []
