"""Keeps a day of each role's lag in the ledger, for the page's plots."""

import datetime as dt

import sqlalchemy as sa

from e1brief.workers.ledger.backlog import ROLES, Backlog, backlogs
from e1brief.workers.ledger.connection import Ledger, Transaction, upsert
from e1brief.workers.ledger.tables import metadata

SAMPLE_SECONDS = 15
KEPT_SECONDS = 24 * 3600

lag_samples = sa.Table(
    "lag_samples",
    metadata,
    sa.Column("second", sa.BigInteger, primary_key=True),
    sa.Column("role", sa.Text, primary_key=True),
    sa.Column("lag", sa.Double, nullable=False),
)


def lag_of(backlog: Backlog, now: dt.datetime) -> float:
    """The age in seconds of the oldest unfinished job, or 0 if there is none."""
    return round(max((now - backlog.oldest).total_seconds(), 0.0), 1) if backlog.oldest else 0.0


def sample_lag(ledger: Ledger, now: dt.datetime) -> None:
    """Any process may call this at any rate: one sample is kept for each quarter of a minute."""
    second = int(now.timestamp()) // SAMPLE_SECONDS * SAMPLE_SECONDS
    with ledger.reading() as db:
        if db.scalar(sa.select(sa.exists().where(lag_samples.c.second == second))):
            return
        owed = backlogs(db)
    with ledger.writing() as db:
        for role, backlog in owed.items():
            upsert(db, lag_samples, second=second, role=role, lag=lag_of(backlog, now))
        db.execute(lag_samples.delete().where(lag_samples.c.second < second - KEPT_SECONDS))


def lag_history(db: Transaction, since: dt.datetime, step: int) -> dict[str, dict[int, float]]:
    """By role, the worst lag in each `step` seconds that has a sample, keyed by the step's start."""
    start = (lag_samples.c.second - lag_samples.c.second % step).label("start")
    query = sa.select(lag_samples.c.role, start, sa.func.max(lag_samples.c.lag))
    query = query.where(lag_samples.c.second >= int(since.timestamp())).group_by(lag_samples.c.role, "start")
    history: dict[str, dict[int, float]] = {role: {} for role in ROLES}
    for role, second, lag in db.execute(query.order_by("start")):
        history[role][second] = lag
    return history
