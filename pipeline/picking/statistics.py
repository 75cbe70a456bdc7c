"""Counts one day's terms, from which a topic's vocabulary is learnt."""

import datetime as dt
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import chain

from e1brief.pipeline.links.key import Key
from e1brief.pipeline.picking.keywords import Keyword, keyword_strength
from e1brief.pipeline.picking.story_text import StoryText, text_of
from e1brief.pipeline.text.cues import Cues
from e1brief.schemas.stories import DayStatistics, Story, TermCounts

_TOPICAL = 0.8
"""The keyword strength of one in the title, or of several mentions in the text."""
_MANY_KEYWORDS = 4


def day_statistics(
    day: dt.date,
    stories: Sequence[Story],
    keywords: Sequence[Keyword],
    earlier: Iterable[DayStatistics],
    cues: Cues,
) -> DayStatistics:
    """Papers are counted apart: a flood of bug reports would otherwise teach that the topic is crashes.

    A story counts on its first day only, so that relistings do not weigh double.
    """
    seen = {key for one in earlier for key in one.seen}
    fresh = [story for story in stories if story.key not in seen and not story.tellings[0].commentary]
    papers = {story.key for story in fresh if Key(story.key).kind_with(cues) == "paper"}
    return DayStatistics(
        day=day,
        papers=_count([text_of(story, cues) for story in fresh if story.key in papers], keywords),
        others=_count([text_of(story, cues) for story in fresh if story.key not in papers], keywords),
        seen=tuple(story.key for story in stories),
    )


def _count(texts: list[StoryText], keywords: Sequence[Keyword]) -> TermCounts:
    topical = [story_text for story_text in texts if _is_topical(story_text, keywords)]
    return TermCounts(
        stories=len(texts),
        # Half of all terms occur once a day, and would only make the state larger.
        terms={term: count for term, count in _spread(texts).items() if count > 1},
        topical_stories=len(topical),
        topical_terms=dict(_spread(topical)),
    )


def _is_topical(story_text: StoryText, keywords: Sequence[Keyword]) -> bool:
    """Whether a story is surely on topic. Where there are many keywords, it needs the words of two."""
    terms = story_text.counts.keys()
    present = sum([terms >= keyword.terms for keyword in keywords])
    return (
        present >= (2 if len(keywords) >= _MANY_KEYWORDS else 1)
        and keyword_strength(keywords, story_text) >= _TOPICAL
    )


def _spread(texts: list[StoryText]) -> Counter[str]:
    return Counter(chain.from_iterable(story_text.counts for story_text in texts))
