"""Reads days from the workspace folder. It times every note, but parses only the days at hand."""

import codecs
import datetime as dt
import hashlib
import math
import os
import weakref
from bisect import bisect_right
from collections.abc import Callable, Hashable
from contextlib import suppress
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from cachetools import TTLCache

from e1brief.pipeline.brief_parser.mark import mark_in
from e1brief.pipeline.evidence.weigh import weigh_on_demand
from e1brief.pipeline.markdown.front_matter import front_matter
from e1brief.pipeline.notes.note import read_note
from e1brief.pipeline.notes.times import is_timed_by_name, note_time, stamp_of
from e1brief.pipeline.text.cues import Cues
from e1brief.pipeline.text.dates import date_in_name
from e1brief.pipeline.text.decode import Unreadable, decode
from e1brief.pipeline.windows import cutoff_on, day_of, sliding_window
from e1brief.schemas.brief import Window
from e1brief.schemas.document import DocumentFile, Snapshot
from e1brief.schemas.inputs import Note
from e1brief.schemas.notes import BriefMark, Reading
from e1brief.schemas.settings import Settings
from e1brief.workers.days.archive import Archive
from e1brief.workers.days.notes import brief_mark, make_note
from e1brief.workers.days.store import Wanted
from e1brief.workers.workspace.documents import completed, files_away, read_snapshot
from e1brief.workers.workspace.files import locate, read_start, read_text
from e1brief.workers.workspace.formats.table import is_plain
from e1brief.workers.workspace.git_history import git_snapshot
from e1brief.workers.workspace.inbox import NoteFile, list_notes, read_note_file
from e1brief.workers.workspace.layout import LEDGER
from e1brief.workers.workspace.note_content import converted_stamp, note_text
from e1brief.workers.workspace.settings import Workspace
from e1brief.workers.workspace.side_files import SideFiles, read_side_files

HEAD_BYTES = 12_000
"""This is enough for a title and a brief's mark in any encoding."""

T = TypeVar("T")


class TimedFile(NamedTuple):
    time: dt.datetime
    file: NoteFile
    mark: BriefMark | None
    """It is set where the file's name or first lines show it to be a brief."""


def find_archive(root: Path) -> Archive:
    """Open the workspace's archive for reading. It raises E1briefError where the ledger is down."""
    # Importing SQLAlchemy takes longer than replaying a small day, so look for a ledger without it.
    if not os.environ.get("E1BRIEF_DATABASE_URL") and not (root / LEDGER).is_file():
        return Archive(root)
    from e1brief.workers.days.ledger_archive import LedgerArchive
    from e1brief.workers.ledger.connection import find_ledger

    if (ledger := find_ledger(root)) is None:
        return Archive(root)
    archive = LedgerArchive(ledger)
    weakref.finalize(archive, ledger.close)
    return archive


