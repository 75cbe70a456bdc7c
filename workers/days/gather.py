"""Reads a day from the ledger, for the running pipeline. It writes nothing."""

import datetime as dt
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import NamedTuple

from e1brief.pipeline.decide import decide
from e1brief.pipeline.phrases import say
from e1brief.pipeline.text.decode import decode
from e1brief.pipeline.windows import DAY, cutoff_on, day_of
from e1brief.schemas.brief import Brief, Notice, Window
from e1brief.schemas.document import Snapshot
from e1brief.schemas.errors import E1briefError
from e1brief.schemas.inputs import Inputs, Note
from e1brief.schemas.notes import Reading
from e1brief.schemas.stories import State
from e1brief.workers.days.admission import admit, time_of
from e1brief.workers.days.archive import Archive
from e1brief.workers.days.inputs import day_inputs, day_window
from e1brief.workers.days.latecomers import away_with_their_inbox, sort_latecomers, unchanged_items
from e1brief.workers.days.ledger_archive import LedgerArchive
from e1brief.workers.days.notes import is_candidate
from e1brief.workers.days.notices import naming
from e1brief.workers.days.progress import progress_of
from e1brief.workers.days.stages import Stages, as_note
from e1brief.workers.days.state import history_days, states_before
from e1brief.workers.days.store import Wanted
from e1brief.workers.ledger.blobs import get_blob
from e1brief.workers.ledger.briefs import brief_records, find_brief
from e1brief.workers.ledger.connection import Ledger
from e1brief.workers.ledger.documents import document_digest, get_snapshot
from e1brief.workers.ledger.frozen import frozen_document
from e1brief.workers.ledger.named_values import get_value
from e1brief.workers.ledger.notes import (
    NoteVersion,
    brief_notes_since,
    history_notes,
    last_note_id,
    notes_dated_after,
)
from e1brief.workers.ledger.work import jobs
from e1brief.workers.ledger.workspace_copy import SIDE_FILES, last_workspace_copy, settings_in_force
from e1brief.workers.workspace.side_files import SideFiles


class GatheredDay(NamedTuple):
    state: State
    inputs: Inputs
    last_note: int
    """The id of the last note that had arrived."""
    unfinished: bool
    """It is true where a note of the day has not been through its stages yet, and is left out."""
    keep_results: Callable[[], None]
    """Call it to cache what had to be computed, for whoever gathers this day next."""


def draft_brief(ledger: Ledger, topic: str, day: dt.date) -> Brief:
    """Give the brief as it would be now, without asking anybody outside."""
    gathered = gather_day(ledger, topic, day)
    return decide(gathered.state, gathered.inputs)[0]


def gather_day(ledger: Ledger, topic: str, day: dt.date, notices: Sequence[Notice] = ()) -> GatheredDay:
    store = LedgerStore(ledger, topic, day)
    store.read_document()
    inputs = day_inputs(store, topic, day, [*notices, *store.notices])

    def assemble() -> State:
        return states_before(store, [topic], day)[topic]

    # Without yesterday's state the history is read, which takes seconds. tom spends them ahead of the cutoff.
    has_yesterday = (topic, day - DAY) in store.archive.records
    state = assemble() if has_yesterday else store.stages.state(topic, day, store.history_key(), assemble)
    return GatheredDay(state, inputs, store.last_note, store.unfinished, store.stages.save)


