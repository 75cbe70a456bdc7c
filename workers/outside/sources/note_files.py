"""Gets a source's notes into its inbox exactly once.

A note's text enters the ledger in the transaction that marks its entries as taken, and stays there
until its file exists. After a crash the same file is written, or found written.
"""

import datetime as dt
import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import count
from pathlib import Path

from e1brief.pipeline.notes.times import note_time
from e1brief.pipeline.text.decode import Unreadable
from e1brief.pipeline.windows import local
from e1brief.workers.ledger.connection import Ledger, Transaction
from e1brief.workers.ledger.sources import add_unwritten_note, mark_note_written, unwritten_notes
from e1brief.workers.outside.sources.entries import SourceEntry
from e1brief.workers.outside.sources.note_text import EntryHeading, headings_in, notes_of
from e1brief.workers.outside.sources.source import Source
from e1brief.workers.workspace.files import locate, on_disk, read_text, write_new
from e1brief.workers.workspace.inbox import list_texts
from e1brief.workers.workspace.layout import INBOX
from e1brief.workers.workspace.settings import Workspace


def owe_notes(
    db: Transaction, workspace: Workspace, source: Source, entries: Sequence[SourceEntry], time: dt.datetime
) -> None:
    shown = local(time, workspace.settings)
    owed = unwritten_notes(db, source.id)
    free = (path for path in _free_paths(workspace, source, time) if path not in owed)
    heading = f"{source.settings.name or source.name.partition('://')[2]} · {shown:%Y-%m-%d %H:%M}"
    for text in notes_of(heading, entries, workspace.settings.zone):
        add_unwritten_note(db, source.id, next(free), text)


def write_owed_notes(root: Path, ledger: Ledger, source_id: str) -> list[str]:
    """Write the notes that the ledger holds, and return their paths. It may raise OSError or Unreadable."""
    with ledger.reading() as db:
        owed = unwritten_notes(db, source_id)
    for path, text in owed.items():
        write_new(locate(root, path), text.encode())
        with ledger.writing() as db:
            mark_note_written(db, path)
    return list(owed)


def headings_written(root: Path, source: Source) -> list[EntryHeading]:
    """List the entries in the source's earlier notes, so that a new ledger does not collect them again."""
    headings = []
    for path in _notes_by(root, source):
        with suppress(Unreadable):
            headings += headings_in(read_text(root, path))
    return headings


def backdate_notes(workspace: Workspace, source: Source, latest: dt.datetime) -> None:
    """Rename the source's notes that are dated after `latest`, so that their names give that time."""
    root, free = workspace.root, _free_paths(workspace, source, latest)
    for path in _notes_by(root, source):
        time, _ = note_time(path, None, workspace.settings, first_seen=None, modified=latest)
        if time > latest:
            on_disk(root, path).rename(on_disk(root, next(free)))


def _notes_by(root: Path, source: Source) -> list[str]:
    return [file.path for file in list_texts(root, _folder(source)) if source.slug in file.path]


def _free_paths(workspace: Workspace, source: Source, time: dt.datetime) -> Iterator[str]:
    stem = f"{_folder(source)}/{local(time, workspace.settings):%Y-%m-%dT%H%M%S}-{source.slug}"
    paths = (f"{stem}-{number}.md" if number > 1 else f"{stem}.md" for number in count(1))
    return (path for path in paths if not os.path.lexists(on_disk(workspace.root, path)))


def _folder(source: Source) -> str:
    return f"{INBOX}/{source.settings.inbox}"