class FolderStore:
    """The folder as it is when first asked. Make a new one to see later changes."""

    def __init__(self, workspace: Workspace, archive: Archive | None = None) -> None:
        self.workspace, self.settings = workspace, workspace.settings
        self.archive = archive or find_archive(workspace.root)
        self._documents: dict[str, Snapshot] = {}
        self._away: dict[str, list[DocumentFile]] = {}
        self._briefs: dict[str, Note] = {}
        # Its clock counts days, so that memory stays flat however long a replay is.
        self._days_done = 0
        self._recent: TTLCache[Hashable, Any] = TTLCache(math.inf, ttl=2, timer=lambda: self._days_done)

    @cached_property
    def files(self) -> list[TimedFile]:
        """Every note in the inboxes, the oldest first."""
        timed = []
        for file in (file for file in self._listing if not file.error):
            stamp, mark = _read_head(self.workspace.root, file, self.settings.cues)
            seen = self._first_seen.get(file.path)
            time, _ = note_time(file.path, stamp, self.settings, first_seen=seen, modified=file.modified)
            timed.append(TimedFile(time, file, brief_mark(file.path, mark, self.settings)))
        return sorted(timed, key=lambda one: one.time)

    @cached_property
    def days_with_notes(self) -> set[dt.date]:
        """It opens only the notes without a date in their names, so it is quick enough for every page."""
        days = set()
        for file in self._listing:
            stamp = seen = None
            if not date_in_name(file.path):
                stamp, _ = _read_head(self.workspace.root, file, self.settings.cues)
                seen = self._first_seen.get(file.path)
            time, _ = note_time(file.path, stamp, self.settings, first_seen=seen, modified=file.modified)
            days.add(day_of(time, self.settings))
        return days

    @cached_property
    def side_files(self) -> SideFiles:
        # A folder that cannot be listed may hold notes of any day, so every brief names it.
        return read_side_files(
            self.workspace, [f"{one.path}: {one.error}" for one in self._listing if one.error]
        )

    def current_document(self, topic: str) -> Snapshot:
        if topic not in self._documents:
            found = read_snapshot(self.workspace, topic)
            self._away[topic] = files_away(self.archive.last_document(topic), found)
            self._documents[topic] = completed(found, self._away[topic])
        return self._documents[topic]

    def files_away(self, topic: str) -> list[str]:
        """It knows of them once `current_document` has been asked, which a stored day does not need."""
        return [file.path for file in self._away.get(topic, ())]

    def document(self, topic: str, day: dt.date) -> Snapshot:
        if frozen := self.archive.document(topic, day):
            return frozen
        current, cutoff = self.current_document(topic), cutoff_on(day, self.settings)
        then = self.archive.document_at(topic, cutoff, current)
        return then or git_snapshot(self.workspace.root, current, cutoff) or current

    def files_in(self, window: Window) -> list[NoteFile]:
        """The notes that are dated in the window, without our own briefs."""
        edges = (
            bisect_right(self.files, edge, key=lambda one: one.time) for edge in (window.start, window.end)
        )
        return [file for _, file, mark in self.files[slice(*edges)] if not (mark and mark.ours)]

    def admitted(self, topic: str, day: dt.date, window: Window) -> list[Note]:
        return self._notes_in(window)

    def dated_after(self, moment: dt.datetime) -> list[str]:
        first = bisect_right(self.files, moment, key=lambda one: one.time)
        return [file.path for _, file, mark in self.files[first:] if not mark]

    def earlier_notes(self, day: dt.date) -> list[Note]:
        self.end_day()
        return self._notes_in(sliding_window(day, self.settings))

    def brief_notes(self, topic: str, wanted: Wanted, since: dt.date | None) -> list[Note]:
        found = []
        for time, file, mark in self.files:
            if mark and mark.topic == topic and wanted(mark.date or day_of(time, self.settings), mark.ours):
                found.append(self._briefs.setdefault(file.path, self._note(file)))
        return found

    def text_of(self, note: Note) -> str:
        return note_text(self.workspace.root, note.path)

    def read(self, data: bytes, cues: Cues) -> Reading:
        return self._kept(("read", hashlib.sha256(data).digest(), cues), lambda: read_note(data, cues))

    def weighed(self, note: Note, settings: Settings) -> Note:
        """Add the note's evidence. `settings` may be those that were frozen with a published day."""
        key = "weigh", note.digest, repr((settings.cues, settings.rating))
        reading = note.reading
        evidence = self._kept(key, lambda: weigh_on_demand(reading, settings)) if reading.items else ()
        return note.model_copy(update={"evidence": evidence})

    def end_day(self) -> None:
        """Forget the notes that neither this day nor the one before it used."""
        self._days_done += 1
        self._recent.expire()

    @cached_property
    def _listing(self) -> list[NoteFile]:
        return list_notes(self.workspace.root)

    @cached_property
    def _first_seen(self) -> dict[str, dt.datetime]:
        return self.archive.first_seen()

    def _notes_in(self, window: Window) -> list[Note]:
        return [self.weighed(self._note(file), self.settings) for file in self.files_in(window)]

    def _note(self, file: NoteFile) -> Note:
        return self._briefs.get(file.path) or self._kept(file, lambda: self._load(file))

    def _load(self, file: NoteFile) -> Note:
        try:
            data = read_note_file(self.workspace.root, file, verify=self.settings.verify)
        except Unreadable as error:
            data, reading = b"", Reading(status="failed", error=str(error))
        else:
            reading = self.read(data, self.settings.cues)
        digest, seen = hashlib.sha256(data).hexdigest(), self._first_seen.get(file.path)
        return make_note(
            file.path, digest, len(data), reading, self.settings, first_seen=seen, modified=file.modified
        )

    def _kept(self, key: Hashable, make: Callable[[], T]) -> T:
        value: T = self._recent[key] if key in self._recent else make()
        self._recent[key] = value
        return value


@lru_cache(maxsize=1 << 16)
def _read_head(root: Path, file: NoteFile, cues: Cues) -> tuple[str | None, BriefMark | None]:
    """Give the time in the file's front matter and its mark as a brief. The page asks on every request."""
    if not is_plain(file.path):
        return None if is_timed_by_name(file.path) else converted_stamp(root, file.path), None
    head, stamp = "", None
    with suppress(Unreadable):
        head = decode(_whole_characters(read_start(locate(root, file.path), HEAD_BYTES))).text
        if head.lstrip().startswith(("---", "+++")) and not is_timed_by_name(file.path):
            stamp = stamp_of(read_text(root, file.path))
    return stamp, mark_in(head, front_matter(head).get("title", ""), cues)


def _whole_characters(start: bytes) -> bytes:
    """UTF-8 that is cut within a character would send `decode` on a slow search for another encoding."""
    try:
        return codecs.getincrementaldecoder("utf-8")().decode(start).encode()
    except UnicodeDecodeError:
        return start
