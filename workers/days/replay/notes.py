"""The inboxes as replay sees them: every note is timed, but only those of the days at hand are read."""

import datetime as dt
import hashlib
from bisect import bisect_right
from collections.abc import Mapping
from contextlib import suppress
from typing import NamedTuple

from e1brief.pipeline.evidence.weigh import weigh_note
from e1brief.pipeline.markdown.blocks import front_matter
from e1brief.pipeline.notes.briefs import brief_mark as mark_in_text
from e1brief.pipeline.notes.note import read_note, stamp_of
from e1brief.pipeline.notes.times import is_timed_by_name, note_time
from e1brief.pipeline.text.decode import Unreadable, decode
from e1brief.schemas.brief import TimeSource, Window
from e1brief.schemas.evidence import Evidence
from e1brief.schemas.inputs import Note
from e1brief.schemas.notes import Reading
from e1brief.schemas.settings import Settings
from e1brief.workers.days.day import brief_mark, make_note
from e1brief.workers.days.replay.ahead import ReadAhead
from e1brief.workers.days.replay.recent import Recent
from e1brief.workers.workspace.files import locate, read_start, read_text
from e1brief.workers.workspace.inbox import NoteFile, list_notes, read_note_file
from e1brief.workers.workspace.settings import Workspace

HEAD_BYTES = 12_000
"""Enough for a title and a brief's mark in any encoding."""


class Listed(NamedTuple):
    time: dt.datetime
    file: NoteFile
    source: TimeSource
    is_brief: bool


class Inboxes:
    def __init__(
        self, workspace: Workspace, first_seen: Mapping[str, dt.datetime], ahead: ReadAhead | None = None
    ) -> None:
        self._root, self._settings = workspace.root, workspace.settings
        self._first_seen = first_seen
        self._ahead = ahead or ReadAhead(workspace.settings, processes=0)
        files = list_notes(self._root)
        self.problems = [f"{file.path}: {file.error}" for file in files if file.error]
        """Folders that cannot be listed. They may hold notes of any day."""
        self._listed = sorted(
            (self._glance(file) for file in files if not file.error), key=lambda each: each.time
        )
        self._briefs: dict[str, Note] = {}
        self._notes: Recent[str, Note] = Recent()
        self._readings: Recent[str, Reading] = Recent()
        self._evidence: Recent[tuple[str, str], tuple[Evidence, ...]] = Recent()

    def within(self, window: Window) -> list[Note]:
        return [self._note(each.file) for each in self._listed_within(window)]

    def expect(self, window: Window) -> None:
        """These notes will be asked for soon."""
        if not self._ahead.processes:
            return
        notes = []
        for each in self._listed_within(window):
            with suppress(Unreadable):
                if each.file.path not in self._briefs:
                    notes.append(read_note_file(self._root, each.file))
        self._ahead.begin(notes)

    def briefs(self, until: dt.datetime) -> list[Note]:
        """The notes that are somebody's brief. One with no date in its name may have it in its title."""
        self._briefs = {
            each.file.path: self._note(each.file)
            for each in self._listed
            if each.is_brief and (each.time <= until or each.source in ("first_seen", "mtime"))
        }
        return list(self._briefs.values())

    def read(self, data: bytes) -> Reading:
        digest = hashlib.sha256(data).hexdigest()
        if prepared := self._ahead.take(digest):
            reading, evidence = prepared
            self._evidence.get(_evidence_key(digest, self._settings), lambda: evidence)
            return self._readings.get(digest, lambda: reading)
        return self._readings.get(digest, lambda: read_note(data))

    def weighed(self, note: Note, settings: Settings) -> Note:
        """`settings` may be those frozen with a published day."""
        key = _evidence_key(note.digest, settings)
        evidence = (
            self._evidence.get(key, lambda: weigh_note(note.reading, settings)) if note.reading.items else ()
        )
        return note.model_copy(update={"evidence": evidence})

    def end_day(self) -> None:
        for recent in (self._notes, self._readings, self._evidence):
            recent.forget_unused()

    def _listed_within(self, window: Window) -> list[Listed]:
        first, last = (
            bisect_right(self._listed, edge, key=lambda each: each.time)
            for edge in (window.start, window.end)
        )
        return self._listed[first:last]

    def _glance(self, file: NoteFile) -> Listed:
        head, stamp = "", None
        with suppress(Unreadable):
            head = decode(read_start(locate(self._root, file.path), HEAD_BYTES)).text
            if head.lstrip().startswith(("---", "+++")) and not is_timed_by_name(file.path):
                stamp = stamp_of(read_text(self._root, file.path))
        first_seen = self._first_seen.get(file.path)
        time, source = note_time(
            file.path, stamp, self._settings, first_seen=first_seen, modified=file.modified
        )
        mark = mark_in_text(head, front_matter(head).get("title", ""))
        return Listed(time, file, source, brief_mark(file.path, mark, self._settings) is not None)

    def _note(self, file: NoteFile) -> Note:
        return self._briefs.get(file.path) or self._notes.get(file.path, lambda: self._load(file))

    def _load(self, file: NoteFile) -> Note:
        try:
            data = read_note_file(self._root, file)
        except Unreadable as error:
            data, reading = b"", Reading(status="failed", error=str(error))
        else:
            reading = self.read(data)
        digest, first_seen = hashlib.sha256(data).hexdigest(), self._first_seen.get(file.path)
        return make_note(
            file.path,
            digest,
            len(data),
            reading,
            self._settings,
            first_seen=first_seen,
            modified=file.modified,
        )


def _evidence_key(digest: str, settings: Settings) -> tuple[str, str]:
    return digest, repr((settings.cues, settings.rating))
