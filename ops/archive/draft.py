"""The brief of a day that has none yet: tonight's so far, or an earlier day's by replay."""

import datetime as dt
import threading
from collections import OrderedDict
from collections.abc import Hashable

from e1brief.ops.archive.shelf import ask_ledger
from e1brief.pipeline.decide import decide
from e1brief.pipeline.notes.times import note_time
from e1brief.pipeline.windows import day_of
from e1brief.schemas.brief import Brief
from e1brief.schemas.inputs import Correction
from e1brief.workers.clock import now
from e1brief.workers.days.gather import gather_day
from e1brief.workers.days.replay import replay
from e1brief.workers.ledger.backlog import backlogs
from e1brief.workers.ledger.connection import Transaction, find_ledger
from e1brief.workers.ledger.drafts import load_draft
from e1brief.workers.ledger.heartbeats import roles_alive
from e1brief.workers.ledger.named_values import get_value
from e1brief.workers.workspace.corrections import read_corrections
from e1brief.workers.workspace.documents import read_snapshot
from e1brief.workers.workspace.inbox import NoteFile, list_notes
from e1brief.workers.workspace.settings import Workspace
from e1brief.workers.workspace.side_files import SideFiles, read_side_files

KEPT = 16
PIPELINE = {"watcher", "jay", "spark", "flyp"}
"""While these run, the ledger has every note through its stages within seconds."""


class Drafts:
    """Decides one day at a time, and keeps the last few until a file changes."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._replayed: OrderedDict[Hashable, Brief] = OrderedDict()

    def of(self, workspace: Workspace, topic: str, day: dt.date) -> Brief:
        with self._lock:
            return _live(workspace, topic, day) or self._replay(workspace, topic, day)

    def _replay(self, workspace: Workspace, topic: str, day: dt.date) -> Brief:
        parts = workspace.settings, read_side_files(workspace), read_snapshot(workspace, topic)
        key = topic, day, hash((*(part.model_dump_json() for part in parts), *list_notes(workspace.root)))
        if key not in self._replayed:
            self._replayed[key] = next(replay(workspace, [topic], day, day)).brief
            if len(self._replayed) > KEPT:
                self._replayed.popitem(last=False)
        return self._replayed[key]


def notes_by_day(workspace: Workspace) -> dict[dt.date, list[NoteFile]]:
    """By the notes' names, or else their mtimes: no note is opened."""
    days: dict[dt.date, list[NoteFile]] = {}
    for file in list_notes(workspace.root):
        time, _ = note_time(file.path, None, workspace.settings, first_seen=None, modified=file.modified)
        days.setdefault(day_of(time, workspace.settings), []).append(file)
    return days


def is_live(workspace: Workspace) -> bool:
    return (ask_ledger(workspace.root, roles_alive) or set()) >= PIPELINE


def _live(workspace: Workspace, topic: str, day: dt.date) -> Brief | None:
    """Tonight's draft from the running pipeline, with corrections that the watcher has not seen yet."""
    if day != day_of(now(), workspace.settings) or not is_live(workspace):
        return None
    corrections = read_corrections(workspace.root)[0]
    stored = ask_ledger(workspace.root, lambda db: _current_draft(db, topic, corrections))
    if stored and stored.date == day:
        return stored
    if (ledger := find_ledger(workspace.root)) is None:
        return None
    with ledger:
        gathered = gather_day(ledger, topic, day)
    return decide(gathered.state, gathered.inputs.model_copy(update={"corrections": corrections}))[0]


def _current_draft(db: Transaction, topic: str, corrections: tuple[Correction, ...]) -> Brief | None:
    side_files = get_value(db, "extras", SideFiles) or SideFiles()
    return (
        load_draft(db, topic)
        if side_files.corrections == corrections and not backlogs(db)["tom"].depth
        else None
    )
