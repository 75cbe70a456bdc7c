"""Scores each of a day's stories, and says which are worthy of a place."""

import datetime as dt
import math
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from e1brief.pipeline.links.key import Key
from e1brief.pipeline.phrases import say
from e1brief.pipeline.picking.corrections import in_force, last_word
from e1brief.pipeline.picking.discarded import why_discarded
from e1brief.pipeline.picking.document_terms import document_terms_of
from e1brief.pipeline.picking.experience import Experience, in_words
from e1brief.pipeline.picking.importance import inputs_of, signals_of, usual_sources, weighed
from e1brief.pipeline.picking.keywords import keyword_strength, keywords_of
from e1brief.pipeline.picking.novelty import Baselines, Novelty
from e1brief.pipeline.picking.relevance import TopicModel
from e1brief.pipeline.picking.statistics import day_statistics
from e1brief.pipeline.picking.story_text import StoryText, text_of
from e1brief.pipeline.text.cues import cue
from e1brief.pipeline.text.names import coined_names, name_key
from e1brief.pipeline.text.terms import terms_of, words_in
from e1brief.pipeline.weights import Signals, log_odds
from e1brief.schemas.brief import Reason
from e1brief.schemas.document import Document
from e1brief.schemas.inputs import Inputs
from e1brief.schemas.stories import State, Story

# All in log odds. A story whose fit is below the first gets no place, and below the second no closer look.
_ON_TOPIC = -1.0
_NEAR_TOPIC = -2.5
_BELONGS = 0.7
_DECISIVE = 1.0
_STALEST_DAYS = 6
_ECHO_DAYS = 2
_TOPICAL_TERM = 0.8

Passed = tuple[Reason, str]
"""Why a story gets no place, and the detail."""


@dataclass(frozen=True, slots=True)
class Assessment:
    story: Story
    story_text: StoryText
    novelty: Novelty
    first_seen: dt.date
    relevance: float
    score: float
    """From 0 to 1, as is `relevance`."""
    signals: dict[str, float]
    gaps: tuple[str, ...]
    """Topical words of its title that the document never uses."""
    pinned: bool
    passed: Passed | None
    discarded: str | None = None
    """Its note's own reason for discarding it, where that decides its fate."""
    weighed_by: Signals | None = None
    """The inputs of the `importance` model, for a story that is near the topic."""
    learnt: str | None = None
    """The editor's earlier pin or drop that has moved its score, in words."""

    @property
    def is_dropped(self) -> bool:
        return self.passed is not None and self.passed[0] == "dropped"

    @property
    def scores(self) -> dict[str, float]:
        return {"score": round(self.score, 2), "relevance": round(self.relevance, 2), **self.signals}


