"""How far a story is about the topic, as log odds: above 0 it is central, far below it is elsewhere."""

import math
from collections.abc import Sequence
from operator import mul
from typing import NamedTuple

from e1brief.pipeline.links.id_types import Kind
from e1brief.pipeline.picking.document_terms import DocumentTerms
from e1brief.pipeline.picking.keywords import Keyword, keyword_strength
from e1brief.pipeline.picking.story_text import StoryText
from e1brief.pipeline.picking.term_weights import TermWeights
from e1brief.pipeline.text.terms import terms_of
from e1brief.schemas.settings import TopicSettings
from e1brief.schemas.stories import DayStatistics


class Signs(NamedTuple):
    """The signs that a story is on topic, or the weight that each is given."""

    text: float
    title: float
    keywords: float
    description: float
    setting: float
    constant: float = 1.0


_PAPER = Signs(text=2.5, title=1.0, keywords=1.3, description=1.0, setting=0.0, constant=-2.4)
_OTHER = Signs(text=0.9, title=0.4, keywords=0.5, description=1.5, setting=1.0, constant=-1.5)
"""A few lines say less about vocabulary than an abstract does, so the settings' own words count for more."""
_UNTRAINED = Signs(text=0.7, title=0.3, keywords=2.8, description=1.0, setting=1.0, constant=-2.2)
"""For a workspace with too few stories to learn a vocabulary from."""
_ENOUGH_STORIES, _ENOUGH_EXAMPLES = 200, 6
_SURE, _TITLED = 1.0, 0.6
"""A phrase in the title moves a paper this far towards that fit."""
_STATED_SHARE = 0.3
"""The share of topical stories that a word of the description or keywords is presumed to stand in."""


class TopicModel:
    def __init__(
        self,
        days: Sequence[DayStatistics],
        document_terms: DocumentTerms,
        topic: TopicSettings,
        keywords: Sequence[Keyword],
    ) -> None:
        self._keywords = keywords
        self._phrases = [keyword for keyword in keywords if topic.keywords and len(keyword.terms) > 1]
        self._settings: dict[str, bool] = {}
        stated = self.stated = terms_of(topic.description).union(*(keyword.terms for keyword in keywords))
        shares = document_terms.shares
        expected = shares | {term: max(shares.get(term, 0.0), _STATED_SHARE) for term in stated}
        self._papers = TermWeights([day.papers for day in days], expected)
        self._others = TermWeights([day.others for day in days], expected)
        self._stories = self._papers.stories + self._others.stories
        self._stated = self._rarities(list(stated))
        examples = self._papers.examples + self._others.examples
        # Among many stories, a lack of examples mostly means a poor day, and must not lower the standard.
        self._trust = min(1.0, self._stories / _ENOUGH_STORIES) * min(
            1.0, 0.7 + 0.3 * examples / _ENOUGH_EXAMPLES
        )

    def fit(self, story_text: StoryText, form: Kind) -> float:
        fit = self._by_signs(story_text, form)
        # The learnt vocabulary leans to the topic's busiest corner. A phrase of the settings in a paper's
        # title outweighs it; one word alone could be meant in another sense.
        titled = (
            form == "paper" and fit < _SURE and any(phrase.titles(story_text) for phrase in self._phrases)
        )
        return fit + _TITLED * (_SURE - fit) if titled else fit

    def weight(self, term: str) -> float:
        """How strongly the term marks the topic; 0 for most."""
        return max(self._papers.weights.get(term, 0.0), self._others.weights.get(term, 0.0))

    def salience(self, terms: Sequence[str]) -> dict[str, float]:
        """How much each term says about where in the topic a story belongs."""
        return {term: rarity * (0.5 + self.weight(term)) for term, rarity in self._rarities(terms).items()}

    def _by_signs(self, story_text: StoryText, form: Kind) -> float:
        signs = self._signs(story_text, form)
        trained = _weighed(signs, _PAPER if form == "paper" else _OTHER)
        if self._trust == 1:
            return trained
        # With nothing learnt to weigh it against, a single mention of a keyword has to say more.
        untrained = _weighed(signs._replace(keywords=math.sqrt(signs.keywords)), _UNTRAINED)
        return self._trust * trained + (1 - self._trust) * untrained

    def _signs(self, story_text: StoryText, form: Kind) -> Signs:
        text, title = self._papers.in_text(story_text), self._papers.in_title(story_text)
        if form != "paper" or self._papers.stories < _ENOUGH_STORIES:
            text, title = (
                max(text, self._others.in_text(story_text)),
                max(title, self._others.in_title(story_text)),
            )
        present = self._stated.keys() & story_text.counts.keys()
        stated = math.fsum([self._stated[term] * min(story_text.counts[term], 3) for term in present])
        return Signs(
            text=_log_of_multiple(text),
            title=_log_of_multiple(title),
            keywords=min(keyword_strength(self._keywords, story_text), 1.0),
            description=math.log(stated / math.sqrt(story_text.length + 30) + 0.2),
            setting=self._names_a_keyword(story_text.setting),
        )

    def _names_a_keyword(self, setting: str) -> bool:
        """Whether the project or heading matches a keyword. It is cached, since many stories share one."""
        if setting not in self._settings:
            self._settings[setting] = any(keyword.pattern.search(setting) for keyword in self._keywords)
        return self._settings[setting]

    def _rarities(self, terms: Sequence[str]) -> dict[str, float]:
        counts = zip(terms, self._papers.counts(terms), self._others.counts(terms), strict=True)
        return {term: math.log((self._stories + 400) / (one + other + 1)) for term, one, other in counts}


def _log_of_multiple(multiple: float) -> float:
    return math.log(min(multiple, 3.0) + 0.08)


def _weighed(signs: Signs, weights: Signs) -> float:
    return float(sum(map(mul, signs, weights)))
