"""Pushes that are owed or done. A row outlives its message, so that nothing is pushed twice."""

import datetime as dt
from typing import Literal, NamedTuple

import sqlalchemy as sa

from e1brief.workers.ledger.connection import Transaction
from e1brief.workers.ledger.tables import Moment, metadata

Subject = Literal["brief", "missed_cutoff"]
State = Literal["waiting", "sent", "failed", "cancelled"]

deliveries = sa.Table(
    "deliveries",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True),
    sa.Column("channel", sa.Text, nullable=False),
    sa.Column("subject", sa.Text, nullable=False),
    sa.Column("topic", sa.Text, nullable=False),
    sa.Column("date", sa.Date, nullable=False),
    sa.Column("title", sa.Text, nullable=False),
    sa.Column("body", sa.Text, nullable=False),
    sa.Column("state", sa.Text, nullable=False, index=True),
    sa.Column("attempts", sa.Integer, nullable=False),
    sa.Column("due", Moment, nullable=False),
    sa.Column("tried", Moment, index=True),
    sa.Column("error", sa.Text),
    sa.UniqueConstraint("channel", "subject", "topic", "date", name="uq_deliveries_once"),
)
UNSENT = deliveries.c.state.in_(("waiting", "failed"))


class Delivery(NamedTuple):
    id: int
    channel: str
    subject: Subject
    topic: str
    date: dt.date
    title: str
    body: str
    state: State
    attempts: int
    due: dt.datetime
    tried: dt.datetime | None
    error: str | None


def owe_once(db: Transaction, key: dict[str, object], title: str, body: str, due: dt.datetime) -> None:
    """`key` holds the channel, subject, topic and date."""
    if db.scalar(sa.select(deliveries.c.id).filter_by(**key)) is None:
        fresh = {"title": title, "body": body, "state": "waiting", "attempts": 0, "due": due}
        db.execute(deliveries.insert(), key | fresh)


def due_deliveries(db: Transaction, now: dt.datetime) -> list[Delivery]:
    return _select(db, deliveries.c.state == "waiting", deliveries.c.due <= now)


def tried_since(db: Transaction, moment: dt.datetime) -> list[Delivery]:
    return _select(db, deliveries.c.tried > moment)


def unsent(db: Transaction) -> list[Delivery]:
    return _select(db, UNSENT)


def last_sent(db: Transaction) -> dict[str, dt.datetime]:
    """By channel."""
    query = sa.select(deliveries.c.channel, sa.func.max(deliveries.c.tried)).filter_by(state="sent")
    return {row[0]: row[1] for row in db.execute(query.group_by(deliveries.c.channel))}


def claim(db: Transaction, delivery: Delivery, now: dt.datetime, until: dt.datetime) -> bool:
    """Count an attempt and keep other senders off it. False if one of them was first."""
    untouched = deliveries.update().filter_by(id=delivery.id, state="waiting", attempts=delivery.attempts)
    return bool(db.execute(untouched.values(attempts=delivery.attempts + 1, tried=now, due=until)).rowcount)


def close(db: Transaction, delivery: Delivery, state: Literal["sent", "cancelled"]) -> None:
    db.execute(deliveries.update().filter_by(id=delivery.id).values(state=state, body="", error=None))


def record_failure(db: Transaction, delivery: Delivery, error: str, again: dt.datetime | None) -> None:
    """Without `again` it is given up. With it, the channel's other messages wait too, in order."""
    this = deliveries.update().filter_by(id=delivery.id)
    if again is None:
        db.execute(this.values(state="failed", error=error))
        return
    db.execute(this.values(due=again, error=error))
    behind = deliveries.update().filter_by(channel=delivery.channel, state="waiting")
    db.execute(behind.where(deliveries.c.due < again).values(due=again))


def retry_channel(db: Transaction, channel: str, now: dt.datetime) -> None:
    """Owe afresh, and at once, all that the channel has not taken."""
    owed = deliveries.update().where(UNSENT, deliveries.c.channel == channel)
    db.execute(owed.values(state="waiting", attempts=0, due=now, error=None))


def _select(db: Transaction, *conditions: sa.ColumnElement[bool]) -> list[Delivery]:
    query = sa.select(deliveries).where(*conditions).order_by(deliveries.c.id)
    return [Delivery(*row) for row in db.execute(query)]
