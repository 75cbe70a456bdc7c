"""The archive of a workspace that has a ledger. It only reads, each time in a short transaction."""

import datetime as dt
from collections.abc import Callable
from typing import Literal

from e1brief.pipeline.text.cues import Cues
from e1brief.schemas.brief import Brief, SourceReport, Window
from e1brief.schemas.document import Snapshot
from e1brief.schemas.inputs import Inputs
from e1brief.schemas.notes import Reading
from e1brief.schemas.settings import Settings
from e1brief.schemas.stories import State
from e1brief.workers.days.archive import Archive, FrozenDay, StoredBrief
from e1brief.workers.ledger import notes
from e1brief.workers.ledger.briefs import find_brief, list_briefs, load_brief
from e1brief.workers.ledger.connection import Ledger
from e1brief.workers.ledger.documents import document_at, document_digest
from e1brief.workers.ledger.frozen import load_document, load_inputs, load_state
from e1brief.workers.ledger.identities import moved_notes
from e1brief.workers.outside.sources.reports import source_reports


class LedgerArchive(Archive):
    def __init__(self, ledger: Ledger) -> None:
        assert ledger.root
        self._ledger = ledger
        with ledger.reading() as db:
            super().__init__(ledger.root, list_briefs(db))

    def load(self, stored: StoredBrief) -> Brief:
        if isinstance(stored.source, str):
            return super().load(stored)
        with self._ledger.reading() as db:
            return load_brief(db, stored.source)

    def frozen(self, topic: str, day: dt.date, revision: int | None = None) -> FrozenDay | None:
        with self._ledger.reading() as db:
            record = find_brief(db, topic, day, revision)
            return record and FrozenDay(load_brief(db, record), record.revision, load_document(db, record))

    def inputs(self, topic: str, day: dt.date, read: Callable[[bytes, Cues], Reading]) -> Inputs | None:
        record = self.records.get((topic, day))
        with self._ledger.reading() as db:
            return record and load_inputs(db, record, read)

    def state(self, topic: str, day: dt.date, when: Literal["before", "after"]) -> State | None:
        record = self.records.get((topic, day))
        with self._ledger.reading() as db:
            return record and load_state(db, record, when)

    def document(self, topic: str, day: dt.date) -> Snapshot | None:
        record = self.records.get((topic, day))
        with self._ledger.reading() as db:
            return record and load_document(db, record)

    def document_at(self, topic: str, moment: dt.datetime, current: Snapshot) -> Snapshot | None:
        # Nobody saw when a later change was made, so the newest version counts only while it is current.
        with self._ledger.reading() as db:
            then = document_at(db, topic, moment)
            is_newest = document_digest(db, topic, moment) == document_digest(db, topic)
        return None if then is None or (is_newest and then.files != current.files) else then

    def last_document(self, topic: str) -> Snapshot | None:
        with self._ledger.reading() as db:
            return document_at(db, topic)

    def note_bytes(self, path: str, topic: str, day: dt.date) -> bytes | None:
        with self._ledger.reading() as db:
            return notes.note_bytes(db, path, topic, day)

    def first_seen(self) -> dict[str, dt.datetime]:
        with self._ledger.reading() as db:
            return notes.first_seen(db)

    def moved_notes(self) -> dict[str, str]:
        with self._ledger.reading() as db:
            return moved_notes(db)

    def source_reports(self, settings: Settings, window: Window) -> tuple[SourceReport, ...]:
        return source_reports(settings, self._ledger, window)
