"""Until when a host or a service must get no request, from any worker."""

import datetime as dt

import sqlalchemy as sa

from e1brief.workers.clock import now
from e1brief.workers.ledger.connection import Transaction, upsert
from e1brief.workers.ledger.tables import Timestamp, metadata

pauses = sa.Table(
    "pauses",
    metadata,
    sa.Column("name", sa.Text, primary_key=True),
    sa.Column("until", Timestamp, nullable=False),
)


def seconds_left(db: Transaction, name: str) -> float:
    until: dt.datetime | None = db.scalar(sa.select(pauses.c.until).where(pauses.c.name == name))
    return max((until - now()).total_seconds(), 0) if until else 0


def pause(db: Transaction, name: str, seconds: float) -> None:
    db.execute(pauses.delete().where(pauses.c.until < now()))
    upsert(db, pauses, name=name, until=now() + dt.timedelta(seconds=seconds))
