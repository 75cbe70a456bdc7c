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
    against_document = _contradictions(_may_bear_on(document, unrelated), inputs, document, ())
    paths = {file.path for file in inputs.document.files}
    found = [
        *_contradictions(stories, inputs, document, told),
        *(check for check in against_document if check.sides[-1].path in paths),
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


def _may_bear_on(document: Document, stories: Sequence[Story]) -> list[Story]:
    """The stories that open with a name from the document, withdraw one of its papers, or refute anything."""
    search = search_in(document)

    def opens_with_a_name(story: Story) -> bool:
        name = _OPENING.match(story.title)
        return bool(name and name[0] in search.names) and story.tellings[0].evidence.kind != "issue"

    def withdraws_an_entry(story: Story) -> bool:
        held = any(one.match for one in story.tellings) or search.entries([story.key])
        return bool(held) and any(one.evidence.withdrawn for one in story.tellings)

    return [
        story
        for story in stories
        if opens_with_a_name(story)
        or withdraws_an_entry(story)
        or any(one.evidence.refuted for one in story.tellings)
    ]
