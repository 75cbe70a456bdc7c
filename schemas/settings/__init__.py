"""The settings in `e1brief.toml`."""

import datetime as dt
import re
import unicodedata
from difflib import get_close_matches
from typing import Annotated, Any, Literal, Self
from zoneinfo import ZoneInfo, available_timezones

from pydantic import BeforeValidator, Field, StrictInt, field_validator, model_validator

from e1brief.schemas.base import Language
from e1brief.schemas.settings.base import FileName, InnerPath, SettingsTable
from e1brief.schemas.settings.cues import NO_CUES, Cues
from e1brief.schemas.settings.delivery import DeliverySettings
from e1brief.schemas.settings.llm import LlmSettings
from e1brief.schemas.settings.picking import PickingSettings
from e1brief.schemas.settings.rating import RatingSettings
from e1brief.schemas.settings.service import ServiceSettings
from e1brief.schemas.settings.sources import SourceSettings

CLOCK = re.compile(r"([01]?[0-9]|2[0-3]):([0-5][0-9])(?::([0-5][0-9]))?")


def _time_of_day(value: object) -> dt.time:
    if found := CLOCK.fullmatch(unicodedata.normalize("NFKC", str(value)).strip()):
        return dt.time(int(found[1]), int(found[2]), int(found[3] or 0))
    raise ValueError(f'must be "HH:MM" or "HH:MM:SS", from 00:00 to 23:59:59, not "{value}"')


class TopicSettings(SettingsTable):
    owner: FileName = "tom"
    document: InnerPath
    description: str = ""
    keywords: tuple[str, ...] = ()
    auto_apply: bool = False
    filed_points: StrictInt = Field(default=2, ge=0, le=6)
    """The most points of an increment that E2 files."""
    formerly: tuple[FileName, ...] | None = None
    """The topic's earlier names. What was told under them is not told again."""


class Settings(SettingsTable):
    timezone: str = "UTC"
    language: Language = "zh"
    cutoff: Annotated[dt.time, BeforeValidator(_time_of_day)] = dt.time(22)
    window: Literal["sliding", "since-document"] = "sliding"
    min_increments: StrictInt = Field(default=3, ge=0)
    max_increments: StrictInt = Field(default=8, ge=1)
    verify: bool = False
    topics: dict[FileName, TopicSettings] = {}
    cues: Cues = Field(default_factory=lambda: NO_CUES)
    """Words added to the built-in language cues, by the cue's name."""
    picking: PickingSettings = PickingSettings()
    rating: RatingSettings = RatingSettings()
    service: ServiceSettings = ServiceSettings()
    llm: LlmSettings = LlmSettings()
    sources: tuple[SourceSettings, ...] = ()
    deliveries: tuple[DeliverySettings, ...] = ()

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.timezone)

    def names_of(self, topic: str) -> tuple[str, ...]:
        """Give the topic's name, and then its former ones."""
        return topic, *(self.topics[topic].formerly or ())

    @field_validator("timezone")
    @classmethod
    def _known_zone(cls, name: str) -> str:
        try:
            ZoneInfo(name)
        except (KeyError, ValueError, OSError):
            close = get_close_matches(name, sorted(available_timezones()), 1, 0.65)
            example = close[0] if close else "Asia/Shanghai"
            raise ValueError(f'unknown time zone "{name}"; use a name such as "{example}"') from None
        return name

    @model_validator(mode="before")
    @classmethod
    def _default_minimum_follows_a_low_maximum(cls, values: Any) -> Any:
        if isinstance(values, dict) and values.get("max_increments") in (1, 2):
            return {"min_increments": int(values["max_increments"])} | values
        return values

    @model_validator(mode="after")
    def _ordered_bounds(self) -> Self:
        if self.min_increments > self.max_increments:
            raise ValueError(
                f"min_increments ({self.min_increments}) is above max_increments ({self.max_increments})"
            )
        return self
