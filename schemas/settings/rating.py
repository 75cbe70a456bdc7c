"""The `[rating]` table: source tiers and how long a thing to verify stays open."""

from typing import Annotated, Literal

from pydantic import Field, StringConstraints

from e1brief.schemas.settings.base import SettingsTable

Tier = Literal["official", "reviewed", "preprint", "engineering", "news", "issue", "vendor", "claim"]
SiteName = Annotated[str, StringConstraints(strip_whitespace=True, to_lower=True, min_length=1)]


class RatingSettings(SettingsTable):
    check_days: int = Field(default=7, ge=0)
    """For how many days after it was raised an open P0 or P1 entry is carried."""
    max_checks: int = Field(default=5, ge=1)
    """P2 entries are listed only while the night has raised fewer entries than this."""
    tiers: dict[Tier, tuple[SiteName, ...]] = {}
    """Sites (`host` or `host/path`) by tier. They go before the built-in ones."""
    same_publisher: tuple[tuple[SiteName, ...], ...] = ()
    """Groups of sites that are one origin."""
