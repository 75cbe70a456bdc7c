"""One topic's way through a replay: what it remembers, and what each of its days is decided from."""

import datetime as dt
import hashlib
from collections.abc import Sequence

from e1brief.pipeline.brief.render import to_markdown
from e1brief.pipeline.windows import cutoff_on, sliding_window
from e1brief.schemas.brief import Brief
from e1brief.schemas.document import Snapshot
from e1brief.schemas.inputs import Inputs, Note
from e1brief.schemas.stories import State
from e1brief.workers.days.day import (
    build_inputs,
    day_window,
    is_ours,
    make_note,
    observe_notes,
    remember_briefs,
    reopen_checks,
    told_on,
)
from e1brief.workers.days.replay.notes import Inboxes
from e1brief.workers.days.replay.records import Frozen, Records
from e1brief.workers.workspace.documents import read_snapshot
from e1brief.workers.workspace.files import read_text
from e1brief.workers.workspace.git_history import git_snapshot
from e1brief.workers.workspace.layout import brief_path
from e1brief.workers.workspace.settings import Workspace
from e1brief.workers.workspace.side_files import SideFiles


class TopicReplay:
    def __init__(self, workspace: Workspace, topic: str, inboxes: Inboxes, records: Records) -> None:
        self.topic = topic
        self.state = State()
        self._root, self._settings = workspace.root, workspace.settings
        self._inboxes, self._records = inboxes, records
        self._current = read_snapshot(workspace, topic)
        self._unheard: list[tuple[dt.date, Note]] = []

    def line_up(self, briefs: Sequence[Note], first: dt.date) -> None:
        """Find this topic's earlier briefs, but for ours of the days that are being redone."""
        for note in briefs:
            told = told_on(note, self.topic, self._settings)
            if told and (told < first or not is_ours(note)):
                self._unheard.append((told, note))
        in_inbox = {told for told, note in self._unheard if is_ours(note)}
        stored = {}
        for brief in self._records.briefs(self.topic, first, apart_from=in_inbox):
            markdown = to_markdown(brief)
            note = self._as_note(brief, markdown.encode())
            stored[note.digest] = markdown
            self._unheard.append((brief.date, note))
        self.state = reopen_checks(
            self.state,
            self._settings,
            self.topic,
            (note for _, note in self._unheard),
            first,
            lambda note: stored.get(note.digest) or read_text(self._root, note.path),
        )

    def hear_briefs_before(self, day: dt.date) -> None:
        heard = [note for told, note in self._unheard if told < day]
        self.resume(remember_briefs(self.state, self._settings, self.topic, heard, day), day)

    def resume(self, state: State, day: dt.date) -> None:
        """Go on from a state that knows every brief before `day`."""
        self.state = state
        self._unheard = [(told, note) for told, note in self._unheard if told >= day]

    def observe(self, day: dt.date) -> None:
        found = self._inboxes.within(sliding_window(day, self._settings))
        notes = [self._inboxes.weighed(note, self._settings) for note in found]
        self.state = observe_notes(self.state, self._settings, self.topic, day, notes)

    def inputs(self, day: dt.date, side_files: SideFiles, frozen: Frozen | None, *, afresh: bool) -> Inputs:
        """Today's corrections hold even on a frozen day."""
        if frozen and frozen.inputs and not afresh:
            inputs = frozen.inputs.model_copy(update={"corrections": side_files.corrections})
        else:
            inputs = self._from_workspace(day, side_files, frozen)
        notes = tuple(self._inboxes.weighed(note, inputs.settings) for note in inputs.notes)
        return inputs.model_copy(update={"notes": notes})

    def _from_workspace(self, day: dt.date, side_files: SideFiles, frozen: Frozen | None) -> Inputs:
        document = frozen.document if frozen else self._document_on(day)
        window = day_window(self._settings, day, document)
        recorded = frozen.inputs if frozen else None
        notes = {note.path: note for note in (recorded.notes if recorded else ()) if note.late}
        notes |= {note.path: note for note in self._inboxes.within(window)}
        inputs = build_inputs(
            self._settings,
            self.topic,
            day,
            notes=notes.values(),
            document=document,
            side_files=side_files,
            sources=frozen.brief.sources if frozen else self._records.sources(window),
        )
        return inputs.model_copy(update={"answers": recorded.answers}) if recorded else inputs

    def _document_on(self, day: dt.date) -> Snapshot:
        cutoff = cutoff_on(day, self._settings)
        return (
            self._records.document(self.topic, self._current, cutoff)
            or git_snapshot(self._root, self._current, cutoff)
            or self._current
        )

    def _as_note(self, brief: Brief, data: bytes) -> Note:
        """A brief that only the ledger holds is remembered the way that its Markdown would be."""
        return make_note(
            brief_path(self._settings, self.topic, brief.date),
            hashlib.sha256(data).hexdigest(),
            len(data),
            self._inboxes.read(data),
            self._settings,
            first_seen=None,
            modified=brief.window.end,
        )
