"""Messages for the delivery channels. A row stays after it is sent, so that nothing is sent twice."""

import datetime as dt
from typing import Literal, NamedTuple

import sqlalchemy as sa

from e1brief.workers.ledger.connection import Transaction
from e1brief.workers.ledger.tables import Timestamp, metadata

Subject = Literal["brief", "missed_cutoff"]
DeliveryState = Literal["waiting", "sent", "failed", "cancelled"]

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
    sa.Column("due", Timestamp, nullable=False),
    sa.Column("tried", Timestamp, index=True),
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
    state: DeliveryState
    attempts: int
    due: dt.datetime
    tried: dt.datetime | None
    error: str | None


def add_delivery(db: Transaction, key: dict[str, object], title: str, body: str, due: dt.datetime) -> None:
    """Add a message unless one exists for `key`, which holds the channel, subject, topic and date."""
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
    """When each channel last accepted a message."""
    query = sa.select(deliveries.c.channel, sa.func.max(deliveries.c.tried)).filter_by(state="sent")
    return {row[0]: row[1] for row in db.execute(query.group_by(deliveries.c.channel))}


def start_attempt(db: Transaction, delivery: Delivery, now: dt.datetime, until: dt.datetime) -> bool:
    """Count an attempt and reserve the message until then. Returns False if another sender was first."""
    untouched = deliveries.update().filter_by(id=delivery.id, state="waiting", attempts=delivery.attempts)
    return bool(db.execute(untouched.values(attempts=delivery.attempts + 1, tried=now, due=until)).rowcount)


def close(db: Transaction, delivery: Delivery, state: Literal["sent", "cancelled"]) -> None:
    db.execute(deliveries.update().filter_by(id=delivery.id).values(state=state, body="", error=None))


def record_failure(db: Transaction, delivery: Delivery, error: str, again: dt.datetime | None) -> None:
    """Try the message `again` at that time, or give it up. The channel's later messages wait for it."""
    this = deliveries.update().filter_by(id=delivery.id)
    if again is None:
        db.execute(this.values(state="failed", error=error))
        return
    db.execute(this.values(due=again, error=error))
    behind = deliveries.update().filter_by(channel=delivery.channel, state="waiting")
    db.execute(behind.where(deliveries.c.due < again).values(due=again))


def retry_channel(db: Transaction, channel: str, now: dt.datetime) -> None:
    """Make every unsent message of the channel due now, with its attempts set back to zero."""
    owed = deliveries.update().where(UNSENT, deliveries.c.channel == channel)
    db.execute(owed.values(state="waiting", attempts=0, due=now, error=None))


def _select(db: Transaction, *conditions: sa.ColumnElement[bool]) -> list[Delivery]:
    query = sa.select(deliveries).where(*conditions).order_by(deliveries.c.id)
    return [Delivery(*row) for row in db.execute(query)]
