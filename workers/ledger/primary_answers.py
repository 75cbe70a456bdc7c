"""What primary sources answered lately, so that topics and retries need not ask again.

A published brief keeps its own answers with its frozen inputs.
"""

import datetime as dt
from collections.abc import Collection

import sqlalchemy as sa

from e1brief.schemas.primary import PrimaryAnswer
from e1brief.workers.clock import now
from e1brief.workers.ledger.connection import Transaction, upsert
from e1brief.workers.ledger.tables import Timestamp, metadata

FRESH = dt.timedelta(hours=12)

answers = sa.Table(
    "primary_answers",
    metadata,
    sa.Column("key", sa.Text, primary_key=True),
    sa.Column("at", Timestamp, nullable=False),
    sa.Column("answer", sa.Text, nullable=False),
)


def fresh_answers(db: Transaction, keys: Collection[str]) -> dict[str, PrimaryAnswer]:
    rows = db.execute(sa.select(answers).where(answers.c.key.in_(keys), answers.c.at > now() - FRESH))
    return {row.key: PrimaryAnswer.model_validate_json(row.answer) for row in rows}


def store_answer(db: Transaction, key: str, answer: PrimaryAnswer) -> None:
    db.execute(answers.delete().where(answers.c.at <= now() - FRESH))
    upsert(db, answers, key=key, at=now(), answer=answer.model_dump_json())
