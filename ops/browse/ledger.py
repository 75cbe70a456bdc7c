"""Reads the ledger for callers that must go on with the files alone while it is down."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

from e1brief.schemas.errors import E1briefError
from e1brief.workers.ledger.connection import Transaction, find_ledger

T = TypeVar("T")


def ask_ledger(root: Path, query: Callable[[Transaction], T]) -> T | None:
    """The answer is None where the ledger is absent or down."""
    with suppress(E1briefError):
        if ledger := find_ledger(root):
            with ledger, ledger.reading() as db:
                return query(db)
    return None
