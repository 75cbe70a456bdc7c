"""Tonight's draft of each topic, as tom last assembled it."""

import datetime as dt
import zlib
from typing import NamedTuple

import sqlalchemy as sa

from e1brief.schemas.brief import Brief
from e1brief.workers.clock import now
from e1brief.workers.ledger.connection import Transaction, upsert
from e1brief.workers.ledger.heartbeats import roles_alive
from e1brief.workers.ledger.tables import drafts
from e1brief.workers.ledger.work import NewJob, add_job


class DraftSummary(NamedTuple):
    topic: str
    date: dt.date
    drafted: dt.datetime
    notes: int
    candidates: int
    """Stories that deserve a place so far, whether or not they fit."""


def store_draft(db: Transaction, brief: Brief) -> None:
    overflow = sum(story.reason == "overflow" for story in brief.passed_over)
    upsert(
        db,
        drafts,
        topic=brief.topic,
        date=brief.date,
        drafted=now(),
        notes=len(brief.notes),
        candidates=len(brief.increments) + overflow,
        data=zlib.compress(brief.model_dump_json().encode(), 1),
    )


def discard_draft(db: Transaction, topic: str) -> None:
    """Call it when a command stores a brief or a document, since the watcher then sees no change."""
    db.execute(drafts.delete().where(drafts.c.topic == topic))
    if roles_alive(db):
        add_job(db, NewJob("draft", topic=topic))


def draft_summaries(db: Transaction) -> dict[str, DraftSummary]:
    query = sa.select(*drafts.c[DraftSummary._fields])
    return {row.topic: DraftSummary(*row) for row in db.execute(query)}


def load_draft(db: Transaction, topic: str) -> Brief | None:
    data = db.scalar(sa.select(drafts.c.data).where(drafts.c.topic == topic))
    return None if data is None else Brief.model_validate_json(zlib.decompress(data))
