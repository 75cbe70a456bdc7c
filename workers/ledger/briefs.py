"""The briefs that were published or stored, and their revisions."""

import datetime as dt
from typing import NamedTuple

import sqlalchemy as sa

from e1brief.schemas.brief import Brief
from e1brief.workers.clock import now
from e1brief.workers.ledger.blobs import get_model
from e1brief.workers.ledger.connection import Transaction
from e1brief.workers.ledger.tables import briefs

UNPUBLISHED = 0
"""The revision of a brief that was stored without being published, as `apply` does."""


class BriefRecord(NamedTuple):
    topic: str
    date: dt.date
    revision: int
    status: str
    increments: int
    window_end: dt.datetime
    stored: dt.datetime
    path: str | None
    """Its Markdown in the workspace."""
    written: dt.datetime | None
    """When all its files were in place."""


def _select(
    db: Transaction, *conditions: sa.ColumnElement[bool], limit: int | None = None
) -> list[BriefRecord]:
    order = briefs.c.date.desc(), briefs.c.revision.desc(), briefs.c.topic
    query = sa.select(*briefs.c[BriefRecord._fields]).where(*conditions).order_by(*order).limit(limit)
    return [BriefRecord(*row) for row in db.execute(query)]


def brief_records(db: Transaction, topic: str | None = None, limit: int | None = None) -> list[BriefRecord]:
    """Every revision of that topic's briefs, or of all topics', the newest first."""
    return _select(db, sa.true() if topic is None else briefs.c.topic == topic, limit=limit)


def first_revisions_since(db: Transaction, topic: str, moment: dt.datetime) -> list[BriefRecord]:
    """The first revision of each of the topic's briefs whose window ended after that time."""
    return _select(db, briefs.c.topic == topic, briefs.c.revision == 1, briefs.c.window_end > moment)


def mark_written(db: Transaction, record: BriefRecord, path: str) -> None:
    db.execute(briefs.update().where(row_of(record)), {"path": path, "written": now()})


def list_briefs(db: Transaction, topic: str | None = None) -> list[BriefRecord]:
    """The last revision of each topic's day, the newest day first."""
    latest: dict[tuple[str, dt.date], BriefRecord] = {}
    for record in brief_records(db, topic):
        latest.setdefault((record.topic, record.date), record)
    return list(latest.values())


def find_brief(db: Transaction, topic: str, date: dt.date, revision: int | None = None) -> BriefRecord | None:
    """That revision of the day's brief, or else its last."""
    wanted = sa.true() if revision is None else briefs.c.revision == revision
    return next(iter(_select(db, briefs.c.topic == topic, briefs.c.date == date, wanted, limit=1)), None)


def last_published(db: Transaction, topic: str, before: dt.date = dt.date.max) -> BriefRecord | None:
    conditions = briefs.c.topic == topic, briefs.c.date < before, briefs.c.revision > UNPUBLISHED
    return next(iter(_select(db, *conditions, limit=1)), None)


def load_brief(db: Transaction, record: BriefRecord) -> Brief:
    return get_model(db, db.execute(sa.select(briefs.c.brief).where(row_of(record))).scalar_one(), Brief)


def row_of(record: BriefRecord) -> sa.ColumnElement[bool]:
    return sa.and_(
        briefs.c.topic == record.topic, briefs.c.date == record.date, briefs.c.revision == record.revision
    )
