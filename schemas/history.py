"""What became of a story, day by day."""

import datetime as dt

from e1brief.schemas.base import Cite, Model
from e1brief.schemas.brief import Reason, Verdict
from e1brief.schemas.phrases import Phrased, Words


class Appearance(Phrased):
    """A story in one topic's brief."""

    key: str = ""
    """Its key on that day."""
    topic: str
    date: dt.date
    fate: Verdict | Reason
    increment: int | None = None
    """Its 1-based number, where it was told."""
    detail: Words = ""
    source: Cite | None = None
    draft: bool = False
    """The brief is tonight's, and may still change."""


class StoryHistory(Model):
    key: str
    title: str
    url: str | None
    appearances: tuple[Appearance, ...]
    """The newest comes first. A long history lists each day that told it and the latest other days."""
    omitted: int
    """The number of earlier days that passed it over and are not listed."""
