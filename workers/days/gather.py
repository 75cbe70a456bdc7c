"""Gathers a day's state and inputs from the ledger alone. It writes nothing."""

import datetime as dt
from collections.abc import Callable, Sequence
from typing import NamedTuple

from e1brief.pipeline.decide import decide
from e1brief.pipeline.phrases import say
from e1brief.pipeline.windows import DAY, cutoff_on
from e1brief.schemas.brief import Brief, Notice
from e1brief.schemas.errors import E1briefError
from e1brief.schemas.inputs import Inputs, Note
from e1brief.schemas.notes import Reading
from e1brief.schemas.settings import Settings
from e1brief.schemas.stories import State
from e1brief.workers.days.admission import admit
from e1brief.workers.days.day import (
    build_inputs,
    day_window,
    history_days,
    is_candidate,
    remember_briefs,
)
from e1brief.workers.days.progress import Progress, progress_of
from e1brief.workers.days.stages import Stages, as_note
from e1brief.workers.ledger.briefs import BriefRecord, brief_records, find_brief, last_published
from e1brief.workers.ledger.connection import Ledger, Transaction
from e1brief.workers.ledger.documents import document_digest, get_snapshot
from e1brief.workers.ledger.facts import get_fact
from e1brief.workers.ledger.frozen import frozen_document, load_state
from e1brief.workers.ledger.notes import NoteVersion, brief_notes_since, history_notes, last_note_id
from e1brief.workers.ledger.work import Job, jobs
from e1brief.workers.ledger.workspace_copy import last_workspace_copy, settings_in_force
from e1brief.workers.outside.sources.reports import source_reports
from e1brief.workers.workspace.side_files import SideFiles


class Day(NamedTuple):
    state: State
    inputs: Inputs
    last_note: int
    """The last note that had arrived."""
    unfinished: bool
    """Some note of the day has not been through its stages yet, and is left out."""
    keep_results: Callable[[], None]
    """Caches what had to be computed, for the next to gather this day."""


def draft_brief(ledger: Ledger, topic: str, day: dt.date) -> Brief:
    """The brief as it would be now, asking nobody outside."""
    gathered = gather_day(ledger, topic, day)
    return decide(gathered.state, gathered.inputs)[0]


def gather_day(ledger: Ledger, topic: str, day: dt.date, notices: Sequence[Notice] = ()) -> Day:
    with ledger.reading() as db:
        settings, progress, copy = settings_in_force(db), progress_of(db, topic), last_workspace_copy(db)
        problems = copy.problems if copy else ()
        if topic not in settings.topics or (digest := document_digest(db, topic)) is None:
            raise E1briefError("; ".join(problems) or f"the ledger has not seen the topic {topic} yet")
        # Once `apply` has filed this very day, the current document would make its stories old news.
        if record := find_brief(db, topic, day):
            digest = frozen_document(db, record)
        document, side_files = get_snapshot(db, digest), get_fact(db, "extras", SideFiles) or SideFiles()
        window = day_window(settings, day, document)
        admitted = admit(db, settings, day, window, progress)
        previous = last_published(db, topic, before=day)
        state = previous and load_state(db, previous, "after")
        history = _history(db, settings, day, previous if state else None, progress)
        stages = Stages(ledger, settings)
        reader = _Reader(stages, settings, db)
        last_note = last_note_id(db)
    ready = [each for each in admitted if each.version.id not in reader.pending]
    said = [say(settings.language, "service.workspace_problem", problem=problem) for problem in problems]
    inputs = build_inputs(
        settings,
        topic,
        day,
        notes=[reader.staged(note, topic, digest).model_copy(update={"late": late}) for note, late in ready],
        document=document,
        side_files=side_files,
        sources=source_reports(settings, ledger, window),
        notices=[*notices, *(Notice(code="workspace_problem", text=text) for text in said)],
    )
    earlier = [reader.note(note) for note in history if note.id not in reader.unread]
    state = (
        remember_briefs(state, settings, topic, earlier, day)
        if state
        else stages.first_state(topic, day, earlier)
    )
    return Day(state, inputs, last_note, len(ready) < len(admitted), stages.save)


def _history(
    db: Transaction,
    settings: Settings,
    day: dt.date,
    previous: BriefRecord | None,
    progress: Progress | None,
) -> list[NoteVersion]:
    """The earlier notes that the stored state does not know yet."""
    if previous is None:
        first = min(history_days(settings, day), default=day)
        return history_notes(db, cutoff_on(first - DAY, settings), cutoff_on(day - DAY, settings))
    records = brief_records(db, previous.topic)
    published = {record.path for record in records if record.revision == 1 or record.date == previous.date}
    found = brief_notes_since(db, previous.window_end - DAY, or_after=progress.last_note if progress else 0)
    return [note for note in found if note.path not in published]


class _Reader:
    """Turns versions into notes. A dead letter is never computed here: it may kill its process."""

    def __init__(self, stages: Stages, settings: Settings, db: Transaction) -> None:
        self._stages, self._settings = stages, settings
        pending = jobs(db, pending=True, on_notes=True)
        self.pending = {job.note for job in pending}
        self.unread = {job.note for job in pending if job.task == "read"}
        self._dead: dict[int | None, Job] = {job.note: job for job in jobs(db, state="dead")}

    def note(self, version: NoteVersion) -> Note:
        if job := self._dead.get(version.id):
            how = {"role": job.role, "attempts": job.attempts, "error": job.error}
            error = say(self._settings.language, "service.dead_letter", **how)
            reading = Reading(status="failed", error=error, stamp=version.stamp)
        else:
            reading = self._stages.reading(version)
        return as_note(version, reading, self._settings)

    def staged(self, version: NoteVersion, topic: str, document: str) -> Note:
        note = self.note(version)
        if not note.reading.items or not is_candidate(note, topic, self._settings):
            return note
        matches = self._stages.matches(version, note.reading, topic, document)
        return note.model_copy(
            update={"matches": matches, "evidence": self._stages.evidence(version, note.reading)}
        )
