"""Records that cron runs a workspace, so that `status` does not report its workers as down."""

import datetime as dt
from contextlib import closing
from pathlib import Path

from e1brief.schemas.base import Model
from e1brief.schemas.settings.environment import Environment
from e1brief.workers.clock import now
from e1brief.workers.ledger.connection import Transaction, open_ledger
from e1brief.workers.ledger.heartbeats import roles_alive
from e1brief.workers.ledger.named_values import drop_value, get_value, put_value

VALUE_NAME = "cron"
LEEWAY = dt.timedelta(hours=1)
"""How long after a cutoff cron may come, before the brief counts as overdue."""


class CronRun(Model):
    started: dt.datetime


def note_run(root: Path) -> None:
    """Record a run, unless there is a broker or a live process: then it must not hide what is down."""
    with open_ledger(root) as ledger, ledger.writing() as db:
        if Environment().broker_url is None and not roles_alive(db):
            put_value(db, VALUE_NAME, CronRun(started=now()))


def forget_runs(root: Path) -> None:
    """Record that the always-on pipeline is in charge. Wrong variables fail before a ledger is made."""
    from e1brief.workers.service.process import open_runtime  # `status` has no use for the queues.

    with closing(open_runtime(root)) as runtime, runtime.ledger.writing() as db:
        drop_value(db, VALUE_NAME)


def last_run(db: Transaction) -> dt.datetime | None:
    """Tell when cron last ran. The answer is None unless cron is in charge."""
    run = get_value(db, VALUE_NAME, CronRun)
    return run.started if run and not roles_alive(db) else None
