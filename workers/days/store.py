"""What the assembler of a day asks of the folder (`folder.py`) and of the ledger (`gather.py`)."""

import datetime as dt
from collections.abc import Callable, Sequence
from typing import Protocol

from e1brief.schemas.brief import Window
from e1brief.schemas.document import Snapshot
from e1brief.schemas.inputs import Note
from e1brief.schemas.settings import Settings
from e1brief.workers.days.archive import Archive
from e1brief.workers.workspace.side_files import SideFiles

Wanted = Callable[[dt.date, bool], bool]
"""Says whether a brief is needed, given its date and whether it is ours."""


class DayStore(Protocol):
    """Where the notes and documents of a day are read from."""

    settings: Settings
    archive: Archive

    @property
    def side_files(self) -> SideFiles: ...

    def document(self, topic: str, day: dt.date) -> Snapshot:
        """Give the document to compare with. A stored day keeps its own, since it may have been filed."""

    def files_away(self, topic: str) -> Sequence[str]:
        """List the document's files that are missing or blank now, so that their last version is used."""

    def admitted(self, topic: str, day: dt.date, window: Window) -> list[Note]:
        """Give the notes of the window, and any that are late."""

    def dated_after(self, moment: dt.datetime) -> list[str]:
        """List the paths of the notes, other than briefs, whose time is later."""

    def earlier_notes(self, day: dt.date) -> list[Note]:
        """Give the notes of a past day."""

    def brief_notes(self, topic: str, wanted: Wanted, since: dt.date | None) -> list[Note]:
        """Give the notes that may be briefs of the topic.

        It may leave out those that are not wanted, and those that the state stored on the day `since` holds.
        """

    def text_of(self, note: Note) -> str: ...
