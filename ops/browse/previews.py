"""The briefs of days that have none stored: tonight's draft, and previews of earlier days."""

import datetime as dt
import threading
from collections.abc import Hashable

from cachetools import LRUCache

from e1brief.ops.browse.ledger import ask_ledger
from e1brief.pipeline.decide import decide
from e1brief.pipeline.windows import DAY, cutoff_on, day_of
from e1brief.schemas.brief import Brief
from e1brief.schemas.inputs import Correction
from e1brief.schemas.stories import State
from e1brief.workers.clock import now
from e1brief.workers.days.folder import FolderStore
from e1brief.workers.days.gather import gather_day
from e1brief.workers.days.replay import replay_day
from e1brief.workers.days.state import state_after_deciding, states_before
from e1brief.workers.ledger.backlog import backlogs
from e1brief.workers.ledger.connection import Transaction, find_ledger
from e1brief.workers.ledger.drafts import load_draft
from e1brief.workers.ledger.heartbeats import roles_alive
from e1brief.workers.ledger.named_values import get_value
from e1brief.workers.workspace.corrections import read_corrections
from e1brief.workers.workspace.edits import edits_path
from e1brief.workers.workspace.settings import Workspace
from e1brief.workers.workspace.side_files import SideFiles

LONGEST_RANGE = dt.timedelta(days=28)
"""Previews are replayed in ranges of at most this length, which bounds the wait for any one of them."""
DAYS_KEPT_A_TOPIC = 32
PIPELINE = {"watcher", "jay", "spark", "flyp"}
"""While these run, the ledger has every note through its stages within seconds."""


class Previews:
    """Decides each day once, and again when something that it depends on changes. Threads may share it."""

    def __init__(self, topics: int = 1) -> None:
        self._lock = threading.Lock()
        self._days: LRUCache[Hashable, tuple[Brief, State]] = LRUCache(DAYS_KEPT_A_TOPIC * max(topics, 4))

    def brief(self, store: FolderStore, topic: str, day: dt.date) -> Brief:
        """Give the day as `replay --date FIRST --to DAY` would, where FIRST is `first_day`."""
        with self._lock:
            return _live_draft(store.workspace, topic, day) or self._replay(store, topic, day)

    def _replay(self, store: FolderStore, topic: str, day: dt.date) -> Brief:
        first, undecided = first_day(store, topic, day), []
        while not (kept := self._days.get(version := _version(store, topic, first, day))):
            undecided.append((day, version))
            if day == first:
                break
            day -= DAY
        brief, state = kept or (None, states_before(store, [topic], first)[topic])
        for day, version in reversed(undecided):
            store.end_day()
            replayed = replay_day(store, topic, day, state)
            brief, state = replayed.brief, state_after_deciding(store, topic, day, replayed.state_after)
            self._days[version] = brief, state
        assert brief
        return brief


def first_day(store: FolderStore, topic: str, day: dt.date) -> dt.date:
    """Give the earliest day whose preview this day's preview remembers.

    Tonight's draft remembers no preview, because the brief that is published tonight will not either.
    """
    start = next((days[0] for days in past_ranges(store) if day in days), day)
    return max([start, *(stored.date + DAY for stored in store.archive.briefs(topic, before=day)[:1])])


def past_ranges(store: FolderStore) -> list[list[dt.date]]:
    """Cut the closed days into ranges that start and end with notes. The latest range comes first."""
    today, ranges = day_of(now(), store.settings), list[list[dt.date]]()
    for day in sorted((day for day in store.days_with_notes if day < today), reverse=True):
        last = ranges.pop()[-1] if ranges and ranges[-1][-1] - day < LONGEST_RANGE else day
        ranges.append([day + DAY * count for count in range((last - day).days + 1)])
    return ranges


def _version(store: FolderStore, topic: str, first: dt.date, day: dt.date) -> Hashable:
    """Identify all that the day depends on, so that a later note or correction leaves it standing."""
    cutoff, side_files = cutoff_on(day, store.settings), store.side_files
    corrections = tuple(one for one in side_files.corrections if (one.date or day) <= day)
    files = [
        file for time, file, mark in store.files if time <= cutoff or (mark and (mark.date or day) < day)
    ]
    edits = {path: one for path, one in side_files.edits.items() if path <= edits_path(topic, day)}
    relevant = side_files.model_copy(update={"corrections": corrections, "edits": edits})
    parts = store.settings.model_dump_json(), relevant.model_dump_json()
    briefs = store.archive.briefs(topic, before=day + DAY)
    return topic, first, day, hash((*parts, store.current_document(topic), *briefs, *files))


def _live_draft(workspace: Workspace, topic: str, day: dt.date) -> Brief | None:
    """Give tonight's draft from the running pipeline, with corrections that the watcher has not seen yet."""
    if day != day_of(now(), workspace.settings) or PIPELINE - (
        ask_ledger(workspace.root, roles_alive) or set()
    ):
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
    is_current = side_files.corrections == corrections and not backlogs(db)["tom"].depth
    return load_draft(db, topic) if is_current else None
