"""Writes a topic's document, one process at a time. A change to several files is all or nothing."""

import datetime as dt
import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import NamedTuple

from filelock import FileLock, Timeout

from e1brief.pipeline.filing.history import changes_between
from e1brief.pipeline.filing.saved import Files
from e1brief.pipeline.text.decode import Unreadable
from e1brief.schemas.errors import E1briefError
from e1brief.schemas.filing import Change, Filing
from e1brief.workers.ledger.connection import Ledger, find_ledger, open_ledger
from e1brief.workers.ledger.documents import record_document
from e1brief.workers.ledger.drafts import discard_draft
from e1brief.workers.ledger.filings import journal, replace_last, set_journal
from e1brief.workers.logs import get_logger
from e1brief.workers.workspace.documents import document_paths, read_snapshot
from e1brief.workers.workspace.files import locate, read_file
from e1brief.workers.workspace.layout import STATE_FOLDER
from e1brief.workers.workspace.rewrite import update_file
from e1brief.workers.workspace.settings import Workspace

PATIENCE = 120
"""Seconds to wait for another `apply`."""


class DocumentWriter(NamedTuple):
    workspace: Workspace
    ledger: Ledger | None
    """A dry run may have none."""
    topic: str

    def files(self) -> dict[str, bytes]:
        root = self.workspace.root
        paths = document_paths(root, self.workspace.settings.topics[self.topic].document)
        return {path: data for path in paths if (data := _bytes(root, path)) is not None}

    def commit(
        self, before: Files, after: Files, replaced: int, filings: Sequence[Filing], as_of: dt.datetime | None
    ) -> None:
        """Write the files, and put `filings` in the place of the topic's last few.

        Replays of the days after `as_of`, or else after now, compare with the new text.

        The ledger holds the old bytes before any file is touched, so that a writer that is killed
        half-way can be rolled back by the next.
        """
        assert self.ledger
        changes = changes_between(before, after)
        with self.ledger.writing() as db:
            set_journal(db, self.topic, changes)
        try:
            for change in changes:
                _swap(self.workspace.root, change)
            snapshot = read_snapshot(self.workspace, self.topic)
            with self.ledger.writing() as db:
                set_journal(db, self.topic, ())
                replace_last(db, self.topic, replaced, filings)
                record_document(db, self.topic, snapshot, as_of)
                discard_draft(db, self.topic)
        except BaseException:
            self.roll_back(changes)
            raise

    def roll_back(self, changes: Iterable[Change]) -> None:
        """Put the old bytes back. A file that somebody has edited since stays as it is."""
        assert self.ledger
        for path, before, after in changes:
            if _bytes(self.workspace.root, path) == after:
                _swap(self.workspace.root, Change(path, after, before))
        with self.ledger.writing() as db:
            set_journal(db, self.topic, ())


@contextmanager
def open_writer(workspace: Workspace, ledger: Ledger, topic: str) -> Iterator[DocumentWriter]:
    writer = DocumentWriter(workspace, ledger, topic)
    try:
        lock = FileLock(workspace.root / STATE_FOLDER / "apply.lock").acquire(timeout=PATIENCE)
    except Timeout:
        raise E1briefError("another `e1brief apply` is still at work in this workspace") from None
    with lock:
        with ledger.reading() as db:
            interrupted = journal(db, topic)
        if interrupted:
            get_logger().warning("rolling back an interrupted apply", topic=topic)
            writer.roll_back(interrupted)
        yield writer


def _bytes(root: Path, path: str) -> bytes | None:
    try:
        return read_file(root, path) if os.path.lexists(locate(root, path)) else None
    except Unreadable as error:
        raise E1briefError(f"the living document {path} cannot be read: {error}") from None


def _swap(root: Path, change: Change) -> None:
    def checked(current: bytes) -> bytes | None:
        if current != (change.before or b""):
            raise E1briefError(f"{change.path} was edited just now, so nothing was changed: try again")
        return change.after

    update_file(root, change.path, checked)


@contextmanager
def writer_for(workspace: Workspace, topic: str, *, dry_run: bool) -> Iterator[DocumentWriter]:
    """Open the ledger too. A dry run takes no lock, and makes no ledger where there is none."""
    if dry_run:
        with find_ledger(workspace.root) or nullcontext() as found:
            yield DocumentWriter(workspace, found, topic)
    else:
        with open_ledger(workspace.root) as ledger, open_writer(workspace, ledger, topic) as writer:
            yield writer