class LedgerStore:
    """One topic's day as the ledger holds it. Which notes are admitted is settled in one transaction."""

    def __init__(self, ledger: Ledger, topic: str, day: dt.date) -> None:
        self._ledger, self._topic, self._day = ledger, topic, day
        self.archive: Archive = LedgerArchive(ledger)
        with ledger.reading() as db:
            self.settings, self._progress = settings_in_force(db), progress_of(db, topic)
            copy = last_workspace_copy(db)
            problems, self._away = (copy.problems, copy.away.get(topic, ())) if copy else ((), ())
            if topic not in self.settings.topics or (digest := document_digest(db, topic)) is None:
                raise E1briefError("; ".join(problems) or f"the ledger has not seen the topic {topic} yet")
            record = find_brief(db, topic, day)
            self._digest = frozen_document(db, record) if record else digest
            self._document = get_snapshot(db, self._digest)
            self.side_files = get_value(db, SIDE_FILES, SideFiles) or SideFiles()
            window = day_window(self.settings, day, self._document)
            arrived = admit(db, self.settings, day, window, self._progress)
            admitted, self._edited, old = sort_latecomers(db, self.settings, day, self._progress, arrived)
            away = away_with_their_inbox(db, self._progress)
            pending = jobs(db, pending=True, on_notes=True)
            self._dead = {job.note: job for job in jobs(db, state="dead")}
            self.last_note = last_note_id(db)
        unfinished = {job.note for job in pending}
        self._ready = [each for each in admitted if each.version.id not in unfinished]
        self._unread = {job.note for job in pending if job.task == "read"}
        self.unfinished = len(self._ready) < len(admitted)
        self.stages = Stages(ledger, self.settings)
        texts = (say(self.settings.language, "service.workspace_problem", problem=one) for one in problems)
        self.notices = [Notice(code="workspace_problem", text=text) for text in texts]
        self.notices += naming("old_notes", old, self.settings, days=self.settings.picking.late_days)
        self.notices += naming("inbox_away", away, self.settings)

    def read_document(self) -> None:
        """Go through the ledger's cache, so that deciding the day finds the document read."""
        self.stages.document(self._digest)

    def document(self, topic: str, day: dt.date) -> Snapshot:
        return self._document

    def files_away(self, topic: str) -> Sequence[str]:
        return self._away

    def admitted(self, topic: str, day: dt.date, window: Window) -> list[Note]:
        notes = []
        for version, late in self._ready:
            note, earlier = self._staged(version), self._edited.get(version.id)
            unchanged = unchanged_items(note.reading, self.stages.reading(earlier)) if earlier else ()
            notes.append(note.model_copy(update={"late": late, "unchanged": unchanged}))
        return notes

    def dated_after(self, moment: dt.datetime) -> list[str]:
        with self._ledger.reading() as db:
            return [note.path for note in notes_dated_after(db, moment)]

    def earlier_notes(self, day: dt.date) -> list[Note]:
        return [self._note(version) for version, its_day in self._history if its_day == day]

    def brief_notes(self, topic: str, wanted: Wanted, since: dt.date | None) -> list[Note]:
        with self._ledger.reading() as db:
            published = {record.path for record in brief_records(db, topic)}
            if since and self._progress:
                opened = cutoff_on(since - DAY, self.settings)
                versions = brief_notes_since(db, opened, or_after=self._progress.last_note)
            else:
                versions = [version for version, _ in self._history if version.is_brief]
        return [
            self._note(one) for one in versions if one.path not in published and one.id not in self._unread
        ]

    def text_of(self, note: Note) -> str:
        with self._ledger.reading() as db:
            return decode(get_blob(db, note.digest) or b"").text

    def history_key(self) -> str:
        """Describe the earlier notes and briefs, in a text that changes whenever one of them does."""
        notes = [(one.path, one.digest, day, one.id in self._dead) for one, day in self._history]
        return repr((notes, [one[:4] for one in self.archive.briefs(self._topic)]))

    @cached_property
    def _history(self) -> list[tuple[NoteVersion, dt.date]]:
        """The briefs and the notes of the days before this one, each with its day."""
        first = min(history_days(self.settings, self._day), default=self._day)
        with self._ledger.reading() as db:
            versions = history_notes(db, *(cutoff_on(day - DAY, self.settings) for day in (first, self._day)))
        dated = ((one, day_of(time_of(one, self.settings), self.settings)) for one in versions)
        return [
            (one, day)
            for one, day in dated
            if (one.is_brief or day < self._day) and one.id not in self._unread
        ]

    def _note(self, version: NoteVersion) -> Note:
        # A dead letter is never read here, because it may kill the process that reads it.
        if job := self._dead.get(version.id):
            how = {"role": job.role, "attempts": job.attempts, "error": job.error}
            error = say(self.settings.language, "service.dead_letter", **how)
            return as_note(version, Reading(status="failed", error=error, stamp=version.stamp), self.settings)
        return as_note(version, self.stages.reading(version), self.settings)

    def _staged(self, version: NoteVersion) -> Note:
        note = self._note(version)
        if not note.reading.items or not is_candidate(note, self._topic, self.settings):
            return note
        matches = self.stages.matches(version, note.reading, self._digest)
        return note.model_copy(
            update={"matches": matches, "evidence": self.stages.evidence(version, note.reading)}
        )
