"""Lets the stories that the editor has placed vote on the section of a similar one."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from e1brief.pipeline.picking.placement.index import SectionIndex
from e1brief.pipeline.picking.precedent import ALIKE, Precedent
from e1brief.schemas.stories import Lesson

_VOTERS = 5
_ABSTAINING = 0.02
"""Counted beside the voters' squared likeness, so that stories with little in common have little say."""
# All in log odds.
_WHOLE_VOTE = 4.0
_WHEN_ALIKE = 25.0
"""Added to the whole vote for each unit by which the nearest story is more than alike."""
_IN_USE = 1.5
"""For any section in which the editor files: most of a document's sections never take an entry."""
_ENOUGH_MOVES = 20


class Vote(NamedTuple):
    odds: float
    lesson: Lesson | None
    """The most similar story that the editor put there."""


NO_VOTE = Vote(0.0, None)


def votes_of(moves: Sequence[Precedent], index: SectionIndex) -> dict[int, Vote]:
    """`moves` has the most similar story first. Those whose section is gone have no vote."""
    found = ((index.found(one.lesson.section), one) for one in moves if one.lesson.section)
    voters = [(number, one) for number, one in found if number is not None]
    if not voters:
        return {}
    in_use = _IN_USE * min(len(voters) / _ENOUGH_MOVES, 1.0)
    votes = {number: Vote(in_use, one.lesson) for number, one in reversed(voters)}
    whole = _WHOLE_VOTE + _WHEN_ALIKE * max(voters[0][1].likeness - ALIKE, 0.0)
    total = _ABSTAINING + math.fsum(one.likeness**2 for _, one in voters[:_VOTERS])
    for number, one in voters[:_VOTERS]:
        votes[number] = votes[number]._replace(odds=votes[number].odds + whole * one.likeness**2 / total)
    return votes
