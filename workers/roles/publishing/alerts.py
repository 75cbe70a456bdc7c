"""Says through the delivery channels that a cutoff was missed, and sends whatever else is waiting."""

import datetime as dt

from e1brief.pipeline.windows import DAY, cutoff_on
from e1brief.schemas.settings import Settings
from e1brief.workers.clock import now
from e1brief.workers.days.progress import allowance, owed_days, progress_of
from e1brief.workers.jobs.runtime import Runtime
from e1brief.workers.ledger.briefs import first_revisions_since
from e1brief.workers.ledger.connection import Transaction
from e1brief.workers.outside.delivery import outbox


def deliver(runtime: Runtime) -> None:
    """Queue alerts and send what is due. Only a process that has the settings file knows the channels."""
    settings = runtime.workspace().settings
    if not settings.deliveries:
        return
    for topic in settings.topics:
        with runtime.ledger.reading() as db:
            missed = missed_days(db, settings, topic, now(), by_cron=runtime.alone)
        for day in missed:
            outbox.enqueue_missed_cutoff(runtime.ledger, settings, topic, day, now())
    outbox.send_due(runtime.ledger, settings, now())


def missed_days(
    db: Transaction, settings: Settings, topic: str, now: dt.datetime, *, by_cron: bool
) -> list[dt.date]:
    """Recent days whose brief is or was overdue. Under cron, a brief is on time if it is out at all."""
    progress = progress_of(db, topic)
    if progress is None:
        return []
    recent = first_revisions_since(db, topic, now - DAY)
    out = dict.fromkeys(owed_days(db, settings, topic, now), now)
    out |= {record.date: record.written or now for record in recent if not (by_cron and record.written)}
    return [
        day
        for day, time in out.items()
        if progress.since <= cutoff_on(day, settings) < time - allowance(settings)
    ]
