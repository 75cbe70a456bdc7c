"""Things to verify: contradictions, refutations, bad ids and the notes' own doubts."""

import re
from collections.abc import Iterator, Sequence

from e1brief.pipeline.doubts.carrying import carry_checks
from e1brief.pipeline.doubts.caveats import own_caveats
from e1brief.pipeline.doubts.checks import make_check
from e1brief.pipeline.doubts.conflicts import figure_conflicts
from e1brief.pipeline.doubts.document_search import search_in
from e1brief.pipeline.doubts.fixes import fix_conflicts
from e1brief.pipeline.doubts.identifiers import impossible_ids, two_titles
from e1brief.pipeline.doubts.retractions import refutations, withdrawals
from e1brief.pipeline.doubts.shared_figures import common_sources
from e1brief.schemas.brief import Check
from e1brief.schemas.document import Document
from e1brief.schemas.inputs import Inputs
from e1brief.schemas.stories import Candidate, Story, Told

__all__ = ["carry_checks", "find_checks", "make_check"]

_OPENING = re.compile(r"[A-Za-z][A-Za-z0-9-]{3,}")


def find_checks(
    chosen: Sequence[Candidate],
    related: Sequence[Story],
    inputs: Inputs,
    document: Document,
    told: Sequence[Told],
    unrelated: Sequence[Story] = (),
) -> list[Check]:
    """What tonight's increments and the day's other on-topic stories (`related`) give cause to verify.

    An `unrelated` story, judged to be off the topic, counts only where it contradicts the document.
    """
    increments = [candidate.story for candidate in chosen]
    stories = [*increments, *related]
    named = _named_in(document, unrelated)
    cited = {file.path for file in inputs.document.files}
    found = [
        *_contradictions(stories, inputs, document, told),
        *(c for c in _contradictions(named, inputs, document, ()) if c.sides[-1].path in cited),
        *impossible_ids(stories, inputs),
        *two_titles(stories, inputs, document),
        *own_caveats(increments, inputs),
        *common_sources(stories, inputs),
        *fix_conflicts(increments, inputs),
    ]
    return list({check.id: check for check in found}.values())


def _contradictions(
    stories: Sequence[Story], inputs: Inputs, document: Document, told: Sequence[Told]
) -> Iterator[Check]:
    yield from withdrawals(stories, inputs, document)
    yield from refutations(stories, inputs, document, told)
    yield from figure_conflicts(stories, inputs, document, told)


def _named_in(document: Document, stories: Sequence[Story]) -> list[Story]:
    """The stories that refute something, or whose title opens with a name that the document uses."""
    names = search_in(document).names
    return [
        story
        for story in stories
        if any(telling.evidence.refuted or telling.evidence.withdrawn for telling in story.tellings)
        or (
            (name := _OPENING.match(story.title))
            and name[0] in names
            and story.tellings[0].evidence.kind != "issue"
        )
    ]
