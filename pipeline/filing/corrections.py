"""Applies the editor's corrections to a brief that was published before they were made."""

from collections.abc import Sequence

from e1brief.pipeline.stories.queries import answers_to
from e1brief.schemas.brief import Brief, Increment
from e1brief.schemas.inputs import Correction


def is_dropped(increment: Increment, brief: Brief, corrections: Sequence[Correction]) -> bool:
    """Whether the editor has dropped the story and not pinned it since. The day of a drop is ignored."""
    words = [
        correction.action
        for correction in corrections
        if correction.action != "resolve"
        and correction.topic in (None, brief.topic)
        and answers_to(correction.target, increment.title, (increment.key, *increment.keys))
    ]
    return words[-1:] == ["drop"]


def without_resolved(brief: Brief, corrections: Sequence[Correction]) -> Brief:
    resolved = {correction.target for correction in corrections if correction.action == "resolve"}
    return brief.model_copy(
        update={"to_verify": tuple(check for check in brief.to_verify if check.id not in resolved)}
    )
