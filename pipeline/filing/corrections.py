"""Applies the editor's corrections to a brief that was published before they were made."""

from collections.abc import Sequence

from e1brief.pipeline.doubts.carrying import resolved_ids
from e1brief.pipeline.stories.queries import answers_to
from e1brief.schemas.brief import Brief, Increment
from e1brief.schemas.inputs import Correction


def is_dropped(increment: Increment, brief: Brief, corrections: Sequence[Correction]) -> bool:
    """Whether the editor has dropped the story and not pinned it since. The day of a drop is ignored."""
    actions = [
        correction.action
        for correction in corrections
        if correction.action != "resolve"
        and correction.topic in (None, brief.topic)
        and answers_to(correction.target, increment.title, (increment.key, *increment.keys))
    ]
    return actions[-1:] == ["drop"]


def without_resolved(brief: Brief, corrections: Sequence[Correction]) -> Brief:
    """The brief without the things to verify that the editor has resolved, on whatever day."""
    resolved = resolved_ids(corrections, brief.topic)
    return brief.model_copy(
        update={"to_verify": tuple(check for check in brief.to_verify if check.id not in resolved)}
    )
