"""What the last noon check found."""

import datetime as dt

from e1brief.schemas.base import Model
from e1brief.workers.ledger.connection import Transaction
from e1brief.workers.ledger.named_values import get_value, put_value


class NoonCheck(Model):
    date: dt.date
    """The date of the brief whose window was checked."""
    silent_agents: tuple[str, ...]
    thin_topics: tuple[str, ...]


def last_noon_check(db: Transaction) -> NoonCheck | None:
    return get_value(db, "noon", NoonCheck)


def put_noon_check(db: Transaction, check: NoonCheck) -> None:
    put_value(db, "noon", check)
