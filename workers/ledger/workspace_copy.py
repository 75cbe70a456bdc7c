"""The ledger's copy of the workspace, for processes that do not have the folder."""

import datetime as dt

from pydantic import Field

from e1brief.schemas.base import Model
from e1brief.schemas.errors import E1briefError
from e1brief.schemas.settings import Settings
from e1brief.workers.ledger.connection import Transaction
from e1brief.workers.ledger.named_values import drop_value, get_value, put_value

SIDE_FILES = "extras"
"""The name of the value that holds the cards, the work queue, the corrections and the edits."""


class WorkspaceCopy(Model):
    """Records how the settings, documents, cards, work queue and corrections were last copied."""

    signature: str
    """It changes whenever one of the files that were copied does."""
    problems: tuple[str, ...] = ()
    """What could not be read, so that an earlier version is still in force."""
    away: dict[str, tuple[str, ...]] = Field(default_factory=dict)
    """The files of each topic's document that are missing or blank. Their last version is in force."""


class Scan(Model):
    """The last scan of the inbox."""

    folder: str
    """Tells the workspace folder from an empty one of the same name on another host."""
    started: dt.datetime
    unsettled_since: dt.datetime | None = None
    """When the oldest file that is still changing may have appeared."""

    def covers(self, moment: dt.datetime) -> bool:
        """Whether every file that was there at that moment has settled and is in the ledger."""
        return moment <= self.started and (self.unsettled_since is None or moment < self.unsettled_since)


def put_settings(db: Transaction, settings: Settings) -> bool:
    """Store settings from which the caller has removed the secrets. Returns True if they changed."""
    return put_value(db, "settings", settings)


def find_settings(db: Transaction) -> Settings | None:
    return get_value(db, "settings", Settings)


def settings_in_force(db: Transaction) -> Settings:
    if (settings := find_settings(db)) is None:
        raise E1briefError(
            "the ledger has not seen the workspace yet: start `e1brief serve`, `watch` or `run`"
        )
    return settings


def last_workspace_copy(db: Transaction) -> WorkspaceCopy | None:
    return get_value(db, "mirror", WorkspaceCopy)


def put_workspace_copy(db: Transaction, copy: WorkspaceCopy) -> None:
    put_value(db, "mirror", copy)


def drop_workspace_copy(db: Transaction) -> None:
    """Have the next scan copy the workspace anew."""
    drop_value(db, "mirror")


def put_scan(db: Transaction, scan: Scan) -> None:
    put_value(db, "scan", scan)


def drop_scan(db: Transaction) -> None:
    drop_value(db, "scan")


def last_scan(db: Transaction) -> Scan | None:
    return get_value(db, "scan", Scan)
