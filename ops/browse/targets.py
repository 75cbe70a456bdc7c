"""Finds what a correction is aimed at, so that a mistyped one does not go unnoticed."""

from collections.abc import Iterator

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


def targets_of(workspace: Workspace, correction: Correction) -> list[str]:
    """Give the matching stories' titles, or the thing to verify, from the first brief that has any."""
    found = (_targets_in(brief, correction) for brief in _briefs(workspace, correction))
    return next(filter(None, found), [])


def effects_of_pin(workspace: Workspace, pin: Correction) -> Iterator[str]:
    """Say what a pin that is in the file displaces on its day, or that it has no room."""
    store, day = open_store(workspace), pin.date or day_of(now(), workspace.settings)
    for topic in workspace.topics(pin.topic):
        brief = Previews().brief(store, topic, day)
        pinned = (one for one in brief.increments if answers_to(pin.target, one.title, one.keys))
        yield from (f"displaces: {one.displaces}" for one in pinned if one.displaces)
        yield from (
            f"warning: {translated(one.text, 'en')}" for one in brief.notices if one.code == "pin_no_room"
        )


def _targets_in(brief: Brief, correction: Correction) -> list[str]:
    if correction.action == "resolve":
        return [check.text for check in brief.to_verify if check.id == correction.target]
    return [s.title for s in brief.stories if answers_to(correction.target, s.title, (s.key, *s.keys))]


def _briefs(workspace: Workspace, correction: Correction) -> Iterator[Brief]:
    """Yield the stored briefs first, since a preview may take seconds to decide."""
    store, topics = open_store(workspace), workspace.topics(correction.topic)
    day = correction.date or day_of(now(), workspace.settings)
    stored = store.archive.briefs(correction.topic)
    of_the_day = [one for one in stored if one.date == day]
    recent = [] if correction.action == "pin" and correction.date else stored[: BRIEFS_A_TOPIC * len(topics)]
    yield from (brief for _, brief in store.archive.readable([*of_the_day, *recent]))
    # A replay may have shown it, of a day that was never published.
    replayed = [] if correction.action == "pin" and correction.date else latest_range(store)
    previews = Previews(len(topics))
    for one in dict.fromkeys((day, *replayed)):
        yield from (
            previews.brief(store, topic, one) for topic in topics if not store.archive.find(topic, one)
        )
