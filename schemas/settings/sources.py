"""The `[[sources]]` tables."""

from typing import Literal, Self
from urllib.parse import urlsplit
from zoneinfo import ZoneInfo

from pydantic import Field, field_validator, model_validator

from e1brief.schemas.settings.base import FileName, SettingsTable

SourceKind = Literal["feed", "arxiv", "hf-papers", "github-releases", "github-search", "hacker-news"]
"""Each has a module of the same name in `workers/outside/sources/kinds`."""

KINDS_THAT_TAKE: dict[str, tuple[SourceKind, ...]] = {
    "timezone": ("feed",),
    "categories": ("arxiv",),
    "query": ("arxiv", "github-search", "hacker-news"),
    "min_votes": ("hf-papers",),
    "repo": ("github-releases",),
    "min_stars": ("github-search",),
    "min_points": ("hacker-news",),
}


class SourceSettings(SettingsTable):
    kind: SourceKind
    inbox: FileName = "jay"
    backfill_days: float = Field(default=3, ge=0, allow_inf_nan=False)
    """How far back the first poll reaches."""
    url: str | None = None
    """A feed's address, or another address for a service: a whole endpoint, or only its base."""
    name: str | None = None
    """The heading of its notes."""
    every_minutes: float | None = Field(default=None, gt=0, le=525_600)
    """The time between polls. Each kind has its own default."""
    timezone: str | None = None
    """The zone of a feed's dates that name none. The default is the workspace's zone."""
    categories: tuple[str, ...] = Field(default=("cs.AI", "cs.CL", "cs.LG"), min_length=1)
    query: str | None = None
    min_votes: int = Field(default=0, ge=0)
    repo: str | None = Field(default=None, pattern=r"^[\w.-]+/[\w.-]+$")
    min_stars: int = Field(default=50, ge=0)
    min_points: int = Field(default=20, ge=0)

    @field_validator("url")
    @classmethod
    def _is_web_address(cls, url: str | None) -> str | None:
        if url is None:
            return None
        parts = urlsplit(url.strip())
        if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0:
            raise ValueError("must be an address that starts with http:// or https://")
        return url.strip()

    @field_validator("timezone")
    @classmethod
    def _is_known_zone(cls, name: str | None) -> str | None:
        try:
            return name and ZoneInfo(name).key
        except (KeyError, ValueError, OSError):
            raise ValueError('must be a time zone such as "Asia/Shanghai"') from None

    @model_validator(mode="after")
    def _suits_its_kind(self) -> Self:
        for name, kinds in KINDS_THAT_TAKE.items():
            if self.kind not in kinds and getattr(self, name) != type(self).model_fields[name].default:
                raise ValueError(f"`{name}` is a setting of {' and '.join(kinds)}, not of {self.kind}")
        if self.kind == "feed" and not self.url:
            raise ValueError("a feed needs a `url`")
        if self.kind == "github-releases" and not (self.repo or self.url):
            raise ValueError('github-releases needs `repo = "owner/name"` or a `url`')
        return self
