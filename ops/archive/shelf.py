"""The briefs of a workspace: those in the ledger, and those that exist only as JSON files."""

import datetime as dt
import os
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple, TypeVar

from pydantic import ValidationError

from e1brief.pipeline.text.decode import Unreadable
from e1brief.schemas.brief import Brief
from e1brief.schemas.errors import E1briefError
from e1brief.workers.ledger.briefs import BriefRecord, list_briefs, load_brief
from e1brief.workers.ledger.connection import Transaction, find_ledger
from e1brief.workers.workspace.files import read_file, shown
from e1brief.workers.workspace.layout import BRIEFS
from e1brief.workers.workspace.settings import Workspace

FILE_NAME = re.compile(r"(\d{4}-\d\d-\d\d)-(.+)-e1prep(?:-r(\d{1,6}))?(?:-e1brief)?\.json")
MOST_BRIEF_BYTES = 64 * 2**20
T = TypeVar("T")


class Entry(NamedTuple):
    """The last revision of one topic's day. It changes whenever that brief does."""

    topic: str
    date: dt.date
    revision: int
    """0 for a brief that `apply` stored without publishing it."""
    stored: dt.datetime
    source: BriefRecord | str
    """Its row in the ledger, or its file."""


def ask_ledger(root: Path, query: Callable[[Transaction], T]) -> T | None:
    """None where the ledger is absent or down: readers then get what the files hold."""
    with suppress(E1briefError):
        if ledger := find_ledger(root):
            with ledger, ledger.reading() as db:
                return query(db)
    return None


class Shelf:
    def __init__(self, workspace: Workspace) -> None:
        self.root = workspace.root

    def entries(self, topic: str | None = None) -> list[Entry]:
        """The newest day first."""
        records = ask_ledger(self.root, lambda db: list_briefs(db, topic)) or []
        return [entry for entry in self.merged_with(records) if topic in (None, entry.topic)]

    def merged_with(self, records: list[BriefRecord]) -> list[Entry]:
        stored = (Entry(row.topic, row.date, row.revision, row.stored, row) for row in records)
        by_revision = sorted([*self._files(), *stored], key=lambda entry: entry.revision)
        latest = {(entry.date, entry.topic): entry for entry in by_revision}
        return [latest[key] for key in sorted(latest, reverse=True)]

    def entry(self, topic: str, day: dt.date) -> Entry | None:
        return next((entry for entry in self.entries(topic) if entry.date == day), None)

    def load(self, entry: Entry) -> Brief:
        """Raises E1briefError for one that is damaged."""
        source = entry.source
        if isinstance(source, BriefRecord):
            if brief := ask_ledger(self.root, lambda db: load_brief(db, source)):
                return brief
            raise E1briefError(f"the ledger cannot give the brief of {entry.topic} for {entry.date}")
        try:
            return Brief.model_validate_json(read_file(self.root, source, MOST_BRIEF_BYTES))
        except Unreadable as error:
            raise E1briefError(f"{source} cannot be read: {error}") from None
        except ValidationError:
            raise E1briefError(f"{source} is not a brief that this version of e1brief can open") from None

    def readable(self, entries: list[Entry]) -> Iterator[tuple[Entry, Brief]]:
        """For lists, where one damaged brief must not hide the others. Its own page names the damage."""
        for entry in entries:
            try:
                yield entry, self.load(entry)
            except E1briefError:
                continue

    def _files(self) -> Iterator[Entry]:
        with suppress(OSError), os.scandir(self.root / BRIEFS) as files:
            for file in files:
                with suppress(OSError, ValueError, OverflowError):
                    if named := FILE_NAME.fullmatch(shown(file.name)):
                        written = dt.datetime.fromtimestamp(file.stat().st_mtime, dt.UTC)
                        day, revision = dt.date.fromisoformat(named[1]), int(named[3] or 1)
                        yield Entry(named[2], day, revision, written, f"{BRIEFS}/{named[0]}")
