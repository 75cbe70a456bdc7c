"""How far a story is about the topic, as log odds: above 0 it is central, far below it is elsewhere."""

import math
from collections import Counter
from collections.abc import Sequence, Set

from e1brief.pipeline.document.cache import per_document
from e1brief.pipeline.links.id_types import Kind
from e1brief.pipeline.picking.document_terms import document_terms_of
from e1brief.pipeline.picking.keywords import Keyword, keyword_strength
from e1brief.pipeline.picking.story_text import StoryText
from e1brief.pipeline.picking.term_weights import TermWeights
from e1brief.pipeline.stories.headlines import happenings_in
from e1brief.pipeline.stories.known import index_of
from e1brief.pipeline.text.cues import Cues
from e1brief.pipeline.text.names import WORD, is_coined, leading_name, name_key
from e1brief.pipeline.text.terms import terms_of
from e1brief.schemas.document import Document
from e1brief.schemas.settings import TopicSettings
from e1brief.schemas.stories import DayStatistics

_ENOUGH_STORIES = 200
"""With fewer, little vocabulary can be learnt, and the keywords have to say more."""
_STATED_SHARE = 0.3
"""The share of topical stories that a word of the description or keywords is presumed to stand in."""
_USUAL_LENGTH = 90
_FEWEST_SHARING = 3
_RARE = math.log(200)
"""The rarity of a term that stands in one story of 200."""


class TopicModel:
    def __init__(
        self,
        days: Sequence[DayStatistics],
        document: Document,
        topic: TopicSettings,
        keywords: Sequence[Keyword],
        cues: Cues,
    ) -> None:
        self._keywords, self._cues = keywords, cues
        self._phrases = [keyword for keyword in keywords if topic.keywords and len(keyword.terms) > 1]
        stated = self.stated = terms_of(topic.description).union(*(keyword.terms for keyword in keywords))
        shares = document_terms_of(document).shares
        expected = shares | {term: max(shares.get(term, 0.0), _STATED_SHARE) for term in stated}
        self._papers = TermWeights([day.papers for day in days], expected)
        self._others = TermWeights([day.others for day in days], expected)
        self._stories = self._papers.stories + self._others.stories
        self._stated = self.rarities(list(stated))
        uses = Counter(term for keyword in keywords for term in keyword.terms)
        self._field = {
            term for term, count in uses.items() if count >= max(_FEWEST_SHARING, len(keywords) / 3)
        }
        """The words that many keywords share, as "water" in "water law", "water rights" and "water rates"."""
        self._entries = index_of(document).by_name
        self._names = self.rarities(list(_terms_of_names(document) - stated))
        # Any story may report a launch, so that word in the settings says nothing of the topic.
        self._happenings = happenings_in("\n".join([topic.description, *topic.keywords]), cues)
        self._happenings -= {"event_launch"}

    def signs(self, story_text: StoryText, form: Kind, title: str) -> dict[str, float]:
        """The signs that a story is on topic, which the weights of the `relevance` model add up."""
        text = self._papers.in_text(story_text)
        if form != "paper" or self._papers.stories < _ENOUGH_STORIES:
            text = max(text, self._others.in_text(story_text))
        vocabulary = math.log(min(text, 3.0) + 0.08)
        keywords = min(keyword_strength(self._keywords, story_text), 1.0)
        listed = {} if form == "ticket" else self._listed_name(story_text.title_terms, title)
        present = {
            term: self._stated[term] for term in self._stated.keys() & story_text.counts.keys()
        } | listed
        stated = math.fsum([rarity * min(story_text.counts[term], 3) for term, rarity in present.items()])
        untaught = max(0.0, 1 - self._stories / _ENOUGH_STORIES)
        filed = math.fsum([self._stated[term] for term in self._stated.keys() & story_text.filed_under])
        return {
            "constant": 1.0,
            "vocabulary": vocabulary,
            "vocabulary_of_paper": vocabulary * (form == "paper") * (1 - untaught),
            "keywords": keywords,
            "keywords_alone": untaught * (0.5 if listed else math.sqrt(keywords) - 0.5),
            "description": math.log(stated / math.sqrt(story_text.length + 30) + 0.2),
            "title": self._in_title(story_text),
            "filed_under": math.log1p(filed / 3),
            "known_name": form != "ticket" and (bool(listed) or self.opens_with_entry(title)),
            "synonym": form not in ("paper", "ticket") and self._names_a_happening(story_text.title),
            "other_field": bool(self._field) and self._field.isdisjoint(present),
            "length": math.log((story_text.length + 10) / _USUAL_LENGTH),
        }

    def weight(self, term: str) -> float:
        """How strongly the term marks the topic; 0 for most."""
        return max(self._papers.weights.get(term, 0.0), self._others.weights.get(term, 0.0))

    def salience(self, terms: Sequence[str]) -> dict[str, float]:
        """How much each term says about where in the topic a story belongs."""
        return {term: rarity * (0.5 + self.weight(term)) for term, rarity in self.rarities(terms).items()}

    def opens_with_entry(self, title: str) -> bool:
        """Whether the title opens with a name that the document has an entry for."""
        opening = WORD.match(title)
        name = name_key(opening[0]) if opening else ""
        entries = self._entries.get(name, ())
        if not entries or leading_name(title) == name:
            return bool(entries)
        return any(leading_name(entry.title or "") == name for entry in entries[:3])

    def _in_title(self, story_text: StoryText) -> float:
        """The share of the keywords' words that the title has, plus 1 for a whole phrase of the settings."""
        if self._stated.keys().isdisjoint(story_text.title_terms):
            return 0.0
        shares = [
            len(one.terms & story_text.title_terms) / len(one.terms) for one in self._keywords if one.terms
        ]
        return sum(shares) / max(len(shares), 1) + any(phrase.titles(story_text) for phrase in self._phrases)

    def _listed_name(self, terms: Set[str], title: str) -> dict[str, float]:
        """The rarities of the parts that a title's opening name shares with the document's names.

        Such a name counts as a word of the settings, unless the notes use it for much else.
        """
        opening = None if self._names.keys().isdisjoint(terms) else WORD.match(title)
        parts = terms_of(opening[0]) if opening and is_coined(opening[0]) else ()
        return {part: self._names[part] for part in parts if self._names.get(part, 0.0) >= _RARE}

    def _names_a_happening(self, title: str) -> bool:
        """Whether it has any word for a happening that the settings name, as 起诉 or "sues" for "lawsuit"."""
        return bool(self._happenings and self._happenings & happenings_in(title, self._cues))

    def rarities(self, terms: Sequence[str]) -> dict[str, float]:
        stories, papers, others = self._stories + 400, self._papers.counts, self._others.counts
        return {term: math.log(stories / (papers.get(term, 0) + others.get(term, 0) + 1)) for term in terms}


@per_document
def _terms_of_names(document: Document) -> frozenset[str]:
    """The parts of the coined names that it lists, by which "P-Foo" is known as a relative of "FOO-3"."""
    return terms_of(" ".join(name for entry in document.entries for name in entry.names if is_coined(name)))
