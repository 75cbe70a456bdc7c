"""What E2 did to a living document, kept so that it can be undone."""

import datetime as dt
from typing import NamedTuple


class Change(NamedTuple):
    """One file's exact bytes before and after. None means that the file does not exist."""

    path: str
    before: bytes | None
    after: bytes | None


class Filing(NamedTuple):
    """One `apply` that changed something."""

    date: dt.date
    revision: int
    """The revision of the brief that was filed. It is below zero for a brief from outside the ledger."""
    numbers: tuple[int, ...]
    """The numbers of the increments that it filed or found in line."""
    changes: tuple[Change, ...]
