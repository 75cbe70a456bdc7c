"""Grows headings for a document that has no sections of its own yet."""

from collections import Counter
from collections.abc import Sequence

from e1brief.pipeline.phrases import say
from e1brief.pipeline.picking.placement.naming import as_heading, subject_of, subjects_of
from e1brief.pipeline.text.key_phrases import phrases_in
from e1brief.schemas.base import Language
from e1brief.schemas.brief import Increment
from e1brief.schemas.settings import TopicSettings


def headings_for(
    increments: Sequence[Increment], name: str, topic: TopicSettings, language: Language
) -> list[str]:
    """For each story, the subject of the settings that it is most about.

    Failing that it is a phrase that its title shares with another's, or else its kind.
    """
    subjects = subjects_of(name, topic, language)
    shared = Counter(terms for one in increments for terms in dict(phrases_in(one.title)) if len(terms) > 1)
    headings = []
    for increment in increments:
        recurring = (spelling for terms, spelling in phrases_in(increment.title) if shared[terms] > 1)
        heading = (
            subject_of(increment.title, increment.points, subjects)
            or max(recurring, key=len, default=None)
            or say(language, f"filing.kind_{increment.kind or 'method'}")
        )
        headings.append(as_heading(heading))
    return headings
