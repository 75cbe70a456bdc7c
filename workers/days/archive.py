"""The one way to find a stored brief. `Archive` knows the JSON files, and `LedgerArchive` the ledger too."""

import datetime as dt
import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Literal, NamedTuple

from pydantic import ValidationError

from e1brief.pipeline.brief_names import BriefName
from e1brief.pipeline.text.cues import Cues
from e1brief.pipeline.text.decode import Unreadable
from e1brief.schemas.brief import Brief, SourceReport, Window
from e1brief.schemas.document import Snapshot
from e1brief.schemas.errors import E1briefError
from e1brief.schemas.inputs import Inputs
from e1brief.schemas.notes import Reading
from e1brief.schemas.settings import Settings
from e1brief.schemas.stories import State
from e1brief.workers.workspace.files import read_file, shown
from e1brief.workers.workspace.layout import BRIEFS

if TYPE_CHECKING:
    from e1brief.workers.ledger.briefs import BriefRecord

MOST_BRIEF_BYTES = 64 * 2**20


class StoredBrief(NamedTuple):
    """Says where the last revision of one topic's day is kept. It changes whenever that brief does."""

    topic: str
    date: dt.date
    revision: int
    """It is 0 for a brief that `apply` stored without publishing it."""
    stored: dt.datetime
    source: "BriefRecord | str"
    """Its row in the ledger, or the path of its JSON file."""


class FrozenDay(NamedTuple):
    """A brief in the ledger, with the document that it was compared with."""

    brief: Brief
    revision: int
    document: Snapshot


class Archive:
    """What a workspace keeps of past days. The briefs are listed once, when it is made.

    This class serves a workspace without a ledger, so questions about the ledger get empty answers.
    """

    def __init__(self, root: Path, records: Iterable["BriefRecord"] = ()) -> None:
        self.root = root
        self.records = {(record.topic, record.date): record for record in records}
        in_ledger = (StoredBrief(*key, one.revision, one.stored, one) for key, one in self.records.items())
        by_revision = sorted([*self._files(), *in_ledger], key=lambda one: one.revision)
        self._latest = {(one.date, one.topic): one for one in by_revision}

    def briefs(self, topic: str | None = None, before: dt.date = dt.date.max) -> list[StoredBrief]:
        """List the last revision of each day, the newest day first."""
        keys = sorted(self._latest, reverse=True)
        return [self._latest[day, name] for day, name in keys if topic in (None, name) and day < before]

    def find(self, topic: str, day: dt.date) -> StoredBrief | None:
        return self._latest.get((day, topic))

    def load(self, stored: StoredBrief) -> Brief:
        """Raise E1briefError if the brief is damaged."""
        path = str(stored.source)
        try:
            return Brief.model_validate_json(read_file(self.root, path, MOST_BRIEF_BYTES))
        except Unreadable as error:
            raise E1briefError(f"{path} cannot be read: {error}") from None
        except ValidationError:
            raise E1briefError(f"{path} is not a brief that this version of e1brief can open") from None

    def readable(self, briefs: Iterable[StoredBrief]) -> Iterator[tuple[StoredBrief, Brief]]:
        """Load these briefs and skip damaged ones, so that one of them cannot hide the others."""
        for stored in briefs:
            try:
                yield stored, self.load(stored)
            except E1briefError:
                continue

    def frozen(self, topic: str, day: dt.date, revision: int | None = None) -> FrozenDay | None:
        """Find that revision of the day in the ledger, or else its last."""
        return None

    def inputs(self, topic: str, day: dt.date, read: Callable[[bytes, Cues], Reading]) -> Inputs | None:
        """Load what the day was decided from, unless retention has dropped it."""
        return None

    def state(self, topic: str, day: dt.date, when: Literal["before", "after"]) -> State | None:
        """Load the topic's state on one side of that day, unless retention has dropped it."""
        return None

    def document(self, topic: str, day: dt.date) -> Snapshot | None:
        """Load the document that the day's brief was compared with."""
        return None

    def document_at(self, topic: str, moment: dt.datetime, current: Snapshot) -> Snapshot | None:
        """Load the document as it stood then, if the ledger can tell."""
        return None

    def last_document(self, topic: str) -> Snapshot | None:
        """Load the newest version of the document that the ledger has seen."""
        return None

    def note_bytes(self, path: str, topic: str, day: dt.date) -> bytes | None:
        """Load the version of a note that the day was decided from, or else the last one received."""
        return None

    def first_seen(self) -> dict[str, dt.datetime]:
        """Tell when each note first arrived, by its path."""
        return {}

    def moved_notes(self) -> dict[str, str]:
        """Tell where each note lies now that has left its path, by that path."""
        return {}

    def source_reports(self, settings: Settings, window: Window) -> tuple[SourceReport, ...]:
        return ()

    def _files(self) -> Iterator[StoredBrief]:
        with suppress(OSError), os.scandir(self.root / BRIEFS) as files:
            for file in files:
                if file.name.endswith(".json") and (name := BriefName.parse(shown(file.name))):
                    with suppress(OSError, ValueError, OverflowError):
                        written = dt.datetime.fromtimestamp(file.stat().st_mtime, dt.UTC)
                        path = f"{BRIEFS}/{shown(file.name)}"
                        yield StoredBrief(name.topic, name.date, name.revision, written, path)
