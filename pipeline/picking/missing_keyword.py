"""Finds a keyword that would have put an off-topic story on topic, by trying some of its own words."""

import re
from collections.abc import Sequence

from e1brief.pipeline.picking.assess import Assessor
from e1brief.pipeline.picking.story_text import text_of
from e1brief.pipeline.text.cues import cue
from e1brief.pipeline.text.names import WORD
from e1brief.pipeline.text.scripts import UNSPACED
from e1brief.pipeline.text.terms import terms_of
from e1brief.schemas.document import Document
from e1brief.schemas.inputs import Inputs
from e1brief.schemas.stories import State, Story

_MOST_TRIES = 8
_CLEARLY = 0.6
"""The relevance to reach. It has a margin, since a new keyword also changes what earlier days teach."""
_OF_ANY_TOPIC = ("gain", "news", "opinion")
_SHORT_RUN = re.compile(f"(?<![{UNSPACED}])[{UNSPACED}]{{2,6}}(?![{UNSPACED}])")
_RUN = re.compile(f"[{UNSPACED}]{{7,}}")


def missing_keyword(
    story: Story, inputs: Inputs, state: State, document: Document, stories: Sequence[Story]
) -> str | None:
    """The day is assessed again with each word added to the topic's keywords, so the answer is no guess."""
    topic = inputs.settings.topics[inputs.topic]
    for word in _candidates(story, Assessor(inputs, state, document, stories))[:_MOST_TRIES]:
        wider = {inputs.topic: topic.model_copy(update={"keywords": (*topic.keywords, word)})}
        settings = inputs.settings.model_copy(update={"topics": inputs.settings.topics | wider})
        assessor = Assessor(inputs.model_copy(update={"settings": settings}), state, document, stories)
        one = assessor.assess(story)
        if one.relevance >= _CLEARLY and not (one.passed and one.passed[0] == "adjacent"):
            return word
    return None


def _candidates(story: Story, assessor: Assessor) -> list[str]:
    """The words of its title, first those that its text repeats and that say most about the topic."""
    title, cues = story.title, assessor.inputs.settings.cues
    counts = text_of(story, cues).counts
    words = [*WORD.findall(title), *_SHORT_RUN.findall(title), *(run[-4:] for run in _RUN.findall(title))]
    words = [
        word for word in words if not any(cue(name, cues).search(word.lower()) for name in _OF_ANY_TOPIC)
    ]
    salience = assessor.topic.salience(list(counts))

    def promise(word: str) -> float:
        return min((salience.get(term, 0.0) * counts[term] for term in terms_of(word)), default=0.0)

    return sorted(filter(promise, dict.fromkeys(words)), key=promise, reverse=True)
