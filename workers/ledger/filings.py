"""Each topic's filings in order, with the exact bytes of the files before and after."""

import datetime as dt
from collections.abc import Iterable, Sequence

import sqlalchemy as sa

from e1brief.schemas.base import Model
from e1brief.schemas.filing import Change, Filing
from e1brief.workers.ledger.blobs import list_of, members_of, put_in_chunks, unpack
from e1brief.workers.ledger.chunks import LINE_END
from e1brief.workers.ledger.connection import Transaction
from e1brief.workers.ledger.named_values import drop_value, get_value, put_value
from e1brief.workers.ledger.tables import metadata

KEPT = 100
"""The number of a topic's latest filings that can be undone."""
JOURNAL = 0
"""Changes have this position while their files are being written. Any left there were interrupted."""

filings = sa.Table(
    "filings",
    metadata,
    sa.Column("topic", sa.Text, primary_key=True),
    sa.Column("position", sa.Integer, primary_key=True),
    sa.Column("date", sa.Date, nullable=False),
    sa.Column("revision", sa.Integer, nullable=False),
    sa.Column("numbers", sa.JSON, nullable=False),
)

changes = sa.Table(
    "filing_changes",
    metadata,
    sa.Column("topic", sa.Text, primary_key=True),
    sa.Column("position", sa.Integer, primary_key=True),
    sa.Column("path", sa.Text, primary_key=True),
    sa.Column("before", sa.LargeBinary),
    sa.Column("after", sa.LargeBinary),
)


class LastFiled(Model):
    """The last brief of a topic that `auto_apply` has filed."""

    date: dt.date
    revision: int


def last_filed(db: Transaction, topic: str) -> LastFiled | None:
    return get_value(db, f"auto_apply:{topic}", LastFiled)


def put_last_filed(db: Transaction, topic: str, filed: LastFiled) -> None:
    put_value(db, f"auto_apply:{topic}", filed)


def drop_last_filed(db: Transaction, topic: str) -> None:
    drop_value(db, f"auto_apply:{topic}")


def filings_since(db: Transaction, topic: str, date: dt.date) -> list[Filing]:
    """That day's first filing and all made after it, in order. Empty if the day was never filed."""
    first = sa.select(sa.func.min(filings.c.position)).where(filings.c.topic == topic, filings.c.date == date)
    since = filings.c.position >= first.correlate(None).scalar_subquery()
    rows = db.execute(
        sa.select(filings).where(filings.c.topic == topic, since).order_by(filings.c.position)
    ).all()
    return [
        Filing(row.date, row.revision, tuple(row.numbers), _changes(db, topic, row.position)) for row in rows
    ]


def replace_last(db: Transaction, topic: str, count: int, new: Sequence[Filing]) -> None:
    """Put these filings in the place of the last `count`."""
    last = db.scalar(sa.select(sa.func.max(filings.c.position)).where(filings.c.topic == topic)) or 0
    start = last - count + 1
    for table in (filings, changes):
        position = table.c.position
        stale = position.between(JOURNAL + 1, start + len(new) - KEPT - 1)
        db.execute(table.delete().where(table.c.topic == topic, (position >= start) | stale))
    for place, filing in enumerate(new, start):
        row = {"date": filing.date, "revision": filing.revision, "numbers": list(filing.numbers)}
        db.execute(filings.insert(), {"topic": topic, "position": place} | row)
        _put_changes(db, topic, place, filing.changes)


def journal(db: Transaction, topic: str) -> tuple[Change, ...]:
    return _changes(db, topic, JOURNAL)


def set_journal(db: Transaction, topic: str, pending: Iterable[Change]) -> None:
    db.execute(changes.delete().where(changes.c.topic == topic, changes.c.position == JOURNAL))
    _put_changes(db, topic, JOURNAL, pending)


def filed_blobs(db: Transaction) -> set[str]:
    """The digests of the files that the filings and the journals refer to."""
    rows = db.execute(sa.select(*changes.c["before", "after"]))
    return {digest for row in rows for side in row if side for digest in members_of(side)}


def _changes(db: Transaction, topic: str, position: int) -> tuple[Change, ...]:
    query = sa.select(*changes.c["path", "before", "after"]).where(
        changes.c.topic == topic, changes.c.position == position
    )
    return tuple(
        Change(path, before and unpack(db, before), after and unpack(db, after))
        for path, before, after in db.execute(query)
    )


def _put_changes(db: Transaction, topic: str, position: int, new: Iterable[Change]) -> None:
    for path, *sides in new:
        before, after = (
            list_of([put_in_chunks(db, side, LINE_END)]) if isinstance(side, bytes) else None
            for side in sides
        )
        db.execute(
            changes.insert(),
            {"topic": topic, "position": position, "path": path, "before": before, "after": after},
        )
