"""The briefs of days that have none stored: tonight's draft, and previews of earlier days."""

import datetime as dt
import threading
from functools import lru_cache

from cachetools import LRUCache

from e1brief.ops.browse.fingerprint import fingerprint
from e1brief.ops.browse.ledger import ask_ledger
from e1brief.pipeline.decide import decide
from e1brief.pipeline.windows import DAY, cutoff_on, day_of
from e1brief.schemas.brief import Brief
from e1brief.schemas.document import Snapshot
from e1brief.schemas.inputs import Inputs
from e1brief.schemas.stories import State
from e1brief.workers.clock import now
from e1brief.workers.days.folder import FolderStore
from e1brief.workers.days.gather import gather_day
from e1brief.workers.days.replay import inputs_to_replay
from e1brief.workers.days.state import state_after_deciding, states_before
from e1brief.workers.ledger.backlog import backlogs
from e1brief.workers.ledger.connection import Transaction, find_ledger
from e1brief.workers.ledger.drafts import load_draft
from e1brief.workers.ledger.heartbeats import roles_alive
from e1brief.workers.ledger.named_values import get_value
from e1brief.workers.ledger.workspace_copy import SIDE_FILES
from e1brief.workers.workspace.edits import edits_path
from e1brief.workers.workspace.side_files import SideFiles

LONGEST_RANGE = dt.timedelta(days=28)
"""Previews are replayed in ranges of at most this length, which bounds the wait for any one of them."""
DAYS_KEPT_A_TOPIC = 32
BASES_KEPT = 2
"""The notes of the days at hand stay in memory, so that an edit does not read them again."""
PIPELINE = {"watcher", "jay", "spark", "flyp"}
"""While these run, the ledger has every note through its stages within seconds."""


class Previews:
    """Decides each day once, and again when something that it depends on changes. Threads may share it."""

    def __init__(self, topics: int = 1) -> None:
        self._lock = threading.Lock()
        self._days: LRUCache[str, tuple[Brief, State]] = LRUCache(DAYS_KEPT_A_TOPIC * max(topics, 4))
        self._bases: LRUCache[str, tuple[State, Inputs]] = LRUCache(BASES_KEPT)

    def brief(self, store: FolderStore, topic: str, day: dt.date) -> Brief:
        """Give the day as `replay --date FIRST --to DAY` would, where FIRST is `first_day`."""
        with self._lock:
            if not _is_live(store, topic, day):
                return self._decided(store, topic, day)[0]
            stored = ask_ledger(store.workspace.root, lambda db: _current_draft(db, topic, store.side_files))
        return stored if stored and stored.date == day else decide(*self.basis(store, topic, day))[0]

    def basis(self, store: FolderStore, topic: str, day: dt.date) -> tuple[State, Inputs]:
        """Give what the day is decided from, with the corrections and edits as they are now.

        A stored day keeps the notes and the document that were frozen with it.
        """
        with self._lock:
            if _is_live(store, topic, day) and (ledger := find_ledger(store.workspace.root)):
                with ledger:
                    gathered = gather_day(ledger, topic, day)
                return gathered.state, _as_corrected(gathered.inputs, store.side_files)
            return self._basis(store, topic, day)

    def _decided(self, store: FolderStore, topic: str, day: dt.date) -> tuple[Brief, State]:
        if not (kept := self._days.get(version := version_of(store, topic, day))):
            brief, state = decide(*self._basis(store, topic, day))
            kept = self._days[version] = brief, state_after_deciding(store, topic, day, state)
        return kept

    def _basis(self, store: FolderStore, topic: str, day: dt.date) -> tuple[State, Inputs]:
        if not (kept := self._bases.get(version := version_of(store, topic, day, corrected=day - DAY))):
            if day == first_day(store, topic, day) or store.archive.find(topic, day):
                state = states_before(store, [topic], day)[topic]
            else:
                state = self._decided(store, topic, day - DAY)[1]
            store.end_day()
            kept = self._bases[version] = state, inputs_to_replay(store, topic, day, afresh=False)[0]
        return kept[0], _as_corrected(kept[1], store.side_files)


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


def latest_range(store: FolderStore) -> list[dt.date]:
    return next(iter(past_ranges(store)), [])


def version_of(store: FolderStore, topic: str, day: dt.date, *, corrected: dt.date | None = None) -> str:
    """Identify all that the day's preview depends on.

    Corrections and edits count up to the day `corrected`, or else up to the day itself.
    """
    cutoff, side_files, corrected = cutoff_on(day, store.settings), store.side_files, corrected or day
    corrections = tuple(one for one in side_files.corrections if (one.date or corrected) <= corrected)
    files = [
        file for time, file, mark in store.files if time <= cutoff or (mark and (mark.date or day) < day)
    ]
    edits = {path: one for path, one in side_files.edits.items() if path <= edits_path(topic, corrected)}
    relevant = side_files.model_copy(update={"corrections": corrections, "edits": edits})
    parts = store.settings.model_dump_json(), relevant.model_dump_json()
    document = _document_version(store.current_document(topic))
    briefs = store.archive.briefs(topic, before=day + DAY)
    return fingerprint(topic, first_day(store, topic, day), day, *parts, document, briefs, files)


@lru_cache(maxsize=4)
def _document_version(document: Snapshot) -> str:
    return fingerprint(document.model_dump_json())


def _is_live(store: FolderStore, topic: str, day: dt.date) -> bool:
    """Whether this is tonight's draft, and the running pipeline has its notes."""
    if day != day_of(now(), store.settings) or store.archive.find(topic, day):
        return False
    return PIPELINE.issubset(ask_ledger(store.workspace.root, roles_alive) or ())


def _as_corrected(inputs: Inputs, files: SideFiles) -> Inputs:
    edits = files.edits_of(inputs.topic, inputs.date).edits
    return inputs.model_copy(update={"corrections": files.corrections, "edits": edits})


def _current_draft(db: Transaction, topic: str, files: SideFiles) -> Brief | None:
    """Give the pipeline's draft, unless the watcher has yet to see a correction or an edit."""
    seen = get_value(db, SIDE_FILES, SideFiles) or SideFiles()
    is_current = (seen.corrections, seen.edits) == (files.corrections, files.edits)
    return load_draft(db, topic) if is_current and not backlogs(db)["tom"].depth else None
