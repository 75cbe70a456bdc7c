"""Finds work that is owed and that nobody is going to do. A lost message or process costs only time."""

import datetime as dt

from e1brief.workers.clock import now
from e1brief.workers.jobs.runtime import Broker, Runtime
from e1brief.workers.ledger.backlog import ROLES
from e1brief.workers.ledger.work import WORKER_DIED, abandoned, fail, jobs_to_send, mark_sent, stalled_roles
from e1brief.workers.logs import get_logger

log = get_logger()

RESEND_AFTER = dt.timedelta(seconds=3)
AT_ONCE = 500


def sweep(runtime: Runtime) -> None:
    reclaim(runtime)
    if runtime.broker:
        _send_owed(runtime, runtime.broker)


def reclaim(runtime: Runtime) -> None:
    with runtime.ledger.reading() as db:
        if not abandoned(db):
            return
    most_attempts = runtime.settings().service.attempts
    with runtime.ledger.writing() as db:
        for job in abandoned(db):
            log.warning("a worker died during a task", role=job.role, task=job.task, job=job.id)
            fail(db, job, WORKER_DIED, most_attempts)


def _send_owed(runtime: Runtime, broker: Broker) -> None:
    overdue = now() - RESEND_AFTER
    with runtime.ledger.reading() as db:
        stalled = stalled_roles(db, overdue)
    # While a queue holds messages, its worker is slow or down, and more of them would not help.
    lost = [role for role in ROLES if role in stalled and broker.is_empty(role)]
    with runtime.ledger.reading() as db:
        if not jobs_to_send(db, ROLES, lost, overdue, limit=1):
            return
    with runtime.ledger.writing() as db:
        owed = jobs_to_send(db, ROLES, lost, overdue, limit=AT_ONCE)
        mark_sent(db, owed)
    broker.send(owed)
