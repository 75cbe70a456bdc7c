"""Single named values, such as the settings in force."""

from typing import TypeVar

import sqlalchemy as sa
from pydantic import BaseModel

from e1brief.workers.ledger.connection import Transaction, upsert
from e1brief.workers.ledger.tables import facts

M = TypeVar("M", bound=BaseModel)


def put_value(db: Transaction, name: str, value: BaseModel) -> bool:
    """Store the value under that name. Returns True if it differs from the one before."""
    text = value.model_dump_json()
    if text == _text(db, name):
        return False
    upsert(db, facts, name=name, value=text)
    return True


def get_value(db: Transaction, name: str, kind: type[M]) -> M | None:
    text = _text(db, name)
    return None if text is None else kind.model_validate_json(text)


def drop_value(db: Transaction, name: str) -> None:
    db.execute(facts.delete().where(facts.c.name == name))


def _text(db: Transaction, name: str) -> str | None:
    text: str | None = db.scalar(sa.select(facts.c.value).where(facts.c.name == name))
    return text
