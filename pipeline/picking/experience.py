"""Compares a story with those that the editor has pinned, dropped or moved on earlier days."""

import math
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache

from e1brief.pipeline.phrases import say
from e1brief.pipeline.picking.corrections import in_force
from e1brief.pipeline.picking.lessons import lesson_of
from e1brief.pipeline.picking.placement.index import bilingual_counts, damped
from e1brief.pipeline.picking.precedent import ALIKE, Precedent
from e1brief.pipeline.stories.queries import keys_of_query
from e1brief.pipeline.stories.told import ToldIndex
from e1brief.pipeline.text.display import clip
from e1brief.pipeline.text.terms import fold
from e1brief.schemas.base import Language
from e1brief.schemas.inputs import Inputs
from e1brief.schemas.stories import Lesson, State, Story

Counts = dict[str, float]

_TITLE_WIDTH = 60
_IN_TITLE = 2.0
_LEANING = 8.0
"""The log odds that each unit of likeness beyond `ALIKE` adds or takes away."""
_MOST_LEANING = 1.5


class Experience:
    """The editor's lessons, indexed by their terms. A term weighs by how rare it is in these days' notes."""

    def __init__(
        self, state: State, inputs: Inputs, rarities: Callable[[Sequence[str]], dict[str, float]]
    ) -> None:
        self._date, self._rarities = inputs.date, rarities
        self._lessons = list(_holding(state, inputs)) if inputs.settings.picking.learn else []
        counts, self._postings = _indexed(tuple((one.title, one.text) for one in self._lessons))
        self._rarity = rarities(list(self._postings))
        self._norms = [_norm(one, self._rarity) for one in counts]

    def leaning(self, story: Story) -> tuple[float, Lesson | None]:
        """What the most similar pin and drop add to the story's log odds, and the one that weighs more."""
        precedents = self._precedents(story)
        nearest = [
            next((one for one in precedents if one.lesson.action == act), None) for act in ("pin", "drop")
        ]
        pin, drop = (max(one.likeness, ALIKE) if one else ALIKE for one in nearest)
        odds = round(max(-_MOST_LEANING, min(_MOST_LEANING, _LEANING * (pin - drop))), 2)
        stronger = nearest[odds < 0]
        return (odds, stronger.lesson) if odds and stronger else (0.0, None)

    def moves(self, story: Story) -> list[Precedent]:
        """The editor's moves, of the most similar story first."""
        return [one for one in self._precedents(story) if one.lesson.action == "move"]

    def _precedents(self, story: Story) -> list[Precedent]:
        if not self._lessons:
            return []
        said = lesson_of("pin", story, self._date)
        counts = _weighted_counts(said.title, said.text)
        shared: dict[int, float] = {}
        for term, count in counts.items():
            if term in self._postings:
                weight = count * self._rarity[term] ** 2
                for number, theirs in self._postings[term]:
                    shared[number] = shared.get(number, 0.0) + weight * theirs
        norm = _norm(counts, self._rarities(list(counts)))
        found = (
            Precedent(round(shared[number] / (norm * self._norms[number]), 6), self._lessons[number])
            for number in sorted(shared, reverse=True)
        )
        return sorted(found, key=lambda one: -one.likeness)


def in_words(lesson: Lesson | None, language: Language) -> str | None:
    """Say which of the editor's decisions a story resembles."""
    if lesson is None:
        return None
    return say(
        language, f"picking.like_{lesson.action}", title=clip(lesson.title, _TITLE_WIDTH), day=lesson.date
    )


@lru_cache(maxsize=8)
def _indexed(texts: tuple[tuple[str, str], ...]) -> tuple[list[Counts], dict[str, list[tuple[int, float]]]]:
    """The counts of these titles and texts, and for each term the positions of those that have it."""
    counts = [_weighted_counts(*pair) for pair in texts]
    postings: dict[str, list[tuple[int, float]]] = {}
    for number, one in enumerate(counts):
        for term, count in one.items():
            postings.setdefault(term, []).append((number, count))
    return counts, postings


def _norm(counts: Counts, rarity: dict[str, float]) -> float:
    return math.hypot(*(rarity[term] * count for term, count in counts.items())) or 1.0


@lru_cache(maxsize=1024)
def _weighted_counts(title: str, text: str) -> Counts:
    titled, counts = bilingual_counts(fold(title)), bilingual_counts(fold(f"{title}\n{text}"))
    return {term: damped(counts[term]) * (_IN_TITLE if term in titled else 1) for term in sorted(counts)}


def _holding(state: State, inputs: Inputs) -> Iterator[Lesson]:
    """The lessons whose corrections still stand, and the drops of stories that were told before the drop."""
    lines = {(one.action, one.target) for one in inputs.corrections}
    yield from (one for one in state.lessons if not one.corrected or (one.action, one.corrected) in lines)
    yield from _late_drops(state, inputs, [one.corrected for one in state.lessons])


def _late_drops(state: State, inputs: Inputs, learnt: Sequence[str | None]) -> Iterator[Lesson]:
    for drop in in_force(inputs):
        is_new = drop.action == "drop" and drop.target not in learnt
        if is_new and (told := ToldIndex(state.told).by_id(tuple(keys_of_query(drop.target)))):
            date = drop.date or told.last_told
            yield Lesson(action="drop", date=date, key=told.keys[0], title=told.title, text=told.text)
