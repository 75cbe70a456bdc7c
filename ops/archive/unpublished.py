"""The days that have notes but no brief, which a search has to replay."""

import datetime as dt
from collections.abc import Iterator
from typing import NamedTuple

from e1brief.ops.archive.draft import is_live, notes_by_day
from e1brief.pipeline.windows import day_of
from e1brief.schemas.brief import Brief
from e1brief.workers.clock import now
from e1brief.workers.days.replay import replay
from e1brief.workers.workspace.settings import Workspace

REACH = dt.timedelta(days=14)
"""Back from the last closed day that has notes."""

TopicDay = tuple[str, dt.date]


class Stretch(NamedTuple):
    """Days that are replayed together."""

    days: frozenset[TopicDay]
    version: int
    """Changes with their notes and the settings."""

    def briefs(self, workspace: Workspace) -> Iterator[Brief]:
        topics, dates = zip(*self.days, strict=True)
        for replayed in replay(workspace, sorted(set(topics)), min(dates), max(dates)):
            if (replayed.brief.topic, replayed.brief.date) in self.days:
                yield replayed.brief


def stretches(workspace: Workspace, published: set[TopicDay]) -> Iterator[Stretch]:
    """Tonight stands apart, so that a new note costs the replay of one day."""
    notes, today = notes_by_day(workspace), day_of(now(), workspace.settings)
    closed = sorted(date for date in notes if date < today)
    recent = [date for date in closed if closed[-1] - date < REACH]
    tonight = [today] if today in notes and not is_live(workspace) else []
    for dates in (recent, tonight):
        if days := frozenset((topic, date) for topic in workspace.topics() for date in dates) - published:
            files = (file for date in sorted({date for _, date in days}) for file in notes[date])
            yield Stretch(days, hash((workspace.settings.model_dump_json(), *files)))