class Assessor:
    """Scores stories for one topic on one day."""

    def __init__(self, inputs: Inputs, state: State, document: Document, stories: Sequence[Story]) -> None:
        self.inputs = inputs
        topics = inputs.settings.topics
        self._keywords = keywords_of(inputs.topic, topics[inputs.topic], document)
        self._neighbours = {name: keywords_of(name, topics[name]) for name in topics if name != inputs.topic}
        self.statistics = day_statistics(
            inputs.date, stories, self._keywords, state.statistics, inputs.settings.cues
        )
        self.document_terms = document_terms_of(document)
        days = [*state.statistics, self.statistics]
        self.topic = TopicModel(days, document, topics[inputs.topic], self._keywords, inputs.settings.cues)
        self.experience = Experience(state, inputs, self.topic.rarities)
        self._own_terms = self.topic.stated | self.document_terms.heading_terms
        self.baselines = Baselines(inputs, document, state, stories)
        self._seen = {key: day.day for day in reversed(state.statistics) for key in day.seen}
        self._corrections = in_force(inputs)
        self._own_names = {name_key(word) for one in topics[inputs.topic].keywords for word in one.split()}
        self._told_lately = [
            one.title for one in state.told if (inputs.date - one.last_told).days <= _ECHO_DAYS
        ]
        self._usual = usual_sources(stories, inputs.settings)
        self._fits = {story.key: round(log_odds("relevance", self.signs_of(story)), 6) for story in stories}
        self._fits_by_form: dict[str, list[float]] = defaultdict(list)
        for key in sorted(self._fits, key=self._fits.__getitem__):
            self._fits_by_form[Key(key).kind_with(inputs.settings.cues)].append(self._fits[key])

    def signs_of(self, story: Story) -> Signals:
        cues = self.inputs.settings.cues
        return self.topic.signs(text_of(story, cues), Key(story.key).kind_with(cues), story.title)

    def assess(self, story: Story) -> Assessment:
        cues = self.inputs.settings.cues
        story_text, form = text_of(story, cues), Key(story.key).kind_with(cues)
        fit, rivals = self._fits[story.key], self._fits_by_form[form]
        novelty = self.baselines.judge(story, near_topic=fit >= _NEAR_TOPIC)
        if novelty.decisive or novelty.figures:
            fit = max(fit, _BELONGS)  # The editor has shown that it belongs.
        first_seen = min(self._seen.get(story.key, self.inputs.date), *(t.day for t in story.tellings))
        word = last_word(self._corrections, story, told=novelty.verdict in ("known", "reported"))
        near = fit >= _NEAR_TOPIC or word == "pin"
        gaps = self._gaps(story_text) if near and form != "ticket" else ()
        found = self._signals(story, story_text, novelty, first_seen, gaps) if near else {}
        inputs = inputs_of(found, fit, ahead=len(rivals) - bisect_right(rivals, fit))
        odds, signals = log_odds("importance", inputs), weighed(found)
        leaning, lesson = self.experience.leaning(story) if near and not word else (0.0, None)
        learnt = in_words(lesson, self.inputs.settings.language)
        odds, signals = odds + leaning, signals | ({"learnt": leaning} if lesson else {})
        if novelty.decisive:
            odds = max(odds, _DECISIVE)
        fit += max(leaning, 0.0)  # A pin also shows where the topic's edge lies.
        passed = self._corrected(word) if word else self._passed(story_text, novelty, fit, odds, signals)
        if learnt and leaning < 0 and passed and passed[0] == "minor":
            passed = "minor", learnt
        undecided = not word and near and novelty.verdict not in ("known", "reported")
        if discarded := why_discarded(story) if undecided else None:
            passed = "minor", self._say("discarded", reason=discarded)
        return Assessment(
            story=story,
            story_text=story_text,
            novelty=novelty,
            first_seen=first_seen,
            relevance=_probability(fit - _ON_TOPIC),
            score=_probability(odds),
            signals=signals,
            gaps=gaps,
            pinned=word == "pin",
            passed=passed,
            discarded=discarded,
            weighed_by=inputs if near else None,
            learnt=learnt,
        )

    def _signals(
        self,
        story: Story,
        story_text: StoryText,
        novelty: Novelty,
        first_seen: dt.date,
        gaps: tuple[str, ...],
    ) -> dict[str, float]:
        settings = self.inputs.settings
        signals = signals_of(story, story_text, settings)
        signals |= {name: 1 - share for name, share in self._usual.items() if name in signals}
        others = {"gap": bool(gaps), "changed": novelty.decisive, "applied": self._is_applied(story_text)}
        others["refutes"] = (
            "ticket" not in signals
            and self.topic.opens_with_entry(story.title)
            and bool(cue("refutes", settings.cues).search(f"{story_text.title}\n{story_text.body}"))
        )
        signals |= {name: 1.0 for name, applies in others.items() if applies}
        if "forum" in signals and novelty.verdict == "new" and (echoes := self._echoes(story)):
            signals["echo"] = echoes
        if novelty.told is None and (age := (self.inputs.date - first_seen).days) > 0:
            signals["stale"] = min(age / _STALEST_DAYS, 1.0)
        return signals

    def _echoes(self, story: Story) -> int:
        """How many stories told lately share a name with its title. The topic's usual words do not count."""
        usual = self.document_terms.shares.keys() | self._own_terms
        names = {
            name for name in coined_names(story.title) - self._own_names if usual.isdisjoint(terms_of(name))
        }
        return sum(not names.isdisjoint(coined_names(title)) for title in self._told_lately)

    def _is_applied(self, story_text: StoryText) -> bool:
        """Whether its title names a field of the settings' `domain` cue that is not the topic's own."""
        fields = cue("domain", self.inputs.settings.cues).findall(story_text.title)
        return bool(fields) and not any(terms_of(field) <= self._own_terms for field in fields)

    def _gaps(self, story_text: StoryText) -> tuple[str, ...]:
        if not self.document_terms.size:
            return ()
        words = dict.fromkeys(word for word in words_in(story_text.title) if len(word) > 2)
        return tuple(
            word
            for word in words
            for term in terms_of(word)
            if self.topic.weight(term) >= _TOPICAL_TERM and term not in self.document_terms.spread
        )[:3]

    def _corrected(self, word: str) -> Passed | None:
        return ("dropped", self._say("dropped")) if word == "drop" else None

    def _passed(
        self, story_text: StoryText, novelty: Novelty, fit: float, odds: float, signals: dict[str, float]
    ) -> Passed | None:
        if novelty.verdict == "known" or novelty.verdict == "reported":
            return novelty.verdict, novelty.detail
        if fit < _BELONGS and (neighbour := self._neighbour(story_text)):
            return "adjacent", self._say("adjacent_to", topic=neighbour)
        if fit < _ON_TOPIC:
            return (
                ("adjacent", self._say("adjacent"))
                if fit >= _NEAR_TOPIC
                else ("off_topic", self._say("off_topic"))
            )
        if novelty.decisive or _probability(odds) >= self.inputs.settings.picking.worthy_score:
            return None
        worst = min(signals, key=signals.__getitem__)
        return "minor", self._say(
            worst if signals[worst] < 0 and worst not in ("stale", "learnt") else "minor"
        )

    def _neighbour(self, story_text: StoryText) -> str | None:
        """Another topic of the workspace whose keywords match the story clearly better, if there is one."""
        strengths = {name: keyword_strength(words, story_text) for name, words in self._neighbours.items()}
        if not any(strengths.values()):
            return None
        best = max(sorted(strengths), key=strengths.__getitem__)
        return best if strengths[best] >= 0.8 + keyword_strength(self._keywords, story_text) else None

    def _say(self, phrase: str, **values: object) -> str:
        return say(self.inputs.settings.language, f"picking.{phrase}", **values)


def _probability(odds: float) -> float:
    # Rounded, so that the last bit of a logarithm on another machine cannot reorder two stories.
    return round(1 / (1 + math.exp(-odds)), 6)
