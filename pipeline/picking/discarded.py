"""Decides whether a note's verdict against a story stands."""

from e1brief.pipeline.evidence.own_text import body_of
from e1brief.pipeline.text.terms import terms_of
from e1brief.schemas.stories import Story

_FEWEST_NEW_TERMS = 5


def why_discarded(story: Story) -> str | None:
    """Give the note's reason for discarding the story, unless another item backs it with words of its own.

    A bare mention, a roundup or a copy of the discarded text is no backing.
    """
    against = [telling.item for telling in story.tellings if telling.item.discarded]
    if not against:
        return None
    judged = terms_of("\n".join(f"{item.title}\n{body_of(item)}" for item in against))
    backed = any(
        len(terms_of(body_of(telling.item)) - judged) >= _FEWEST_NEW_TERMS
        for telling in story.tellings
        if not (telling.item.discarded or telling.commentary)
    )
    return None if backed else against[0].discarded
