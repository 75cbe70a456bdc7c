"""Finds what a correction is aimed at, so that a mistyped one does not go unnoticed."""

from collections.abc import Iterator

from e1brief.ops.browse.previews import Previews
from e1brief.ops.browse.store import open_store
from e1brief.pipeline.stories.queries import answers_to
from e1brief.pipeline.windows import day_of
from e1brief.schemas.brief import Brief, Increment, PassedOver
from e1brief.schemas.inputs import Correction
from e1brief.workers.clock import now
from e1brief.workers.workspace.settings import Workspace

BRIEFS_A_TOPIC = 14


def targets_of(workspace: Workspace, correction: Correction) -> list[str]:
    """Give the matching stories' titles, or the thing to verify, from the first brief that has any."""
    found = (_targets_in(brief, correction) for brief in _briefs(workspace, correction))
    return next(filter(None, found), [])


def _targets_in(brief: Brief, correction: Correction) -> list[str]:
    if correction.action == "resolve":
        return [check.text for check in brief.to_verify if check.id == correction.target]
    stories: tuple[Increment | PassedOver, ...] = (*brief.increments, *brief.passed_over)
    return [s.title for s in stories if answers_to(correction.target, s.title, (s.key, *s.keys))]


def _briefs(workspace: Workspace, correction: Correction) -> Iterator[Brief]:
    """Yield the stored briefs first, since a preview may take seconds to decide."""
    store, topics = open_store(workspace), workspace.topics(correction.topic)
    day = correction.date or day_of(now(), workspace.settings)
    stored = store.archive.briefs(correction.topic)
    of_the_day = [one for one in stored if one.date == day]
    recent = [] if correction.action == "pin" and correction.date else stored[: BRIEFS_A_TOPIC * len(topics)]
    yield from (brief for _, brief in store.archive.readable([*of_the_day, *recent]))
    yield from (Previews().brief(store, topic, day) for topic in topics if not store.archive.find(topic, day))
