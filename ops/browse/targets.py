"""Finds what a correction is aimed at, so that a mistyped one does not go unnoticed."""

from collections.abc import Iterator
from itertools import product

from e1brief.ops.browse.previews import Previews, latest_range
from e1brief.ops.browse.store import open_store
from e1brief.pipeline.phrases import translated
from e1brief.pipeline.stories.queries import answers_to
from e1brief.pipeline.windows import day_of
from e1brief.schemas.brief import Brief
from e1brief.schemas.inputs import Correction
from e1brief.workers.clock import now
from e1brief.workers.workspace.settings import Workspace

BRIEFS_A_TOPIC = 14


class Targets:
    """Each question reads the corrections afresh, but the day's notes are read only once."""

    def __init__(self, workspace: Workspace, correction: Correction) -> None:
        self._workspace, self._correction = workspace, correction
        self._topics = workspace.topics(correction.topic)
        self._day = correction.date or day_of(now(), workspace.settings)
        self._previews = Previews(len(self._topics))

    def titles(self) -> list[str]:
        """Give the matching stories' titles, or the thing to verify, from the first brief that has any."""
        return next(filter(None, map(self._titles_in, self._briefs())), [])

    def effects_of_pin(self) -> Iterator[str]:
        """Say what the pin displaces on its day, or that it has no room. It must be in the file by now."""
        store, target = open_store(self._workspace), self._correction.target
        for topic in self._topics:
            brief = self._previews.brief(store, topic, self._day)
            pinned = (one for one in brief.increments if answers_to(target, one.title, one.keys))
            yield from (f"displaces: {one.displaces}" for one in pinned if one.displaces)
            no_room = (one for one in brief.notices if one.code == "pin_no_room")
            yield from (f"warning: {translated(one.text, 'en')}" for one in no_room)

    def _titles_in(self, brief: Brief) -> list[str]:
        target = self._correction.target
        if self._correction.action == "resolve":
            return [check.text for check in brief.to_verify if check.id == target]
        return [one.title for one in brief.stories if answers_to(target, one.title, (one.key, *one.keys))]

    def _briefs(self) -> Iterator[Brief]:
        """Yield the stored briefs first, since a preview may take seconds to decide."""
        store, correction = open_store(self._workspace), self._correction
        stored = store.archive.briefs(correction.topic)
        briefs, days = [one for one in stored if one.date == self._day], [self._day]
        if not (correction.action == "pin" and correction.date):
            briefs += stored[: BRIEFS_A_TOPIC * len(self._topics)]
            days += latest_range(store)  # A replay may have shown it on a day that was never published.
        yield from (brief for _, brief in store.archive.readable(briefs))
        for day, topic in product(dict.fromkeys(days), self._topics):
            if not store.archive.find(topic, day):
                yield self._previews.brief(store, topic, day)
