"""Finds the keywords that some days of notes show a topic's settings to lack."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from e1brief.pipeline.picking.keywords import Keyword
from e1brief.pipeline.text.key_phrases import Phrase, Terms, count_phrases, distinct, phrases_in, texts_of
from e1brief.schemas.brief import Brief
from e1brief.schemas.document import Document

_MOST = 3
_FEWEST_MISSED = 2
_MOST_MISSED = 2 / 3
_ELSEWHERE = ("off_topic", "adjacent")


class Suggestion(NamedTuple):
    keyword: str
    stories: int
    """How many stories have it in their titles."""
    missed: list[str]
    """The titles of those that were passed over as belonging elsewhere."""

    @property
    def promise(self) -> float:
        """The stories that it would bring in, weighed by the share of its stories that are on topic."""
        return len(self.missed) * (1 - len(self.missed) / self.stories)


def suggested_keywords(
    briefs: Sequence[Brief], keywords: Sequence[Keyword], document: Document
) -> list[Suggestion]:
    """Find phrases of the document that stand in titles both on and off the topic, the best first.

    A phrase with few stories on topic is one that any field uses. One with none off it would change nothing.
    """
    on_topic = _on_topic_by_title(briefs)
    titles: dict[Terms, list[str]] = defaultdict(list)
    for title in on_topic:
        for terms in dict(phrases_in(title)):
            titles[terms].append(title)
    found: dict[Phrase, Suggestion] = {}
    for phrase in count_phrases(texts_of(document)):
        if phrase.terms in titles and phrase.is_specific and phrase.uses > 1 and _is_new(phrase, keywords):
            stories = titles[phrase.terms]
            missed = [title for title in stories if not on_topic[title]]
            if _FEWEST_MISSED <= len(missed) <= _MOST_MISSED * len(stories):
                found[phrase] = Suggestion(phrase.spelling, len(stories), missed)
    best = sorted(found, key=lambda phrase: -found[phrase].promise)
    return [found[phrase] for phrase in distinct(best, _MOST)]


def _on_topic_by_title(briefs: Sequence[Brief]) -> dict[str, bool]:
    """A story that the editor dropped says nothing either way."""
    passed = (one for brief in briefs for one in brief.passed_over if one.reason != "dropped")
    told = (one for brief in briefs for one in brief.increments)
    return {one.title: one.reason not in _ELSEWHERE for one in passed} | {one.title: True for one in told}


def _is_new(phrase: Phrase, keywords: Sequence[Keyword]) -> bool:
    terms = set(phrase.terms)
    return not any(terms <= one.terms or one.terms <= terms for one in keywords if one.terms)
