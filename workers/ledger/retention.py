"""Deletes finished jobs, old cached results and, with `retention_days`, what old days no longer need."""

import datetime as dt

import sqlalchemy as sa

from e1brief.workers.ledger.blobs import keep_only
from e1brief.workers.ledger.briefs import UNPUBLISHED
from e1brief.workers.ledger.connection import Transaction
from e1brief.workers.ledger.filings import filed_blobs
from e1brief.workers.ledger.tables import admissions, briefs, documents, notes, results, work

FINISHED_WORK = dt.timedelta(days=1)
RESULTS = dt.timedelta(days=3)


def prune(db: Transaction, now: dt.datetime, retention_days: int | None) -> None:
    """Delete what has expired. Briefs, the notes that they cite and each topic's last state always stay."""
    db.execute(work.delete().where(work.c.state == "done", work.c.ended < now - FINISHED_WORK))
    db.execute(results.delete().where(results.c.stored < now - RESULTS))
    if retention_days is not None:
        horizon = now - dt.timedelta(days=retention_days)
        _thin_briefs(db, horizon)
        newest = sa.select(sa.func.max(documents.c.id)).group_by(documents.c.topic)
        db.execute(documents.delete().where(documents.c.seen < horizon, documents.c.id.not_in(newest)))
        keep_only(db, {*db.scalars(sa.union(*_needed(horizon))), *filed_blobs(db)})


def _thin_briefs(db: Transaction, horizon: dt.datetime) -> None:
    last_days = sa.select(briefs.c.topic, sa.func.max(briefs.c.date)).where(briefs.c.revision > UNPUBLISHED)
    for topic, last_day in db.execute(last_days.group_by(briefs.c.topic)).all():
        before = min(last_day, horizon.date())
        old_briefs = briefs.update().where(briefs.c.topic == topic, briefs.c.date < before)
        db.execute(old_briefs.values(inputs=None, state_before=None, state_after=None))
        uncited = admissions.delete().where(admissions.c.topic == topic, ~admissions.c.cited)
        db.execute(uncited.where(admissions.c.date < before))


def _needed(horizon: dt.datetime) -> list[sa.Select[str]]:
    kept_notes = sa.or_(
        notes.c.received >= horizon,
        notes.c.time >= horizon,
        notes.c.is_brief,
        notes.c.id.in_(sa.select(work.c.note).where(work.c.state != "done")),
    )
    frozen = briefs.c["brief", "document", "inputs", "state_before", "state_after"]
    columns = admissions.c.digest, documents.c.digest, *frozen
    return [sa.select(notes.c.digest).where(kept_notes), *(sa.select(column) for column in columns)]
