"""What was recorded about past days. This is the case of a workspace without a ledger."""

import datetime as dt
import os
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from e1brief.schemas.brief import Brief, SourceReport, Window
from e1brief.schemas.document import Snapshot
from e1brief.schemas.inputs import Inputs
from e1brief.schemas.notes import Reading
from e1brief.schemas.stories import State
from e1brief.workers.workspace.layout import LEDGER
from e1brief.workers.workspace.settings import Workspace


class Frozen(NamedTuple):
    """A day that was published, or stored by `apply`. Retention may have dropped its inputs and state."""

    brief: Brief
    document: Snapshot
    inputs: Inputs | None
    state: State | None


class Records:
    def first_seen(self) -> dict[str, dt.datetime]:
        return {}

    def frozen(self, topic: str, day: dt.date, read: Callable[[bytes], Reading]) -> Frozen | None:
        return None

    def briefs(self, topic: str, before: dt.date, apart_from: Collection[dt.date]) -> list[Brief]:
        return []

    def document(self, topic: str, current: Snapshot, moment: dt.datetime) -> Snapshot | None:
        return None

    def sources(self, window: Window) -> tuple[SourceReport, ...]:
        return ()


@contextmanager
def open_records(workspace: Workspace) -> Iterator[Records]:
    # Importing SQLAlchemy takes longer than replaying a small day, so look for a ledger without it.
    if not os.environ.get("E1BRIEF_DATABASE_URL") and not (workspace.root / LEDGER).is_file():
        yield Records()
        return
    from e1brief.workers.days.replay.ledger import LedgerRecords
    from e1brief.workers.ledger.connection import find_ledger

    ledger = find_ledger(workspace.root)
    if ledger is None:
        yield Records()
        return
    with ledger:
        yield LedgerRecords(ledger, workspace.settings)
