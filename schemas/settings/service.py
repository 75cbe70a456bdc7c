"""The `[service]` table: how the always-on pipeline runs."""

from pydantic import Field

from e1brief.schemas.settings.base import SettingsTable


class ServiceSettings(SettingsTable):
    settle_seconds: float = Field(default=1, ge=0, le=3_600)
    """How long a file must stay unchanged before it is taken."""
    rescan_seconds: float = Field(default=5, gt=0, le=3_600)
    """How often the folder is scanned whatever the file events say. Network mounts send none."""
    file_events: bool = True
    grace_seconds: float = Field(default=20, ge=0, le=3_600)
    """The longest that a brief waits for work in flight at the cutoff."""
    task_seconds: float = Field(default=60, gt=0, le=3_600)
    """The time limit for one stage of one note."""
    attempts: int = Field(default=4, ge=1, le=100)
    """How often a task is tried before it becomes a dead letter."""
    retention_days: int | None = Field(default=None, ge=1, le=36_500)
    """After how many days the ledger drops notes that no brief cites. By default it keeps them."""
