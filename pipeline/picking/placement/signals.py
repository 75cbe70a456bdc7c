"""Measures how well a story matches each chapter, and each section within a chapter."""

import math
import re
from collections.abc import Callable, Mapping, Sequence

from e1brief.pipeline.evidence.own_text import body_of
from e1brief.pipeline.links.key import Key
from e1brief.pipeline.picking.placement.index import SectionIndex, bilingual_counts, damped, is_named
from e1brief.pipeline.picking.story_text import text_of
from e1brief.pipeline.text.cues import cue
from e1brief.pipeline.text.glosses import in_english
from e1brief.pipeline.text.terms import added_filler, terms_of
from e1brief.pipeline.weights import Signals
from e1brief.schemas.stories import Story

Salience = Callable[[Sequence[str]], dict[str, float]]

_IN_TITLE = 2.0
_IN_PROJECT = 4.0
"""The project that a ticket or release belongs to often has a chapter of its own."""
_OUTCOME = 0.3
_OUTCOME_CUES = ("gain", "measure_throughput", "measure_latency", "measure_speed", "condition_overall")
"""Nearly every story improves something, so these words say little about its subject."""
_RARE_ENOUGH = 1.5
"""In a heading, only a word that much of the document uses is marked down."""
_MANY_MENTIONS = 3
_MANY_LINKS = 8
_INITIALS = re.compile(r"(?<![A-Za-z])(?:[A-Z]\.?){2,4}(?![A-Za-z])")


class Comparison:
    """One story beside one document."""

    def __init__(self, story: Story, index: SectionIndex, salience: Salience) -> None:
        self.index = index
        story_text = text_of(story, index.cues)
        self.project = terms_of(Key(story.key).project_name or "")
        self.is_release = story_text.is_release
        text = f"{story_text.title}\n{story_text.body}\n{story_text.setting}"
        self._counts = bilingual_counts(text)
        for term in added_filler(self._counts, index.cues):
            del self._counts[term]
        self._terms = frozenset(self._counts)
        self.title = terms_of(in_english(story_text.title)) & self._terms
        self._initials = {
            found.replace(".", "")
            for telling in story.tellings
            for found in _INITIALS.findall(f"{telling.item.title}\n{body_of(telling.item)}")
        }
        said = (word for name in _OUTCOME_CUES for word in cue(name, index.cues).findall(text))
        outcomes = terms_of(in_english(" ".join(said)))
        self.query = {
            term: salient
            * damped(self._counts[term])
            * (_OUTCOME if term in outcomes else 1)
            * (_IN_PROJECT if term in self.project else _IN_TITLE if term in self.title else 1)
            for term, salient in salience(sorted(self._counts)).items()
        }
        rarity = self._rarity = index.section_texts.rarity
        sharpened = {term: weight * rarity[term] for term, weight in self.query.items() if term in rarity}
        self._texts = _relative(index.section_texts.closeness(sharpened))
        self._chapter_texts = _relative(index.chapter_texts.closeness(self.query))
        parts = {n: index.parts[n] for term in self._terms for n in index.by_heading.get(term, ())}
        self._headings = _relative({n: self._weight_in(part.heading) for n, part in parts.items()})
        self._own_headings = _relative({n: self._weight_in(part.own_heading) for n, part in parts.items()})
        self._chapter_headings = _relative({head: self._headings.get(head, 0.0) for head in index.chapters})
        for scores in (self._headings, self._chapter_headings):
            for number in scores:
                scores[number] *= self._wholeness(number)

    def chapter_signals(self, head: int) -> Signals:
        numbers = self.index.chapters[head]
        return {
            "chapter_text": self._chapter_texts.get(head, 0.0),
            "chapter_heading": self._chapter_headings.get(head, 0.0),
            "chapter_best_text": max(self._texts.get(number, 0.0) for number in numbers),
            "chapter_best_heading": max(self._headings.get(number, 0.0) for number in numbers),
            "chapter_size": math.log(len(numbers)),
        }

    def section_signals(self, number: int, head: int) -> Signals:
        part = self.index.parts[number]
        return {
            "section_text": self._texts.get(number, 0.0),
            "section_heading": self._own_headings.get(number, 0.0),
            "section_named": self._share_named(number),
            "section_links": math.log(1 + min(part.links, _MANY_LINKS)),
            "section_nested": head in part.trail[:-1],
            "section_aside": part.is_aside,
            "section_is_chapter": number == head,
        }

    def has_evidence(self, number: int) -> bool:
        """Whether more than stray words tie the story to the section, apart from the headings above it.

        The story uses a word of the heading, or the section uses a word of the title. An aside needs the
        title to use a word of its heading.
        """
        part = self.index.parts[number]
        if part.initials in self._initials or part.own_heading & (self.title | self.project):
            return True
        if part.is_aside:
            return False
        if part.own_heading & self._terms:
            return True
        used = part.counts.keys() & self.title
        return bool(used and used.difference(*(self.index.parts[above].heading for above in part.trail)))

    def is_about_another(self, number: int) -> bool:
        """Whether the section is about one named thing, which the story never mentions."""
        is_mentioned = self.index.parts[number].own_heading <= self._terms
        return not is_mentioned and is_named(self.index.sections[number])

    def _weight_in(self, heading: frozenset[str]) -> float:
        shared = heading & self._terms
        weights = (self.query[term] * min(self._rarity.get(term, 0.0), _RARE_ENOUGH) ** 2 for term in shared)
        return math.fsum(weights) / math.sqrt(len(heading) + 1)

    def _wholeness(self, number: int) -> float:
        """One word of a longer heading, which other sections use too, may well be meant in another sense."""
        heading = self.index.parts[number].heading
        shared = heading & self._terms
        is_its_own = any(self.index.section_texts.spread[term] == 1 for term in shared)
        return 1.0 if len(shared) > 1 or is_its_own else 1 / min(len(heading), 3)

    def _share_named(self, number: int) -> float:
        """How much of the section's own heading the story uses. Its text never counts as its title does."""
        part = self.index.parts[number]
        if part.initials in self._initials:
            return _MANY_MENTIONS / (_MANY_MENTIONS + 1)
        if not (shared := part.own_heading & self._terms):
            return 0.0
        rarities = {term: self._rarity.get(term, 0.0) for term in part.own_heading}
        used = math.fsum(rarities[term] * self._stress_on(term) for term in shared)
        return used / (math.fsum(rarities.values()) + 1)

    def _stress_on(self, term: str) -> float:
        return 1 if term in self.title else min(self._counts[term], _MANY_MENTIONS) / (_MANY_MENTIONS + 1)


def _relative(scores: Mapping[int, float]) -> dict[int, float]:
    """Each score as a share of the best, so that the weights hold for a document of any size."""
    best = max(scores.values(), default=0.0)
    return {number: score / best for number, score in scores.items() if score}
