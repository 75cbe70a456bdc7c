"""Finds the told story whose event one of today's stories reports again, or carries further."""

import datetime as dt
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from e1brief.pipeline.stories.events import RELATED, SAME_EVENT, EventIndex
from e1brief.pipeline.stories.headlines import (
    Headline,
    headline,
    headline_of,
    is_report,
    reports_in,
    turns_in,
)
from e1brief.pipeline.text.cues import Cues
from e1brief.schemas.stories import Story, Told

_DAYS_IN_THE_NEWS = 30
"""Later than this, like words more often mean a like event than a late report."""


class _Reports(NamedTuple):
    events: EventIndex
    of_story: dict[str, range]
    """The positions of the reports of each of today's stories, by its key."""
    first_told: int
    """The position of the first report of a told story."""


class ToldEvents:
    """Compares the reports of a day's stories with those of the events that were told lately."""

    def __init__(self, told: Sequence[Told], stories: Sequence[Story], day: dt.date, cues: Cues) -> None:
        self._stories, self._cues = stories, cues
        self._told = [
            (one, headline(one.keys, title, text, cues))
            for one in told
            if (day - one.last_told).days <= _DAYS_IN_THE_NEWS and is_report(one.keys, one.title, cues)
            for title, text in ((one.title, one.text), *one.other_reports)
        ]

    def earlier_telling(self, story: Story) -> Told | None:
        """The told story with the most similar report, if this one repeats its event or adds a turn."""
        if not self._told or not (reports := reports_in(story.tellings, self._cues)):
            return None
        index, numbers, first = self._index
        mine, told = numbers[story.key], range(first, first + len(self._told))
        found = []
        for number, item in zip(mine, reports, strict=True):
            for other in index.near(number, told):
                one, earlier = self._told[other - first]
                turned = turns_in(item.title, self._cues) - earlier.everything - {*one.facts.turns}
                likeness = index.likeness(number, other)
                theirs = [n for n in told if self._told[n - first][0] is one] if likeness >= RELATED else []
                if theirs and (turned or (likeness >= SAME_EVENT and index.belong_together(mine, theirs))):
                    found.append((likeness, other))
        return self._told[max(found)[1] - first][0] if found else None

    @cached_property
    def _index(self) -> _Reports:
        """Today's reports come first. They are all indexed, since they show which words are common."""
        today: list[Headline] = []
        numbers = {}
        for story in self._stories:
            reports = reports_in(story.tellings, self._cues)
            numbers[story.key] = range(len(today), len(today) + len(reports))
            today += [headline_of(item, self._cues) for item in reports]
        return _Reports(EventIndex([*today, *(one for _, one in self._told)]), numbers, len(today))
