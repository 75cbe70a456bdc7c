"""What the ledger recorded about past days. It is only read, each time in a short transaction."""

import datetime as dt
from collections.abc import Callable, Collection

from e1brief.schemas.brief import Brief, SourceReport, Window
from e1brief.schemas.document import Snapshot
from e1brief.schemas.notes import Reading
from e1brief.schemas.settings import Settings
from e1brief.workers.days.replay.records import Frozen, Records
from e1brief.workers.ledger.briefs import find_brief, list_briefs, load_brief
from e1brief.workers.ledger.connection import Ledger
from e1brief.workers.ledger.documents import document_at, document_digest
from e1brief.workers.ledger.frozen import load_document, load_inputs, load_state
from e1brief.workers.ledger.notes import first_seen
from e1brief.workers.outside.sources.reports import source_reports


class LedgerRecords(Records):
    def __init__(self, ledger: Ledger, settings: Settings) -> None:
        self._ledger = ledger
        self._settings = settings

    def first_seen(self) -> dict[str, dt.datetime]:
        with self._ledger.reading() as db:
            return first_seen(db)

    def frozen(self, topic: str, day: dt.date, read: Callable[[bytes], Reading]) -> Frozen | None:
        with self._ledger.reading() as db:
            record = find_brief(db, topic, day)
            if record is None:
                return None
            return Frozen(
                brief=load_brief(db, record),
                document=load_document(db, record),
                inputs=load_inputs(db, record, read),
                state=load_state(db, record, "before"),
            )

    def briefs(self, topic: str, before: dt.date, apart_from: Collection[dt.date]) -> list[Brief]:
        with self._ledger.reading() as db:
            records = list_briefs(db, topic)
            return [
                load_brief(db, each) for each in records if each.date < before and each.date not in apart_from
            ]

    def document(self, topic: str, current: Snapshot, moment: dt.datetime) -> Snapshot | None:
        """The last version that the ledger saw counts only while the document still equals it."""
        with self._ledger.reading() as db:
            then = document_at(db, topic, moment)
            is_last_seen = document_digest(db, topic, moment) == document_digest(db, topic)
        return None if then is None or (is_last_seen and then.files != current.files) else then

    def sources(self, window: Window) -> tuple[SourceReport, ...]:
        return source_reports(self._settings, self._ledger, window)
