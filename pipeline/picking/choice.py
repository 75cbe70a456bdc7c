"""Puts the worthy stories in a varied order, and bounds the brief."""

from collections.abc import Sequence

from e1brief.pipeline.links.key import Key
from e1brief.pipeline.picking.assess import Assessment
from e1brief.pipeline.text.terms import overlap
from e1brief.schemas.settings import Settings
from e1brief.schemas.stories import Candidate

_SAME_THEME = 0.15
_SAME_PROJECT = 0.05


def in_varied_order(worthy: Sequence[Assessment], count: int) -> list[Assessment]:
    """Order the stories. Each of the first `count` is marked down for resembling those before it."""
    waiting = sorted(worthy, key=lambda one: (not one.pinned, -one.score, one.story.key))
    penalty = dict.fromkeys((one.story.key for one in waiting), 0.0)
    ordered: list[Assessment] = []
    while waiting and len(ordered) < count:
        best = max(waiting, key=lambda one: (one.pinned, one.score - penalty[one.story.key]))
        ordered.append(best)
        waiting = [one for one in waiting if one is not best]
        for one in waiting:
            penalty[one.story.key] += _sameness(best, one)
    return ordered + waiting


def choose(shortlist: Sequence[Candidate], settings: Settings) -> list[Candidate]:
    """Take the pinned stories first, and never more than the maximum."""
    return sorted(shortlist, key=lambda one: not one.increment.pinned)[: settings.max_increments]


def _sameness(one: Assessment, other: Assessment) -> float:
    project = Key(one.story.key).project
    same_project = project is not None and project == Key(other.story.key).project
    return (
        _SAME_THEME * overlap(one.story_text.title_terms, other.story_text.title_terms)
        + _SAME_PROJECT * same_project
    )
