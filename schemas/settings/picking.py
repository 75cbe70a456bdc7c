"""The `[picking]` table: how stories are chosen and how long they are remembered."""

from pydantic import Field

from e1brief.schemas.settings.base import SettingsTable


class PickingSettings(SettingsTable):
    worthy_score: float = Field(default=0.5, gt=0, lt=1)
    """The score that a story needs for a place."""
    near_miss_days: int = Field(default=3, ge=0)
    late_days: int = Field(default=3, ge=0)
    """A note that arrives for an older day than this is history, and no candidate."""
    carry_days: int = Field(default=3, ge=0)
    waiting_days: int = Field(default=30, ge=1)
    """A preparatory entry that has had no news for longer is named in the brief."""
    learn: bool = True
    """Whether the editor's pins, drops and moves inform later picks and placement."""
    history_days: int = Field(default=7, ge=0, le=60)
    """The number of earlier days whose notes inform term statistics and staleness."""
