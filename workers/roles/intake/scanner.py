"""One scan of the workspace folder. Any process that has the folder may make one, at any time."""

import datetime as dt

from e1brief.schemas.errors import E1briefError
from e1brief.workers.clock import now
from e1brief.workers.jobs.runtime import Runtime
from e1brief.workers.ledger.workspace_copy import Scan, put_scan
from e1brief.workers.roles.intake.intake import take_notes
from e1brief.workers.roles.intake.reading import NoteReader
from e1brief.workers.roles.intake.settling import Settling
from e1brief.workers.roles.intake.workspace_copy import copy_workspace


class Scanner:
    def __init__(self, *, background: bool = False) -> None:
        """With `background`, a scan waits for no conversion or fetch: a later scan takes that file."""
        self.reader = NoteReader(background=background)
        self._notes = Settling()
        self._workspace = Settling()
        self._changing_since: dt.datetime | None = None

    def scan(self, runtime: Runtime) -> Scan:
        started = now()
        if not runtime.root.is_dir() or not any(runtime.root.iterdir()):
            # An unmounted share must not read as the deletion of every note.
            raise E1briefError(f"the workspace {runtime.root} is gone or empty: is it mounted?")
        copied = copy_workspace(runtime, self._workspace)
        self._changing_since = None if copied else self._changing_since or started
        unsettled = take_notes(runtime, runtime.settings(), self._notes, self.reader)
        unsettled_since = min(filter(None, [*unsettled, self._changing_since]), default=None)
        scan = Scan(folder=runtime.mark_folder(), started=started, unsettled_since=unsettled_since)
        with runtime.ledger.writing() as db:
            put_scan(db, scan)
        return scan
