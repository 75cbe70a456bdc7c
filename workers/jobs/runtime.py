"""What a process needs in order to run jobs: the workspace folder, the ledger, the tasks and the broker."""

import datetime as dt
import time
import uuid
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Protocol

from e1brief.schemas.errors import UsageError
from e1brief.schemas.settings import Settings
from e1brief.workers.clock import now
from e1brief.workers.ledger.connection import Ledger, Transaction
from e1brief.workers.ledger.work import Job, NewJob, Task, add_job
from e1brief.workers.ledger.workspace_copy import last_scan, settings_in_force
from e1brief.workers.workspace.files import write_new
from e1brief.workers.workspace.layout import STATE_FOLDER
from e1brief.workers.workspace.settings import SETTINGS_FILE, Workspace, workspace_in_force

FOLDER_MARK = f"{STATE_FOLDER}/folder.id"

Handlers = Mapping[Task, Callable[["Runtime", Settings, Job], list[NewJob]]]
"""A handler does one job, and returns the work that follows from it."""


class Broker(Protocol):
    def send(self, jobs: Iterable[Job]) -> None:
        """This never raises, because the sweep sends again whatever was lost."""

    def is_empty(self, role: str) -> bool: ...

    def answers(self) -> bool: ...

    def close(self) -> None: ...


@dataclass
class Runtime:
    root: Path
    ledger: Ledger
    handlers_of: Callable[[str], Handlers]
    """The table of tasks, by role."""
    broker: Broker | None = None
    alone: bool = False
    """No other process is expected to help, as under `run`."""
    launched: float = field(default_factory=time.monotonic)
    last_good: Workspace | None = None

    @property
    def started(self) -> dt.datetime:
        """When this process started, by the clock as it is set now."""
        return now() - dt.timedelta(seconds=time.monotonic() - self.launched)

    def close(self) -> None:
        """Drop the connections. They open again when next needed."""
        self.ledger.close()
        if self.broker:
            self.broker.close()

    def settings(self) -> Settings:
        with self.ledger.reading() as db:
            return settings_in_force(db)

    def workspace(self) -> Workspace:
        """The workspace with its file's settings and secrets, or the last good ones while that is unfit."""
        try:
            found = workspace_in_force(self.root)
        except UsageError as error:
            # The ledger's copy lacks the sources' secrets, so it must not be used to poll them.
            settings = self.settings().model_copy(update={"sources": ()})
            found = Workspace(self.root, settings, problem=str(error))
        if self.last_good is None or self.last_good.problem or self._is_fit(found):
            self.last_good = found
        return self.last_good

    def _is_fit(self, found: Workspace) -> bool:
        """A settings file that changed just now is not fit yet, because half of it can be valid."""
        if found.problem:
            return False
        with suppress(OSError):
            age = now().timestamp() - (self.root / SETTINGS_FILE).stat().st_ctime
            return abs(age) >= (self.last_good or found).settings.service.settle_seconds
        return True

    def has_folder(self) -> bool:
        """Whether `root` is the folder that the ledger was filled from, not its namesake on another host."""
        if self.ledger.file and self.ledger.file.parent == self.root / STATE_FOLDER:
            return True
        with self.ledger.reading() as db:
            scan = last_scan(db)
        with suppress(OSError):
            return scan is not None and scan.folder == self._folder_mark()
        return False

    def mark_folder(self) -> str:
        if not (self.root / FOLDER_MARK).exists():
            write_new(self.root / FOLDER_MARK, uuid.uuid4().hex.encode())
        return self._folder_mark()

    def _folder_mark(self) -> str:
        # The inode tells the folder from a copy of it.
        mark = self.root / FOLDER_MARK
        return f"{mark.read_bytes()[:32].hex()}:{mark.stat().st_ino}"

    @contextmanager
    def owing(self) -> Iterator[tuple[Transaction, list[NewJob]]]:
        """Open a write transaction. Work added to the list is stored with the commit and sent after it."""
        owed: list[NewJob] = []
        with self.ledger.writing() as db:
            yield db, owed
            added = [add_job(db, each, sending=True) for each in owed]
        if self.broker:
            self.broker.send(job for job in added if job and job.sent)
