"""Finds the keywords that some days of notes show a topic's settings to lack."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from e1brief.pipeline.picking.keywords import keywords_of
from e1brief.pipeline.text.key_phrases import Terms, count_phrases, distinct, phrases_in
from e1brief.schemas.brief import Brief
from e1brief.schemas.document import Document
from e1brief.schemas.settings import TopicSettings

_MOST = 5
_FEWEST_STORIES = 3
_ELSEWHERE = ("off_topic", "adjacent")


class Suggestion(NamedTuple):
    keyword: str
    stories: int
    missed: list[str]
    """The titles of those among its stories that were passed over as belonging elsewhere."""


def suggested_keywords(briefs: Sequence[Brief], topic: TopicSettings, document: Document) -> list[Suggestion]:
    """Find the phrases of the document that title stories on both sides of the topic's edge.

    A phrase that any field uses titles few stories on topic, and one whose stories all are changes nothing.
    """
    on_topic = {one.title: one.reason not in _ELSEWHERE for brief in briefs for one in brief.passed_over}
    on_topic |= {one.title: True for brief in briefs for one in brief.increments}
    titles: dict[Terms, list[str]] = defaultdict(list)
    for title in on_topic:
        for terms in dict(phrases_in(title)):
            titles[terms].append(title)
    have = [keyword.terms for keyword in keywords_of(briefs[0].topic, topic, document)]
    texts = (
        text
        for section in document.sections
        for text in (section.title, *(one.text for one in section.passages))
    )
    found = {}
    for phrase in count_phrases(texts):
        stories, terms = titles.get(phrase.terms, []), set(phrase.terms)
        missed = [title for title in stories if not on_topic[title]]
        is_new = not any(terms <= one or one <= terms for one in have)
        if (
            phrase.is_specific
            and phrase.uses > 1
            and is_new
            and len(stories) >= _FEWEST_STORIES
            and 0 < len(missed) <= len(stories) * 2 / 3
        ):
            found[phrase] = Suggestion(phrase.spelling, len(stories), missed)
    best = sorted(
        found,
        key=lambda one: (
            (len(found[one].missed) - found[one].stories) * len(found[one].missed) / found[one].stories
        ),
    )
    return [found[phrase] for phrase in distinct(best, _MOST)]
