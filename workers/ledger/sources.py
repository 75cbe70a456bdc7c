"""What the sources have given so far, and how each poll went."""

import datetime as dt
from collections.abc import Collection
from typing import Any, NamedTuple

import sqlalchemy as sa
from pydantic import RootModel

from e1brief.schemas.brief import Window
from e1brief.workers.ledger.connection import Transaction, upsert
from e1brief.workers.ledger.named_values import get_value, put_value
from e1brief.workers.ledger.tables import Timestamp, metadata

POLLS_KEPT = dt.timedelta(days=60)

sources = sa.Table(
    "sources",
    metadata,
    sa.Column("id", sa.Text, primary_key=True),
    sa.Column("floor", Timestamp, nullable=False),
    sa.Column("last_attempt", Timestamp, nullable=False),
    sa.Column("last_success", Timestamp),
    sa.Column("failures", sa.Integer, nullable=False),
    sa.Column("error", sa.Text),
    sa.Column("validators", sa.JSON, nullable=False),
)

entries = sa.Table(
    "source_entries",
    metadata,
    sa.Column("source", sa.Text, primary_key=True),
    sa.Column("fingerprint", sa.Text, primary_key=True),
    sa.Column("listed", Timestamp),
)

polls = sa.Table(
    "source_polls",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True),
    sa.Column("source", sa.Text, nullable=False),
    sa.Column("at", Timestamp, nullable=False, index=True),
    sa.Column("entries", sa.Integer, nullable=False),
    sa.Column("error", sa.Text),
)

unwritten = sa.Table(
    "unwritten_notes",
    metadata,
    sa.Column("path", sa.Text, primary_key=True),
    sa.Column("source", sa.Text, nullable=False),
    sa.Column("text", sa.Text, nullable=False),
)


class SourceState(NamedTuple):
    id: str
    floor: dt.datetime
    """Older entries are not collected. It lies `backfill_days` before the first poll."""
    last_attempt: dt.datetime
    last_success: dt.datetime | None
    failures: int
    error: str | None
    validators: dict[str, dict[str, str]]


class PollRecord(NamedTuple):
    source: str
    at: dt.datetime
    """The time of its note, which decides the brief that reports it."""
    entries: int
    error: str | None


Memory = RootModel[dict[str, Any]]


def source_states(db: Transaction) -> dict[str, SourceState]:
    return {row.id: SourceState(*row) for row in db.execute(sa.select(sources))}


def record_poll(db: Transaction, state: SourceState, poll: PollRecord) -> None:
    upsert(db, sources, **state._asdict())
    db.execute(polls.insert(), poll._asdict())
    db.execute(polls.delete().where(polls.c.at < poll.at - POLLS_KEPT))


def source_memory(db: Transaction, source: str) -> dict[str, Any]:
    """What the source's kind kept from its last poll."""
    kept = get_value(db, f"source {source}", Memory)
    return kept.root if kept else {}


def keep_source_memory(db: Transaction, source: str, memory: dict[str, Any]) -> None:
    if memory:
        put_value(db, f"source {source}", Memory(memory))


def backdate_polls(db: Transaction, latest: dt.datetime) -> None:
    db.execute(polls.update().where(polls.c.at > latest), {"at": latest})


def polls_in(db: Transaction, window: Window) -> list[PollRecord]:
    """The polls of that window, in the order in which they were made."""
    query = sa.select(*polls.c[PollRecord._fields]).where(polls.c.at > window.start, polls.c.at <= window.end)
    return [PollRecord(*row) for row in db.execute(query.order_by(polls.c.id))]


def fruitless_since(db: Transaction) -> dict[str, dt.datetime]:
    """For each source whose latest polls brought nothing, the time of the first of those that is kept."""
    since: dict[str, dt.datetime] = {}
    for poll in db.execute(sa.select(polls.c.source, polls.c.at, polls.c.entries).order_by(polls.c.id)):
        since.setdefault(poll.source, poll.at)
        if poll.entries:
            del since[poll.source]
    return since


def known_entries(db: Transaction, source: str) -> set[str]:
    return set(db.scalars(sa.select(entries.c.fingerprint).where(entries.c.source == source)))


def remember_entries(db: Transaction, source: str, fingerprints: Collection[str], at: dt.datetime) -> None:
    """Record that the source has just listed these entries, for the first time or again."""
    if rows := [{"source": source, "fingerprint": one, "listed": at} for one in fingerprints]:
        same = (column == sa.bindparam(column.name) for column in entries.primary_key)
        db.execute(entries.delete().where(*same), rows)
        db.execute(entries.insert(), rows)


def forget_entries(db: Transaction, source: str, unlisted_since: dt.datetime) -> None:
    db.execute(entries.delete().where(entries.c.source == source, entries.c.listed < unlisted_since))


def unwritten_notes(db: Transaction, source: str) -> dict[str, str]:
    """The text of each note that has yet to be written to an inbox, by its path."""
    rows = db.execute(sa.select(unwritten.c.path, unwritten.c.text).where(unwritten.c.source == source))
    return {row.path: row.text for row in rows}


def sources_with_unwritten_notes(db: Transaction) -> set[str]:
    return set(db.scalars(sa.select(unwritten.c.source)))


def add_unwritten_note(db: Transaction, source: str, path: str, text: str) -> None:
    db.execute(unwritten.insert(), {"path": path, "source": source, "text": text})


def mark_note_written(db: Transaction, path: str) -> None:
    db.execute(unwritten.delete().where(unwritten.c.path == path))
