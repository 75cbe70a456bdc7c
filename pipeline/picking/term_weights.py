"""Which terms mark the topic, learnt from its document, its settings and the stories known to be on it."""

import math
from collections.abc import Iterable, Mapping, Sequence
from itertools import repeat
from operator import mul

from e1brief.pipeline.picking.story_text import StoryText
from e1brief.schemas.stories import TermCounts

_PRIOR_STORIES = 6
"""The document and the settings weigh as much as this many topical stories."""
_UNSEEN_STORIES = 200
"""Added to the stories counted, so that in a small workspace no term looks common."""
_NOISE = 0.03
"""A share of stories too small to conclude anything from."""


class TermWeights:
    """Weighs each term by the log of how much more often it stands in topical stories than in others."""

    def __init__(self, days: Sequence[TermCounts], expected: Mapping[str, float]) -> None:
        """`expected` is the share of topical stories that would hold each term, before any was seen."""
        self.stories = sum(day.stories for day in days)
        self.examples = sum(day.topical_stories for day in days)
        self.counts = _added_up(day.terms for day in days)
        """In how many stories each term has stood."""
        topical = _added_up(day.topical_terms for day in days)
        terms = {term for term, count in topical.items() if count > 1} | expected.keys()
        insiders, outsiders = self.examples + _PRIOR_STORIES, self.stories - self.examples + _UNSEEN_STORIES
        self.weights: dict[str, float] = {}
        marks = []
        for term in terms:
            count, seen, share = self.counts.get(term, 0), topical.get(term, 0), expected.get(term, 0.0)
            # Less one, so that no story vouches for its own words.
            inside = (seen - 1 if seen else 0) + _PRIOR_STORIES * share
            outside = (count - seen if count > seen else 0) + 1
            if (lift := (inside / insiders + _NOISE) / (outside / outsiders + _NOISE)) > 1:
                weight = self.weights[term] = math.log(lift)
                marks.append(weight * (seen + share))
        everything = sum(topical.values()) + math.fsum(expected.values())
        self._typical = math.fsum(marks) / everything if any(marks) else 1.0

    def in_text(self, story_text: StoryText) -> float:
        """The weight per word, as a multiple of a topical story's. A short text is marked down."""
        weights = map(self.weights.get, story_text.counts, repeat(0.0))
        return (
            math.fsum(map(mul, weights, story_text.counts.values()))
            / (story_text.length + 15)
            / self._typical
        )


def _added_up(days: Iterable[Mapping[str, int]]) -> dict[str, int]:
    total: dict[str, int] = {}
    for counts in days:
        for term, count in counts.items():
            total[term] = total.get(term, 0) + count
    return total
